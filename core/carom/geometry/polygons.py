"""Plain polygons: their winding, their faults, their convex hull and their convex pieces.

"Clockwise" is as seen on a y-down screen, which is the order of `Rect.corners`.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from carom.geometry.segments import on_segment, segment_hits_segment
from carom.geometry.shapes import EPSILON, Point, Vec

Polygon = tuple[Vec, ...]


def edges_of(points: Sequence[Vec]) -> Iterator[tuple[Vec, Vec]]:
    """Yield each edge's start and end. A segment has two edges, one for each of its sides."""
    if len(points) > 1:
        yield from zip(points, [*points[1:], points[0]], strict=True)


def rotate(point: Point, degrees: float, centre: Point = (0.0, 0.0)) -> Vec:
    """Turn `point` about `centre` by so many `degrees`, from +x toward +y.

    >>> rotate((3, 1), 90, centre=(1, 1))
    Vec(x=1.0, y=3.0)
    """
    cos, sin = Vec.polar(1.0, degrees)
    x, y = point[0] - centre[0], point[1] - centre[1]
    return Vec(centre[0] + (x * cos - y * sin), centre[1] + (x * sin + y * cos))


def find_flaw(points: Sequence[Vec]) -> str | None:
    """Say why these points are neither a segment nor a simple polygon, or return None."""
    if len(points) < 2:
        return f"needs 2 points for a segment, or more for a polygon, not {len(points)}"
    for (i, a), (j, b) in combinations(enumerate(points), 2):
        if abs(a.x - b.x) <= EPSILON and abs(a.y - b.y) <= EPSILON:
            closes = len(points) > 3 and (i, j) == (0, len(points) - 1)
            hint = "; a polygon closes by itself, so leave the last one out" if closes else ""
            return f"the point {_spell(a)} is given twice{hint}"
    if len(points) == 2:
        return None
    edges = list(edges_of(points))
    for (a, b), (_, c) in zip(edges, [*edges[1:], edges[0]], strict=True):
        if on_segment(c, a, b) or on_segment(a, b, c):
            return (
                f"the outline turns back along itself at {_spell(b)}; a segment has only 2 points"
            )
    for (i, (a, b)), (j, (c, d)) in combinations(enumerate(edges), 2):
        if (
            1 < j - i < len(edges) - 1
            and _may_meet(a, b, c, d)
            and segment_hits_segment(a, b, c, d)
        ):
            return (
                f"the edge from {_spell(a)} to {_spell(b)} crosses the edge from {_spell(c)} to "
                f"{_spell(d)}; list the points in order around the outline"
            )
    return None


def _spell(point: Vec) -> str:
    return f"[{point.x:g}, {point.y:g}]"


def _may_meet(a: Vec, b: Vec, c: Vec, d: Vec) -> bool:
    return all(
        min(a[k], b[k]) - EPSILON <= max(c[k], d[k])
        and min(c[k], d[k]) - EPSILON <= max(a[k], b[k])
        for k in (0, 1)
    )


def _bend(a: Vec, b: Vec, c: Vec) -> float:
    """How far `b` stands out from the line from `a` to `c`: positive at a convex corner."""
    return (b - a).cross(c - b) / ((c - a).length or 1.0)


_STRAIGHT = EPSILON / 100
"""A corner that stands out by less is rounding, and dropping it moves no contact."""


def clockwise_corners(points: Sequence[Vec]) -> Polygon:
    """Return a simple polygon's points clockwise, without those that lie along an edge."""
    if len(points) < 3:
        return tuple(points)
    origin = points[0]
    area = sum((a - origin).cross(b - origin) for a, b in edges_of(points))
    ring = list(points) if area > 0 else list(reversed(points))
    for point in list(ring):
        at = ring.index(point)
        if (
            len(ring) > 3
            and abs(_bend(ring[at - 1], point, ring[(at + 1) % len(ring)])) < _STRAIGHT
        ):
            del ring[at]
    return tuple(ring)


def convex_hull(points: Iterable[Vec]) -> Polygon:
    """Return the least convex polygon that holds `points`, clockwise (Andrew's monotone chain)."""
    ordered = sorted(set(points))
    if len(ordered) < 3:
        return tuple(ordered)
    hull: list[Vec] = []
    for half in (ordered, ordered[::-1]):
        chain: list[Vec] = []
        for point in half:
            while len(chain) > 1 and _bend(chain[-2], chain[-1], point) <= 0:
                chain.pop()
            chain.append(point)
        hull += chain[:-1]
    return clockwise_corners(hull)


def _is_convex(ring: Sequence[Vec]) -> bool:
    return all(_bend(ring[i - 2], ring[i - 1], ring[i]) > -_STRAIGHT for i in range(len(ring)))


def convex_pieces(corners: Polygon) -> tuple[Polygon, ...]:
    """Cut a clockwise polygon into convex ones.

    Clip ears to get triangles, and take out each cut that leaves a convex piece: Hertel and
    Mehlhorn's method, as in O'Rourke's "Computational Geometry in C".
    """
    if len(corners) < 4 or _is_convex(corners):
        return (corners,)
    pieces: list[list[Vec]] = []
    for triangle in _clip_ears(list(corners)):
        # An ear shares its two outer edges with earlier pieces, or with the outline.
        grown = list(triangle)
        for start, end in edges_of(triangle):
            other = next((piece for piece in pieces if (end, start) in edges_of(piece)), None)
            if other and _is_convex(joined := _join(grown, other, start, end)):
                pieces.remove(other)
                grown = joined
        pieces.append(grown)
    return tuple(map(clockwise_corners, pieces))


def _join(piece: list[Vec], other: list[Vec], start: Vec, end: Vec) -> list[Vec]:
    """Join two pieces along the edge that runs from `start` to `end` in the first."""
    here, there = piece.index(end), other.index(start)
    return (piece[here:] + piece[:here])[:-1] + (other[there:] + other[:there])[:-1]


def _clip_ears(ring: list[Vec]) -> Iterator[Polygon]:
    at = 0
    while len(ring) > 3:
        count = len(ring)
        tries = ((at + step) % count for step in range(count))
        at = next((tip for tip in tries if _is_ear(ring, tip)), -1)
        if at < 0:  # rounding hides the last ears of a sliver, so take its flattest corner
            at = min(range(count), key=lambda tip: abs(_bend(*_corner(ring, tip))))
        if _bend(*(ear := _corner(ring, at))) >= _STRAIGHT:
            yield ear
        del ring[at]
    if _bend(*ring) >= _STRAIGHT:
        yield tuple(ring)


def _corner(ring: list[Vec], tip: int) -> tuple[Vec, Vec, Vec]:
    return ring[tip - 1], ring[tip], ring[(tip + 1) % len(ring)]


def _is_ear(ring: list[Vec], tip: int) -> bool:
    a, b, c = ear = _corner(ring, tip)
    if _bend(a, b, c) < _STRAIGHT:
        return False
    sides = [(start, (end - start).unit()) for start, end in edges_of(ear)]
    return not any(
        point not in ear and all(along.cross(point - start) >= -_STRAIGHT for start, along in sides)
        for point in ring
    )
