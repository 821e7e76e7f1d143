"""The loop and the response that the methods for slants share."""

from collections.abc import Iterator

from carom.geometry import Vec, reflect
from carom.scene import Block, Blocks, MovingBall
from carom.solvers import explain
from carom.trace import Trace


def each_block(
    ball: MovingBall, blocks: Blocks, trace: Trace, stage: str, note: str
) -> Iterator[Block]:
    """Yield the blocks near the ball in scene order, each where it is at the frame's end."""
    trace.stage(stage, note)
    near = explain.candidates(ball, blocks, trace)
    while near:
        block, before = near.pop(0), ball.position
        yield block.after(1)
        if ball.position != before:
            # The push may have carried the ball into blocks that were out of reach before.
            near = blocks.after(block, blocks.near(ball))
            if near:
                trace.stage(stage, "Go on with the other blocks, from where the ball is now.")


def push_and_reflect(ball: MovingBall, block: Block, n: Vec, depth: float, trace: Trace) -> bool:
    """Push the ball out by `depth` along `n`. Reflect it if it is coming in, and say if it was."""
    trace.stage("Reflect", "Reverse v along n if the ball is coming in, and push it out.")
    v = ball.velocity
    is_coming_in = v.dot(n) < 0
    why = "coming in" if is_coming_in else "already leaving"
    trace.test(block.id, "vn = v·n\nvn < 0", is_coming_in, why=why, v=v, n=n, vn=v.dot(n))
    pushed = ball.position + n * depth
    if is_coming_in:
        after = reflect(v, n)
        explain.show_reflection(trace, v, n, after)
        trace.bounce(block, block.nearest(pushed), n, after)
        ball.velocity = after
    trace.test("", "p = p1 + depth * n", p=pushed, p1=ball.position, depth=depth, n=n)
    ball.position = pushed
    return is_coming_in
