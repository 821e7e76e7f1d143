"""The gap to the nearest block, v·n and the speed, over the frames. A click scrubs."""

from typing import Any

import numpy as np
from imgui_bundle import imgui, implot

from carom_visualizer.window import widgets
from carom_visualizer.window.style import tint
from carom_visualizer.workbench import navigation
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.memo import Memo
from carom_visualizer.workbench.series import Series

_CURVES = {"gap": "clamp", "v·n": "normal", "speed": "ball"}


def _line_style(colour: imgui.ImVec4, weight: float) -> dict[str, Any]:
    """Keywords for the next line. imgui-bundle 1.92.5 takes its style in a call of its own."""
    if hasattr(implot, "Spec"):
        return {"spec": implot.Spec(line_color=colour, line_weight=weight)}
    implot.set_next_line_style(colour, weight)  # type: ignore[attr-defined]
    return {}


class Plot:
    def __init__(self, bench: Workbench) -> None:
        self._bench, self._series = bench, Memo(Series)

    def draw(self) -> None:
        bench = self._bench
        series = self._series(bench.run, bench.selection.ball)
        frames, values = series.about(bench.frame, min(bench.length, bench.run.last_frame))
        for colour in (implot.Col_.frame_bg, implot.Col_.plot_bg):
            implot.push_style_color(colour, tint("panel", 0))
        implot.push_style_var(implot.StyleVar_.plot_padding, imgui.ImVec2(2, 3))
        implot.push_style_var(implot.StyleVar_.fit_padding, imgui.ImVec2(0, 0.25))
        if implot.begin_subplots(
            "##series",
            len(_CURVES),
            1,
            (-1, -1),
            implot.SubplotFlags_.no_menus | implot.SubplotFlags_.no_resize,
        ):
            for count, (name, role) in enumerate(_CURVES.items()):
                self._curve(name, role, frames, values[count], last=count == len(_CURVES) - 1)
            implot.end_subplots()
        implot.pop_style_var(2)
        implot.pop_style_color(2)

    def _curve(
        self, name: str, role: str, frames: np.ndarray, values: np.ndarray, last: bool
    ) -> None:
        bench, axis = self._bench, implot.AxisFlags_
        if not implot.begin_plot(f"##{name}", flags=implot.Flags_.canvas_only):
            return
        implot.setup_axes(
            "",
            name,
            axis.no_label | axis.no_highlight | axis.no_tick_labels * (not last),
            axis.auto_fit | axis.no_highlight,
        )
        implot.setup_axis_limits(
            implot.ImAxis_.x1, frames[0], max(frames[-1], frames[0] + 1), imgui.Cond_.always
        )
        implot.plot_line(name, frames, values, **_line_style(tint(role), 1.8))
        implot.plot_inf_lines(
            "now", np.array([float(bench.frame)]), **_line_style(tint("text", 0.7), 1)
        )
        widgets.mark(f"plot {name}")
        if implot.is_plot_hovered():
            place = int(np.abs(frames - implot.get_plot_mouse_pos().x).argmin())
            widgets.show_tooltip(f"frame {frames[place]:.0f}: {name} {values[place]:.4g}")
            if imgui.is_mouse_down(0):
                navigation.go_to_frame(bench, int(frames[place]))
        implot.end_plot()
