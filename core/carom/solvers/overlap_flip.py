"""Negate vy for each block that the ball's box overlaps: the first bounce that most people write.

Nothing pushes the ball out, so it can cling. Two blocks cancel, and a side hit flips y.
Two balls that overlap swap their speeds along the line between them, and cling in the same way.
"""

from itertools import combinations

from carom.geometry import rect_hits_rect
from carom.scene import Block, Blocks, MovingBall
from carom.scene.bodies import ball_as_block
from carom.solvers import explain
from carom.solvers.ball_pairs import exchange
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


def collide(balls: list[MovingBall], traces: list[Trace]) -> None:
    for first, second in combinations(range(len(balls)), 2):
        a, b = balls[first].frozen(), balls[second].frozen()
        gap = ball_as_block(b, second).grown_by(a).distance(a.position)
        if gap >= 0:
            continue
        for number, other, other_number in (first, b, second), (second, a, first):
            ball, trace = balls[number], traces[number]
            n = (ball.position - other.position).unit()
            after = exchange(ball.velocity, other.velocity, n)
            trace.stage("Swap", "Swap the speeds along n, even if the balls are already parting.")
            if trace:
                explain.show_swap(trace, ball, other, other_number, n, after)
            trace.bounce(
                ball_as_block(other, other_number), ball.position + ball.reach(-n), n, after
            )
            ball.velocity = after
