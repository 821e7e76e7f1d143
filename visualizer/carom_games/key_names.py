"""The keys that the autopilot can press."""

import re
import string

from carom.errors import choose

ARROWS = ("left", "right", "up", "down")
_OTHERS = ("comma", "period", "slash", "semicolon", "lshift", "rshift", "lctrl", "rctrl", "tab")
_KEYPAD = ("kp2", "kp4", "kp6", "kp8")
KEYS = (*ARROWS, "space", "return", *string.ascii_lowercase, *string.digits, *_OTHERS, *_KEYPAD)
OTHER_NAMES = {"enter": "return", **{f"kp_{key[2]}": key for key in _KEYPAD}}


def check_keys(typed: str | None) -> tuple[str, ...]:
    words = (word.lower().removeprefix("k_") for word in re.findall(r"[^\s,]+", typed or ""))
    return tuple(choose("key", OTHER_NAMES.get(word, word), KEYS) for word in words)
