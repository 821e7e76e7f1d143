"""What the referee found, one cause at a time."""

from typing import NamedTuple

from carom import Finding
from carom.names import WARNINGS, WHOLE_RUN_NOTES
from carom.referee.findings import Diagnosis
from carom.run.recording import last_played
from carom_games.recording.watched_run import CodeLine, key_of
from carom_games.verify.verdicts import STATUS_WORDS
from carom_visualizer.controller.rows.game_findings import describe_origin, list_new_faults
from carom_visualizer.controller.rows.words import Words
from carom_visualizer.figure.run_parts import list_shots, part_at
from carom_visualizer.sources import finding_at
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.own_game import OwnGame

_MOST_LISTED = 200
_FEW_NOTES = 3
_STATUS_ROLES = {"mended": "pass", "not-reached": "normal"}


class FindingRow(NamedTuple):
    """A click on it goes to its finding."""

    name: str
    words: str
    finding: Finding
    selected: bool
    in_full: bool
    """Its message stands under it, and is not only a tooltip."""
    status: str = ""
    """On the game's code as it is now, if that has been checked."""
    remark: str = ""
    code: tuple[CodeLine, ...] = ()
    is_a_group: bool = False
    """It stands for all the faults of a cause, or of a line."""
    origin: str = ""
    """Whether play met it, or a test shot."""

    @property
    def role(self) -> str:
        if self.status in _STATUS_ROLES:
            return _STATUS_ROLES[self.status]
        is_fault = self.finding.severity == "fault"
        return "fail" if is_fault else "normal" if self.finding.kind in WARNINGS else "muted"

    @property
    def frames(self) -> str:
        first, last = self.finding.frame, self.finding.last_frame
        is_short = first == last or self.status  # a status needs the room
        return f"frame {first}" if is_short else f"frames {first}–{last}"


class Fold(NamedTuple):
    name: str
    words: str
    rows: list[Words | FindingRow]
    clearest: Finding | None = None


Rows = list[Words | FindingRow | Fold]


def finding_rows(bench: Workbench, own: OwnGame | None = None) -> Rows:
    untested = own.untested if own else ""
    rows: Rows = [Words(f"Not tested: {untested}.", "normal", "note")] if untested else []
    if not (own and own.is_recorded_on_show):
        return rows + _rows(bench, bench.analysis.diagnoses, bool(untested))
    rows += list_new_faults(own.recheck) if own.recheck else []
    return rows + [
        row._replace(rows=[_with_code(inner, own) for inner in row.rows])
        if isinstance(row, Fold)
        else _with_code(row, own)
        for row in _rows(bench, own.diagnoses, bool(rows), own)
    ]


def _with_code(row: Words | FindingRow, own: OwnGame) -> Words | FindingRow:
    if isinstance(row, Words) or row.finding.severity != "fault":
        return row
    # A group's row names its line even while it is closed, since that is what sets it apart.
    most = None if row.in_full else 1 if row.is_a_group else 0
    row = row._replace(code=tuple(own.code(row.finding)[:most]))
    if verdict := own.verdict(row.finding):
        words = f"{STATUS_WORDS[verdict.status]}: {row.words}"
        return row._replace(words=words, status=verdict.status, remark=verdict.remark)
    return row


def _rows(
    bench: Workbench, diagnoses: list[Diagnosis], has_doubts: bool, own: OwnGame | None = None
) -> Rows:
    """With `has_doubts` there is no all-clear. With `own`, the faults are grouped by line."""
    analysis, frame = bench.analysis, bench.frame
    current = finding_at(bench.findings, frame, bench.selection.ball)
    rows: Rows = [] if diagnoses or has_doubts else [_no_fault(bench)]
    for number, diagnosis in enumerate(diagnoses[:_MOST_LISTED]):
        rows += _diagnosis(bench, diagnosis, number, current, len(diagnoses) == 1, own)
    notes = [finding for finding in bench.findings if finding.severity == "note"]
    is_alone = len(bench.findings) == 1
    on_the_run = [n for n in notes if n.kind in WHOLE_RUN_NOTES and n.kind != "house-rule"]
    rows += _listed(on_the_run, "run note", current, frame, is_alone)
    if own and own.tested:
        rows.append(Words(own.tested, "normal" if "Not judged" in own.tested else "muted"))
    if analysis.run.may_be_interrupted and analysis.settled:
        coverage = analysis.coverage
        rows.append(Words(str(coverage), "normal" if coverage.bounces_not_judged else "muted"))
    if learnt := [Words(note.message) for note in notes if note.kind == "house-rule"]:
        rows.append(Fold("rules", f"Learnt from the log ({len(learnt)})", [*learnt]))
    on_bounces = [note for note in notes if note.kind not in WHOLE_RUN_NOTES]
    remarks = _listed(on_bounces, "remark", current, frame, is_alone)
    if len(on_bounces) <= _FEW_NOTES:
        return [*rows, *remarks]
    return [*rows, Fold("notes", f"{len(on_bounces)} notes", remarks)]


def _no_fault(bench: Workbench) -> Words:
    analysis, first = bench.analysis, bench.run.first_frame
    if analysis.judged_nothing:
        return Words("Nothing could be judged.", "normal", "note")
    if analysis.has_judged(bench.length):
        last = last_played(bench.run) if list_shots(bench.run) else bench.length
        return Words(f"No fault in frames {first:,} to {last:,}.", "pass", "pass")
    return Words("No fault so far.", "pass", "pass") if bench.gesture else Words("Judging…")


def _diagnosis(
    bench: Workbench,
    diagnosis: Diagnosis,
    number: int,
    current: Finding | None,
    is_alone: bool,
    own: OwnGame | None,
) -> Rows:
    """Its row stands for the fault on show, if that has this cause, and else for the clearest."""
    faults, clearest = diagnosis
    clearest = own.example_of(diagnosis) if own else clearest
    shown = current if current and any(fault is current for fault in faults) else clearest
    words = shown.kind if len(faults) == 1 else f"{shown.kind}, 1 of {len(faults):,}"
    row = FindingRow(
        f"finding {number}", words, shown, shown is current, shown is current or is_alone
    )
    row = row._replace(is_a_group=True, origin=describe_origin(bench.run, faults, shown))
    if len(faults) == 1:
        return [row]
    each = _listed(faults, f"cause {number} fault", current, bench.frame, False, False)
    each = [_with_aim(bench, one) for one in each]
    has_line = own and own.run and own.run.code.get(key_of(diagnosis.clearest))
    count = f"{len(faults):,} on this line" if has_line else diagnosis.count_in_words
    return [row, Fold(f"cause {number}", f"All {count}", each, clearest)]


def _with_aim(bench: Workbench, row: Words | FindingRow) -> Words | FindingRow:
    if isinstance(row, FindingRow) and (aim := part_at(bench.run, row.finding.frame).aim):
        return row._replace(origin=f"A test shot at {aim}.", words=f"{row.words}, test shot")
    return row


def _listed(
    findings: list[Finding],
    name: str,
    current: Finding | None,
    frame: int,
    is_alone: bool,
    with_message: bool = True,
) -> list[Words | FindingRow]:
    """Of a very long list, the part about the frame on show."""
    is_long = len(findings) > _MOST_LISTED
    earlier = sum(finding.last_frame < frame for finding in findings) if is_long else 0
    first = max(0, min(earlier - _MOST_LISTED // 2, len(findings) - _MOST_LISTED))
    rows: list[Words | FindingRow] = []
    for count, finding in enumerate(findings[first : first + _MOST_LISTED], first):
        in_full = with_message and (finding is current or finding.point is None or is_alone)
        rows.append(
            FindingRow(f"{name} {count}", finding.kind, finding, finding is current, in_full)
        )
    if is_long:
        rows.append(
            Words(f"These are {_MOST_LISTED} of {len(findings):,}, about the frame on show.")
        )
    return rows
