"""Negate vy for each block that the ball's box overlaps: the first bounce that most people write.

Nothing pushes the ball out, so it can cling. Two blocks cancel, and a side hit flips y.
"""

from carom.geometry import rect_hits_rect
from carom.scene import Block, Blocks, MovingBall
from carom.solvers import explain
from carom.trace import Trace


def step(ball: MovingBall, blocks: Blocks, trace: Trace) -> list[Block]:
    explain.move(ball, trace)

    trace.stage("Overlap", "Test the ball's box against each block's.")
    hits = []
    for block in explain.candidates(ball, blocks, trace):
        if trace:
            explain.show_overlap(trace, ball.rect, block)
        if rect_hits_rect(ball.rect, block.end_rect):
            hits.append(block)

    for block in hits:
        explain.flip_whatever_side(ball, block, trace)
    return hits
