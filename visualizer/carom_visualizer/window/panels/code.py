"""The source of a solver, with the current line lit and its local values."""

from pathlib import Path

from imgui_bundle import imgui

from carom.run.run import is_waiting
from carom_visualizer.figure.text import Span
from carom_visualizer.window import widgets
from carom_visualizer.window.panels.source_view import SourceView
from carom_visualizer.window.style import Icon
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.code_walk import CodeWalk

_MOST_VALUES = 60


class CodePanel:
    def __init__(self, bench: Workbench, walk: CodeWalk) -> None:
        self._bench, self._walk, self._view = bench, walk, SourceView()

    def draw(self) -> None:
        bench, walk, error = self._bench, self._walk, self._bench.run.error
        walk.refresh()
        if line := walk.line:
            file, number = line.file, line.number
        elif error and error.file:
            file, number = error.file, error.line or 0
        else:
            widgets.text(self._why_empty(), "muted")
            return
        draw_stepper(walk, min(220, imgui.get_content_region_avail().x * 0.35))
        if error and walk.frame == bench.frame:
            imgui.same_line()
            if widgets.button("Go to the error", primary=True):
                bench.go(bench.run.last_frame)
        imgui.same_line()
        imgui.align_text_to_frame_padding()
        widgets.text(f"{Path(file).name}, frame {walk.frame}", "muted", wrapped=False)
        wide = imgui.get_content_region_avail().x
        if imgui.begin_child("source", (wide - min(320, wide * 0.36), 0)):
            lit = {number: "ball"} | (
                {error.line or 0: "fail"} if error and error.file == file else {}
            )
            ran = {one.number for one in walk.lines if one.file == file}
            if click := self._view.draw(walk.source(file), (file, number), lit, ran):
                walk.go_to_line(file, click.line)
        imgui.end_child()
        imgui.same_line()
        if imgui.begin_child("values") and walk.line:
            widgets.text(f"{walk.line.function}, after line {walk.line.number}", "muted")
            draw_values(walk)
        imgui.end_child()

    def _why_empty(self) -> str:
        run = self._bench.run
        if not run.can_rerun:
            return "A recording has no code to step through. Copy a frame to a scene first."
        if is_waiting(run):
            return "Waiting for the solver…"
        return f"Pause on a frame from {run.first_frame + 1} on, to step through its lines."


def draw_stepper(walk: CodeWalk, slider_width: float) -> None:
    for label, tip, by in (
        (f"{Icon.LEFT}##previous line", "A line back (Up)", -1),
        (f"{Icon.RIGHT}##next line", "A line on (Down)", 1),
    ):
        if widgets.button(label, tip, 32, bool(walk.lines)):
            walk.step(by)
        imgui.same_line()
    tip = "On to the next line that moves or turns the ball (Shift+Down)"
    if widgets.button("Next change##next change", tip, enabled=bool(walk.lines)):
        walk.step_to_change(1)
    if count := len(walk.lines):
        imgui.same_line()
        imgui.set_next_item_width(slider_width)
        place, flags = walk.place + 1, imgui.SliderFlags_.no_input
        moved, new = imgui.slider_int("##line", place, 1, count, f"%d of {count}", flags)
        if moved:
            walk.step(new - place)


def draw_values(walk: CodeWalk) -> None:
    for name, value, changed in walk.values()[:_MOST_VALUES]:
        widgets.rich(
            [Span(f"{name}  ", "ball"), Span(value, "dot1" if changed else "text", changed)], 13
        )
