"""ImGui's key presses, passed on to the controller as chords."""

from collections.abc import Callable, Iterable

from imgui_bundle import imgui

from carom_visualizer.controller.keys import chord_of

_IMGUI_NAMES = {
    "Left": "left_arrow",
    "Right": "right_arrow",
    "Up": "up_arrow",
    "Down": "down_arrow",
    ",": "comma",
    ".": "period",
    "+": "equal",
    "-": "minus",
    "Esc": "escape",
    "PageUp": "page_up",
    "PageDown": "page_down",
}


class Keyboard:
    def __init__(self, names: Iterable[str], take: Callable[[str, bool], None]) -> None:
        """`take` gets a chord, and whether it only repeats."""
        self._keys = {getattr(imgui.Key, _IMGUI_NAMES.get(n, n.lower())): n for n in names}
        self._take = take

    def feed(self) -> None:
        io = imgui.get_io()
        if io.want_text_input or io.key_super:  # on a Mac, that is the key named Control
            return
        # While a button is held, only Esc counts: it takes a drag back.
        keys = [imgui.Key.escape] if imgui.is_any_mouse_down() else self._keys
        key = next(filter(imgui.is_key_pressed, keys), None)
        if key == imgui.Key.escape and imgui.is_popup_open("", imgui.PopupFlags_.any_popup):
            imgui.internal.close_popups_except_modals()
        elif key is not None:
            chord = chord_of(self._keys[key], io.key_ctrl, io.key_shift)
            self._take(chord, not imgui.is_key_pressed(key, False))
