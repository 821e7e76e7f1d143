"""The trace of `exact`. Nothing here changes a result."""

from collections.abc import Container

from carom.geometry import Vec, nearest_on_segment, plane_test
from carom.geometry.shapes import name_face
from carom.scene import Block, Blocks, MovingBall
from carom.solvers import explain
from carom.solvers.contacts import SAME_NORMAL, Contact, contact_point, contact_with, in_the_way
from carom.solvers.response import Law, gravity_lag
from carom.trace import Trace

_MOST_SHOWN = 12


def show_sweep(
    trace: Trace,
    ball: MovingBall,
    blocks: Blocks,
    now: float,
    broken: Container[str],
    chosen: list[Contact],
) -> None:
    trace.stage("Sweep", "When would the ball first touch each block in its way?")
    first = {contact.block.id for contact in chosen}
    near = in_the_way(ball, blocks, min(chosen[0].t, 1.0 - now) if chosen else 1.0 - now)
    if not near and not now and (nearest := blocks.nearest(ball.position + ball.velocity)):
        near = [nearest]
    near.sort(key=lambda block: block.id not in first)
    for block in near[:_MOST_SHOWN]:
        if block.id in broken:
            continue
        if contact := contact_with(ball, block, now):
            _show_contact(trace, ball, contact, now, block.id in first, bool(chosen))
        else:
            _show_miss(trace, ball, block.after(now), minor=bool(chosen or now))


def _show_miss(trace: Trace, ball: MovingBall, block: Block, minor: bool) -> None:
    grown = block.grown_by(ball)
    n, gap = grown.outward(ball.position), grown.distance(ball.position)
    v = ball.velocity - block.velocity
    why = "passes by" if v.dot(n) < 0 else "moving away" if v.dot(n) else "parallel: v·n is 0"
    trace.test(block.id, "vn = v·n", False, why=why, minor=minor, v=v, n=n, vn=v.dot(n), gap=gap)
    rim = ball.position + ball.reach(-n)
    trace.line(rim, rim - n * gap, "{gap}", role="clamp")
    trace.point(rim - n * gap, role="clamp")


def _show_contact(
    trace: Trace, ball: MovingBall, contact: Contact, now: float, first: bool, beaten: bool
) -> None:
    """The sweep's answer, as the plane test on the tangent plane at the contact."""
    n, left = contact.normal, 1.0 - now
    there = ball.frozen().at(ball.position + ball.velocity * contact.t)
    block = contact.block.after(now + contact.t)
    m = contact_point(there, block, n)
    e1_less_e0 = (ball.velocity - block.velocity) * left
    e0 = m - (ball.velocity - block.velocity) * contact.t
    test = plane_test(e0, e0 + e1_less_e0, m, n)
    side = name_face(n) if contact.feature == "face" else "corner"
    side = "rim" if block.shape == "round" else side
    trace.test(
        f"{block.id} {side}",
        "dot1 = n·(m − e0)\ndot2 = n·(e1 − e0)\nratio = dot1 / dot2\n0 ≤ ratio ≤ 1, and first",
        first,
        why="the first contact" if first else "not the first" if beaten else "not in this frame",
        minor=not first and (beaten or now > 0),
        n=n,
        m=m,
        e0=e0,
        e1=e0 + e1_less_e0,
        dot1=test.dot1,
        dot2=test.dot2,
        ratio=test.ratio,
    )
    half = n.perpendicular() * ball.radius
    ends = m - half, m + half
    if not block.wall and contact.feature == "face":
        edges = [(f.start, f.end) for f in block.faces() if (f.normal - n).length <= SAME_NORMAL]
        ends = min(edges, key=lambda edge: (nearest_on_segment(m, *edge) - m).length, default=ends)
    trace.line(*ends, side + "\n{dot1},  {dot2}\n{ratio}", role="plane")
    if not first:
        trace.line(m, m + n, role="normal")
    explain.show_lengths(trace, n, m, e0, e0 + e1_less_e0, test)


def show_bounce(
    trace: Trace, ball: MovingBall, contacts: list[Contact], after: Vec, law: Law, now: float
) -> None:
    v, u = ball.velocity, contacts[0].block.velocity
    n = min((contact.normal for contact in contacts), key=(v - u).dot)
    values: dict[str, Vec | float] = {"v": v, "u": u, "n": n, "v'": after, "vn": (v - u).dot(n)}
    if law == "rest":
        formula, why = "vn = (v − u)·n" if any(u) else "vn = v·n", "it rests here, which is no hit"
    elif law == "reflect" and any(ball.gravity):
        lag = gravity_lag(ball, now)
        values |= {"g": ball.gravity, "t": now, "w": v + lag, "wn": (v + lag - u).dot(n)}
        dot = "(w − u)·n" if any(u) else "w·n"
        formula = f"w = v + g * (t − 0.5)\nwn = {dot}\nv' = v − 2 * wn * n"
        why = "w is v at this instant"
    elif law == "steer":
        values |= {"speed": v.length, "angle": (after.angle - n.angle + 180) % 360 - 180}
        formula, why = "v' = speed * turn(n, angle)", "the paddle steers it"
    elif law == "back" and any(ball.gravity):
        values |= {"g": ball.gravity, "t": now, "w": v + gravity_lag(ball, now)}
        formula, why = "w = v + g * (t − 0.5)\nv' = v − 2 * (w − u)", "a corner: straight back"
    elif law == "back":
        formula, why = "v' = 2 * u − v" if any(u) else "v' = −v", "a corner: straight back"
    elif any(u):
        formula, why = "vn = (v − u)·n\nv' = v − 2 * vn * n", "u is the block's velocity"
    else:
        explain.show_reflection(trace, v, n, after)
        return
    trace.test("", formula, None, why=why, minor=False, **values)


def show_gravity(trace: Trace, before: Vec, ball: MovingBall) -> None:
    trace.stage("Gravity", "Add gravity to the velocity. The step itself is straight.")
    trace.test("", "v = v0 + g", v0=before, g=ball.gravity, v=ball.velocity)
