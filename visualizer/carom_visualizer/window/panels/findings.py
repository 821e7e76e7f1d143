"""What the referee found. A click goes there."""

from __future__ import annotations

from typing import TYPE_CHECKING

from imgui_bundle import imgui

from carom import Finding
from carom.names import WHOLE_RUN_NOTES
from carom_visualizer.sources import finding_at
from carom_visualizer.window import widgets
from carom_visualizer.window.style import Icon
from carom_visualizer.workbench import navigation

if TYPE_CHECKING:
    from carom_visualizer.window.app import App

_MOST_LISTED = 200


def draw_findings(app: App) -> None:
    bench = app.bench
    current = finding_at(bench.findings, bench.frame, bench.ball)
    main = [f for f in bench.findings if f.severity == "fault" or f.kind in WHOLE_RUN_NOTES]
    notes = [f for f in bench.findings if f.severity == "note" and f.kind not in WHOLE_RUN_NOTES]
    if not any(finding.severity == "fault" for finding in main):
        settled = bench.analysis.settled or bench.history.gesture
        widgets.text(
            f"{Icon.PASS}  No fault in frames 0 to {bench.length:,}." if settled else "Judging…",
            "pass" if settled else "muted",
        )
    _list(app, main, current, "finding")
    if len(notes) <= 3 or imgui.tree_node(f"{len(notes)} notes###notes"):
        _list(app, notes, current, "remark")
        if len(notes) > 3:
            imgui.tree_pop()


def _list(app: App, findings: list[Finding], current: Finding | None, name: str) -> None:
    # Of a very long list, the part about the frame on show.
    earlier = (
        sum(finding.last_frame < app.bench.frame for finding in findings)
        if len(findings) > _MOST_LISTED
        else 0
    )
    first = max(0, min(earlier - _MOST_LISTED // 2, len(findings) - _MOST_LISTED))
    for count, finding in enumerate(findings[first : first + _MOST_LISTED], first):
        fault = finding.severity == "fault"
        frames = (
            f"frame {finding.frame}"
            if finding.frame == finding.last_frame
            else f"frames {finding.frame}–{finding.last_frame}"
        )
        if widgets.row(
            f"{name} {count}",
            finding.kind,
            finding is current,
            "fail" if fault else "muted",
            Icon.FAULT if fault else Icon.NOTE,
            frames,
        ):
            navigation.go_to_finding(app.bench, finding)
        if finding is current or finding.point is None or len(app.bench.findings) == 1:
            widgets.text(finding.message, "text" if fault else "muted")
        else:
            widgets.tooltip(finding.message)
    if len(findings) > _MOST_LISTED:
        widgets.text(
            f"These are {_MOST_LISTED} of {len(findings):,}, about the frame on show.", "muted"
        )
