"""A file of source code, wrapped to its panel, with some lines lit."""

from collections.abc import Collection, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from imgui_bundle import imgui

from carom import Rect
from carom_visualizer.figure.code_colours import coloured
from carom_visualizer.window import widgets
from carom_visualizer.window.style import Skin, ink
from carom_visualizer.workbench.memo import Memo

SIZE = 14.5
_GUTTER = 5
_MOST_LETTERS = 600


class Piece(NamedTuple):
    """As much of a line as fits in a row."""

    start: int
    stop: int
    indent: int = 0


class Click(NamedTuple):
    line: int
    is_on_number: bool


def pieces_of(text: str, columns: int) -> list[Piece]:
    """Break at spaces where that wastes little. What goes on is indented further."""
    indent = min(len(text) - len(text.lstrip()) + 4, columns // 3)
    pieces, start, end = list[Piece](), 0, min(len(text.rstrip()), _MOST_LETTERS)
    while True:
        room = columns - indent * bool(pieces)
        stop = min(end, start + room)
        if stop < end and (space := text.rfind(" ", start + room // 2, stop + 1)) > 0:
            stop = space + 1
        pieces.append(Piece(start, stop, indent * bool(pieces)))
        if (start := stop) >= end:
            return pieces


def letter_width() -> float:
    """Measure many letters, since ImGui rounds up, and at 150% a letter is no whole number wide."""
    return imgui.calc_text_size("0" * 200).x / 200


def draw_piece(file: str, text: str, piece: Piece, x: float, y: float, alpha: float = 1.0) -> None:
    """Call it with the monospace font in use."""
    draw, letter, at = imgui.get_window_draw_list(), letter_width(), 0
    for token, role, *_ in coloured(text[:_MOST_LETTERS], file):
        if part := token[max(0, piece.start - at) : max(0, piece.stop - at)]:
            column = piece.indent + max(0, at - piece.start)
            draw.add_text((round(x + column * letter), round(y)), ink(role, alpha), part)
        at += len(token)


def columns_left(gutter: int) -> int:
    return max(12, int(imgui.get_content_region_avail().x / letter_width()) - gutter)


def _lay_out(source: Sequence[str], columns: int) -> tuple[list[list[Piece]], list[int]]:
    """Give each line's pieces, and its first row."""
    pieces = [pieces_of(text, columns) for text in source]
    return pieces, [0, *accumulate(map(len, pieces))]


class SourceView:
    def __init__(self) -> None:
        self._laid_out = Memo(_lay_out)
        self._scrolled_to: object = None
        self.hovered: Click | None = None

    def draw(
        self,
        source: Sequence[str],
        focus: tuple[str, int],
        lit: Mapping[int, str],
        ran: Collection[int] = (),
        flagged: Collection[int] = (),
    ) -> Click | None:
        """`focus` is a file and the line to keep in sight. `lit` gives lines their colours."""
        with widgets.font(Skin.mono, SIZE):
            columns, letter = columns_left(_GUTTER), letter_width()
            pieces, rows = self._laid_out(source, columns)
            (x, top), width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x
            height, seen = imgui.get_text_line_height() + 3, imgui.get_window_height()
            is_clicked = imgui.invisible_button("lines", (width, max(1.0, rows[-1] * height)))
            pointer = imgui.get_mouse_pos() if imgui.is_item_hovered() else None
            draw, scroll, click = imgui.get_window_draw_list(), imgui.get_scroll_y(), None
            for number, text in enumerate(source, 1):
                y, tall = rows[number - 1] * height, len(pieces[number - 1]) * height
                if not -tall < y - scroll < seen:
                    continue
                row = Rect(x, top + y - 1, width, tall)
                is_under = pointer is not None and row.contains((pointer.x, pointer.y))
                is_on_number = bool(pointer and is_under and pointer.x < x + 4 * letter)
                click = Click(number, is_on_number) if is_under else click
                widgets.places[f"line {number}"] = row._replace(width=3 * letter)
                if number in lit:
                    draw.add_rect_filled(row[:2], (row.right, row.bottom), ink(lit[number], 0.28))
                if number in flagged:
                    edge = x + 3.6 * letter
                    draw.add_rect_filled((edge, row.y), (x + 4 * letter, row.bottom), ink("fail"))
                role = "text" if is_on_number else "ball" if number in ran else "muted"
                draw.add_text(
                    (x, top + y), ink(role, 0.55 if role == "muted" else 1), f"{number:>3}"
                )
                for count, piece in enumerate(pieces[number - 1]):
                    draw_piece(
                        focus[0], text, piece, x + _GUTTER * letter, top + y + count * height
                    )
        if self._scrolled_to != (focus, columns, seen) and 0 < focus[1] <= len(source):
            y = rows[focus[1] - 1] * height
            if 2 * height < y - scroll < seen - 4 * height or scroll == max(0.0, y - seen * 0.4):
                self._scrolled_to = focus, columns, seen
            elif imgui.get_scroll_max_y():  # which is known only after a frame with this source
                imgui.set_scroll_y(max(0.0, y - seen * 0.4))
                self._scrolled_to = focus, columns, seen
        self.hovered = click
        return click if is_clicked else None
