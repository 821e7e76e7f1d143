"""Numbers, sides and blocks, as messages give them."""

from collections.abc import Sequence

from carom.geometry import Point
from carom.scene import Block

FACE_NAMES = {(0.0, -1.0): "top", (1.0, 0.0): "right", (0.0, 1.0): "bottom", (-1.0, 0.0): "left"}
"""By the normal."""
_ROUNDING_ERROR = 1e-6
_OWN_NAMES = ("paddle", "bat", "brick", "bumper", "wall", "floor")
_WALLS_WITH_Y_UP = {"top": "floor", "bottom": "ceiling"}


def number(value: float) -> str:
    if abs(value) < _ROUNDING_ERROR:
        return "0"
    return f"{round(value, 2):.10g}" if abs(value) >= 0.01 else f"{value:.2g}"


def pair(vector: Point) -> str:
    return f"({number(vector[0])}, {number(vector[1])})"


def counted(count: int, thing: str, ending: str = "s") -> str:
    return f"{count:,} {thing}{ending * (count != 1)}"


def times(count: int) -> str:
    return "once" if count == 1 else f"{count:,} times"


def listed(words: Sequence[str]) -> str:
    """As in "a, b and c"."""
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def side_name(side: str, y_up: bool) -> str:
    """In a scene "top" is always least y. On the screen, with y up, that is the bottom."""
    level, dash, rest = side.partition("-")
    return {"top": "bottom", "bottom": "top"}.get(level, level) + dash + rest if y_up else side


def surface_name(name: str, y_up: bool) -> str:
    """A trace's name for a wall, a face, or a block and its face, as it is seen.

    >>> [surface_name(name, True) for name in ("wall-top bottom", "7 top", "left")]
    ['floor top', '7 bottom', 'left']
    """
    walls = {f"wall-{side}": seen for side, seen in _WALLS_WITH_Y_UP.items() if y_up}
    block, space, face = name.rpartition(" ")
    return walls.get(block, block) + space + walls.get(face, side_name(face, y_up))


def wall_name(side: str, y_up: bool) -> str:
    if y_up and side in _WALLS_WITH_Y_UP:
        return f"the {_WALLS_WITH_Y_UP[side]}"
    return f"the {side} wall"


def block_name(block: Block, y_up: bool) -> str:
    if block.wall:
        return wall_name(block.wall, y_up)
    if block.id in _OWN_NAMES:
        return f"the {block.id}"
    own = block.id.removeprefix("paddle-") if block.paddle else block.id
    return f"{'paddle' if block.paddle else 'block'} {repr(own) if own.isalpha() else own}"
