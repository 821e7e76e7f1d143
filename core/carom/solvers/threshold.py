"""On overlap, a side counts if the ball's leading edge is within k of it.

k stands in for "it has only just come in", which is true only of a ball slower than k. A faster
one can land deeper than k: no side counts, and the brick breaks with no turn. Near a corner two
sides count, and the ball goes straight back. Nothing pushes it out.
"""

from carom.geometry import Rect, Vec, clamp_point, rect_hits_rect
from carom.scene import Block, Blocks, MovingBall
from carom.solvers import explain
from carom.trace import Trace


def step(ball: MovingBall, blocks: Blocks, trace: Trace) -> list[Block]:
    explain.move(ball, trace)

    trace.stage("Overlap", "Test the ball's box against each block's.")
    overlapping = []
    for block in explain.candidates(ball, blocks, trace):
        if trace:
            explain.show_overlap(trace, ball.rect, block, minor=not block.wall)
        if rect_hits_rect(ball.rect, block.end_rect):
            overlapping.append(block)

    hits = []
    for block in overlapping:
        if block.wall:
            trace.stage("Wall", "A wall has only one side, so it needs no threshold.")
            explain.flip(ball, block, explain.flip_axis(ball, block), trace)
            hits.append(block)
        # The overlap does the damage, whether or not a side counts.
        elif _bounce_off_near_sides(ball, block, trace) or block.health is not None:
            hits.append(block)
    return hits


def edge_gaps(box: Rect, velocity: Vec, rect: Rect) -> dict[str, Vec]:
    """For each side of `rect` that the box is heading into: from the box's edge back to it."""
    gaps = {}
    if velocity.y > 0:
        gaps["top"] = Vec(0, rect.top - box.bottom)
    elif velocity.y < 0:
        gaps["bottom"] = Vec(0, rect.bottom - box.top)
    if velocity.x > 0:
        gaps["left"] = Vec(rect.left - box.right, 0)
    elif velocity.x < 0:
        gaps["right"] = Vec(rect.right - box.left, 0)
    return gaps


def _bounce_off_near_sides(ball: MovingBall, block: Block, trace: Trace) -> bool:
    trace.stage("Which side?", "Measure from each leading edge of the ball to the side it faces.")
    k, rect, after = ball.tuning.threshold, block.end_rect, ball.velocity
    for side, gap in edge_gaps(ball.rect, ball.velocity, rect).items():
        if trace:
            _show_gap(trace, ball, rect, side, gap)
            explain.show_bounds(trace, block)
        if gap.length < k:
            after = Vec(-after.x, after.y) if gap.x else Vec(after.x, -after.y)
    if after == ball.velocity:
        trace.stage("No side", "The boxes overlap, but no edge is within k. The ball goes on.")
        return False

    trace.stage("Flip", "Negate the velocity across each side that counts.")
    trace.test(block.id, "", v=ball.velocity, after=after)
    trace.bounce(block, clamp_point(ball.position, rect), (after - ball.velocity).unit(), after)
    ball.velocity = after
    return True


def _show_gap(trace: Trace, ball: MovingBall, rect: Rect, side: str, gap: Vec) -> None:
    """The band of depth k inside the side, and how far the ball's edge has come in."""
    k, n, box = ball.tuning.threshold, gap.unit(), ball.rect
    near = gap.length < k
    why = "the edges are within k" if near else "too far in"
    far = gap.length > k + ball.velocity.length
    trace.test(side, "gap < k", near, why=why, minor=far, gap=gap.length, k=k)
    face = next(face for face in rect.faces() if face.name == side)
    trace.box(Rect.around(face.start, face.end - n * k), "{k}", role="overlap")
    trace.box(box, role="hitbox")
    corner = Vec(box.right if ball.vx > 0 else box.left, box.bottom if ball.vy > 0 else box.top)
    trace.line(corner, corner + gap, side + ": {gap}", role="push")
