"""The keys that Carom can press."""

import re
import string

from carom.errors import choose

ARROWS = ("left", "right", "up", "down")
USUAL_KEYS = (*ARROWS, "a", "d", "w", "s")
RISKY_KEYS = ("p", "r", "n", "y", "m", "q", "f11")
"""These often pause, restart or end a game, or change its window."""
MARKS = {
    **{",": "comma", ".": "period", "/": "slash", ";": "semicolon", "'": "quote", "`": "backquote"},
    **{"[": "leftbracket", "]": "rightbracket", "\\": "backslash", "-": "minus", "=": "equals"},
}
_MODIFIERS = ("lshift", "rshift", "lctrl", "rctrl", "lalt", "ralt")
_EDITING = ("tab", "backspace", "insert", "delete", "home", "end", "pageup", "pagedown")
_KEYPAD = tuple(f"kp{digit}" for digit in string.digits)
KEYS = (
    *(*ARROWS, "space", "return", *string.ascii_lowercase, *string.digits, *MARKS.values()),
    *(*_MODIFIERS, *_EDITING, *_KEYPAD, *(f"f{n}" for n in range(1, 13))),
)
OTHER_NAMES = {
    **MARKS,
    **{f"{prefix}_{key[2]}": key for key in _KEYPAD for prefix in ("kp", "num")},
    **{f"{key[1:]}_{key[0]}".replace("ctrl", "control"): key for key in _MODIFIERS},
    **{"enter": "return", "prior": "pageup", "next": "pagedown", "equal": "equals"},
    **{"bracketleft": "leftbracket", "bracketright": "rightbracket"},
    **{"apostrophe": "quote", "grave": "backquote"},
}


def check_keys(typed: str | None) -> tuple[str, ...]:
    words = (word.lower().removeprefix("k_") for word in re.findall(r"[^\s,]+", typed or ""))
    return tuple(choose("key", OTHER_NAMES.get(word, word), KEYS) for word in words)
