"""Small parts that panels share. A user's text is always drawn as text, never as an ImGui label."""

import contextlib
from collections.abc import Iterator, Sequence
from functools import lru_cache

from imgui_bundle import imgui

from carom import Rect
from carom_visualizer.figure.primitives import Primitive
from carom_visualizer.figure.text import (
    EXTENT,
    LINE_HEIGHT,
    Span,
    one_line,
    printable,
    set_lines,
    wrap,
)
from carom_visualizer.window.painter import paint
from carom_visualizer.window.style import FONT_SIZE, Skin, ink

_FOR_TOOLTIP = int(imgui.HoveredFlags_.for_tooltip | imgui.HoveredFlags_.allow_when_disabled)
_BARE = (
    imgui.WindowFlags_.no_decoration
    | imgui.WindowFlags_.no_move
    | imgui.WindowFlags_.no_docking
    | imgui.WindowFlags_.no_background
    | imgui.WindowFlags_.no_saved_settings
    | imgui.WindowFlags_.no_bring_to_front_on_focus
    | imgui.WindowFlags_.no_focus_on_appearing
)

places: dict[str, Rect] = {}
"""Where each named control lay when it was last drawn, for tests and scripts that click."""


def begin_fixed(name: str, rect: Rect, scrolls: bool = False) -> bool:
    """A window with no frame of its own, at a place that the app gives it."""
    imgui.set_next_window_pos(rect[:2])
    imgui.set_next_window_size((max(1.0, rect.width), max(1.0, rect.height)))
    return imgui.begin(name, None, _BARE & ~imgui.WindowFlags_.no_scrollbar if scrolls else _BARE)[
        0
    ]


def entered() -> bool:
    return any(
        imgui.is_key_pressed(key, False) for key in (imgui.Key.enter, imgui.Key.keypad_enter)
    )


def mark(name: str) -> None:
    if not imgui.is_mouse_dragging(0):  # no control moves then, and the time is needed
        low, size = imgui.get_item_rect_min(), imgui.get_item_rect_size()
        places[name] = Rect(low.x, low.y, size.x, size.y)


def text(words: str, role: str = "text", bold: bool = False, wrapped: bool = True) -> None:
    imgui.push_style_color(imgui.Col_.text, ink(role))
    if bold:
        imgui.push_font(Skin.bold, 0)
    imgui.push_text_wrap_pos(0 if wrapped else -1)
    imgui.text_unformatted(printable(words[:4000]))
    imgui.pop_text_wrap_pos()
    if bold:
        imgui.pop_font()
    imgui.pop_style_color()


@lru_cache(maxsize=512)
def _set(
    spans: tuple[Span, ...], size: float, leading: float, x: float, top: float, width: float
) -> tuple[list[Primitive], float]:
    """Each run of text in its place, and the height of them all."""
    lines, height = wrap(spans, size, width), size * LINE_HEIGHT * leading
    runs = (set_lines([line], x, top + n * height, size) for n, line in enumerate(lines))
    return [text for run in runs for text in run], len(lines) * height


def rich(spans: Sequence[Span], size: float = FONT_SIZE / EXTENT, leading: float = 1.0) -> None:
    """Text of several colours, wrapped to the panel."""
    width, corner = max(40.0, imgui.get_content_region_avail().x), imgui.get_cursor_screen_pos()
    items, height = _set(tuple(spans), size, leading, corner.x, corner.y, width)
    imgui.dummy((width, height))
    if imgui.is_item_visible():
        paint(items, Skin.theme, imgui.get_window_draw_list())


def tooltip(words: str) -> None:
    if words and imgui.is_item_hovered(_FOR_TOOLTIP):
        show_tooltip(words)


def show_tooltip(words: str) -> None:
    if imgui.begin_tooltip():
        imgui.push_text_wrap_pos(340)
        imgui.text_unformatted(printable(words[:2000]))
        imgui.pop_text_wrap_pos()
        imgui.end_tooltip()


def button(
    label: str, tip: str = "", width: float = 0, enabled: bool = True, primary: bool = False
) -> bool:
    """Its name in `places` is what follows "##", or else its words."""
    imgui.begin_disabled(not enabled)
    if primary:
        for colour, role, alpha in (
            (imgui.Col_.button, "ball", 0.9),
            (imgui.Col_.button_hovered, "ball", 1.0),
            (imgui.Col_.button_active, "ball", 0.75),
            (imgui.Col_.text, "background", 1.0),
        ):
            imgui.push_style_color(colour, ink(role, alpha))
    pressed = imgui.button(label, (width, 0))
    imgui.pop_style_color(4 * primary)
    imgui.end_disabled()
    mark(label.partition("##")[2].lstrip("#") or label.rpartition("  ")[2])
    tooltip(tip)
    return pressed


def toggle(label: str, is_on: bool, tip: str = "", enabled: bool = True) -> bool:
    """One of a row of buttons, of which one is on. True if it is clicked."""
    if is_on:
        imgui.push_style_color(imgui.Col_.button, ink("ball", 0.45))
        imgui.push_style_color(imgui.Col_.button_hovered, ink("ball", 0.55))
    pressed = button(label, tip, enabled=enabled)
    imgui.pop_style_color(2 * is_on)
    return pressed


def checkbox(label: str, value: bool, tip: str = "") -> bool:
    """Gives the new value."""
    value = imgui.checkbox(label, value)[1]
    mark(label.partition("###")[2] or label.removeprefix("##"))
    tooltip(tip)
    return value


def row(
    name: str,
    words: str,
    selected: bool = False,
    role: str = "text",
    icon: str = "",
    aside: str = "",
    aside_role: str = "muted",
) -> bool:
    """A line of a list that can be clicked."""
    (x, y), width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x
    clicked = imgui.selectable(f"##{name}", selected)[0]
    x, width = x + 4, width - 8
    if imgui.is_item_visible():
        mark(name)
        draw = imgui.get_window_draw_list()
        if icon:
            draw.add_text((x, y), ink(role), icon)
        if aside:
            width -= imgui.calc_text_size(aside).x
            draw.add_text((x + width, y), ink(aside_role), aside)
        left = x + 21 * bool(icon)
        draw.add_text(
            (left, y),
            ink(role),
            _shortened(one_line(words[:200]), x + width - left - 4),
        )
    return clicked


def one_row(words: str) -> None:
    """Text that is cut short where it does not fit."""
    text(_shortened(one_line(words), imgui.get_content_region_avail().x), wrapped=False)


def _shortened(words: str, width: float) -> str:
    over = imgui.calc_text_size(words).x / max(1.0, width)
    return words if over <= 1 else words[: max(0, int(len(words) / over) - 2)] + "…"


def choice(
    name: str, current: str, options: Sequence[str], tips: Sequence[str] = (), width: float = -1
) -> str | None:
    """A drop-down list. Gives what was picked, in the frame in which it is picked."""
    picked = None
    (x, y), draw = imgui.get_cursor_screen_pos(), imgui.get_window_draw_list()
    imgui.set_next_item_width(width)
    width = imgui.calc_item_width()
    places[name] = Rect(x, y, width, imgui.get_frame_height())
    opened = imgui.begin_combo(f"##{name}", "", imgui.ComboFlags_.height_largest)
    draw.add_text((x + 8, y + 4), ink("text"), _shortened(printable(current), width - 34))
    if opened:
        for place, option in enumerate(options):
            if row(
                f"{name}:{option}",
                option,
                option == current,
            ):
                picked = option
            tooltip(tips[place] if place < len(tips) else "")
        imgui.end_combo()
    return picked


def caption(words: str, width: float = 72) -> None:
    """The name of the control that follows on this line."""
    start = imgui.get_cursor_pos_x()
    imgui.align_text_to_frame_padding()
    imgui.text_disabled(words)
    imgui.same_line()
    imgui.set_cursor_pos_x(start + width)


def heading(words: str) -> None:
    imgui.push_style_color(imgui.Col_.text, ink("muted"))
    imgui.separator_text(words)
    imgui.pop_style_color()


@contextlib.contextmanager
def font(face: imgui.ImFont | None = None, size: float = 0) -> Iterator[None]:
    imgui.push_font(face, size)
    try:
        yield
    finally:
        imgui.pop_font()
