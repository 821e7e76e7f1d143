"""A trace for a step that a game took: what lay in the ball's way, and then what the game did."""

from carom.geometry import Rect
from carom.scene import Ball, Blocks, MovingBall
from carom.solvers import explain
from carom.solvers.contacts import contact_point, next_contacts, sunk_in
from carom.solvers.explain_sweep import show_sweep
from carom.trace import FullTrace


def trace_step(before: Ball, after: Ball, blocks: Blocks) -> FullTrace:
    ball = MovingBall(before)
    trace = FullTrace(ball)
    if inside := sunk_in(ball, blocks):
        trace.stage("Overlap", "The ball starts this step inside a block.")
        for holder in inside:
            explain.show_overlap(trace, ball.rect, holder.replace(vx=0.0, vy=0.0))
    contacts = next_contacts(ball, blocks)
    show_sweep(trace, ball, blocks, 0.0, (), contacts)

    trace.stage("Recorded", "What the game did in this step.")
    ball.position = after.position
    slip = after.position - before.position - before.velocity
    trace.test(
        "",
        "slip = p1 − (p0 + v)",
        p0=before.position,
        p1=after.position,
        v=before.velocity,
        slip=slip,
    )
    change = after.velocity - before.velocity
    if change.length > 1e-6 * before.velocity.length:
        values = {"v": before.velocity, "v'": after.velocity, "change": change}
        trace.test("", "change = v' − v", None, why="it turned", minor=False, **values)
        near = blocks.near(Rect(*after.rect), margin=before.velocity.length + 1)
        block = (
            contacts[0].block
            if contacts
            else min(near, key=lambda b: b.grown_by(after).distance(after.position), default=None)
        )
        if block:
            normal = (
                contacts[0].normal if contacts else block.grown_by(after).outward(before.position)
            )
            touching = (
                before.at(before.position + before.velocity * contacts[0].t) if contacts else after
            )
            trace.bounce(block, contact_point(touching, block, normal), normal, after.velocity)
    ball.velocity = after.velocity
    trace.close()
    return trace
