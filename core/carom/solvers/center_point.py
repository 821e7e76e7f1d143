"""Before moving, negate vy for each block that contains the ball's centre.

The ball sinks by its radius or more, slips down seams, and a side hit flips y.
"""

from carom.scene import Block, Blocks, MovingBall
from carom.solvers import explain
from carom.trace import Trace


def step(ball: MovingBall, blocks: Blocks, trace: Trace) -> list[Block]:
    trace.stage("Contains", "Is the centre strictly inside a block?")
    hits = []
    for block in explain.candidates(ball, blocks, trace):
        rect = block.end_rect
        inside = rect.left < ball.x < rect.right and rect.top < ball.y < rect.bottom
        trace.test(
            block.id,
            "left < x < right\ntop < y < bottom",
            inside,
            why=explain.of_bounds("inside" if inside else "outside", block),
            x=ball.x,
            y=ball.y,
            left=rect.left,
            right=rect.right,
            top=rect.top,
            bottom=rect.bottom,
        )
        trace.point(ball.position, "centre inside" if inside else "centre outside")
        explain.show_bounds(trace, block)
        if inside:
            hits.append(block)

    for block in hits:
        explain.flip_whatever_side(ball, block, trace, t=0.0)
    explain.move(ball, trace)
    return hits
