"""The solver, and each test that it made in this frame: a formula, its numbers and its verdict."""

from collections.abc import Callable

from imgui_bundle import imgui

from carom_visualizer.controller.pointer import Pointer
from carom_visualizer.controller.rows.stages import CheckRow, StageRow, stage_rows, why_no_stages
from carom_visualizer.figure.moment import CheckKey
from carom_visualizer.figure.text import Span
from carom_visualizer.window import widgets
from carom_visualizer.window.style import Icon, ink
from carom_visualizer.workbench import navigation
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.memo import Memo

_SMALL_TYPE = 12.8
_LEAST_ROOM = 56
"""With less, the stages would show only as half a line."""


class Inspector:
    def __init__(self, bench: Workbench, pointer: Pointer, draw_top: Callable[[], None]) -> None:
        self._bench, self._pointer, self._draw_top = bench, pointer, draw_top
        self._rows = Memo(stage_rows)
        self._unfolded: frozenset[CheckKey] = frozenset()
        self._last_stage: int | None = None

    def draw(self) -> None:
        bench = self._bench
        self._draw_top()
        if imgui.get_content_region_avail().y < _LEAST_ROOM:
            return
        imgui.separator()
        if imgui.begin_child("stages"):
            rows = self._rows(bench.moment(), bench.look.notation, self._unfolded)
            if not rows:
                widgets.text(why_no_stages(bench), "muted")
            for number, row in enumerate(rows):
                imgui.push_style_var(imgui.StyleVar_.item_spacing, (6, 3))
                self._stage(number, row)
                imgui.pop_style_var()
                imgui.dummy((0, 1))
        imgui.end_child()

    def _stage(self, number: int, row: StageRow) -> None:
        if widgets.row(
            f"stage {number}", row.title, row.selected, "muted" if row.is_ahead else "ball"
        ):
            navigation.show_stage(self._bench, None if row.selected else number)
        widgets.tooltip(f"{row.note}\nClick to show the step only this far (Up and Down).".strip())
        if row.selected and number != self._last_stage:
            imgui.set_scroll_here_y(0.2)
        if row.selected or number == self._last_stage:
            self._last_stage = number if row.selected else None
        imgui.indent(4)
        if row.shows_note:
            widgets.rich([Span(row.note[:600], "muted")], _SMALL_TYPE)
        for check in row.checks:
            self._check(check)
        if row.where:
            imgui.indent(21)
            widgets.rich(row.where, _SMALL_TYPE)
            imgui.unindent(21)
        if row.more:
            widgets.text(row.more, "muted")
        imgui.unindent(4)

    def _check(self, row: CheckRow) -> None:
        corner, width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x
        imgui.begin_group()
        if row.heading is not None:
            icon = "" if row.passed is None else Icon.PASS if row.passed else Icon.FAIL
            if widgets.row(f"test {row.key}", row.heading, False, row.role, icon):
                self._unfolded ^= {row.key}
            widgets.tooltip(row.heading + "\nClick to fold or unfold its working")
        imgui.indent(21)
        for line, tip in zip(row.working, row.tips, strict=False):
            widgets.rich(line) if row.is_summary else widgets.rich(line, _SMALL_TYPE)
            widgets.tooltip(tip)
        imgui.unindent(21)
        imgui.end_group()
        widgets.mark(f"check {row.key[0]} {row.key[1]}")
        if imgui.is_item_hovered():
            self._pointer.light(row.key)
        if row.is_drawn and row.key in (self._pointer.lit, self._pointer.pointed_at):
            near, far = (
                (corner.x - 2, corner.y - 1),
                (corner.x + width, imgui.get_item_rect_max().y + 1),
            )
            imgui.get_window_draw_list().add_rect_filled(near, far, ink("ball", 0.12), 4)
