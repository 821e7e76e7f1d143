"""Tk's events as plain values, to be taped, and the sequences that they match."""

from __future__ import annotations

import contextlib
import re
import sys
from typing import Any, Dict, NamedTuple, Sequence

Values = Dict[str, Any]
"""An event's attributes, without those that Tk gives as "??"."""

KEY, KEY_RELEASE, BUTTON, BUTTON_RELEASE, MOTION, VIRTUAL = 2, 3, 4, 5, 6, 35
FIRST_BUTTON = 256
"""Its bit in an event's `state`."""

_FIELDS = (
    *("keysym", "keysym_num", "char", "keycode", "state", "time", "serial"),
    *("x", "y", "x_root", "y_root", "num", "delta", "width", "height"),
)
_MODIFIERS = {
    **{"Shift": 1, "Lock": 2, "Control": 4, "Meta": 1 << 16, "Alt": 1 << 17, "Extended": 1 << 18},
    **{f"Mod{n + 1}": 8 << n for n in range(5)},
    **{f"B{n + 1}": FIRST_BUTTON << n for n in range(5)},
}
_REPEATS = {"Double": 2, "Triple": 3, "Quadruple": 4}
_REPEAT_MS, _REPEAT_PIXELS = 500, 5
_HARMLESS_KEYS = re.compile(
    r"Left|Right|Up|Down|space|Return|KP_Enter|Escape|F\d+|(Shift|Control|Alt|Meta|Super)_[LR]"
)
_NAMED_KEYS = {
    # The character, the keysym's number, and the key's code on X11 and on Windows.
    "Left": ("", 0xFF51, 113, 37),
    "Up": ("", 0xFF52, 111, 38),
    "Right": ("", 0xFF53, 114, 39),
    "Down": ("", 0xFF54, 116, 40),
    "space": (" ", 32, 65, 32),
    "Return": ("\r", 0xFF0D, 36, 13),
    "Escape": ("\x1b", 0xFF1B, 9, 27),
    "Tab": ("\t", 0xFF09, 23, 9),
    "comma": (",", 44, 59, 188),
    "period": (".", 46, 60, 190),
    "slash": ("/", 47, 61, 191),
    "semicolon": (";", 59, 47, 186),
    "Shift_L": ("", 0xFFE1, 50, 16),
    "Shift_R": ("", 0xFFE2, 62, 16),
    "Control_L": ("", 0xFFE3, 37, 17),
    "Control_R": ("", 0xFFE4, 105, 17),
    "Alt_L": ("", 0xFFE9, 64, 18),
    "Alt_R": ("", 0xFFEA, 108, 18),
    "apostrophe": ("'", 39, 48, 222),
    "grave": ("`", 96, 49, 192),
    "bracketleft": ("[", 91, 34, 219),
    "bracketright": ("]", 93, 35, 221),
    "backslash": ("\\", 92, 51, 220),
    "minus": ("-", 45, 20, 189),
    "equal": ("=", 61, 21, 187),
    "BackSpace": ("\b", 0xFF08, 22, 8),
    "Insert": ("", 0xFF63, 118, 45),
    "Delete": ("\x7f", 0xFFFF, 119, 46),
    "Home": ("", 0xFF50, 110, 36),
    "End": ("", 0xFF57, 115, 35),
    "Prior": ("", 0xFF55, 112, 33),
    "Next": ("", 0xFF56, 117, 34),
    "F11": ("", 0xFFC8, 95, 122),
    "F12": ("", 0xFFC9, 96, 123),
    **{
        f"KP_{n}": (str(n), 0xFFB0 + n, code, 96 + n)
        for n, code in enumerate((90, 87, 88, 89, 83, 84, 85, 79, 80, 81))
    },
    **{f"F{n + 1}": ("", 0xFFBE + n, 67 + n, 112 + n) for n in range(10)},
}
_X11_CODES = {
    key: first + n
    for first, row in ((10, "1234567890"), (24, "qwertyuiop"), (38, "asdfghjkl"), (52, "zxcvbnm"))
    for n, key in enumerate(row)
}


class Pattern(NamedTuple):
    """One event of a sequence."""

    type: int
    detail: str
    """A keysym, a button or a virtual event's name. Any will do if it is empty."""
    modifiers: int = 0
    is_repeat: bool = False
    """It must come soon after the one before, and near it."""


def parse_sequence(tk: Any, sequence: str) -> tuple[Pattern, ...]:
    """Read a sequence as Tk spells it in a list of bindings, such as "<Double-Button-1>"."""
    patterns = []
    for virtual, bracketed, character in re.findall(r"<<(.+?)>>|<(.+?)>|(.)", sequence):
        if not bracketed:
            patterns.append(Pattern(VIRTUAL, virtual) if virtual else Pattern(KEY, character))
            continue
        words, modifiers, count = bracketed.split("-"), 0, 1
        while words[0] in _MODIFIERS or words[0] in _REPEATS:
            word = words.pop(0)
            modifiers, count = modifiers | _MODIFIERS.get(word, 0), _REPEATS.get(word, count)
        kind = tk.EventType.__members__.get(words[0])
        number, detail = int(kind.value) if kind else 0, "".join(words[1:])
        patterns += [Pattern(number, detail, modifiers, n > 0) for n in range(count)]
    return tuple(patterns)


def matches(patterns: Sequence[Pattern], events: Sequence[Values]) -> bool:
    """Say whether these events end with the sequence."""
    events = events[-len(patterns) :]
    return len(events) == len(patterns) and all(
        pattern.type == event["type"]
        and pattern.detail in ("", *(str(event.get(n)) for n in ("keysym", "char", "num", "name")))
        and pattern.modifiers & event["state"] == pattern.modifiers
        and (not pattern.is_repeat or _is_repeat(events[n - 1], event))
        for n, (pattern, event) in enumerate(zip(patterns, events))
    )


def _is_repeat(first: Values, second: Values) -> bool:
    is_near = all(abs(second[axis] - first[axis]) <= _REPEAT_PIXELS for axis in "xy")
    return is_near and bool(second["time"] - first["time"] <= _REPEAT_MS)


def rank_sequence(patterns: Sequence[Pattern]) -> tuple[bool, int, int]:
    """Rank a sequence as Tk does. Of those that match, only the highest runs."""
    return bool(patterns[-1].detail), len(patterns), bin(patterns[-1].modifiers).count("1")


def describe_key(keysym: str) -> Values:
    """Give the values of an event of this key, as on a US keyboard."""
    first = keysym[0]
    plain = (first, ord(first), _X11_CODES.get(first.lower(), 0), ord(first.upper()))
    char, number, on_x11, on_windows = _NAMED_KEYS.get(
        keysym, plain if keysym == first else ("", 0, 0, 0)
    )
    code = on_windows if sys.platform == "win32" else on_x11
    return {"keysym": keysym, "char": char, "keysym_num": number, "keycode": code}


def read_event(event: Any) -> Values:
    values = {f: v for f, v in vars(event).items() if type(v) in (int, bool, str) and v != "??"}
    kind = getattr(event.type, "value", event.type)
    return {**values, "type": int(kind), "widget": str(event.widget)}


def make_event(tk: Any, values: Values, widget: Any, pattern: Pattern) -> Any:
    """Make the event for a binding of `widget` whose sequence ends with `pattern`."""
    event = tk.Event()
    if "type" in values:
        vars(event).update(dict.fromkeys(_FIELDS, "??"), delta=0)
    else:  # the first edition of the tape leaves out zeros too
        vars(event).update(dict.fromkeys(_FIELDS, 0), keysym="??", char="")
    vars(event).update({"send_event": False, "widget": widget, **values})
    event.type = str(values.get("type", pattern.type))
    with contextlib.suppress(ValueError):
        event.type = tk.EventType(event.type)
    if "widget" in values:
        with contextlib.suppress(KeyError):  # tkinter leaves the name of one that it did not make
            event.widget = widget.nametowidget(event.widget)
    return event


def is_typing(tk: Any, event: Any) -> bool:
    """Say whether an event could give away text. In a field, even a space or Shift does."""
    if event.type not in (tk.EventType.KeyPress, tk.EventType.KeyRelease):
        return False
    is_in_field = isinstance(event.widget, (tk.Entry, tk.Spinbox, tk.Text))
    return is_in_field or not _HARMLESS_KEYS.fullmatch(event.keysym)
