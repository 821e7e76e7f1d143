"""The trace of `separating-axes`. Nothing here changes a result."""

from carom.geometry import EPSILON, Vec
from carom.geometry.polygons import edges_of
from carom.scene import Block
from carom.solvers.shadows import Convex, Shadows
from carom.trace import Trace

_FURTHEST = 10
"""An axis is drawn beyond both shapes, unless that is more ball radii than this from the ball."""


def show_axes(
    trace: Trace,
    block: Block,
    ball: Convex,
    v: Vec,
    piece: Convex,
    tried: list[Shadows],
    least: Shadows,
) -> None:
    for number, shadows in enumerate(tried, 1):
        n, depth = shadows
        # An axis that is no normal of the block is drawn only if it decides.
        is_of_a_face = any(
            abs(n.dot((b - a).unit())) <= EPSILON for a, b in edges_of(piece.corners)
        )
        is_spare = least.depth <= 0 or bool(block.wall) or not is_of_a_face
        why = "the least overlap" if shadows is least else "the shadows overlap"
        trace.test(
            f"{block.id} axis {number}",
            "ball_min = min n·ball\nblock_max = max n·block\n"
            "depth = block_max − ball_min\ndepth > 0",
            depth > 0,
            why=why if depth > 0 else "a gap: this axis separates them",
            minor=shadows is not least and is_spare,
            n=n,
            ball_min=ball.shadow(n)[0],
            block_max=piece.shadow(n)[1],
            depth=depth,
        )
        is_taken = shadows is least and depth > 0
        _draw_shadows(trace, ball, v, piece, n, "least: {depth}" if is_taken else "{depth}")


def _draw_shadows(trace: Trace, ball: Convex, v: Vec, piece: Convex, n: Vec, label: str) -> None:
    """Draw the axis and both shadows beyond the shapes, clear of the way that the ball came."""
    across = max(n.perpendicular(), -n.perpendicular(), key=v.dot)
    low, high = ball.shadow(across)
    radius, overhang = (high - low) / 2, max(piece.shadow(across)[1] - high, 0.0)
    line = high + radius * 1.2 + (overhang if overhang < _FURTHEST * radius else 0.0)
    gap = radius / 5

    def on_axis(value: float, lane: float) -> Vec:
        return n * value + across * (line + lane * gap)

    values = *ball.shadow(n), *piece.shadow(n)
    trace.line(on_axis(min(values) - radius, 0), on_axis(max(values) + radius, 0), role="axis")
    for shape, lane, role in (piece, -1, "block-shadow"), (ball, 1, "ball-shadow"):
        ends = [on_axis(value, lane) for value in shape.shadow(n)]
        for way, end in zip((-n, n), ends, strict=True):
            corner = max(shape.corners, key=lambda c: (round(way.dot(c), 6), across.dot(c)))
            trace.line(corner + way * shape.radius, end, role="drop")
        trace.line(ends[0], ends[1], role=role)
    trace.line(on_axis(values[0], 3), on_axis(values[3], 3), label, role="push")
