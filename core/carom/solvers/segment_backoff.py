"""`segment`, but it backs the ball along its path until its rim touches the edge's line.

That is however far: a shallow ball is thrown a long way back.
"""

from carom.scene import Block, Blocks, MovingBall
from carom.solvers import explain
from carom.solvers.segment import nearest_crossing, turn
from carom.trace import Trace


def step(ball: MovingBall, blocks: Blocks, trace: Trace) -> Block | None:
    explain.move(ball, trace)
    hit = nearest_crossing(ball, blocks, trace, pass_over_leaving=True)
    if hit is None:
        return None
    block, crossing = hit

    trace.stage("Back off", "Go back along the path until the rim touches the edge's line.")
    n, u = crossing.face.normal, (ball.position - ball.previous).unit()
    # Each pixel back along u gains |u·n| of height over the edge, and the centre needs r.
    r = ball.reach(n).dot(n)
    back = r / abs(u.dot(n))
    ball.position = crossing.point - u * back
    trace.test("", "back = r / |u·n|", r=r, u=u, n=n, back=back)
    trace.line(crossing.point, ball.position, "{back}")

    trace.stage("Reflect", "Reverse v along the edge's normal.")
    turn(ball, block, crossing, trace)
    return block
