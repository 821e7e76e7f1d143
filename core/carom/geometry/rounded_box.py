"""A moving point against a box with rounded corners.

A circle is such a box with no flat part, and a rectangle is one with no radius. Growing one by
another (their Minkowski sum) gives a third. So every ball against every block is this one problem.
"""

from __future__ import annotations

import math
from typing import Literal, NamedTuple

from carom.geometry.overlap import clamp
from carom.geometry.segments import slab
from carom.geometry.shapes import EPSILON, Point, Rect, Vec


class RoundedBox(NamedTuple):
    """Every point within `radius` of the core, which spans `left` to `right`, `top` to `bottom`."""

    left: float
    top: float
    right: float
    bottom: float
    radius: float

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


class Touch(NamedTuple):
    """The result of `sweep`: the point reaches the outline at start + `t`·velocity.

    The unit `normal` points out of the box there. `feature` is "face", "arc" or "corner".
    """

    t: float
    normal: Vec
    feature: Literal["face", "arc", "corner"]
    """A flat face, a rounded corner, or a sharp corner met head on."""


def sweep(start: Point, velocity: Point, box: RoundedBox) -> Touch | None:
    """The first contact with `box` of a point that leaves `start` and goes on for ever, or None.

    `velocity` is in pixels a frame, and the result's `t` is in frames.
    A touch is a contact only if going on would carry the point more than ε into the box.
    So sliding along a face and grazing a corner are not contacts.

    >>> sweep((5, -10), (0, 4), RoundedBox(0, 0, 10, 10, radius=2))
    Touch(t=2.0, normal=Vec(x=0.0, y=-1.0), feature='face')
    >>> print(sweep((-9, -2), (4, 0), RoundedBox(0, 0, 10, 10, radius=2)))
    None
    """
    if not (velocity[0] or velocity[1]):
        return None
    if box.radius <= EPSILON:
        return _sweep_sharp(start, velocity, box)
    if _enter(start, velocity, box, box.radius - EPSILON) is None:
        return None
    return _enter(start, velocity, box, box.radius)


def _enter(start: Point, velocity: Point, box: RoundedBox, radius: float) -> Touch | None:
    """Enter the box as if its corners were square. Beside a corner, its circle decides."""
    (x, y), (vx, vy) = start, velocity
    left, top, right, bottom, _ = box
    enter_x, leave_x = slab(x, vx, left - radius, right + radius)
    enter_y, leave_y = slab(y, vy, top - radius, bottom + radius)
    t = max(enter_x, enter_y, 0.0)
    if t >= leave_x or t >= leave_y:
        return None
    at_x, at_y = x + vx * t, y + vy * t
    corner_x, corner_y = clamp(at_x, left, right), clamp(at_y, top, bottom)
    if at_x != corner_x and at_y != corner_y:
        return _enter_circle(Vec(x - corner_x, y - corner_y), Vec(vx, vy), radius)
    normal = box.outward((at_x, at_y))
    return Touch(t, normal, "face") if normal.dot(velocity) < 0 else None


def _enter_circle(offset: Vec, velocity: Vec, radius: float) -> Touch | None:
    """Enter a circle about the origin, from `offset`.

    The path passes nearest to the centre after `ahead` pixels, `aside` pixels from it, and enters
    half a chord sooner. Unlike the quadratic formula, this keeps its digits from far away.
    """
    speed = velocity.length
    along = velocity / speed
    ahead, aside = -along.dot(offset), along.cross(offset)
    if ahead <= 0 or abs(aside) >= radius:
        return None
    half_chord = math.sqrt((radius - aside) * (radius + aside))
    if ahead <= half_chord:
        return Touch(0.0, offset.unit(), "arc")
    normal = (along.perpendicular() * aside - along * half_chord).unit()
    return Touch((ahead - half_chord) / speed, normal, "arc")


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
