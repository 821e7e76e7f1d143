"""The reference: sweep to the earliest contact, bounce, and go on with the time that is left."""

from typing import NamedTuple

from carom.geometry import EPSILON, Vec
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
from carom.solvers.response import respond
from carom.trace import Trace

MOST_CONTACTS = 256

_TRY_GAP_FIRST, _TRY_GAP_EVERY = 4, 16


class Outcome(NamedTuple):
    contacts: list[Contact]
    """Those that it bounced off, in order."""
    started_inside: list[Block]
    wedged: bool
    """It found no room to move."""


class Damage:
    """The hits so far in one frame, since a block that is `broken` is no longer in the way."""

    __slots__ = ("_hits", "broken")

    def __init__(self) -> None:
        self._hits: dict[str, int] = {}
        self.broken: set[str] = set()

    def add(self, struck: list[Contact]) -> None:
        for contact in struck:
            block = contact.block
            self._hits[block.id] = hits = self._hits.get(block.id, 0) + 1
            if hits == block.health:
                self.broken.add(block.id)


def step(ball: MovingBall, blocks: Blocks, trace: Trace) -> list[Block]:
    return [contact.block for contact in solve(ball, blocks, trace).contacts]


def solve(ball: MovingBall, blocks: Blocks, trace: Trace) -> Outcome:
    inside = sunk_in(ball, blocks)
    if inside and not move_out(ball, blocks, trace):
        stop(ball, 0.0, [], ball.velocity)
        return Outcome([], inside, wedged=True)

    first_velocity, wedged = ball.velocity, False
    met: list[Contact] = []
    damage = Damage()
    last: list[Contact] = []
    now, bounces = 0.0, 0
    while bounces < MOST_CONTACTS:
        contacts = next_contacts(ball, blocks, now, damage.broken)
        if trace:
            show_sweep(trace, ball, blocks, now, damage.broken, contacts)
        if not contacts:
            move_on(ball, now, trace)
            return Outcome(met, inside, wedged=False)
        if wedged := is_wedged(ball, last, contacts, trace):
            break

        now, struck = bounce(ball, contacts, last, now, trace)
        damage.add(struck)
        met += struck
        last = contacts
        bounces += 1
        # A full trace shows every sweep, so it takes no short cut.
        if bounces % _TRY_GAP_EVERY == _TRY_GAP_FIRST and not trace:
            most = MOST_CONTACTS - bounces
            for contact, then in bounces_in_gap(ball, blocks, met[-2:], now, damage.broken, most):
                trace.bends.append((ball.x, ball.y))
                damage.add([contact])
                met.append(contact)
                last, now, bounces = [contact], then, bounces + 1
    else:
        show_stop(trace)

    stop(ball, now, [*met, contacts[0]], first_velocity)
    return Outcome(met, inside, wedged)


def move_on(ball: MovingBall, now: float, trace: Trace) -> None:
    trace.stage("Move on", "Nothing is in the way for the time that is left.")
    p, v, left = ball.position, ball.velocity, 1.0 - now
    ball.position = p + v * left
    trace.test("", "p1 = p + v * left", p=p, v=v, left=left, p1=ball.position)


def bounce(
    ball: MovingBall, contacts: list[Contact], last: list[Contact], now: float, trace: Trace
) -> tuple[float, list[Contact]]:
    """Go to the `contacts`, and turn. Return the time then, and a contact for each block struck."""
    trace.stage("Bounce", "Go to the earliest contact, and turn there.")
    time = min(contacts[0].t, 1.0 - now)
    is_cornered = bool(last) and travel(ball, contacts[0].block, time) <= EPSILON
    ball.position += ball.velocity * time
    now += time
    after, law = respond(ball, contacts, now, is_cornered)
    if trace:
        show_bounce(trace, ball, contacts, after, law, now)
    for _, normal, _, block in contacts:
        trace.bounce(block, contact_point(ball, block.after(now), normal), normal, after, now)
    ball.velocity = after
    if law == "rest":
        return now, []
    # A notch in one block has two faces, and takes one hit.
    return now, list({c.block.id: c for c in contacts}.values()) if contacts[1:] else contacts


def show_stop(trace: Trace) -> None:
    trace.stage("Stopped", f"After {MOST_CONTACTS} contacts the ball stops for this frame.")


def stop(ball: MovingBall, now: float, contacts: list[Contact], first_velocity: Vec) -> None:
    """Leave the ball where it is for the rest of the frame."""
    # Else a paddle that crushes the ball would pump it to thousands of pixels a frame.
    if any(contact.block.moves for contact in contacts):
        ball.velocity, now = first_velocity, 0.0
    if any(ball.gravity):  # a ball that cannot fall gains no speed
        ball.velocity -= ball.gravity * (1.0 - now)


def move_out(ball: MovingBall, blocks: Blocks, trace: Trace) -> bool:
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


def is_wedged(ball: MovingBall, last: list[Contact], contacts: list[Contact], trace: Trace) -> bool:
    wedged = any(
        travel(ball, contact.block, contact.t) <= EPSILON
        and (contact.normal + before.normal).length <= SAME_NORMAL
        for contact in contacts
        for before in last
    )
    if wedged:
        trace.stage("Wedged", "The next contact is opposite the last, with no room between.")
    return wedged
