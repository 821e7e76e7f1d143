"""pyglet's input, passed on to ImGui in order: one change of a key or a button in each frame.

ImGui reads a frame's input as one state. Given more at once, a quick Ctrl+Z could lose its Ctrl.
"""

from collections import deque
from collections.abc import Callable
from functools import partial

from imgui_bundle import imgui
from pyglet.window import key, mouse

_KEYS = {
    **{
        getattr(key, name.upper()): getattr(imgui.Key, name)
        for name in (
            *"abcdefghijklmnopqrstuvwxyz",
            *(f"f{n}" for n in range(1, 13)),
            "tab",
            "backspace",
            "escape",
            "insert",
            "delete",
            "space",
            "home",
            "end",
            "comma",
            "period",
            "minus",
            "equal",
            "slash",
        )
    },
    **{
        getattr(key, way.upper()): getattr(imgui.Key, f"{way}_arrow")
        for way in ("left", "right", "up", "down")
    },
    key.RETURN: imgui.Key.enter,
    key.NUM_ENTER: imgui.Key.keypad_enter,
    key.PAGEUP: imgui.Key.page_up,
    key.PAGEDOWN: imgui.Key.page_down,
    key.PLUS: imgui.Key.equal,
    key.NUM_ADD: imgui.Key.equal,
    key.NUM_SUBTRACT: imgui.Key.minus,
}
_MODIFIERS = {
    imgui.Key.mod_ctrl: (key.MOD_CTRL, key.LCTRL, key.RCTRL),
    imgui.Key.mod_shift: (key.MOD_SHIFT, key.LSHIFT, key.RSHIFT),
    imgui.Key.mod_alt: (key.MOD_ALT, key.LALT, key.RALT),
    imgui.Key.mod_super: (key.MOD_COMMAND, key.LCOMMAND, key.RCOMMAND),
}
_BUTTONS = {mouse.LEFT: 0, mouse.RIGHT: 1, mouse.MIDDLE: 2}


class InputQueue:
    def __init__(self, io: imgui.IO) -> None:
        io.config_input_trickle_event_queue = False
        self.held: set[int] = set()
        self._io = io
        self._events: deque[Callable[[], None] | None] = deque()
        """None ends a frame's share."""

    @property
    def busy(self) -> bool:
        return bool(self._events or self.held)

    def feed_one_frame(self) -> None:
        while self._events and (event := self._events.popleft()):
            event()

    def key(self, symbol: int, modifiers: int, down: bool) -> None:
        (self.held.add if down else self.held.discard)(symbol)
        for flag, *symbols in _MODIFIERS.values():
            if symbol in symbols:  # its own event carries the state from before it
                modifiers = modifiers | flag if down else modifiers & ~flag
        self._modifiers(modifiers)
        if symbol in _KEYS:
            self._events += partial(self._io.add_key_event, _KEYS[symbol], down), None

    def button(self, button: int, modifiers: int, down: bool) -> None:
        self._modifiers(modifiers)
        if button in _BUTTONS:
            self._events += partial(self._io.add_mouse_button_event, _BUTTONS[button], down), None

    def text(self, text: str) -> None:
        if text.isprintable():
            self._events.append(partial(self._io.add_input_characters_utf8, text))

    def pointer(self, x: float, y: float) -> None:
        self._events.append(partial(self._io.add_mouse_pos_event, x, y))

    def wheel(self, across: float, up: float) -> None:
        self._events.append(partial(self._io.add_mouse_wheel_event, across, up))

    def _modifiers(self, modifiers: int) -> None:
        for modifier, (flag, *_) in _MODIFIERS.items():
            self._events.append(partial(self._io.add_key_event, modifier, bool(modifiers & flag)))
