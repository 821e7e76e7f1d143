"""pyglet's keys, passed on to ImGui."""

from imgui_bundle import imgui
from pyglet.window import key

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
_ANY_MODIFIER = key.MOD_CTRL | key.MOD_SHIFT | key.MOD_ALT | key.MOD_COMMAND


class Keyboard:
    def __init__(self, io: imgui.IO) -> None:
        self.held: set[int] = set()
        self._io = io
        self._chords: dict[int, int] = {}
        """Each key that is down with modifiers, and their flags."""

    def set_key(self, symbol: int, modifiers: int, down: bool) -> None:
        (self.held.add if down else self.held.discard)(symbol)
        self._chords.pop(symbol, None)
        for flag, *symbols in _MODIFIERS.values():
            if symbol in symbols:  # its own event carries the state from before it
                modifiers = modifiers | flag if down else modifiers & ~flag
        self.set_modifiers(modifiers)
        if symbol in _KEYS:
            self._io.add_key_event(_KEYS[symbol], down)
            if down and modifiers & _ANY_MODIFIER:
                self._chords[symbol] = modifiers & _ANY_MODIFIER

    def set_modifiers(self, modifiers: int) -> None:
        # ImGui reads a frame's keys as one state, in which a quick Ctrl+Z would have lost its Ctrl.
        # It never takes a key's press and release together, so releasing Z first parts the two.
        for symbol, needed in list(self._chords.items()):
            if needed & ~modifiers:
                self._io.add_key_event(_KEYS[symbol], False)
                del self._chords[symbol]
        for modifier, (flag, *_) in _MODIFIERS.items():
            self._io.add_key_event(modifier, bool(modifiers & flag))
