"""Numbers to drag or to type. They are doubles throughout: ImGui's own are float32."""

import math
from functools import lru_cache

from imgui_bundle import imgui

from carom import CaromError
from carom_visualizer.figure.notation import number
from carom_visualizer.window.style import ink
from carom_visualizer.window.widgets import mark, tooltip


def gesture() -> int | None:
    """While one control is held, its changes are one step to undo."""
    return imgui.internal.get_active_id() or None


class Fields:
    def __init__(self) -> None:
        self._typing: str | None = None
        self._text = ""
        self._wants_focus = 0
        self._dragged_from: float | None = None
        self._order: list[str] = []
        self._last_order: list[str] = []
        self._tab_to: str | None = None

    @property
    def opening(self) -> bool:
        """A field takes a few frames to get the keyboard, and what is typed meanwhile must wait."""
        return bool(self._tab_to or (self._typing and self._wants_focus))

    def begin_frame(self) -> None:
        self._last_order, self._order = self._order, []
        if self._tab_to not in self._last_order:
            self._tab_to = None
        if self._typing not in self._last_order:
            self._typing = None

    def number(
        self,
        name: str,
        value: float,
        width: float,
        step: float = 0.1,
        prefix: str = "",
        tip: str = "",
    ) -> float | None:
        """Gives the new value when there is one. Text that is no number raises `CaromError`."""
        self._order.append(name)
        if self._tab_to == name:
            self._start_typing(name, value)
        if self._typing == name:
            return self._typed(name, value, width)
        x, y = imgui.get_cursor_screen_pos()
        clicked = imgui.button(f"##{name}", (width, 0))
        mark(name)
        if not (imgui.is_item_visible() or imgui.is_item_active()):
            return None
        draw, (words, indent) = imgui.get_window_draw_list(), _fitted(value, prefix, width)
        draw.push_clip_rect((x, y), (x + width, y + 40), True)
        draw.add_text((x + 7, y + 4), ink("muted"), prefix)
        draw.add_text((x + indent, y + 4), ink("text"), words)
        draw.pop_clip_rect()
        if imgui.is_item_hovered() or imgui.is_item_active():
            imgui.set_mouse_cursor(imgui.MouseCursor_.resize_ew)
        if imgui.is_item_activated():
            self._dragged_from = None
        if imgui.is_item_active() and imgui.is_mouse_dragging(0, 3):
            self._dragged_from = value if self._dragged_from is None else self._dragged_from
            new = self._dragged_from + imgui.get_mouse_drag_delta(0, 0).x * step
            new = round(
                new, 0 if imgui.get_io().key_shift else max(0, -math.floor(math.log10(step)))
            )
            return new if new != value else None
        tooltip(f"{tip}\n" * bool(tip) + "Drag, or click to type")
        if clicked and self._dragged_from is None:
            self._start_typing(name, value)
        return None

    def _start_typing(self, name: str, value: float) -> None:
        self._typing, self._text, self._wants_focus, self._tab_to = name, _in_full(value), 2, None

    def _typed(self, name: str, value: float, width: float) -> float | None:
        imgui.set_next_item_width(width)
        if self._wants_focus == 2:
            imgui.set_keyboard_focus_here()
        self._text = imgui.input_text(
            f"##typing {name}", self._text, imgui.InputTextFlags_.auto_select_all
        )[1]
        if self._wants_focus:
            self._wants_focus -= 1
            return None
        tabbed = imgui.is_key_pressed(imgui.Key.tab, False)
        if imgui.is_item_active() and not tabbed:
            return None
        self._typing = None
        if tabbed and name in self._last_order:
            place = self._last_order.index(name) + (-1 if imgui.get_io().key_shift else 1)
            self._tab_to = self._last_order[place % len(self._last_order)]
        if self._text == _in_full(value) or imgui.is_key_pressed(imgui.Key.escape, False):
            return None
        try:
            typed = float(self._text.replace("−", "-"))
        except ValueError:
            typed = math.nan
        if not math.isfinite(typed):
            hint = " Write decimals with a point." if "," in self._text else ""
            raise CaromError(f"{name}: {self._text[:40]!r} is not a number.{hint}")
        return typed


@lru_cache(maxsize=256)
def _fitted(value: float, prefix: str, width: float) -> tuple[str, float]:
    """With as many decimals as fit, and how far from the field's left it starts."""
    taken = imgui.calc_text_size(prefix).x + 10
    spellings = (number(value, decimals) for decimals in (3, 2, 1))
    fitting = (words for words in spellings if imgui.calc_text_size(words).x <= width - 8 - taken)
    words = next(fitting, number(value, 0))
    return words, max(width - 8 - imgui.calc_text_size(words).x, taken)


def _in_full(value: float) -> str:
    return repr(float(value)).removesuffix(".0")
