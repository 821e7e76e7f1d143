"""It is a hit if the two centres are closer than a limit, as in games written with turtle.

That treats every block as a circle. No circle fits a long block: this one stands out past the
long faces, where the ball turns in mid-air, and falls short of the corners, where it goes through.
Games fix the first at a paddle, by also asking that the ball has reached the paddle's line.
"""

import math

from carom.geometry import Rect, rect_hits_rect
from carom.scene import Block, Blocks, MovingBall
from carom.solvers import explain
from carom.trace import Trace


def step(ball: MovingBall, blocks: Blocks, trace: Trace) -> list[Block]:
    explain.move(ball, trace)

    trace.stage("Distance", "Measure from the ball's centre to each block's centre c.")
    limit = ball.tuning.distance
    near = explain.candidates(ball, blocks, trace, margin=limit)
    hits = [block for block in near if _is_hit(ball, block, trace)]

    for block in hits:
        explain.flip_whatever_side(ball, block, trace)
    return hits


def gap_to_line(box: Rect, paddle: Rect, axis: str) -> float:
    """How far the ball's box still is from the paddle, along one axis alone."""
    if axis == "x":
        return max(paddle.left - box.right, box.left - paddle.right)
    return max(paddle.top - box.bottom, box.top - paddle.bottom)


def _is_hit(ball: MovingBall, block: Block, trace: Trace) -> bool:
    rect = block.end_rect
    if block.wall:  # it has no centre to speak of
        overlaps = rect_hits_rect(ball.rect, rect)
        if trace:
            explain.show_overlap(trace, ball.rect, block, minor=not overlaps)
        return overlaps

    d = math.dist(ball.position, rect.centre)
    if trace:
        _show_distance(trace, ball, block, d)
    if d >= ball.tuning.distance:
        return False
    if not block.paddle:
        return True
    gap = gap_to_line(ball.rect, rect, ball.tuning.flip)
    why = "at the paddle's line" if gap <= 0 else "short of the paddle's line"
    return trace.test("line", "gap ≤ 0", gap <= 0, why=why, gap=gap)


def _show_distance(trace: Trace, ball: MovingBall, block: Block, d: float) -> None:
    p1, c, limit = ball.position, block.end_rect.centre, ball.tuning.distance
    why = "close enough" if d < limit else "too far"
    if block.outline:
        why += "; c is the centre of the bounding box"
    minor = d > limit + ball.width + ball.velocity.length
    formula = "d = |p1 − c|\nd < limit"
    trace.test(block.id, formula, d < limit, why=why, minor=minor, p1=p1, c=c, d=d, limit=limit)
    trace.line(p1, c, "{d} < limit" if d < limit else "{d} ≥ limit")
    trace.point(c, "c")
    trace.circle(c, limit, "{limit}")
    if block.outline:
        explain.show_bounds(trace, block)
