"""What the Findings panel says of a watched game: who met a fault, and what a check has found."""

from collections.abc import Sequence
from pathlib import Path

from carom import Finding, Run
from carom.wording import counted
from carom_games.blame.grouping import group_by_line
from carom_games.recording.watched_run import CodeLine, key_of
from carom_games.verify.verdicts import Recheck
from carom_visualizer.controller.rows.words import Words
from carom_visualizer.figure.run_parts import list_shots, part_at

_MOST_NEW = 20


def place_of(code: CodeLine) -> str:
    return f"{Path(code.file).name}:{code.line}"


def describe_origin(run: Run, faults: Sequence[Finding], shown: Finding) -> str:
    """Say whether play met these faults, which are in order, and if `shown` is a test shot's."""
    if not (shots := list_shots(run)):
        return ""
    aim = part_at(run, shown.frame).aim
    if faults[0].frame < shots[0].first:
        return f"Met in play. This one is a test shot at {aim}." if aim else "Met in play."
    if len(faults) == 1:
        return f"Only in a test shot, at {aim}."
    return f"Only in test shots. This one is at {aim}."


def list_new_faults(result: Recheck) -> list[Words]:
    """They are in no frame of the run, so their rows lead nowhere."""
    rows, groups = [], group_by_line(result.new_faults, result.new_code)
    for faults, clearest in groups[:_MOST_NEW]:
        aim = result.new_shots.get(key_of(clearest))
        where = f"a test shot at {aim}" if aim else f"frame {clearest.frame} of the replay"
        count = f", 1 of {len(faults):,}" * (len(faults) > 1)
        rows.append(Words(f"new: {clearest.kind}{count}, in {where}", "fail", "fault"))
        for code in result.new_code.get(key_of(clearest), ())[:1]:
            rows.append(Words(f"{place_of(code)}  {code.text}", "text", is_code=True))
        rows.append(Words(clearest.message))
    if more := max(0, len(groups) - _MOST_NEW):
        rows.append(Words(f"And new faults on {counted(more, 'more line')}.", "fail"))
    return rows
