"""Project both shapes onto a few axes. If the shadows overlap on all of them, the shapes do.

The axis of least overlap is the normal. That is the shortest way out, which is not always the way
that the ball came in. It needs convex shapes, so a concave one is tested piece by piece, and the
ball can snag where two pieces or two blocks meet. Only the end position is tested.
"""

from itertools import product

from carom.geometry import EPSILON, Vec
from carom.geometry.polygons import edges_of
from carom.scene import Block, Blocks, MovingBall
from carom.scene.bodies import outline_offset
from carom.solvers import explain
from carom.solvers.explain_axes import show_axes
from carom.solvers.push_out import each_block, push_and_reflect
from carom.solvers.shadows import Convex, Shadows, cast_shadows
from carom.trace import Trace


def step(ball: MovingBall, blocks: Blocks, trace: Trace) -> list[Block]:
    explain.move(ball, trace)

    hits = []
    note = "Project both shapes onto each axis. One gap between the shadows proves a miss."
    for block in each_block(ball, blocks, trace, "Project", note):
        # One response to a block: to its first piece that overlaps.
        for piece in _convex_pieces(block):
            least = _least_overlap(ball, piece, block, trace)
            if least.depth > 0:
                if push_and_reflect(ball, block, least.n, least.depth, trace):
                    hits.append(block)
                break
    return hits


def _least_overlap(ball: MovingBall, piece: Convex, block: Block, trace: Trace) -> Shadows:
    """Find the axis with the least overlap, or the first with a gap."""
    shape, tried = _shape_of(ball), []
    for axis in _axes(shape, piece):
        tried.append(cast_shadows(shape, piece, axis))
        if tried[-1].depth <= 0:
            break
    least = min(tried, key=lambda shadows: shadows.depth)
    if trace:
        show_axes(trace, block, shape, ball.velocity, piece, tried, least)
    return least


def _axes(ball: Convex, piece: Convex) -> list[Vec]:
    """List each edge's normal. A round shape adds the line between the two nearest corners."""
    ways = [(a - b).perpendicular() for shape in (piece, ball) for a, b in edges_of(shape.corners)]
    if ball.radius or piece.radius:
        pairs = product(ball.corners, piece.corners)
        ways.append(min((a - b for a, b in pairs), key=lambda way: way.length))
    axes: list[Vec] = []
    for axis in (way.unit() for way in ways if any(way)):
        if all(abs(axis.cross(known)) > EPSILON for known in axes):
            axes.append(axis)
    return axes or [Vec(0.0, -1.0)]  # two circles with one centre


def _shape_of(ball: MovingBall) -> Convex:
    if ball.shape == "round":
        return Convex((ball.position,), ball.radius)
    return Convex(ball.rect.corners(), 0.0)


def _convex_pieces(block: Block) -> list[Convex]:
    if not block.outline:
        return [Convex(block.points, block.radius)]
    offset = outline_offset(block)
    return [
        Convex(tuple(corner + offset for corner in piece), block.radius)
        for piece in block.outline.pieces
    ]
