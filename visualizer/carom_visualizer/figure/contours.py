"""The outline of a turned, rounded or polygon block as points on the screen, grown or not."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from carom.geometry import Outline, Point, Rect, Vec
from carom.geometry.polygons import Polygon, edges_of
from carom.scene import Ball, Block
from carom.scene.bodies import outline_offset
from carom_visualizer.figure import clipping, winding
from carom_visualizer.figure.camera import Camera

_QUARTER = math.pi / 2
_MOST_ARC_POINTS = 2000
"""In a concave outline, whose edges are each tested against all the others."""


class Contour(NamedTuple):
    """`ring` is what to fill. A concave shape's ring may run inside it, so stroke `stretches`."""

    ring: Sequence[Point]
    stretches: Sequence[Sequence[Point]] | None = None


@lru_cache(maxsize=1024)  # while the ball is dragged, the same blocks come again and again
def contour_of(block: Block, camera: Camera, ball: Ball | None = None) -> Contour:
    """Trace the outline of a block that has one, grown by `ball` if that is given."""
    assert block.outline
    outline, (dx, dy) = block.outline, outline_offset(block)
    radius = ball.radius if ball and ball.shape == "round" else 0.0
    flat = (ball.width / 2, ball.height / 2) if ball and ball.shape == "box" else (0.0, 0.0)
    camera = camera._replace(centre=camera.centre - (dx, dy))
    reach = (outline.radius + radius) * camera.zoom
    if len(outline.pieces) == 1:
        core = outline.grown(*flat, radius).pieces[0].corners if ball else outline.corners
        corners = [camera.to_screen(corner) for corner in core][:: -1 if camera.y_up else 1]
        if not reach:
            return Contour(corners)
        arcs = (clipping.arc(at, reach, a, turn, camera.viewport) for at, a, turn in turns(corners))
        return Contour(_without_repeats([point for arc in arcs for point in arc]))
    if not (ball or reach):
        return Contour([camera.to_screen(corner) for corner in outline.corners], ())
    # In powers of two, so that a zoom seldom works it out afresh.
    steps = 2 ** math.ceil(math.log2(2 + 1.5 * math.sqrt(reach)))
    steps = max(2, min(steps, 128, _MOST_ARC_POINTS // len(outline.corners)))
    ring, stretches = _grow_concave(outline, Vec(*flat), outline.radius + radius, steps)
    return Contour(
        [camera.to_screen(point) for point in ring],
        [[camera.to_screen(point) for point in stretch] for stretch in stretches],
    )


def grown_ring(block: Block, ball: Ball) -> list[Vec]:
    """Trace the outer edge of the Minkowski sum, in the scene's own pixels."""
    camera = Camera(Vec(0.0, 0.0), 1.0, Rect(0, 0, 0, 0))
    ring, stretches = contour_of(block, camera, ball)
    return [Vec(*point) for stretch in stretches or [ring] for point in stretch]


def turns(corners: Sequence[Vec]) -> Iterator[tuple[Vec, float, float]]:
    """Yield each clockwise corner, the angle of the normal before it, and its turn, in radians."""
    if len(corners) == 1:
        yield corners[0], 0.0, math.tau
    edges = list(edges_of(corners))
    for (a, b), (_, c) in zip(edges[-1:] + edges, edges, strict=False):
        before, after = b - a, c - b
        turn = math.pi if a == c else math.atan2(before.cross(after), before.dot(after))
        yield b, math.atan2(-before.x, before.y), turn


def _without_repeats(ring: list[Point]) -> list[Point]:
    return [b for a, b in pairwise(ring[-1:] + ring) if math.dist(a, b) > 0.01]


@lru_cache(maxsize=512)
def _grow_concave(
    outline: Outline, flat: Vec, radius: float, steps: int
) -> tuple[list[Point], list[list[Point]]]:
    """Push each edge out, go round each convex corner, and go through each reflex one.

    That ring winds round just the points of the Minkowski sum. `steps` is for a quarter turn.
    """
    ring: list[Point] = []
    for corner, start, turn in turns(outline.corners):
        rim = _rim(flat, radius, start, turn, steps)
        rim = rim if turn > 0 else (rim[0], Vec(0.0, 0.0), rim[-1])
        ring += (corner + point for point in rim)
    ring = winding.split_at_crossings([b for a, b in pairwise(ring[-1:] + ring) if a != b])
    return ring, winding.outer_stretches(ring)


def _rim(flat: Vec, radius: float, start: float, turn: float, steps: int) -> Polygon:
    """Walk round a box with rounded corners, from the normal at `start` through `turn` radians."""
    count = math.ceil(abs(turn) / _QUARTER * steps) if radius else 1
    angles = [start + turn * step / count for step in range(count + 1)]
    # A normal along an axis has a whole side of the box, so the walk takes both of its ends.
    axes = range(math.ceil(start / _QUARTER), math.floor((start + turn) / _QUARTER) + 1)
    sides = (axis * _QUARTER + nudge for axis in axes for nudge in (0, 2e-9) if any(flat))
    angles[1:-1] = sorted([*angles[1:-1], *(a for a in sides if start < a < start + turn)])
    return tuple(
        Vec(
            math.copysign(flat.x, math.cos(angle - 1e-9)) + radius * math.cos(angle),
            math.copysign(flat.y, math.sin(angle - 1e-9)) + radius * math.sin(angle),
        )
        for angle in angles
    )
