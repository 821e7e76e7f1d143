"""Vectors and rectangles. Pixels, y down; "top" always means least y."""

from __future__ import annotations

import math
from typing import NamedTuple

Point = tuple[float, float]
"""Any pair of numbers; a `Vec` is one."""

EPSILON = 1e-7
"""The one tolerance on distance, in pixels."""

_new = tuple.__new__  # twice as quick as calling a NamedTuple


class Vec(NamedTuple):
    """An immutable vector.

    >>> Vec(1, 2) + Vec(3, 4) * 2
    Vec(x=7, y=10)
    >>> Vec(3, 4).length, Vec(3, 4).dot((0, -1))
    (5.0, -4)
    """

    x: float
    y: float

    def __add__(self, other: Point) -> Vec:  # type: ignore[override]
        return _new(Vec, (self[0] + other[0], self[1] + other[1]))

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
        return self[0] * other[0] + self[1] * other[1]

    def cross(self, other: Point) -> float:
        """Positive when `other` lies clockwise of this vector on a y-down screen."""
        return self[0] * other[1] - self[1] * other[0]

    @property
    def length(self) -> float:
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
        return Vec(-self[1], self[0])

    @staticmethod
    def polar(length: float, degrees: float) -> Vec:
        """Exact along the axes, so that 90 degrees is truly parallel to a wall.

        >>> Vec.polar(5, 90)
        Vec(x=0.0, y=5.0)
        """
        x, y = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        if degrees % 90 == 0:
            x, y = float(round(x)), float(round(y))
        return Vec(length * x, length * y)


class Face(NamedTuple):
    """One edge of a rectangle, with the unit normal that points out of it."""

    name: str
    start: Vec
    end: Vec
    normal: Vec

    @property
    def midpoint(self) -> Vec:
        return (self.start + self.end) / 2


class Rect(NamedTuple):
    """A rectangle, from its corner of least x and y."""

    x: float
    y: float
    width: float
    height: float

    @staticmethod
    def around(*points: Point) -> Rect:
        """The smallest rectangle that holds every point."""
        xs, ys = zip(*points, strict=True)
        return Rect(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))

    @property
    def left(self) -> float:
        return self[0]

    @property
    def top(self) -> float:
        return self[1]

    @property
    def right(self) -> float:
        return self[0] + self[2]

    @property
    def bottom(self) -> float:
        return self[1] + self[3]

    @property
    def centre(self) -> Vec:
        return Vec(self[0] + self[2] / 2, self[1] + self[3] / 2)

    def grown(self, by_x: float, by_y: float | None = None) -> Rect:
        """Larger on every side; smaller if the amounts are negative."""
        by_y = by_x if by_y is None else by_y
        return Rect(self.x - by_x, self.y - by_y, self.width + 2 * by_x, self.height + 2 * by_y)

    def contains(self, point: Point) -> bool:
        """Inside or on the outline."""
        x, y, width, height = self
        return x <= point[0] <= x + width and y <= point[1] <= y + height

    def corners(self) -> tuple[Vec, Vec, Vec, Vec]:
        """Clockwise on the screen, from the top left."""
        left, top, right, bottom = self.x, self.y, self.right, self.bottom
        return Vec(left, top), Vec(right, top), Vec(right, bottom), Vec(left, bottom)

    def faces(self) -> tuple[Face, Face, Face, Face]:
        """In the order top, right, bottom, left."""
        top_left, top_right, bottom_right, bottom_left = self.corners()
        return (
            Face("top", top_left, top_right, Vec(0.0, -1.0)),
            Face("right", top_right, bottom_right, Vec(1.0, 0.0)),
            Face("bottom", bottom_right, bottom_left, Vec(0.0, 1.0)),
            Face("left", bottom_left, top_left, Vec(-1.0, 0.0)),
        )
