"""A segment against a segment, a rectangle or a circle.

Each `segment_hits_*` is a quick yes or no. Each `first_point_*` gives the first point of the
segment, going from `start` to `end`, that belongs to the other shape, or None. Ends and outlines
count, and shapes are solid: a segment that starts inside one meets it at `start`.
"""

import math
from typing import NamedTuple

from carom.geometry.overlap import clamp
from carom.geometry.shapes import EPSILON, Face, Point, Rect, Vec


def nearest_on_segment(point: Point, start: Point, end: Point) -> Vec:
    """The point of the segment from `start` to `end` that is nearest to `point`."""
    origin = Vec(*start)
    step = Vec(*end) - origin
    span = step.dot(step)
    return origin + step * clamp(step.dot(Vec(*point) - origin) / span, 0, 1) if span else origin


def on_segment(point: Point, start: Point, end: Point) -> bool:
    """Is `point` within `EPSILON` of the segment from `start` to `end`?

    >>> on_segment((0.1 + 0.2, 0.3), (0, 0), (1, 1))
    True
    """
    return (nearest_on_segment(point, start, end) - point).length <= EPSILON


def _straddles(start: Point, end: Point, a: Point, b: Point) -> bool:
    """Do `a` and `b` lie on opposite sides of the line, each clear of it?"""
    along = (Vec(*end) - start).unit()
    sides = along.cross(Vec(*a) - start), along.cross(Vec(*b) - start)
    return min(sides) < -EPSILON / 2 and max(sides) > EPSILON / 2


def _cross(start: Point, end: Point, a: Point, b: Point) -> bool:
    return _straddles(start, end, a, b) and _straddles(a, b, start, end)


def _touching_ends(start: Point, end: Point, a: Point, b: Point) -> list[Point]:
    """The ends of either segment that lie on the other."""
    return [p for p in (start, end) if on_segment(p, a, b)] + [
        p for p in (a, b) if on_segment(p, start, end)
    ]


def segment_hits_segment(start: Point, end: Point, a: Point, b: Point) -> bool:
    """Does the segment from `start` to `end` meet the one from `a` to `b`?

    They meet if each straddles the other, or an end of one lies on the other.
    """
    return _cross(start, end, a, b) or bool(_touching_ends(start, end, a, b))


def first_point_on_segment(start: Point, end: Point, a: Point, b: Point) -> Vec | None:
    """Where the segment from `start` to `end` first meets the one from `a` to `b`, or None.

    >>> first_point_on_segment((0, 0), (4, 4), (0, 4), (4, 0))
    Vec(x=2.0, y=2.0)
    """
    origin = Vec(*start)
    if _cross(start, end, a, b):
        # Cross both sides of start + t·step = a + u·edge with the edge, and u drops out.
        step, edge = Vec(*end) - origin, Vec(*b) - a
        return origin + step * ((Vec(*a) - origin).cross(edge) / step.cross(edge))
    ends = [Vec(*point) for point in _touching_ends(start, end, a, b)]
    return min(ends, key=lambda point: (point - origin).length, default=None)


class Crossing(NamedTuple):
    """A segment crosses `face` at `point`, after a share `t` of its length (0 to 1)."""

    face: Face
    point: Vec
    t: float


def edge_crossing(start: Point, end: Point, face: Face) -> Crossing | None:
    """Where the segment from `start` to `end` crosses `face`, ends included.

    None if it misses, or is parallel.
    """
    if face.normal.x and face.normal.y:
        return _slant_crossing(Vec(*start), Vec(*end), face)
    across = 0 if face.normal.x else 1
    along = 1 - across
    line, travel = face.start[across], end[across] - start[across]
    if not travel or not min(start[across], end[across]) <= line <= max(start[across], end[across]):
        return None
    t = (line - start[across]) / travel
    place = start[along] + t * (end[along] - start[along])
    low, high = sorted((face.start[along], face.end[along]))
    if not low - EPSILON <= place <= high + EPSILON:
        return None
    # The edge's own coordinate is copied, not computed, so that the point is exactly on it.
    return Crossing(face, Vec(line, place) if across == 0 else Vec(place, line), t)


def _slant_crossing(start: Vec, end: Vec, face: Face) -> Crossing | None:
    """Cross a slanted face. No point lies exactly on one, so within `EPSILON` counts as on it."""
    before, after = face.normal.dot(start - face.start), face.normal.dot(end - face.start)
    if abs(before - after) <= EPSILON:
        return None
    if min(before, after) > EPSILON or max(before, after) < -EPSILON:
        return None
    t = clamp(before / (before - after), 0.0, 1.0)
    point, edge = start + (end - start) * t, face.end - face.start
    place = edge.unit().dot(point - face.start)
    return Crossing(face, point, t) if -EPSILON <= place <= edge.length + EPSILON else None


def first_point_on_rect_by_edges(start: Point, end: Point, rect: Rect) -> Vec | None:
    """The first point of `rect` from `start` to `end`, or None, found by crossing all four edges.

    >>> first_point_on_rect_by_edges((-5, 5), (15, 5), Rect(0, 0, 10, 10))
    Vec(x=0, y=5.0)
    """
    box = Rect(*rect)
    if box.contains(start):
        return Vec(*start)
    crossings = [found for face in box.faces() if (found := edge_crossing(start, end, face))]
    return min(crossings, key=lambda crossing: crossing.t).point if crossings else None


def slab(origin: float, step: float, low: float, high: float) -> tuple[float, float]:
    """The times t at which `origin` + t·`step` enters and leaves the range `low` to `high`.

    With no step they are infinite: (−∞, ∞) inside the range, and (∞, −∞) outside it.

    >>> slab(0, 2, 4, 10)
    (2.0, 5.0)
    """
    if step > 0:
        return (low - origin) / step, (high - origin) / step
    if step < 0:
        return (high - origin) / step, (low - origin) / step
    return (-math.inf, math.inf) if low <= origin <= high else (math.inf, -math.inf)


def first_point_on_rect(start: Point, end: Point, rect: Rect) -> Vec | None:
    """The first point of `rect` on the segment from `start` to `end`, or None.

    Clip the segment to the rectangle's range of x, then of y. What is left is inside.

    >>> first_point_on_rect((-5, 5), (15, 5), Rect(0, 0, 10, 10))
    Vec(x=0.0, y=5.0)
    """
    origin, box = Vec(*start), Rect(*rect)
    step = Vec(*end) - origin
    enter_x, leave_x = slab(origin.x, step.x, box.left, box.right)
    enter_y, leave_y = slab(origin.y, step.y, box.top, box.bottom)
    enter, leave = max(enter_x, enter_y, 0.0), min(leave_x, leave_y, 1.0)
    # Through a corner, the two times are equal but for rounding.
    if enter <= leave or (enter <= 1 and leave >= 0 and (enter - leave) * step.length <= EPSILON):
        return origin + step * enter
    return None


def segment_hits_rect(start: Point, end: Point, rect: Rect) -> bool:
    """Does the segment from `start` to `end` meet `rect`?

    They meet unless x, y or the segment's own normal separates them.
    """
    box, path = Rect(*rect), (start, end)
    xs, ys = zip(*path, strict=True)
    if max(xs) < box.left or min(xs) > box.right or max(ys) < box.top or min(ys) > box.bottom:
        return False
    along = (Vec(*end) - start).unit()
    reach = (abs(along.y) * box.width + abs(along.x) * box.height) / 2
    return abs(along.cross(box.centre - start)) <= reach + EPSILON / 2


def segment_hits_circle(start: Point, end: Point, centre: Point, radius: float) -> bool:
    """Does the segment from `start` to `end` come within `radius` pixels of `centre`?"""
    return (nearest_on_segment(centre, start, end) - centre).length <= radius + EPSILON


def first_point_on_circle(start: Point, end: Point, centre: Point, radius: float) -> Vec | None:
    """The first point from `start` to `end` that is within `radius` of `centre`, or None.

    Go to where the line passes nearest to the centre, then back by half the chord.

    >>> first_point_on_circle((-10, 3), (10, 3), (0, 0), 5)
    Vec(x=-4.0, y=3.0)
    """
    if not segment_hits_circle(start, end, centre, radius):
        return None
    origin = Vec(*start)
    step, to_centre = Vec(*end) - origin, Vec(*centre) - origin
    along = step.unit()
    half_chord = math.sqrt(max(0.0, radius**2 - along.cross(to_centre) ** 2))
    return origin + along * clamp(along.dot(to_centre) - half_chord, 0.0, step.length)
