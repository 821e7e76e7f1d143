"""Move in x, and undo the move at the first overlap. Then the same in y.

It always knows the side. But it turns short of the block, tunnels when fast, and cannot get out
of a paddle that has moved onto it.
"""

from typing import Literal

from carom.geometry import rect_hits_rect
from carom.scene import Block, Blocks, MovingBall
from carom.solvers import explain
from carom.trace import Trace


def step(ball: MovingBall, blocks: Blocks, trace: Trace) -> list[Block]:
    hits = _move_along("x", ball, blocks, trace), _move_along("y", ball, blocks, trace)
    return [block for block in hits if block]


def _move_along(
    axis: Literal["x", "y"], ball: MovingBall, blocks: Blocks, trace: Trace
) -> Block | None:
    trace.stage(f"Move in {axis}", "Take this part of the step, and look for an overlap.")
    start = ball.position
    ball.move(axis)
    trace.test("", f"p1 = p0 + step in {axis}", p0=start, p1=ball.position)
    trace.line(start, ball.position, role="push")
    for block in explain.candidates(ball, blocks, trace):
        if trace:
            explain.show_overlap(trace, ball.rect, block)
        if rect_hits_rect(ball.rect, block.end_rect):
            trace.stage(f"Undo {axis}", f"Go back, and negate v{axis}.")
            ball.position = start
            explain.flip(ball, block, axis, trace, t=0.0 if axis == "x" else 0.5)
            return block
    return None
