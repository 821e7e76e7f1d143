"""A common paddle test that is no built-in solver: is the ball's centre between the ends?

It misses at a paddle's ends much as `distance` does. A solver that does no better on a log than
this does is not named.
"""

from carom.scene import Block, Blocks, MovingBall
from carom.solvers import Solver, explain
from carom.solvers.distance import gap_to_line
from carom.trace import Trace


def _step(ball: MovingBall, blocks: Blocks, trace: Trace) -> Block | None:
    ball.move()
    for block in blocks.near(ball):
        rect = block.end_rect
        across = "x" if rect.height > rect.width else "y"
        offset = rect.centre - ball.position
        if across == "x":
            between, approaching = rect.top <= ball.y <= rect.bottom, offset.x * ball.vx > 0
        else:
            between, approaching = rect.left <= ball.x <= rect.right, offset.y * ball.vy > 0
        if between and approaching and gap_to_line(ball.rect, rect, across) <= 0:
            explain.flip(ball, block, across, trace)
            return block
    return None


BASELINE = Solver("between-ends", _step, built_in=True)
