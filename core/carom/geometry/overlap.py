"""Do two shapes overlap where they stand? Touching is not overlapping."""

import math

from carom.geometry.shapes import Point, Rect, Vec


def clamp(value: float, low: float, high: float) -> float:
    """The number from `low` to `high` that is nearest to `value`.

    >>> clamp(12, 0, 10)
    10
    """
    return low if value < low else high if value > high else value


def clamp_point(point: Point, rect: Rect) -> Vec:
    """The point of `rect` that is nearest to `point`.

    >>> clamp_point((3, -4), Rect(0, 0, 10, 10))
    Vec(x=3, y=0)
    """
    x, y, width, height = rect
    return Vec(clamp(point[0], x, x + width), clamp(point[1], y, y + height))


def distance_to_rect(point: Point, rect: Rect) -> float:
    """How many pixels `point` is from `rect`; 0 inside it."""
    dx, dy = clamp_point(point, rect) - point
    # Not `hypot`: games take this root, and the two can differ in the last bit of a tie.
    return math.sqrt(dx * dx + dy * dy)


def circle_hits_rect(centre: Point, radius: float, rect: Rect) -> bool:
    """Is the nearest point of `rect` strictly less than `radius` pixels from `centre`?

    >>> [circle_hits_rect((5, y), 4, Rect(0, 0, 10, 10)) for y in (-3, -4)]
    [True, False]
    """
    return distance_to_rect(centre, rect) < radius


def rect_overlap(a: Rect, b: Rect) -> Vec:
    """The width and height in pixels that rectangles `a` and `b` share. A negative one is a gap."""
    return Vec(
        min(a.right, b.right) - max(a.left, b.left), min(a.bottom, b.bottom) - max(a.top, b.top)
    )


def rect_hits_rect(a: Rect, b: Rect) -> bool:
    """Do rectangles `a` and `b` share some area? Touching does not count."""
    return a.left < b.right and b.left < a.right and a.top < b.bottom and b.top < a.bottom
