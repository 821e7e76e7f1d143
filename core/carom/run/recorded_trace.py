"""A trace for a step that a game took: what lay in the ball's way, and then what the game did."""

from carom.geometry import Rect, Vec
from carom.run.run import Run, blocks_in_motion
from carom.scene import Ball, Block, MovingBall
from carom.solvers import explain
from carom.solvers.contacts import contact_point, contact_with, next_contacts, sunk_in
from carom.solvers.explain_sweep import show_sweep
from carom.trace import FullTrace, close_trace

_LONGEST_LOOK_BACK = 60


def trace_step(run: Run, frame: int, number: int, before: Ball, after: Ball) -> FullTrace:
    ball, blocks = MovingBall(before), blocks_in_motion(run, frame - 1)
    trace = FullTrace(ball)
    # From inside a block, a sweep finds the face behind the ball, which it may never have met.
    leaving: dict[str, Vec] = {}
    if inside := sunk_in(ball, blocks):
        trace.stage("Overlap", "The ball starts this step inside a block.")
    for holder in inside:
        explain.show_overlap(trace, ball.rect, holder.replace(vx=0.0, vy=0.0))
        n, found = _way_in(run, frame - 1, number, before, holder), contact_with(ball, holder)
        if found is None or found.normal.dot(n) <= 0:
            leaving[holder.id], v = n, before.velocity - holder.velocity
            why = "already leaving" if v.dot(n) > 0 else "inside already"
            trace.test(holder.id, "vn = v·n", None, why=why, v=v, n=n, vn=v.dot(n))
    contacts = next_contacts(ball, blocks, 0.0, leaving)
    show_sweep(trace, ball, blocks, 0.0, leaving, contacts)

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
            outward = leaving.get(block.id) or block.grown_by(after).outward(before.position)
            normal = contacts[0].normal if contacts else outward
            touching = (
                before.at(before.position + before.velocity * contacts[0].t) if contacts else after
            )
            trace.bounce(block, contact_point(touching, block, normal), normal, after.velocity)
    ball.velocity = after.velocity
    close_trace(trace)
    return trace


def _way_in(run: Run, frame: int, number: int, ball: Ball, block: Block) -> Vec:
    """The normal of the side that the ball was last clear of; or else of the nearest side."""
    for earlier in range(frame - 1, max(0, frame - _LONGEST_LOOK_BACK) - 1, -1):
        was, then = run.ball_at(earlier, number), run.blocks_at(earlier).get(block.id)
        if was is None or then is None:
            break
        if (grown := then.grown_by(was)).distance(was.position) >= 0:
            return grown.outward(was.position)
    return block.grown_by(ball).outward(ball.position)
