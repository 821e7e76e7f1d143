"""A lesson's few lines of Python, with the line that is running highlighted."""

from collections.abc import Sequence

from imgui_bundle import imgui

from carom_visualizer.figure.text import Span, text_width
from carom_visualizer.lessons.course import Course
from carom_visualizer.lessons.listing import Listing
from carom_visualizer.window import widgets
from carom_visualizer.window.prose import draw_python, fitting_size
from carom_visualizer.window.style import Icon, ink

_MOST_LINES = 300


def draw_listing(course: Course, listing: Listing, scale: float, has_stepped: bool) -> None:
    size = 14.0 * scale**0.8
    if course.step.exercise:
        widgets.rich([Span(course.exercise_file.name, "ball", True)], size)
    else:
        _line_buttons(course)
    lines, draw = list(listing.lines[:_MOST_LINES]), imgui.get_window_draw_list()
    (x, top), width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x
    code_size = fitting_size([f"123{line}" for line in lines], size * 1.1, width - 14)
    height, gutter = code_size + 4, code_size * 1.5 + 6
    draw.add_rect_filled(
        (x, top), (x + width, top + len(lines) * height + 12), ink("background"), 4
    )
    for number, line in enumerate(lines):
        y = top + 6 + number * height
        if number == listing.lit:
            colour = ink("fail" if listing.has_failed else "ball", 0.3)
            draw.add_rect_filled((x, y - 2), (x + width, y + height - 2), colour)
            if has_stepped:
                _scroll_to(y, y + 2 * height)
        draw_python(f"{number + 1:>2}", x + 3, y, code_size, 0.45, "muted")
        draw_python(line, x + gutter, y, code_size, 0.45 if listing.is_skipped(number) else 1.0)
    imgui.dummy((width, len(lines) * height + 14))
    widgets.mark("listing")
    for row in _in_rows(listing.values, size, width):
        widgets.rich(row, size)
    if listing.note:
        widgets.rich([Span(listing.note, "normal" if course.step.exercise else "muted")], size)


def _in_rows(values: Sequence[tuple[str, str]], size: float, width: float) -> list[list[Span]]:
    """A row ends only between one variable and the next."""
    rows: list[list[Span]] = []
    for name, value in values:
        pair = [Span(f"{name}  ", "ball"), Span(f"{value}     ")]
        if rows and text_width("".join(span.text for span in rows[-1] + pair), size) < width:
            rows[-1] += pair
        else:
            rows.append(pair)
    return rows


def _scroll_to(top: float, bottom: float) -> None:
    y = imgui.get_window_pos().y
    if top < y or bottom > y + imgui.get_window_height():
        imgui.set_scroll_from_pos_y(top - y)


def _line_buttons(course: Course) -> None:
    line, count = course.line, course.line_count
    for label, tip, by in (
        (f"{Icon.LEFT}##line before", "The line before (Up)", -1),
        (f"{Icon.RIGHT}##line after", "The next line (Down)", 1),
    ):
        if widgets.button(label, tip, 32, count > 0):
            course.show_line(course.line_after(by))
        imgui.same_line()
    imgui.align_text_to_frame_padding()
    words = "Step through the code" if line is None else f"{line + 1} of {count}"
    widgets.text(words, "muted", wrapped=False)
