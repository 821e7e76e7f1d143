"""A proven patch: why it works, its diff, its evidence, and the button that applies it."""

from imgui_bundle import imgui

from carom.wording import counted
from carom_games.repair.summary import FixSummary, explain, title_of
from carom_visualizer.controller.debugging.fixer import DiffLine, Fixer
from carom_visualizer.figure.text import Span
from carom_visualizer.window import widgets
from carom_visualizer.window.panels.source_view import (
    SIZE,
    columns_left,
    draw_piece,
    letter_width,
    pieces_of,
)
from carom_visualizer.window.style import Icon, Skin, ink

_GUTTER = 6
_ROLES = {"+": "pass", "-": "fail"}
_PROSE = 13.5


def draw_fix(fixer: Fixer) -> None:
    if (summary := fixer.summary) is None:
        return
    if fixer.is_on_offer:
        tip = "Write it to your files. The old code is kept as a backup"
        if widgets.button(f"{Icon.PASS}  Apply the fix", tip, primary=True):
            fixer.apply()
        imgui.same_line()
    if widgets.button("Discard" if fixer.is_on_offer else "Close"):
        fixer.discard()
    if imgui.begin_child("patch"):
        _draw_patch(summary, fixer.diff)
    imgui.end_child()


def _draw_patch(summary: FixSummary, diff: list[DiffLine]) -> None:
    if summary.repair.hunks and (left := len(summary.remaining_by_line)):
        widgets.text(f"This leaves {counted(left, 'fault')}, listed at the end.", "normal")
    for hunk in summary.repair.hunks:
        widgets.text(title_of(hunk), bold=True)
        widgets.rich([Span(explain(hunk), "muted")], _PROSE)
    if not summary.repair.hunks:
        widgets.text(summary.why_no_patch, bold=True)
    else:
        with widgets.font(Skin.mono, SIZE):
            imgui.push_style_var(imgui.StyleVar_.item_spacing, (0, 0))
            for line in diff:
                _draw_line(line)
            imgui.pop_style_var()
        imgui.dummy((0, 8))
        for words, is_good in summary.evidence:
            widgets.rich([Span(words, "pass" if is_good else "normal")], _PROSE)
    for one in summary.remaining_by_line:
        widgets.text(one.title, "fail")
        widgets.rich([Span(f"{one.message} "), Span(one.why, "muted")], _PROSE)
    for doubt in summary.doubts:
        widgets.rich([Span(doubt, "normal")], _PROSE)


def _draw_line(line: DiffLine) -> None:
    if line.sign == "file":
        imgui.dummy((0, 6))
        widgets.text(line.text, "ball")
        imgui.dummy((0, 3))
        return
    (x, y), width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x
    height, letter = imgui.get_text_line_height() + 3, letter_width()
    pieces, draw = pieces_of(line.text, columns_left(_GUTTER)), imgui.get_window_draw_list()
    imgui.dummy((width, len(pieces) * height))
    role = _ROLES.get(line.sign)
    if role:
        draw.add_rect_filled((x, y), (x + width, y + len(pieces) * height), ink(role, 0.18))
    draw.add_text((x, y + 1), ink(role or "muted"), f"{line.number or '':>3} {line.sign}")
    for count, piece in enumerate(pieces):
        at = y + 1 + count * height
        draw_piece(line.file, line.text, piece, x + _GUTTER * letter, at, 1.0 if role else 0.65)
