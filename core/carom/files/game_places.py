"""Where a game's object stands, in a form that is the same for every library."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

Place = tuple[float, ...]
"""Two numbers for a point, three for a circle, four for a rect, and five for a rect that is turned
about its centre by so many degrees, from +x towards +y. A sixth is the radius of its corners.
No numbers for an object that is dead."""

_SAME_ANGLE = 1e-6
_EXACT = 2**53


@dataclass(frozen=True)
class Corners:
    """The place of a block that is a segment or a polygon."""

    points: tuple[tuple[float, float], ...]
    radius: float = 0

    @staticmethod
    def of(points: Iterable[Any], radius: Any = 0) -> "Corners":
        """Copy pairs, or objects with x and y. A last point that repeats the first is left out."""
        pairs = ((point.x, point.y) if hasattr(point, "x") else point for point in points)
        ring = tuple((number(x), number(y)) for x, y in pairs)
        return Corners(ring[:-1] if len(ring) > 3 and ring[0] == ring[-1] else ring, number(radius))


class Reader(NamedTuple):
    """How to read one kind of object."""

    state: Callable[[Any], object]
    """Quick to get, and equal to the last one only if the place is too."""
    place: Callable[[Any], Place]
    y_up: bool = False
    health: Callable[[Any], object] = lambda thing: getattr(thing, "health", None)
    corners: Callable[[Any], Corners | None] = lambda thing: None
    """For a block, these come before its `place`."""


def number(value: Any) -> float:
    """A plain int or float. A whole number too large for a float becomes infinite."""
    if type(value) is int and -_EXACT < value < _EXACT:
        return value
    try:
        return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def turned_box(x: float, y: float, width: float, height: float, degrees: float) -> Place:
    """A box by its centre. After a whole number of quarter turns, it is a plain rect."""
    degrees %= 180
    if abs(degrees - 90) < _SAME_ANGLE:
        width, height, degrees = height, width, 0
    rect = x - width / 2, y - height / 2, width, height
    return rect if min(degrees, 180 - degrees) < _SAME_ANGLE else (*rect, degrees)


def turned_point(x: float, y: float, degrees: float) -> tuple[float, float]:
    """About the origin. Quarter turns are exact."""
    degrees %= 360
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    if degrees % 90 == 0:
        cos, sin = round(cos), round(sin)
    return x * cos - y * sin, x * sin + y * cos
