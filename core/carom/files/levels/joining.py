"""Join the collision shapes of a tile that touch, so that a brick of several is one block."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from carom.files.levels.tiled_shapes import Shape
from carom.geometry import Vec
from carom.geometry.polygons import Polygon, clockwise_corners, edges_of, find_flaw
from carom.geometry.segments import first_point_on_segment, on_segment
from carom.scene import Block

_MOST_POINTS = 128
"""Of all of a tile's shapes. Each edge is tested against each other one."""
_BESIDE = 1e-4
"""Pixels from an edge, at which to see what lies outside it."""
_DIGITS = 6


def join_shapes(shapes: Sequence[Shape]) -> list[Shape]:
    """Replace polygons that overlap or share an edge by their outline, if that has no hole."""
    if sum(len(shape.points) for shape in shapes) > _MOST_POINTS:
        return list(shapes)
    joined: list[Shape] = []
    for shape in shapes:
        for other in [other for other in joined if _can_join(shape) and _can_join(other)]:
            if outline := _union(clockwise_corners(other.points), clockwise_corners(shape.points)):
                joined.remove(other)
                shape = Shape(outline)
        joined.append(shape)
    return joined


def _can_join(shape: Shape) -> bool:
    return shape.is_sharp_polygon and len(shape.points) > 2 and not find_flaw(shape.points)


def _union(first: Polygon, second: Polygon) -> Polygon | None:
    """Chain the outer edges of two clockwise polygons. None unless they make one loop."""
    edges = {*_outer_edges(first, second), *_outer_edges(second, first)}
    following = dict(edges)
    if not edges or len(following) < len(edges):  # they touch at a point
        return None
    ring = [min(following)]
    while (point := following.pop(ring[-1], None)) is not None:
        ring.append(point)
    if following or ring.pop() != ring[0] or len(ring) < 3 or find_flaw(ring):
        return None
    return clockwise_corners(ring)


def _outer_edges(ring: Polygon, other: Polygon) -> Iterator[tuple[Vec, Vec]]:
    """Cut each edge where it meets `other`, and yield the parts that `other` does not cover."""
    solid = Block.from_points("", other)
    for start, end in edges_of(ring):
        cuts = [start, end, *(point for point in other if on_segment(point, start, end))]
        cuts += filter(None, (first_point_on_segment(start, end, *e) for e in edges_of(other)))
        rounded = {Vec(round(x, _DIGITS), round(y, _DIGITS)) for x, y in cuts}
        outward = (start - end).unit().perpendicular() * _BESIDE
        for a, b in pairwise(sorted(rounded, key=(end - start).dot)):
            beside = (a + b) / 2 + outward
            if solid.nearest(beside) != beside:
                yield a, b
