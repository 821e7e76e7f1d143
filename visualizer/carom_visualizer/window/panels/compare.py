"""Every solver's verdict on this scene, and which of them to draw."""

from __future__ import annotations

from typing import TYPE_CHECKING

from imgui_bundle import imgui

from carom.plugin import pick_solver
from carom.run.comparing import parting_frame
from carom.solvers import BUILT_IN
from carom_visualizer.sources import verdict
from carom_visualizer.window import widgets
from carom_visualizer.window.style import Icon
from carom_visualizer.workbench import navigation

if TYPE_CHECKING:
    from carom_visualizer.window.app import App


def draw_compare(app: App) -> None:
    bench = app.bench
    if bench.run.recorded:
        widgets.text(
            "A recording has no solver to compare. Fork a frame in the Inspector first.", "muted"
        )
        return
    for label, split in (("Side by side", True), ("Overlaid", False)):
        if imgui.radio_button(label, bench.split == split):
            bench.split = split
        widgets.mark(label)
        imgui.same_line(0, 16)
    imgui.new_line()
    if not bench.rivals:
        imgui.align_text_to_frame_padding()
        widgets.text(f"Tick solvers to draw beside {bench.run.solver}.", "muted")
    elif (parted := parting_frame([bench.run, *(rival.run for rival in bench.rivals)])) is None:
        imgui.align_text_to_frame_padding()
        widgets.text("They agree in every frame.", "pass")
    elif widgets.button(f"They part in frame {parted}##parted", "Go there"):
        bench.go(parted)
        navigation.keep_ball_in_view(bench)

    imgui.push_style_var(imgui.StyleVar_.frame_padding, (4, 1))
    for name in dict.fromkeys(
        [*([] if bench.run.solver in BUILT_IN else [bench.run.solver]), *BUILT_IN]
    ):
        own, analysis = name == bench.run.solver, bench.other(name)
        key = name if name in BUILT_IN else "file"
        imgui.begin_disabled(own)
        if widgets.checkbox(f"##compare {key}", own or name in bench.compare) != (
            own or name in bench.compare
        ):
            bench.compare = [n for n in bench.compare if n != name] + [name] * (
                name not in bench.compare
            )
        imgui.end_disabled()
        imgui.same_line()
        faults = [finding for finding in analysis.findings if finding.severity == "fault"]
        said = faults[0].kind if faults else "no fault" if analysis.settled else "…"
        if widgets.row(f"verdict {key}", name, own) and not own:
            bench.use_solver(pick_solver(name))
        widgets.tooltip(
            f"{verdict(faults)}. {faults[0].message}" if faults else "Click to make it the solver"
        )
        imgui.same_line(max(170, imgui.get_window_width() - 140))
        mark = Icon.FAULT if faults else Icon.PASS if analysis.settled else ""
        widgets.text(
            f"{mark}  {said}",
            "fail" if faults else "pass" if analysis.settled else "muted",
            wrapped=False,
        )
    imgui.pop_style_var()
