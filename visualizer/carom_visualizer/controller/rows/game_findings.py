"""A watched game's headline, and its fault list: one row for each line at fault."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from carom import Finding
from carom.names import WARNINGS
from carom.referee.findings import Diagnosis
from carom.run.recording import last_played
from carom.wording import counted
from carom_games.blame.grouping import group_by_line
from carom_games.recording.watched_run import CodeLine, names_in, with_block_names
from carom_games.verify.verdicts import STATUS_WORDS
from carom_visualizer.controller.rows.words import Words
from carom_visualizer.figure.run_parts import part_at
from carom_visualizer.figure.text import Span
from carom_visualizer.workbench.messages import as_sentence
from carom_visualizer.workbench.own_game import OwnGame

ROLES = {"mended": "pass", "not-reached": "normal", "note": "normal", "unknown": "muted"}
"""By status. Any other is red."""
_MOST_ROWS = 60


class CauseRow(NamedTuple):
    faults: Sequence[Finding]
    shown: Finding
    """The one that was last on show, or else the clearest that is still there."""
    example: Finding
    """Where a click goes: `shown`, unless that has another status than the row."""
    status: str
    """A verdict's, "new" or "note". "unknown" during a check, and "" before any."""
    tally: str
    message: str
    code: Sequence[CodeLine]
    is_chosen: bool
    origin: str = ""
    """Whether play met `shown`, or a test shot."""
    remark: str = ""

    @property
    def role(self) -> str:
        return ROLES.get(self.status, "fail")

    def neighbour(self, by: int) -> Finding:
        return self.faults[(self.faults.index(self.shown) + by) % len(self.faults)]


def place_of(code: CodeLine) -> str:
    return f"{Path(code.file).name}:{code.line}"


def status_of(own: OwnGame, fault: Finding) -> str:
    if fault.severity == "note":
        return "note"
    if own.is_checking:
        return "unknown"
    verdict = own.verdict(fault)
    return "new" if own.is_new(fault) else verdict.status if verdict else ""


def headline(own: OwnGame) -> Span:
    """Sum the game up. It is green only if all is well."""
    result, analysis = own.recheck, own.analysis
    if own.trouble:
        words = own.trouble.title
    elif own.is_checking or not analysis.settled:
        return Span("checking…", "muted", True)
    elif own.has_changed and result is None:
        words = "the saved code is not checked"
    elif result and result.has_faults:
        words = result.in_words
    elif analysis.faults and result is None:
        words = counted(len(analysis.faults), "fault")
    elif own.untested or (result and result.is_unsure) or analysis.judged_nothing:
        words = ", ".join(filter(None, (result.in_words if result else "", "not fully tested")))
    else:
        words = f"{result.in_words}, none new" if result and result.in_words else "no fault"
        return Span(words, "pass", True)
    return Span(words, "fail", True)


def cause_rows(own: OwnGame) -> list[CauseRow]:
    """List the new faults first. Then come those that play met, and last the notes on a line."""
    assert own.run
    result, findings = own.recheck, own.analysis.findings
    groups = group_by_line(result.new_faults, result.new_code) if result else []
    groups += group_by_line(findings, own.run.code, last_played(own.recorded) + 1)
    notes = (f for f in findings if f.severity == "note" and own.lines_of(f))
    groups += [Diagnosis([note], note) for note in notes]
    rows = [_row(own, group) for group in groups[:_MOST_ROWS]]
    if rows and not any(row.is_chosen for row in rows):
        rows[0] = rows[0]._replace(is_chosen=True)
    return rows


def _row(own: OwnGame, group: Diagnosis) -> CauseRow:
    faults, statuses = group.faults, {fault: status_of(own, fault) for fault in group.faults}
    counts = Counter(statuses.values())
    status = next((s for s in ("present", "mended") if counts[s]), statuses[group.clearest])
    example = next(fault for fault in (group.clearest, *faults) if statuses[fault] == status)
    shown = own.chosen if own.chosen in statuses else example
    assert shown
    word = next((words for key, words in STATUS_WORDS.items() if key == status), "")
    if status == "new" or word:
        share = f" of {len(faults):,}" * (counts[status] < len(faults))
        count = f"{counts[status]:,}{share} {word or status}"
    else:
        count = "a note" if status == "note" else counted(len(faults), "time")
    verdict = None if status == "new" else own.verdict(shown)
    remark = verdict.remark if verdict else ""
    if verdict and verdict.status != status:
        remark = f"this one is {STATUS_WORDS[verdict.status]}{f': {remark}' * bool(remark)}"
    # Without a line of today's code, the row keeps the one that was recorded.
    code = own.lines_of(shown) or own.lines_of(example) or own.recorded_lines_of(group.clearest)
    own_lines = own.lines_of(shown) if status == "new" else own.recorded_lines_of(shown)
    message = with_block_names(shown.message, names_in(own_lines))
    target = shown if statuses[shown] == status else example
    is_chosen, origin = shown == own.chosen, origin_of(own, shown)
    return CauseRow(faults, shown, target, status, count, message, code, is_chosen, origin, remark)


def origin_of(own: OwnGame, fault: Finding) -> str:
    if own.recheck and own.is_new(fault):
        aim, where = own.recheck.aim_of(fault), f"Frame {fault.key_frame} of the replay"
    else:
        aim, where = part_at(own.recorded, fault.frame).aim, f"Frame {fault.key_frame} of the play"
    return f"A test shot at {aim}" if aim else where


def doubt_rows(own: OwnGame) -> list[Words]:
    """Say what keeps the game from an all-clear, besides its faults."""
    result, said = own.recheck, list[str]()
    if own.untested and not own.trouble:
        said.append(f"Not tested: {own.untested}.")
    if result and result.lacks:
        said.append(as_sentence(result.lacks))
    if own.analysis.judged_nothing:
        said.append("No bounce of the play could be judged.")
    said += [note.message for note in own.analysis.findings if note.kind in WARNINGS]
    return [Words(words, "normal", "note") for words in said]


def coverage_rows(own: OwnGame) -> list[Words]:
    result, analysis = own.recheck, own.analysis
    said = [own.tested, f"In the play: {analysis.coverage}" * analysis.settled]
    if result and result.differs_from is not None:
        said.append(f"The replay differs from the recording from frame {result.differs_from} on.")
    if result and result.held_back:
        said.append(as_sentence(result.held_back))
    kinds = ("house-rule", "loop", "stall", "drift")
    said += [note.message for note in analysis.findings if note.kind in kinds]
    return [Words(words) for words in dict.fromkeys(said) if words]
