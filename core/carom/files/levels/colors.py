"""A colour for each kind of brick."""

import colorsys
import itertools
import re
from collections.abc import Hashable, Iterator, Mapping
from typing import TypeVar

NAMED = {
    "red": "#d5402b",
    "blue": "#0072b2",
    "green": "#009e73",
    "yellow": "#f0e442",
    "orange": "#e69f00",
    "purple": "#8e6bd6",
    "cyan": "#56b4e9",
    "pink": "#f29ac0",
    "brown": "#9c6b3c",
    "magenta": "#c43fb0",
    "violet": "#b08cf0",
    "white": "#c9ced6",
    "silver": "#9aa7b8",
    "gold": "#b8960c",
    "golden": "#b8960c",
    "gray": "#808080",
    "grey": "#808080",
}
_EASY_TO_TELL_APART = list(NAMED.values())[:10]
_Kind = TypeVar("_Kind", bound=Hashable)


def color_in(text: str) -> str | None:
    """A colour's name, or its code. Tiled writes the opacity first."""
    if code := re.fullmatch(r"#(?:[0-9a-f]{2})?([0-9a-f]{6})", text.lower()):
        return f"#{code[1]}"
    return NAMED.get(text.lower())


def colors_for(wanted: Mapping[_Kind, str | None]) -> dict[_Kind, str]:
    """A kind that wants no colour gets one that no other kind has."""
    taken = set(wanted.values())
    free = (color for color in _palette() if color not in taken)
    return {kind: color or next(free) for kind, color in wanted.items()}


def _palette() -> Iterator[str]:
    yield from _EASY_TO_TELL_APART
    for count in itertools.count():
        parts = colorsys.hsv_to_rgb(count * 0.618034 % 1, 0.7, 0.55 + count % 3 * 0.2)
        yield "#" + bytes(round(255 * part) for part in parts).hex()
