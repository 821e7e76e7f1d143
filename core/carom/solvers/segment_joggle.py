"""`segment` with two mistakes that make a ball joggle along a paddle.

It corrects only the coordinate across the edge, and does not pass over an edge that the ball is
leaving. So the ball hits again from where it was put, and reverses in every frame.
"""

from carom.scene import Block, Blocks, MovingBall
from carom.solvers import explain
from carom.solvers.segment import nearest_crossing, turn
from carom.trace import Trace


def step(ball: MovingBall, blocks: Blocks, trace: Trace) -> Block | None:
    explain.move(ball, trace)
    hit = nearest_crossing(ball, blocks, trace, pass_over_leaving=False)
    if hit is None:
        return None
    block, crossing = hit
    trace.stage("Reflect", "Put one coordinate on the edge, and reverse v, even if it is leaving.")
    n = crossing.face.normal
    if n.x and n.y:  # on a slant, that coordinate is the one along n
        ball.position += n * n.dot(crossing.point - ball.position)
    elif n.x:
        ball.x = crossing.point.x
    else:
        ball.y = crossing.point.y
    turn(ball, block, crossing, trace)
    return block
