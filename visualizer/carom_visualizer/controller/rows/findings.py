"""What the referee found, one cause at a time."""

from typing import NamedTuple

from carom import Finding
from carom.names import WARNINGS, WHOLE_RUN_NOTES
from carom.referee.findings import Diagnosis
from carom.run.recording import last_played
from carom_visualizer.controller.rows.words import Words
from carom_visualizer.figure.run_parts import list_shots
from carom_visualizer.sources import finding_at
from carom_visualizer.workbench.bench import Workbench

_MOST_LISTED = 200
_FEW_NOTES = 3


class FindingRow(NamedTuple):
    """A click on it goes to its finding."""

    name: str
    words: str
    finding: Finding
    selected: bool
    in_full: bool
    """Its message stands under it, and is not only a tooltip."""

    @property
    def role(self) -> str:
        is_fault = self.finding.severity == "fault"
        return "fail" if is_fault else "normal" if self.finding.kind in WARNINGS else "muted"

    @property
    def frames(self) -> str:
        first, last = self.finding.frame, self.finding.last_frame
        return f"frame {first}" if first == last else f"frames {first}–{last}"


class Fold(NamedTuple):
    name: str
    words: str
    rows: list[Words | FindingRow]
    clearest: Finding | None = None


Rows = list[Words | FindingRow | Fold]


def finding_rows(bench: Workbench) -> Rows:
    analysis, frame, measured = bench.analysis, bench.frame, bench.run.house_rules.measured
    current, diagnoses = finding_at(bench.findings, frame, bench.selection.ball), analysis.diagnoses
    rows: Rows = []
    if measured and measured.untested:
        rows.append(Words(f"Not tested: {measured.untested}.", "normal", "note"))
    elif not diagnoses:
        rows.append(_no_fault(bench))
    for number, diagnosis in enumerate(diagnoses[:_MOST_LISTED]):
        rows += _diagnosis(bench, diagnosis, number, current, len(diagnoses) == 1)
    notes = [finding for finding in bench.findings if finding.severity == "note"]
    is_alone = len(bench.findings) == 1
    on_the_run = [n for n in notes if n.kind in WHOLE_RUN_NOTES and n.kind != "house-rule"]
    rows += _listed(on_the_run, "run note", current, frame, is_alone)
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
) -> Rows:
    """Its row stands for the fault on show, if that has this cause, and else for the clearest."""
    faults, clearest = diagnosis
    shown = current if current and any(fault is current for fault in faults) else clearest
    words = shown.kind if len(faults) == 1 else f"{shown.kind}, 1 of {len(faults):,}"
    row = FindingRow(
        f"finding {number}", words, shown, shown is current, shown is current or is_alone
    )
    if len(faults) == 1:
        return [row]
    each = _listed(faults, f"cause {number} fault", current, bench.frame, False, False)
    return [row, Fold(f"cause {number}", f"All {diagnosis.count_in_words}", each, clearest)]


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
