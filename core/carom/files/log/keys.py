"""The words that games use for the format's keys."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from carom.errors import CaromError

Warn = Callable[[str], None]

_SPELLINGS = {
    "balls": "ball",
    "blocks": "bricks block brick",
    "paddles": "paddle bats bat",
    "y_axis": "yaxis",
    "balls_collide": "ballscollide",
    "position": "pos location loc",
    "center": "centre",
    "velocity": "vel v",
    "radius": "r rad",
    "rect": "rectangle bounds",
    "health": "hp hitpoints",
    "color": "colour",
    "x": "posx xpos positionx",
    "y": "posy ypos positiony",
    "cx": "centerx centrex",
    "cy": "centery centrey",
    "vx": "dx velx xvel velocityx xvelocity speedx xspeed changex xmove movex",
    "vy": "dy vely yvel velocityy yvelocity speedy yspeed changey ymove movey",
    "width": "w",
    "height": "h",
    "left": "x1 xmin minx",
    "right": "x2 xmax maxx",
    "top": "y1",
    "bottom": "y2",
}
_MEANINGS = {word: meaning for meaning, words in _SPELLINGS.items() for word in words.split()}
_SIDE = r"(?:left|right|top|bottom|player|ai|cpu|computer|enemy|opponent|[lrab\d])"
_ONE_PADDLE = re.compile(rf"{_SIDE}\d?paddle|paddle{_SIDE}")
ONE_PADDLE = "one paddle"
"""The meaning of keys such as `left_paddle` and `paddle2`."""


@lru_cache(maxsize=256)
def meanings(keys: tuple[str, ...]) -> Mapping[str, list[str]]:
    """For each meaning, the keys that have it. The format's own spelling comes first."""
    folded = {key: re.sub(r"[\s_-]", "", key).lower() for key in keys}
    words = set(folded.values())
    found: dict[str, list[str]] = {}
    for key, word in folded.items():
        if word == "r" and ({"g", "b"} <= words or "c" in words):
            continue  # red, or a row
        meaning = ONE_PADDLE if _ONE_PADDLE.fullmatch(word) else _MEANINGS.get(word, word)
        spellings = found.setdefault(meaning, [])
        spellings.insert(0 if key == meaning else len(spellings), key)
    return found


class Fields:
    """An object of the log, read by what its keys mean."""

    def __init__(self, data: Mapping[str, Any], name: str, warn: Warn) -> None:
        self.data = data
        self.name = name
        """Where it stands, such as "balls[0]"."""
        self.warn = warn
        self.keys = meanings(tuple(data))

    def __contains__(self, meaning: str) -> bool:
        return meaning in self.keys

    def path(self, meaning: str) -> str:
        return f"{self.name}.{self.keys[meaning][0]}".lstrip(".")

    def get(self, meaning: str) -> Any:
        """None if it is absent. The format's own key wins; others must agree."""
        keys = self.keys.get(meaning)
        if not keys:
            return None
        value = self.data[keys[0]]
        for other in keys[1:]:
            if self.data[other] != value:
                self.settle(meaning, other)
        return value

    def settle(self, meaning: str, other: str) -> None:
        """The first key with this meaning disagrees with another: warn, or refuse."""
        first = self.keys[meaning][0]
        if first != meaning:
            where = f"{self.name}: " if self.name else ""
            raise CaromError(f"{where}{first!r} and {other!r} mean the same and disagree; keep one")
        self.warn(f"{first!r} and {other!r} disagree; only {meaning!r} is read")
