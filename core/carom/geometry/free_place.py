"""The nearest place that lies outside every one of many rounded boxes and polygons.

That place is on the outline of their union. So it is either the nearest point of one box's side or
corner arc, or a point where two outlines cross. Listing those for n boxes takes n³ tests. So we cut
the plane into cells, drop each cell that one box covers, and list them only in the nearest cells
that are left: a best-first branch and bound.
"""

import heapq
import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from carom.geometry.overlap import rect_hits_rect
from carom.geometry.polygons import edges_of
from carom.geometry.rounded_box import Convex, RoundedBox
from carom.geometry.rounded_polygon import RoundedPolygon
from carom.geometry.segments import nearest_on_segment
from carom.geometry.shapes import EPSILON, Point, Rect, Vec

Bounds = tuple[float, float, float, float]
"""Left, top, right and bottom. Unlike a `Rect`, it can be endless on one side."""

EVERYWHERE: Bounds = -math.inf, -math.inf, math.inf, math.inf

_FIRST_REACH = 16.0
_LAST_REACH = 1e8
_INSET = 100 * EPSILON


class _Piece(NamedTuple):
    """A side of an outline, or a corner arc. It lies within the polygon `hull`."""

    hull: tuple[Point, ...]
    centre: Vec | None = None
    radius: float = 0.0


def nearest_free_place(
    point: Vec, boxes_in: Callable[[Rect], list[Convex]], allowed: Bounds = EVERYWHERE
) -> Vec | None:
    """From inside a box. Ties go to the least y, then the least x. None if there is no place."""
    place = _straight_out(point, boxes_in(Rect(*point, 0, 0)))
    if (
        place
        and _holds(allowed, place)
        and not any(_inside(b, place) for b in boxes_in(Rect(*place, 0, 0)))
    ):
        return place
    reach = _FIRST_REACH
    while reach < _LAST_REACH:
        left, top = max(allowed[0], point.x - reach), max(allowed[1], point.y - reach)
        right, bottom = min(allowed[2], point.x + reach), min(allowed[3], point.y + reach)
        if left <= right and top <= bottom:
            area = left, top, right, bottom
            boxes = boxes_in(Rect(left, top, right - left, bottom - top).grown(2 * EPSILON))
            place = _nearest_in(area, point, tuple(boxes))
            if area == allowed or (place and (place - point).length + EPSILON < reach):
                return place
        reach *= 4
    return None


# A ball with no room asks the same in every frame, and the referee asks it again.
@lru_cache(maxsize=16)
def _nearest_in(area: Bounds, point: Vec, boxes: Sequence[Convex]) -> Vec | None:
    found: list[tuple[float, Vec]] = []
    best, order = math.inf, itertools.count()
    cells = [(0.0, next(order), area, boxes)]
    while cells and cells[0][0] <= best + 3 * EPSILON:
        _, _, cell, around = heapq.heappop(cells)
        if not (crossing := _outlines_in(cell, around)):
            continue
        if not _is_worth_cutting(cell, crossing):
            for place in _candidates(point, cell, crossing):
                distance = (place - point).length
                if distance <= best + EPSILON and not any(_inside(b, place) for b in crossing):
                    found.append((distance, place))
                    best = min(best, distance)
            continue
        for half in _halves(cell, crossing):
            away = RoundedBox(*half, 0.0).distance(point)
            heapq.heappush(cells, (away, next(order), half, crossing))
    tied = [place for distance, place in found if distance <= best + EPSILON]
    if not tied:
        return None
    least_y = min(place.y for place in tied)
    return min(place for place in tied if place.y <= least_y + EPSILON)


def _outlines_in(cell: Bounds, boxes: Sequence[Convex]) -> list[Convex]:
    """The boxes that reach into a cell, or none if one of them covers it."""
    x0, y0, x1, y1 = cell
    crossing: list[Convex] = []
    for box in boxes:
        if isinstance(box, RoundedPolygon):
            corners = Rect(x0, y0, x1 - x0, y1 - y0).corners()
            if all(box.distance(corner) < -2 * EPSILON for corner in corners):
                return []
            if box.least_distance(corners[0], corners[2]) <= min(x1 - x0, y1 - y0) + 2 * EPSILON:
                crossing.append(box)
            continue
        left, top, right, bottom, radius = box
        reach = radius + 2 * EPSILON
        gap_x = left - x1 if left - x1 > x0 - right else x0 - right
        gap_y = top - y1 if top - y1 > y0 - bottom else y0 - bottom
        if gap_x > reach or gap_y > reach:
            continue
        if gap_x > 0 and gap_y > 0 and math.hypot(gap_x, gap_y) > reach:
            continue
        # A box is convex, so it covers the cell if it holds the corner farthest from its middle.
        far = x0 if left - x0 > x1 - right else x1, y0 if top - y0 > y1 - bottom else y1
        if box.distance(far) < -2 * EPSILON:
            return []
        crossing.append(box)
    return crossing


def _is_worth_cutting(cell: Bounds, boxes: list[Convex]) -> bool:
    """Outlines that coincide never come apart, so the smaller a cell is, the more it may hold."""
    size = max(cell[2] - cell[0], cell[3] - cell[1])
    if len(boxes) <= 2 or size <= _INSET:
        return False
    smallest = min(map(_short_side, boxes))
    return len(boxes) ** 2 * size > 2 * smallest


def _short_side(box: Convex) -> float:
    if isinstance(box, RoundedPolygon):
        return min(box.bounds[2:])
    return min(box[2] - box[0], box[3] - box[1]) + 2 * box[4]


def _halves(cell: Bounds, boxes: list[Convex]) -> tuple[Bounds, Bounds]:
    """Cut just inside a box's edge if one is near the middle: bricks then cover whole cells."""
    x0, y0, x1, y1 = cell
    axis = int(y1 - y0 > x1 - x0)
    low, high = cell[axis], cell[axis + 2]
    middle = (low + high) / 2
    upright = [box for box in boxes if isinstance(box, RoundedBox)]
    edges = [box[axis] + _INSET for box in upright] + [box[axis + 2] - _INSET for box in upright]
    cut = min(edges, key=lambda edge: abs(edge - middle), default=middle)
    if abs(cut - middle) > 0.4 * (high - low):
        cut = middle
    if axis:
        return (x0, y0, x1, cut), (x0, cut, x1, y1)
    return (x0, y0, cut, y1), (cut, y0, x1, y1)


def _holds(bounds: Bounds, point: Point) -> bool:
    left, top, right, bottom = bounds
    return left <= point[0] <= right and top <= point[1] <= bottom


def _straight_out(point: Vec, boxes: list[Convex]) -> Vec | None:
    """The one shortest way out of the deepest box. If that place is free, nothing is nearer."""
    box = min(boxes, key=lambda box: box.distance(point))
    if isinstance(box, RoundedPolygon):
        ways = sorted((x - point.x) * nx + (y - point.y) * ny for x, y, nx, ny, _ in box.edges)
    else:
        ways = sorted(
            (point.y - box.top, point.x - box.left, box.right - point.x, box.bottom - point.y)
        )
    if len(ways) > 1 and ways[0] > -EPSILON and ways[1] - ways[0] <= EPSILON:
        return None
    return point - box.outward(point) * box.distance(point)


def _inside(box: Convex, point: Point) -> bool:
    return box.distance(point) < -EPSILON / 2


def _candidates(point: Vec, cell: Bounds, boxes: list[Convex]) -> Iterator[Vec]:
    """Points of a cell that lie on an outline. The caller tests which are free."""
    area = Rect.around(cell[:2], cell[2:]).grown(EPSILON)
    extents = {
        piece: extent
        for box in boxes
        for piece in _pieces(box)
        if rect_hits_rect(area, extent := Rect.around(*piece.hull).grown(EPSILON))
    }
    for piece, extent in extents.items():
        places = [Vec(*piece.hull[0]), Vec(*piece.hull[-1]), _nearest(piece, point)]
        for other in extents:
            if other is not piece:
                places += _crossings(piece, other)
        yield from (place for place in places if area.contains(place) and extent.contains(place))


def _pieces(box: Convex) -> Iterator[_Piece]:
    if isinstance(box, RoundedPolygon):
        yield from _polygon_pieces(box)
        return
    left, top, right, bottom, radius = box
    for y in (top - radius, bottom + radius):
        yield _Piece(((left, y), (right, y)))
    for x in (left - radius, right + radius):
        yield _Piece(((x, top), (x, bottom)))
    if radius:
        for x, out_x in ((left, left - radius), (right, right + radius)):
            for y, out_y in ((top, top - radius), (bottom, bottom + radius)):
                yield _Piece(((out_x, y), (out_x, out_y), (x, out_y)), Vec(x, y), radius)


def _polygon_pieces(polygon: RoundedPolygon) -> Iterator[_Piece]:
    """Each corner gives its whole circle: all but the arc is inside, and so is never free."""
    corners, radius, edges = polygon
    for (start, end), (_, _, nx, ny, _) in zip(edges_of(corners), edges, strict=True):
        out = nx * radius, ny * radius
        yield _Piece((start + out, end + out))
    for corner in corners if radius else ():
        yield _Piece((corner - (radius, radius), corner + (radius, radius)), corner, radius)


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
    (x, y), across = other.hull[0], Vec(*other.hull[1]) - other.hull[0]
    if not (along.x * along.y or across.x * across.y):  # copied, so as to be exactly on both
        return (Vec(x, start.y) if along.x else Vec(start.x, y),)
    turn = along.cross(across)
    return (start + along * ((Vec(x, y) - start).cross(across) / turn),) if turn else ()


def _chord(on_line: Vec, along: Vec, centre: Vec, radius: float) -> Iterable[Vec]:
    middle = on_line + along * along.dot(centre - on_line)
    aside = (middle - centre).length
    if aside > radius + EPSILON:
        return ()
    half = along * math.sqrt(max(0.0, radius**2 - aside**2))
    return middle - half, middle + half
