"""pyglet's input, passed on to ImGui in order: one change of a key or a button in each frame.

ImGui reads a frame's input as one state. Given more at once, a quick Ctrl+Z could lose its Ctrl.
"""

from collections import deque
from collections.abc import Callable
from functools import partial

from imgui_bundle import imgui
from pyglet.window import key, mouse

from carom_visualizer import system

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
    # macOS names a key by what it types with Shift.
    key.LESS: imgui.Key.comma,
    key.GREATER: imgui.Key.period,
    key.QUESTION: imgui.Key.slash,
    key.UNDERSCORE: imgui.Key.minus,
}
_SIGNS = {imgui.Key.comma, imgui.Key.period, imgui.Key.slash, imgui.Key.minus, imgui.Key.equal}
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
        # With this, ImGui swaps Cmd and Ctrl as they come in, and edits text as macOS does.
        io.config_mac_osx_behaviors = system.is_macos()
        self._held: set[imgui.Key] = set()
        self._half_character = ""
        self._io = io
        self._events: deque[Callable[[], None] | None] = deque()
        """None ends a frame's share."""

    @property
    def busy(self) -> bool:
        return bool(self._events or self._held)

    def feed_one_frame(self) -> None:
        while self._events and (event := self._events.popleft()):
            event()

    def key(self, symbol: int, modifiers: int, down: bool) -> None:
        for flag, *symbols in _MODIFIERS.values():
            if symbol in symbols:  # its own event carries the state from before it
                modifiers = modifiers | flag if down else modifiers & ~flag
        self._modifiers(modifiers)
        if symbol in _KEYS:
            self._set_key(_KEYS[symbol], down)
        if system.is_macos():
            if modifiers & key.MOD_COMMAND:  # no key-up comes while Cmd is held
                self._release(self._held)
            elif symbol in (key.LSHIFT, key.RSHIFT):  # a sign's key-up will have another name
                self._release(self._held & _SIGNS)

    def release_keys(self) -> None:
        self._modifiers(0)
        self._release(self._held)

    def button(self, button: int, modifiers: int, down: bool) -> None:
        self._modifiers(modifiers)
        if button in _BUTTONS:
            self._events += partial(self._io.add_mouse_button_event, _BUTTONS[button], down), None

    def text(self, text: str) -> None:
        # Windows sends an emoji as two surrogates, one at a time.
        if "\ud800" <= text <= "\udbff":
            self._half_character = text
            return
        units = (self._half_character + text).encode("utf-16-le", "surrogatepass")
        text, self._half_character = units.decode("utf-16-le", "ignore"), ""
        if text.isprintable():
            self._events.append(partial(self._io.add_input_characters_utf8, text))

    def pointer(self, x: float, y: float) -> None:
        self._events.append(partial(self._io.add_mouse_pos_event, x, y))

    def wheel(self, across: float, up: float) -> None:
        # ImGui counts left and up as positive. pyglet counts down on macOS, and right elsewhere.
        turn = (across, -up) if system.is_macos() else (-across, up)
        self._events.append(partial(self._io.add_mouse_wheel_event, *turn))

    def _set_key(self, which: imgui.Key, down: bool) -> None:
        (self._held.add if down else self._held.discard)(which)
        self._events += partial(self._io.add_key_event, which, down), None

    def _release(self, keys: set[imgui.Key]) -> None:
        for which in list(keys):
            self._set_key(which, False)

    def _modifiers(self, modifiers: int) -> None:
        for modifier, (flag, *_) in _MODIFIERS.items():
            self._events.append(partial(self._io.add_key_event, modifier, bool(modifiers & flag)))
