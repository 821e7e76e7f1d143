"""Vectors and rectangles. Pixels, y down; "top" always means least y."""

from __future__ import annotations

import math
from numbers import Real
from typing import Literal, NamedTuple

Point = tuple[float, float]
"""Any pair of numbers; a `Vec` is one."""

EPSILON = 1e-7
"""The one tolerance on distance, in pixels."""

_LEVEL = 1e-3
"""A face that slants by less, in radians, is named as if it did not."""

_new = tuple.__new__  # twice as quick as calling a NamedTuple


class Vec(NamedTuple):
    """An immutable vector (`x`, `y`): a place in pixels, or a velocity in pixels a frame.

    It is a tuple. `+` and `-` take a Vec or a tuple of two numbers on either side.

    >>> Vec(1, 2) + Vec(3, 4) * 2
    Vec(x=7, y=10)
    >>> (1, 2) + Vec(3, 4), sum([Vec(1, 2), Vec(3, 4)])
    (Vec(x=4, y=6), Vec(x=4, y=6))
    >>> Vec(3, 4).length, Vec(3, 4).dot((0, -1))
    (5.0, -4)
    """

    x: float
    y: float

    def __add__(self, other: Point) -> Vec:  # type: ignore[override]
        return _new(Vec, (self[0] + other[0], self[1] + other[1]))

    def __radd__(self, other: Point | Literal[0]) -> Vec:
        # Other tuples still concatenate. So does a list: `numbers += vec` comes here too.
        if isinstance(other, tuple):
            if len(other) == 2 and isinstance(other[0], Real) and isinstance(other[1], Real):
                return _new(Vec, (other[0] + self[0], other[1] + self[1]))
        elif isinstance(other, int) and other == 0:  # `sum` starts from 0
            return self
        return NotImplemented

    def __rsub__(self, other: Point) -> Vec:
        if not (isinstance(other, tuple | list) and len(other) == 2):
            return NotImplemented
        return _new(Vec, (other[0] - self[0], other[1] - self[1]))

    def __sub__(self, other: Point) -> Vec:
        return _new(Vec, (self[0] - other[0], self[1] - other[1]))

    def __mul__(self, factor: float) -> Vec:  # type: ignore[override]
        return _new(Vec, (self[0] * factor, self[1] * factor))

    def __rmul__(self, factor: float) -> Vec:  # type: ignore[override]
        return self * factor

    def __truediv__(self, divisor: float) -> Vec:
        return _new(Vec, (self[0] / divisor, self[1] / divisor))

    def __neg__(self) -> Vec:
        return _new(Vec, (-self[0], -self[1]))

    def dot(self, other: Point) -> float:
        """The dot product with `other`."""
        return self[0] * other[0] + self[1] * other[1]

    def cross(self, other: Point) -> float:
        """The cross product: positive when `other` is clockwise of this on a y-down screen."""
        return self[0] * other[1] - self[1] * other[0]

    @property
    def length(self) -> float:
        """Its length, in the units of x and y."""
        return math.hypot(self[0], self[1])

    @property
    def angle(self) -> float:
        """Degrees from +x toward +y."""
        return math.degrees(math.atan2(self[1], self[0]))

    def unit(self) -> Vec:
        """This direction at length 1. The zero vector stays zero."""
        length = self.length
        return self / length if length else self

    def perpendicular(self) -> Vec:
        """This vector turned by 90 degrees, from +x toward +y."""
        return Vec(-self[1], self[0])

    @staticmethod
    def polar(length: float, degrees: float) -> Vec:
        """The vector of this `length`, at `degrees` from +x toward +y. Exact along the axes.

        >>> Vec.polar(5, 90)
        Vec(x=0.0, y=5.0)
        """
        x, y = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        if degrees % 90 == 0:
            x, y = float(round(x)), float(round(y))
        return Vec(length * x, length * y)


class Face(NamedTuple):
    """One edge of a shape, from `start` to `end`. The unit `normal` points out of it.

    `name` is "top", "right", "bottom" or "left", or for a slant a pair such as "top-left".
    """

    name: str
    start: Vec
    end: Vec
    normal: Vec

    @property
    def midpoint(self) -> Vec:
        """The point halfway along it."""
        return (self.start + self.end) / 2


def name_face(normal: Point) -> str:
    """Name the side that a face with this unit `normal` looks to, such as "top" or "top-left"."""
    x, y = (0 if abs(part) < _LEVEL else 1 if part > 0 else -1 for part in normal)
    return "-".join(filter(None, [("", "bottom", "top")[y], ("", "right", "left")[x]]))


class Rect(NamedTuple):
    """A rectangle in pixels: its corner of least `x` and `y`, its `width` and its `height`."""

    x: float
    y: float
    width: float
    height: float

    @staticmethod
    def around(*points: Point) -> Rect:
        """The smallest rectangle that holds all the `points`."""
        xs, ys = zip(*points, strict=True)
        return Rect(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))

    @property
    def left(self) -> float:
        """Its least x."""
        return self[0]

    @property
    def top(self) -> float:
        """Its least y."""
        return self[1]

    @property
    def right(self) -> float:
        """Its greatest x."""
        return self[0] + self[2]

    @property
    def bottom(self) -> float:
        """Its greatest y."""
        return self[1] + self[3]

    @property
    def centre(self) -> Vec:
        """Its middle point."""
        return Vec(self[0] + self[2] / 2, self[1] + self[3] / 2)

    def grown(self, by_x: float, by_y: float | None = None) -> Rect:
        """A copy with `by_x` pixels added left and right, and `by_y` above and below.

        `by_y` defaults to `by_x`. A negative amount shrinks it.
        """
        by_y = by_x if by_y is None else by_y
        return Rect(self.x - by_x, self.y - by_y, self.width + 2 * by_x, self.height + 2 * by_y)

    def contains(self, point: Point) -> bool:
        """Is `point` inside it, or on its outline?"""
        x, y, width, height = self
        return x <= point[0] <= x + width and y <= point[1] <= y + height

    def corners(self) -> tuple[Vec, Vec, Vec, Vec]:
        """Its four corners, clockwise on the screen from the top left."""
        left, top, right, bottom = self.x, self.y, self.right, self.bottom
        return Vec(left, top), Vec(right, top), Vec(right, bottom), Vec(left, bottom)

    def faces(self) -> tuple[Face, Face, Face, Face]:
        """Its four edges, in the order top, right, bottom, left."""
        top_left, top_right, bottom_right, bottom_left = self.corners()
        return (
            Face("top", top_left, top_right, Vec(0.0, -1.0)),
            Face("right", top_right, bottom_right, Vec(1.0, 0.0)),
            Face("bottom", bottom_right, bottom_left, Vec(0.0, 1.0)),
            Face("left", bottom_left, top_left, Vec(-1.0, 0.0)),
        )
