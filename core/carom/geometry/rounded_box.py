"""A moving point against a box with rounded corners.

A circle is such a box with no flat part, and a rectangle is one with no radius. Growing one by
another (their Minkowski sum) gives a third. So every ball against every upright block is this
one problem. It is the quick case of `rounded_polygon`.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from carom.geometry.overlap import clamp
from carom.geometry.rounded_polygon import Compound, RoundedPolygon
from carom.geometry.segments import slab
from carom.geometry.shapes import EPSILON, Point, Rect, Vec
from carom.geometry.touch import Entry, Touch, enter_circle


class RoundedBox(NamedTuple):
    """Every point within `radius` of the core, which spans `left` to `right`, `top` to `bottom`."""

    left: float
    top: float
    right: float
    bottom: float
    radius: float

    @property
    def pieces(self) -> tuple[RoundedBox]:
        """Its convex parts: only itself."""
        return (self,)

    @property
    def bounds(self) -> Rect:
        """The smallest rectangle that holds it."""
        left, top, right, bottom, radius = self
        return Rect(left, top, right - left, bottom - top).grown(radius)

    def distance(self, point: Point) -> float:
        """How many pixels `point` is from the outline; negative inside.

        >>> RoundedBox(0, 0, 10, 10, radius=2).distance((13, 14))
        3.0
        """
        left, top, right, bottom, radius = self
        x, y = point
        dx = left - x if left - x > x - right else x - right
        dy = top - y if top - y > y - bottom else y - bottom
        if dx > 0 and dy > 0:
            return math.hypot(dx, dy) - radius
        return (dx if dx > dy else dy) - radius

    def least_distance(self, start: Point, end: Point) -> float:
        """The least `distance` along the segment from `start` to `end`, in pixels.

        It lies at an end, where the segment passes nearest to a corner, or on a ridge inside the
        core: a middle line, or a diagonal from a corner.
        """
        left, top, right, bottom, _ = self
        (x, y), dx, dy = start, end[0] - start[0], end[1] - start[1]
        shares = [((left + right) / 2 - x, dx), ((top + bottom) / 2 - y, dy)]
        for a, b, slope in (left, top, 1), (right, top, -1), (right, bottom, 1), (left, bottom, -1):
            shares.append(((a - x) * dx + (b - y) * dy, dx * dx + dy * dy))
            shares.append((b - y - slope * (a - x), dy - slope * dx))
        times = [
            0.0,
            1.0,
            *(part / whole for part, whole in shares if whole and 0 < part / whole < 1),
        ]
        return min(self.distance((x + dx * t, y + dy * t)) for t in times)

    def outward(self, point: Point) -> Vec:
        """The unit normal of the outline where it is nearest to `point`."""
        left, top, right, bottom, _ = self
        x, y = point
        away = Vec(x - clamp(x, left, right), y - clamp(y, top, bottom))
        if away.x or away.y:
            return away.unit()
        ways = (y - top, 0.0, -1.0), (bottom - y, 0.0, 1.0), (x - left, -1.0, 0.0)
        _, nx, ny = min(*ways, (right - x, 1.0, 0.0), key=lambda way: way[0])
        return Vec(nx, ny)


Convex = RoundedBox | RoundedPolygon
Grown = Convex | Compound
"""A block grown by a ball. Each has `bounds`, `pieces`, `distance`, `outward` and so on."""


def sweep(start: Point, velocity: Point, box: Grown) -> Touch | None:
    """The first contact with `box` of a point that leaves `start` and goes on for ever, or None.

    `velocity` is in pixels a frame, and the result's `t` is in frames.
    A touch is a contact only if going on would carry the point more than ε into the box.
    So sliding along a face and grazing a corner are not contacts. From a circle's very centre, as
    from inside a sharp box, every direction is a contact at once, with a normal against the motion.

    >>> sweep((5, -10), (0, 4), RoundedBox(0, 0, 10, 10, radius=2))
    Touch(t=2.0, normal=Vec(x=0.0, y=-1.0), feature='face')
    >>> print(sweep((-9, -2), (4, 0), RoundedBox(0, 0, 10, 10, radius=2)))
    None
    """
    if not isinstance(box, RoundedBox):
        return box.sweep(start, velocity)
    (x, y), (vx, vy) = start, velocity
    if not (vx or vy):
        return None
    left, top, right, bottom, radius = box
    if radius <= EPSILON:
        return _sweep_sharp(start, velocity, box)
    if left == x == right and top == y == bottom:
        return Touch(0.0, -Vec(vx, vy).unit(), "arc")
    if _enter(x, y, vx, vy, box, radius - EPSILON) is None:
        return None
    if (entry := _enter(x, y, vx, vy, box, radius)) is None:
        return None
    t, nx, ny, feature = entry
    return Touch(t, Vec(nx, ny), feature)


def _enter(
    x: float, y: float, vx: float, vy: float, box: RoundedBox, radius: float
) -> Entry | None:
    """Enter the box as if its corners were square. Beside a corner, its circle decides."""
    left, top, right, bottom, _ = box
    enter_x, leave_x = slab(x, vx, left - radius, right + radius)
    enter_y, leave_y = slab(y, vy, top - radius, bottom + radius)
    t = enter_y if enter_y > enter_x else enter_x
    if t < 0:
        t = 0.0
    if t >= leave_x or t >= leave_y:
        return None
    at_x, at_y = x + vx * t, y + vy * t
    nx = -1.0 if at_x < left else 1.0 if at_x > right else 0.0
    ny = -1.0 if at_y < top else 1.0 if at_y > bottom else 0.0
    if nx and ny:
        corner_x, corner_y = left if nx < 0 else right, top if ny < 0 else bottom
        return enter_circle(x - corner_x, y - corner_y, vx, vy, radius)
    if not (nx or ny):
        nx, ny = box.outward((at_x, at_y))
    return (t, nx, ny, "face") if nx * vx + ny * vy < 0 else None


def _sweep_sharp(start: Point, velocity: Point, box: RoundedBox) -> Touch | None:
    """With no radius there are only two slabs, and the question is which face was met."""
    (x, y), (vx, vy) = start, velocity
    left, top, right, bottom, _ = box
    deep_x, leave_x = slab(x, vx, left + EPSILON, right - EPSILON)
    deep_y, leave_y = slab(y, vy, top + EPSILON, bottom - EPSILON)
    if max(deep_x, deep_y, 0.0) >= min(leave_x, leave_y):
        return None
    enter_x, enter_y = slab(x, vx, left, right)[0], slab(y, vy, top, bottom)[0]
    t = max(enter_x, enter_y, 0.0)
    if abs(enter_x - enter_y) * math.hypot(vx, vy) <= EPSILON:
        return Touch(t, -Vec(vx, vy).unit(), "corner")
    # The face through which it becomes ε deep, not the one that it touches first: else a point
    # that slides along a row, a hair below its top, would bounce off the next block's side.
    if deep_x > deep_y:
        return Touch(t, Vec(-math.copysign(1.0, vx), 0.0), "face")
    return Touch(t, Vec(0.0, -math.copysign(1.0, vy)), "face")
