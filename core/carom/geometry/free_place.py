"""The nearest place that lies outside every one of many rounded boxes.

That place is on the outline of their union. So it is either the nearest point of one box's side or
corner arc, or a point where two outlines cross. We list those and keep the nearest that is free.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from carom.geometry.rounded_box import RoundedBox
from carom.geometry.segments import nearest_on_segment
from carom.geometry.shapes import EPSILON, Point, Rect, Vec

_FIRST_REACH = 16.0
_LAST_REACH = 1e8


class _Piece(NamedTuple):
    """A side of an outline, or a corner arc. It lies within the polygon `hull`."""

    hull: tuple[Point, ...]
    centre: Vec | None = None
    radius: float = 0.0


def nearest_free_place(
    point: Vec,
    boxes_in: Callable[[Rect], list[RoundedBox]],
    allowed: Callable[[Vec], bool],
) -> Vec | None:
    """From inside a box. Ties go to the least y, then the least x. None if there is no place."""
    place = _straight_out(point, boxes_in(Rect(*point, 0, 0)))
    if (
        place
        and allowed(place)
        and not any(_inside(b, place) for b in boxes_in(Rect(*place, 0, 0)))
    ):
        return place
    found: list[tuple[float, Vec]] = []
    best = math.inf
    searched: set[RoundedBox] = set()
    reach = _FIRST_REACH
    while reach < _LAST_REACH:
        fresh = set(boxes_in(Rect(*point, 0, 0).grown(reach))) - searched
        searched |= fresh
        for to_outline, box in sorted((abs(box.distance(point)), box) for box in fresh):
            if to_outline > best + EPSILON:
                break
            others = [other for other in boxes_in(box.bounds) if other != box]
            for place in _candidates(point, box, others):
                distance = (place - point).length
                if distance > best + EPSILON or not allowed(place):
                    continue
                if not any(_inside(other, place) for other in (box, *others)):
                    found.append((distance, place))
                    best = min(best, distance)
        if best + EPSILON < reach:
            break
        reach *= 2
    tied = [place for distance, place in found if distance <= best + EPSILON]
    if not tied:
        return None
    least_y = min(place.y for place in tied)
    return min(place for place in tied if place.y <= least_y + EPSILON)


def _straight_out(point: Vec, boxes: list[RoundedBox]) -> Vec | None:
    """The one shortest way out of the deepest box. If that place is free, nothing is nearer."""
    box = min(boxes, key=lambda box: box.distance(point))
    ways = sorted(
        (point.y - box.top, point.x - box.left, box.right - point.x, box.bottom - point.y)
    )
    if ways[0] > -EPSILON and ways[1] - ways[0] <= EPSILON:
        return None
    return point - box.outward(point) * box.distance(point)


def _inside(box: RoundedBox, point: Point) -> bool:
    return box.distance(point) < -EPSILON / 2


def _candidates(point: Vec, box: RoundedBox, others: list[RoundedBox]) -> Iterator[Vec]:
    """Points on the outline of `box`. Some are not free, and the caller weeds those out."""
    for piece in _pieces(box):
        # Boxes are convex, so one that holds the hull hides the piece. In a wall of bricks
        # this passes over nearly everything.
        if any(all(_inside(other, end) for end in piece.hull) for other in others):
            continue
        extent = Rect.around(*piece.hull).grown(EPSILON)
        places = [Vec(*piece.hull[0]), Vec(*piece.hull[-1]), _nearest(piece, point)]
        for other in others:
            if other.distance(extent.centre) <= math.hypot(extent.width, extent.height) / 2:
                for theirs in _pieces(other):
                    places += _crossings(piece, theirs)
        yield from filter(extent.contains, places)


def _pieces(box: RoundedBox) -> Iterator[_Piece]:
    left, top, right, bottom, radius = box
    for y in (top - radius, bottom + radius):
        yield _Piece(((left, y), (right, y)))
    for x in (left - radius, right + radius):
        yield _Piece(((x, top), (x, bottom)))
    if radius:
        for x, out_x in ((left, left - radius), (right, right + radius)):
            for y, out_y in ((top, top - radius), (bottom, bottom + radius)):
                yield _Piece(((out_x, y), (out_x, out_y), (x, out_y)), Vec(x, y), radius)


def _nearest(piece: _Piece, point: Vec) -> Vec:
    if piece.centre is None:
        return nearest_on_segment(point, *piece.hull)
    return piece.centre + (point - piece.centre).unit() * piece.radius


def _crossings(a: _Piece, b: _Piece) -> Iterable[Vec]:
    """Where the whole lines and circles that carry two pieces cross."""
    if a.centre is not None and b.centre is not None:
        between = b.centre - a.centre
        apart = between.length
        if not apart:
            return ()
        # Subtracting one circle's equation from the other's leaves the line of their chord.
        to_chord = (apart**2 + a.radius**2 - b.radius**2) / (2 * apart)
        along = between / apart
        return _chord(a.centre + along * to_chord, along.perpendicular(), a.centre, a.radius)
    side, other = (a, b) if a.centre is None else (b, a)
    start, along = Vec(*side.hull[0]), (Vec(*side.hull[1]) - side.hull[0]).unit()
    if not along.length:
        return ()
    if other.centre is not None:
        return _chord(start, along, other.centre, other.radius)
    x, y = other.hull[0]
    return (Vec(x, start.y) if along.x else Vec(start.x, y),)


def _chord(on_line: Vec, along: Vec, centre: Vec, radius: float) -> Iterable[Vec]:
    middle = on_line + along * along.dot(centre - on_line)
    aside = (middle - centre).length
    if aside > radius + EPSILON:
        return ()
    half = along * math.sqrt(max(0.0, radius**2 - aside**2))
    return middle - half, middle + half
