"""The keys that Carom can press, as a page's events have them and as a game names them."""

import re
import string
from typing import NamedTuple

from carom_games.key_names import MARKS


class Key(NamedTuple):
    key: str
    code: str
    keyCode: int


_NAMED = {
    **{"left": ("ArrowLeft", 37), "up": ("ArrowUp", 38), "right": ("ArrowRight", 39)},
    **{"down": ("ArrowDown", 40), "return": ("Enter", 13), "tab": ("Tab", 9)},
    **{"backspace": ("Backspace", 8), "insert": ("Insert", 45), "delete": ("Delete", 46)},
    **{"home": ("Home", 36), "end": ("End", 35), "pageup": ("PageUp", 33)},
    **{"pagedown": ("PageDown", 34), **{f"f{n}": (f"F{n}", 111 + n) for n in range(1, 13)}},
}
_CODES_OF_MARKS = """Comma 188 Period 190 Slash 191 Semicolon 186 Quote 222 Backquote 192
BracketLeft 219 BracketRight 221 Backslash 220 Minus 189 Equal 187""".split()  # noqa: SIM905
_MODIFIERS = {"shift": ("Shift", 16), "ctrl": ("Control", 17), "alt": ("Alt", 18)}

KEYS = {
    "space": Key(" ", "Space", 32),
    **{name: Key(key, key, number) for name, (key, number) in _NAMED.items()},
    **{c: Key(c, f"Key{c.upper()}", ord(c.upper())) for c in string.ascii_lowercase},
    **{digit: Key(digit, f"Digit{digit}", ord(digit)) for digit in string.digits},
    **{f"kp{n}": Key(str(n), f"Numpad{n}", 96 + n) for n in range(10)},
    **{
        name: Key(mark, _CODES_OF_MARKS[2 * n], int(_CODES_OF_MARKS[2 * n + 1]))
        for n, (mark, name) in enumerate(MARKS.items())
    },
    **{
        side[0].lower() + name: Key(key, key + side, number)
        for name, (key, number) in _MODIFIERS.items()
        for side in ("Right", "Left")
    },
}
"""By the names in `key_names.py`."""

_BY_WORD = {
    word.lower(): name
    for name, key in reversed(KEYS.items())
    for word in (key.key, key.code, f"{name}_arrow")
} | {name: name for name in ("left", "right", "up", "down", "space")}
_BY_NUMBER = {str(key.keyCode): name for name, key in KEYS.items()}
_ABOUT_KEYS = re.compile(r"(?i)key|which|\bcode\b|\bcase\b|left|right|\bup\b|down|press")
_MENTION = re.compile(
    r"""["'`](\w+| )["'`]|\b(\w+_ARROW|Arrow\w+|Key[A-Z]|Space)\b"""
    r"|\.([A-Za-z])\b(?<![xyXYhr])|(?<![\w.])(\d{2,3})\b"
)
_NUMBER_IS_A_KEY = re.compile(r"(?i)key|which|\bcode\b|\b(case|left|right|up|down)\b *[:=]? *\d")


def find_keys(text: str) -> list[str]:
    """List those that a script mentions: by name first, and then by number."""
    named, numbered = [], []
    for part in filter(_ABOUT_KEYS.search, re.split(r"[\n;{}]", text)):
        is_by_number = _NUMBER_IS_A_KEY.search(re.sub(r"""["']\w*["']""", "", part))
        for *words, number in _MENTION.findall(part):
            named.append(_BY_WORD.get("".join(words).lower()))
            numbered.append(_BY_NUMBER.get(number) if is_by_number else None)
    return [name for name in dict.fromkeys((*named, *numbered)) if name]
