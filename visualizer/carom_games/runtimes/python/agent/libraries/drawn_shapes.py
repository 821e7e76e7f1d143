"""Lines and polygons, as the rows of a table that holds "shape"."""

from __future__ import annotations

import math
from typing import Any, Sequence

from ..values.tables import Row

MOST_POINTS = 12
COLUMNS = (".x", ".y", ".w", ".h", "width") + tuple(
    f"{axis}{n}" for n in range(MOST_POINTS) for axis in "xy"
)
_MOST_SEGMENTS = 100
"""A longer line is a plot or a trail."""
_A_FIELD = 200
"""Pixels. A polygon as wide and as tall as this may have the ball inside it."""
_NO_POINTS = (None,) * (2 * MOST_POINTS)


def _row(points: Sequence[Any], width: float) -> Row:
    numbers = tuple([point[axis] for point in points for axis in (0, 1)])
    xs, ys = numbers[::2], numbers[1::2]
    box = min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)
    return (*box, width) + numbers + _NO_POINTS[len(numbers) :]


def of_path(points: Sequence[Any], width: float = 0, is_closed: bool = False) -> list[Row]:
    """Give a row for each segment of a line through these points."""
    ends = [*points[1:], *points[: int(is_closed and len(points) > 2)]]
    return [_row(pair, width) for pair in zip(points, ends)] if len(ends) <= _MOST_SEGMENTS else []


def of_polygon(points: Sequence[Any], width: float = 0) -> list[Row]:
    """Give one row; or one for each edge, if it is large or has many points."""
    if len(points) <= MOST_POINTS and min((row := _row(points, width))[2:4]) < _A_FIELD:
        return [row]
    return of_path(points, width, True)


def of_turned_box(x: float, y: float, width: float, height: float, degrees: float) -> list[Row]:
    """Give the row of a box with its centre at (x, y), which is turned from +x toward +y."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    corners = [(a * width / 2, b * height / 2) for a, b in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    return of_polygon([(x + a * cos - b * sin, y + a * sin + b * cos) for a, b in corners])
