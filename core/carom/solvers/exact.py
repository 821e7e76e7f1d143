"""The reference: sweep to the earliest contact, bounce, and go on with the time that is left."""

from typing import NamedTuple

from carom.geometry import EPSILON, Vec, clamp, reflect
from carom.scene import Block, Blocks, MovingBall
from carom.solvers.contacts import (
    SAME_NORMAL,
    Contact,
    contact_point,
    free_place,
    next_contacts,
    sunk_in,
    travel,
)
from carom.solvers.explain_sweep import show_bounce, show_sweep
from carom.solvers.narrow_gap import bounces_in_gap
from carom.trace import Trace

MOST_CONTACTS = 256

_TRY_GAP_FIRST, _TRY_GAP_EVERY = 4, 16


class Outcome(NamedTuple):
    contacts: list[Contact]
    """Those that it bounced off, in order."""
    started_inside: list[Block]
    wedged: bool
    """It found no room to move."""


def step(ball: MovingBall, blocks: Blocks, trace: Trace) -> list[Block]:
    return [contact.block for contact in solve(ball, blocks, trace).contacts]


def solve(ball: MovingBall, blocks: Blocks, trace: Trace) -> Outcome:
    inside = sunk_in(ball, blocks)
    if inside and not _move_out(ball, blocks, trace):
        return Outcome([], inside, wedged=True)

    first_velocity, wedged = ball.velocity, False
    met: list[Contact] = []
    hits: dict[str, int] = {}
    broken: set[str] = set()
    last: list[Contact] = []
    now, bounces = 0.0, 0
    while bounces < MOST_CONTACTS:
        contacts = next_contacts(ball, blocks, now, broken)
        if trace:
            show_sweep(trace, ball, blocks, now, broken, contacts)
        if not contacts:
            trace.stage("Move on", "Nothing is in the way for the time that is left.")
            p, v, left = ball.position, ball.velocity, 1.0 - now
            ball.position = p + v * left
            trace.test("", "p1 = p + v * left", p=p, v=v, left=left, p1=ball.position)
            return Outcome(met, inside, wedged=False)
        if wedged := _wedged(ball, last, contacts):
            trace.stage("Wedged", "The next contact is opposite the last, with no room between.")
            break

        trace.stage("Bounce", "Go to the earliest contact, and turn there.")
        time = min(contacts[0].t, 1.0 - now)
        ball.position += ball.velocity * time
        now += time
        after, law = _turn(ball, contacts, now)
        if trace:
            show_bounce(trace, ball, contacts, after, law)
        for _, normal, _, block in contacts:
            trace.bounce(block, contact_point(ball, block.after(now), normal), normal, after, now)
            _damage(block, hits, broken)
        ball.velocity = after
        met += contacts
        last = contacts
        bounces += 1
        # A full trace shows every sweep, so it takes no short cut.
        if bounces % _TRY_GAP_EVERY == _TRY_GAP_FIRST and not trace:
            most = MOST_CONTACTS - bounces
            for contact, then in bounces_in_gap(ball, blocks, met[-2:], now, broken, most):
                trace.bends.append((ball.x, ball.y))
                _damage(contact.block, hits, broken)
                met.append(contact)
                last, now, bounces = [contact], then, bounces + 1
    else:
        trace.stage("Stopped", f"After {MOST_CONTACTS} contacts the ball stops for this frame.")

    # Else a paddle that crushes the ball would pump it to thousands of pixels a frame.
    if any(contact.block.moves for contact in (*met, contacts[0])):
        ball.velocity = first_velocity
    return Outcome(met, inside, wedged)


def _damage(block: Block, hits: dict[str, int], broken: set[str]) -> None:
    hits[block.id] = hits.get(block.id, 0) + 1
    if hits[block.id] == block.health:
        broken.add(block.id)


def _move_out(ball: MovingBall, blocks: Blocks, trace: Trace) -> bool:
    place = free_place(ball, blocks)
    if place is None:
        trace.stage("Wedged", "The ball starts inside a block, and there is no room anywhere.")
        return False
    trace.stage("Get free", "The ball starts inside a block. Move it to the nearest free place.")
    trace.test(
        "", "push = |free − p0|", p0=ball.position, free=place, push=(place - ball.position).length
    )
    trace.line(ball.position, place, "{push}", role="push")
    ball.position = place
    trace.bends.append(place)
    return True


def _wedged(ball: MovingBall, last: list[Contact], contacts: list[Contact]) -> bool:
    return any(
        travel(ball, contact.block, contact.t) <= EPSILON
        and (contact.normal + before.normal).length <= SAME_NORMAL
        for contact in contacts
        for before in last
    )


def _turn(ball: MovingBall, contacts: list[Contact], now: float) -> tuple[Vec, str]:
    """The new velocity, and the law that gave it. It is worked out as the block sees it."""
    carried = contacts[0].block.velocity
    v = ball.velocity - carried
    sides = [v.cross(contact.normal) for contact in contacts]
    if min(sides) < 0 < max(sides) or contacts[0].feature == "corner":
        return carried - v, "back"
    contact = min(contacts, key=lambda contact: v.dot(contact.normal))
    steered = _steer(ball, contact, now)
    # A paddle that moves faster than the steered ball would only hit it again.
    if steered is not None and (steered - carried).dot(contact.normal) > 0:
        return steered, "steer"
    return carried + reflect(v, contact.normal), "reflect"


def _steer(ball: MovingBall, contact: Contact, now: float) -> Vec | None:
    """Off a paddle's long face: at the old speed, and further off the normal toward its ends."""
    paddle, n = contact.block.after(now), contact.normal
    if not (paddle.paddle and paddle.steer and paddle.shape == "box" and contact.feature == "face"):
        return None
    along, length = (Vec(1, 0), paddle.width) if n.y else (Vec(0, 1), paddle.height)
    if length < max(paddle.width, paddle.height):
        return None
    offset = clamp(along.dot(ball.position - paddle.rect.centre) / (length / 2), -1, 1)
    outward, sideways = Vec.polar(ball.velocity.length, paddle.steer * offset)
    return n * outward + along * sideways
