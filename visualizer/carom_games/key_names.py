"""The keys that the autopilot can press, and which of them a game's source mentions."""

import re
import string

from carom.errors import choose

ARROWS = ("left", "right", "up", "down")
_OTHERS = ("comma", "period", "slash", "semicolon", "lshift", "rshift", "lctrl", "rctrl", "tab")
_KEYPAD = ("kp2", "kp4", "kp6", "kp8")
KEYS = (*ARROWS, "space", "return", *string.ascii_lowercase, *string.digits, *_OTHERS, *_KEYPAD)
_OTHER_NAMES = {"enter": "return", **{f"kp_{key[2]}": key for key in _KEYPAD}}
_MENTION = re.compile(
    r"""\b(?:K_|keys\.|key\.|keyboard\.)(\w+)|["']<?(?:Key(?:Press|Release)?-)?(\w+)>?["']"""
)
_MOUSE = re.compile(r"(?i)mouse|click|button|motion")


def check_keys(typed: str | None) -> tuple[str, ...]:
    words = (word.lower().removeprefix("k_") for word in re.findall(r"[^\s,]+", typed or ""))
    return tuple(choose("key", _OTHER_NAMES.get(word, word), KEYS) for word in words)


def uses_mouse(source: str) -> bool:
    return bool(_MOUSE.search(source))


def keys_in(source: str) -> list[str]:
    """Those that are named as constants come first, and then those in quotes."""
    matches = sorted(_MENTION.finditer(source), key=lambda match: match[1] is None)
    has_constants = bool(matches) and "K_" in source
    names = (m[1] or ("" if has_constants else m[2]) for m in matches)
    keys = (_OTHER_NAMES.get(name, name) for name in map(str.lower, names))
    return list(dict.fromkeys(key for key in keys if key in KEYS))
