"""Push the ball's box out of the first block by the shortest way, and negate that component.

The shortest way out is not always the way that the ball came in, and a fast ball tunnels.
"""

from carom.geometry import Vec, rect_hits_rect
from carom.scene import Block, Blocks, MovingBall
from carom.solvers import explain
from carom.trace import Trace


def step(ball: MovingBall, blocks: Blocks, trace: Trace) -> Block | None:
    explain.move(ball, trace)

    trace.stage("Overlap", "Stop at the first block that the ball's box overlaps.")
    for block in explain.candidates(ball, blocks, trace):
        if trace:
            explain.show_overlap(trace, ball.rect, block)
        if rect_hits_rect(ball.rect, block.end_rect):
            _push_out(ball, block, trace)
            return block
    return None


def _push_out(ball: MovingBall, block: Block, trace: Trace) -> None:
    trace.stage("Shortest push", "Measure the four ways out. Ties go to y.")
    box, rect = ball.rect, block.end_rect
    pushes = {
        "up": Vec(0, rect.top - box.bottom),
        "down": Vec(0, rect.bottom - box.top),
        "left": Vec(rect.left - box.right, 0),
        "right": Vec(rect.right - box.left, 0),
    }
    shortest = min(pushes.values(), key=lambda push: push.length)
    for way, push in pushes.items():
        taken, least = push is shortest, shortest.length
        trace.test(way, "push ≤ least", taken, minor=not taken, push=push.length, least=least)
        trace.line(ball.position, ball.position + push, way + ": {push}", role="push")
        explain.show_bounds(trace, block)

    trace.stage("Flip", "Take that push, and negate the velocity along it.")
    explain.flip(ball, block, "x" if shortest.x else "y", trace)
    ball.position += shortest
