"""The source of the solver or of the game, with the current line lit and its local values."""

from pathlib import Path

from imgui_bundle import imgui

from carom.run.run import is_waiting
from carom_visualizer.figure.text import Span
from carom_visualizer.window import widgets
from carom_visualizer.window.panels.own_game import draw_allow_button
from carom_visualizer.window.prose import draw_python
from carom_visualizer.window.style import Icon, Skin, ink
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.code_walk import CodeWalk
from carom_visualizer.workbench.own_game import OwnGame


class CodePanel:
    def __init__(self, bench: Workbench, walk: CodeWalk, own: OwnGame) -> None:
        self._bench, self._walk, self._own = bench, walk, own
        self._scrolled_to: tuple[str, int] | None = None

    def draw(self) -> None:
        walk, error = self._walk, self._bench.run.error
        walk.refresh()
        line = walk.last_line
        if line is None and not (error and error.file):
            widgets.text(self._why_empty(), "fail" if self._own.error else "muted")
            if self._own.is_on_show and not self._own.is_live:
                draw_allow_button(self._own, "Run the game for its code")
            return
        file, number = (
            (line.file, line.number)
            if line
            else ((error and error.file) or "", (error and error.line) or 0)
        )
        self._controls(file)
        wide = imgui.get_content_region_avail().x
        if imgui.begin_child(
            "source", (wide - min(320, wide * 0.36), 0), 0, imgui.WindowFlags_.horizontal_scrollbar
        ):
            with widgets.font(Skin.mono, 14.5):
                self._source(file, number)
        imgui.end_child()
        imgui.same_line()
        if imgui.begin_child("values") and walk.line:
            self._values()
        imgui.end_child()

    def _why_empty(self) -> str:
        bench = self._bench
        own = self._own
        if own.is_on_show and not own.is_live:
            return "To step through the game's own lines, Carom has to run it."
        if own.is_live and (own.error or own.is_busy):
            return f"{own.error}." if own.error else "Replaying the game to this frame…"
        if own.is_live:
            return "Pause on a frame with a ball in play, to walk through the lines that it ran."
        if not bench.run.can_rerun:
            return "A recording has no code to step through. Fork a frame first."
        if is_waiting(bench.run):
            return "Waiting for the solver…"
        first = bench.run.first_frame + 1
        return f"Pause on a frame from {first} on, to walk through the lines that it ran."

    def _controls(self, file: str) -> None:
        walk = self._walk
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
        imgui.same_line()
        if walk.lines:
            imgui.set_next_item_width(min(220, imgui.get_content_region_avail().x * 0.45))
            place = walk.place + 1
            moved, new = imgui.slider_int(
                "##line",
                place,
                1,
                len(walk.lines),
                f"%d of {len(walk.lines)}",
                imgui.SliderFlags_.no_input,
            )
            if moved:
                walk.step(new - place)
            imgui.same_line()
        if self._bench.run.error and walk.frame == self._bench.frame:
            if widgets.button("Go to the error", primary=True):
                self._bench.go(self._bench.run.last_frame)
            imgui.same_line()
        imgui.align_text_to_frame_padding()
        widgets.text(f"{Path(file).name}, frame {walk.frame}", "muted", wrapped=False)

    def _source(self, file: str, current: int) -> None:
        walk, error, draw = self._walk, self._bench.run.error, imgui.get_window_draw_list()
        source, height, letter = (
            walk.source(file),
            imgui.get_text_line_height() + 3,
            imgui.calc_text_size("0").x,
        )
        (x, top), seen = imgui.get_cursor_screen_pos(), imgui.get_window_height()
        width = max(
            imgui.get_content_region_avail().x,
            (min(200, max(map(len, source), default=0)) + 6) * letter,
        )
        ran = {line.number for line in walk.lines if line.file == file}
        blamed = {code.line: n for n, code in enumerate(walk.at_fault) if code.file == file}
        if imgui.invisible_button("lines", (max(1.0, width), max(1.0, len(source) * height))):
            walk.go_to_line(file, int((imgui.get_mouse_pos().y - top) // height) + 1)
        first = int(imgui.get_scroll_y() // height)
        for number, text in enumerate(source[first : first + int(seen // height) + 2], first + 1):
            y, failed = (
                top + (number - 1) * height,
                (error and (error.file, error.line) == (file, number)) or blamed.get(number) == 0,
            )
            if number in blamed:
                draw.add_rect_filled(
                    (x + 3.6 * letter, y - 1), (x + 4 * letter, y + height - 1), ink("fail")
                )
            if number == current or failed:
                draw.add_rect_filled(
                    (x, y - 1), (x + width, y + height - 1), ink("fail" if failed else "ball", 0.28)
                )
            draw.add_text(
                (x, y),
                ink("ball" if number in ran else "muted", 1.0 if number in ran else 0.55),
                f"{number:>3}",
            )
            draw_python(text, x + 5 * letter, y, imgui.get_font_size())
        if self._scrolled_to != (file, current):
            self._scrolled_to = file, current
            if not 2 * height < current * height - imgui.get_scroll_y() < seen - 2 * height:
                imgui.set_scroll_y(max(0.0, current * height - seen / 2))

    def _values(self) -> None:
        walk = self._walk
        line = walk.lines[walk.place]
        widgets.text(f"{line.function}, after line {line.number}", "muted")
        for code in walk.at_fault:
            if (code.file, code.line, code.frame) == (line.file, line.number, walk.frame):
                widgets.text(f"This line {code.why}.", "fail")
                if code.advice:
                    widgets.text(code.advice, "normal")
        for name, value, changed in walk.values()[:60]:
            widgets.rich(
                [Span(f"{name}  ", "ball"), Span(value, "dot1" if changed else "text", changed)], 13
            )
