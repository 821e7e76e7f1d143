"""Cut shapes down to the picture. Zoomed far in, they outgrow what a painter's floats can hold."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from carom.geometry import Point, Rect, Vec, slab

_QUARTERS = [
    [Vec.polar(1, start + turn) for turn in (0, 30, 60, 90)] for start in (180, 270, 0, 90)
]


def clip_segment(a: Point, b: Point, rect: Rect) -> tuple[Point, Point] | None:
    (x, y), dx, dy = a, b[0] - a[0], b[1] - a[1]
    left, top, width, height = rect
    enter_x, leave_x = slab(x, dx, left, left + width)
    enter_y, leave_y = slab(y, dy, top, top + height)
    enter, leave = max(enter_x, enter_y, 0.0), min(leave_x, leave_y, 1.0)
    if not (enter <= leave and math.isfinite(dx + dy)):
        return None
    return (
        (x + dx * enter, y + dy * enter) if enter else a,
        (x + dx * leave, y + dy * leave) if leave < 1 else b,
    )


def all_inside(points: Sequence[Point], rect: Rect) -> bool:
    left, top, right, bottom = rect.left, rect.top, rect.right, rect.bottom
    return all(left <= x <= right and top <= y <= bottom for x, y in points)


def clip_path(points: Sequence[Point], rect: Rect) -> Iterator[list[Point]]:
    """The stretches of a path that lie in `rect`."""
    stretch: list[Point] = []
    for a, b in pairwise(points):
        if part := clip_segment(a, b, rect):
            if stretch and stretch[-1] is not part[0]:
                yield stretch
                stretch = []
            stretch += part[1:] if stretch else part
    if stretch:
        yield stretch


def clip_polygon(points: Sequence[Point], rect: Rect) -> list[Point]:
    """Cut a polygon by each side in turn. A concave one may be left with edges along the sides."""
    kept = list(points)
    for axis, sign, edge in (
        (0, 1, rect.left),
        (0, -1, rect.right),
        (1, 1, rect.top),
        (1, -1, rect.bottom),
    ):
        corners, kept = kept, []
        for a, b in pairwise(corners + corners[:1]):
            in_a, in_b = (a[axis] - edge) * sign, (b[axis] - edge) * sign
            if in_a >= 0:
                kept.append(a)
            if in_a * in_b < 0:
                kept.append(Vec(*a) + (Vec(*b) - a) * (in_a / (in_a - in_b)))
    return kept


def arc(centre: Point, radius: float, start: float, turn: float, view: Rect) -> list[Point]:
    """Points along an arc, close together where it is in view."""
    steps = max(2, math.ceil(turn * min(12.0, 1 + math.sqrt(radius))))
    angles = [turn * step / steps for step in range(steps + 1)]
    if radius > 300:
        toward = math.atan2(view.centre.y - centre[1], view.centre.x - centre[0]) - start
        spread = min(math.pi, (view.width + view.height) / radius)
        close = ((toward + spread * step / 48) % math.tau for step in range(-48, 48))
        angles = sorted({*angles, *(angle for angle in close if angle < turn)})
    x, y = centre
    return [(x + radius * math.cos(start + a), y + radius * math.sin(start + a)) for a in angles]


def rough_outline(rect: Rect, radius: float) -> list[Point]:
    """Near enough to keep a label off it."""
    if not radius:
        return list(rect.corners())
    corners = zip(rect.grown(-radius).corners(), _QUARTERS, strict=True)
    return [(x + radius * dx, y + radius * dy) for (x, y), ways in corners for dx, dy in ways]


def outline(rect: Rect, radius: float, view: Rect) -> list[Point]:
    """A rounded rectangle, clockwise."""
    if not radius:
        return list(rect.corners())
    quarter = math.pi / 2
    corners = enumerate(rect.grown(-radius).corners(), start=2)
    points = [p for turns, c in corners for p in arc(c, radius, turns * quarter, quarter, view)]
    return [b for a, b in pairwise(points[-1:] + points) if math.dist(a, b) > 0.01]
