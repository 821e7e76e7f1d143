"""What the referee found, one cause at a time. A click goes there."""

from __future__ import annotations

from typing import TYPE_CHECKING

from imgui_bundle import imgui

from carom import Finding
from carom.names import WARNINGS, WHOLE_RUN_NOTES
from carom.referee.findings import Diagnosis
from carom_visualizer.sources import finding_at
from carom_visualizer.window import widgets
from carom_visualizer.window.growing import GrowingPanel
from carom_visualizer.window.style import Icon
from carom_visualizer.workbench import navigation
from carom_visualizer.workbench.bench import Workbench

if TYPE_CHECKING:
    from carom_visualizer.window.app import App

_MOST_LISTED = 200
_FEW_NOTES = 3


class FindingsPanel:
    def __init__(self) -> None:
        self.height = GrowingPanel()

    def draw(self, app: App) -> None:
        bench = app.bench
        _findings(bench)
        if bench.analysis.settled and not (bench.history.gesture or bench.playhead.playing):
            self.height.fit(bench.source, (bench.fault_on_show, len(bench.findings)))


def _findings(bench: Workbench) -> None:
    analysis = bench.analysis
    current = finding_at(bench.findings, bench.frame, bench.ball)
    if not analysis.diagnoses:
        _no_fault(bench)
    for number, diagnosis in enumerate(analysis.diagnoses[:_MOST_LISTED]):
        _diagnosis(bench, diagnosis, number, current)
    notes = [finding for finding in bench.findings if finding.severity == "note"]
    house_rules = [note for note in notes if note.kind == "house-rule"]
    on_the_run = [n for n in notes if n.kind in WHOLE_RUN_NOTES and n.kind != "house-rule"]
    on_bounces = [note for note in notes if note.kind not in WHOLE_RUN_NOTES]
    _list(bench, on_the_run, current, "run note")
    if bench.run.recorded and analysis.settled:
        coverage = analysis.coverage
        widgets.text(str(coverage), "normal" if coverage.bounces_not_judged else "muted")
    if house_rules and _unfolds(f"Learnt from the log ({len(house_rules)})", "rules"):
        for note in house_rules:
            widgets.text(note.message, "muted")
        imgui.tree_pop()
    if len(on_bounces) <= _FEW_NOTES:
        _list(bench, on_bounces, current, "remark")
    elif _unfolds(f"{len(on_bounces)} notes", "notes"):
        _list(bench, on_bounces, current, "remark")
        imgui.tree_pop()


def _unfolds(words: str, name: str) -> bool:
    is_open = imgui.tree_node(f"{words}###{name}")
    widgets.mark(name)
    return is_open


def _no_fault(bench: Workbench) -> None:
    if not (bench.analysis.settled or bench.history.gesture):
        widgets.text("Judging…", "muted")
    elif bench.analysis.judged_nothing:
        widgets.text(f"{Icon.NOTE}  Nothing could be judged.", "normal")
    else:
        widgets.text(f"{Icon.PASS}  No fault in frames 0 to {bench.length:,}.", "pass")


def _diagnosis(
    bench: Workbench, diagnosis: Diagnosis, number: int, current: Finding | None
) -> None:
    """Its row stands for the fault on show, if that has this cause, and else for the clearest."""
    faults, clearest = diagnosis
    shown = current if current and any(fault is current for fault in faults) else clearest
    words = shown.kind if len(faults) == 1 else f"{shown.kind}, 1 of {len(faults):,}"
    is_alone = len(bench.analysis.diagnoses) == 1
    _row(bench, f"finding {number}", words, shown, shown is current, shown is current or is_alone)
    if len(faults) == 1:
        return
    is_open = _unfolds(f"All {diagnosis.count_in_words}", f"cause {number}")
    imgui.same_line()
    if imgui.text_link(f"clearest: frame {clearest.frame}##{number}"):
        navigation.go_to_finding(bench, clearest)
    widgets.mark(f"clearest {number}")
    if is_open:
        _list(bench, faults, current, f"cause {number} fault", with_message=False)
        imgui.tree_pop()


def _list(
    bench: Workbench,
    findings: list[Finding],
    current: Finding | None,
    name: str,
    with_message: bool = True,
) -> None:
    # Of a very long list, the part about the frame on show.
    is_long = len(findings) > _MOST_LISTED
    earlier = sum(finding.last_frame < bench.frame for finding in findings) if is_long else 0
    first = max(0, min(earlier - _MOST_LISTED // 2, len(findings) - _MOST_LISTED))
    for count, finding in enumerate(findings[first : first + _MOST_LISTED], first):
        in_full = finding is current or finding.point is None or len(bench.findings) == 1
        label = f"{name} {count}"
        _row(bench, label, finding.kind, finding, finding is current, in_full and with_message)
    if is_long:
        words = f"These are {_MOST_LISTED} of {len(findings):,}, about the frame on show."
        widgets.text(words, "muted")


def _row(
    bench: Workbench, name: str, words: str, finding: Finding, selected: bool, in_full: bool
) -> None:
    is_fault, first, last = finding.severity == "fault", finding.frame, finding.last_frame
    role = "fail" if is_fault else "normal" if finding.kind in WARNINGS else "muted"
    frames = f"frame {first}" if first == last else f"frames {first}–{last}"
    if widgets.row(name, words, selected, role, Icon.FAULT if is_fault else Icon.NOTE, frames):
        navigation.go_to_finding(bench, finding)
    if in_full:
        widgets.text(finding.message, "text" if is_fault else "muted")
    else:
        widgets.tooltip(finding.message)
