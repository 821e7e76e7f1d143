"""Which faces does a step meet?"""

import math
from collections.abc import Collection, Container

from msgspec.structs import replace

from carom.geometry import Vec, sweep
from carom.referee.records import Contact
from carom.referee.steps import BallStep, blocks_in_reach
from carom.run.run import get_steps
from carom.scene import Block
from carom.solvers.contacts import inward, past_wall
from carom.tolerances import TOLERANCES

_LOOK_AHEAD = 1.0 + TOLERANCES.early_or_late


def new_contacts(step: BallStep, under_way: dict[str, Contact], move: Vec) -> list[Contact]:
    """In order of time. At a turn they include those that the next step would have met."""
    until = _LOOK_AHEAD if step.turned else 1.0
    found = [
        contact
        for block in step.near
        if block.id not in under_way and (contact := _first_touch(step, block, move, until))
    ]
    if len(found) + len(under_way) < 2:
        return found
    found.sort(key=lambda contact: contact.t)
    in_front = [contact for contact in under_way.values() if not contact.hidden]
    for at, contact in enumerate(found):
        if _is_hidden(step, contact, in_front):
            found[at] = replace(contact, hidden=True)
        else:
            in_front.append(contact)
    return found


def _first_touch(step: BallStep, block: Block, move: Vec, until: float) -> Contact | None:
    grown, start = block.grown_by(step.ball), step.p0
    if grown.distance(start) < -step.touch:
        return Contact(block, step, 0.0, start, grown.outward(start), started_inside=step.fresh)
    touch = sweep(start, (move[0] - block.vx, move[1] - block.vy), grown)
    if touch is None or touch.t > until + 1e-9:
        return None
    return Contact(block.after(touch.t), step, touch.t, start + move * touch.t, touch.normal)


def _is_hidden(step: BallStep, contact: Contact, in_front: list[Contact]) -> bool:
    """Lift the ball out of the blocks that it has sunk into. Does this face still bar its way?"""
    centre = contact.centre
    for other in in_front:
        grown = other.block.grown_by(step.ball)
        if grown.distance(centre) < -step.touch:
            far = other.block.width + other.block.height + 2 * (step.ball.width + step.ball.height)
            if lifted := sweep(centre + other.normal * far, -other.normal, grown):
                centre += other.normal * (far - lifted.t)
    if centre is contact.centre:
        return False
    margin = TOLERANCES.seam * step.radius
    return step.gap(contact.block, centre - contact.normal * (2 * margin)) > -margin


def near_misses(step: BallStep, contacts: Collection[Contact]) -> list[Contact]:
    """Blocks that the ball did not quite reach, or reached only at another frame's place."""
    met = {contact.block.id: contact for contact in contacts}
    in_front = [contact for contact in contacts if not contact.hidden]
    faces = []
    for block in (*blocks_in_reach(step), *_just_broken(step)):
        places = step.places(block)
        if block.id in met and (len(places) == 1 or met[block.id].turns):
            continue
        for place in places:
            face = _first_touch(step, place, step.v0, _LOOK_AHEAD) or _off_the_path(step, place)
            face = face or (_second_bounce(step, place) if in_front else None)
            if face and not _is_hidden(step, face, in_front):
                faces.append(face)
    return faces


def _just_broken(step: BallStep) -> list[Block]:
    """A turn may show a frame after the damage that went with it."""
    run, frame = step.run, step.frame - 1
    broken = (name for name in run.history.damaged.get(frame, ()) if not step.blocks.get(name))
    return [block for name in broken if (block := run.blocks_at(frame - 1).get(name))]


def _off_the_path(step: BallStep, block: Block) -> Contact | None:
    """A game that moves one axis at a time can touch what the straight path misses."""
    grown, (vx, vy) = block.grown_by(step.ball), step.v0
    moves = (vx, vy), (vx, 0), (0, vy), (0, 0), (_LOOK_AHEAD * vx, _LOOK_AHEAD * vy)
    centre = min((step.p1, *(step.p0 + move for move in moves)), key=grown.distance)
    if grown.distance(centre) <= step.slack:
        return Contact(block, step, 1.0, centre, grown.outward(step.p0))
    return None


def _second_bounce(step: BallStep, block: Block) -> Contact | None:
    """The face that a bent step last left, found by sweeping back from its end."""
    if step.p1 in (step.p0 + step.v0, step.p0 + step.v1):
        return None
    last = sweep(step.p1, -step.v1, block.grown_by(step.ball))
    if last is None or last.t >= 1:
        return None
    return Contact(block, step, 1.0, step.p1 - step.v1 * last.t, last.normal)


def passed_after_bounce(step: BallStep, bounced_off: list[Contact]) -> Contact | None:
    """Find the block that a ball flew through in what was left of its step after one bounce."""
    first = min((c for c in bounced_off if c.step is step), key=lambda c: c.t, default=None)
    if first is None or first.t >= 1:
        return None
    start, rest = first.centre, step.v1 * (1 - first.t)
    if math.dist(start + rest, step.p1) > step.touch + 2 * step.run.rounding_error:
        return None  # its way to the step's end is not known
    passes = []
    for block in blocks_in_reach(step):
        grown = block.grown_by(step.ball)
        is_still = not (block.moves or block.paddle or block.id == first.block.id)
        if (
            is_still
            and grown.distance(step.p1) > step.touch
            and (touch := sweep(start, rest, grown))
        ):
            depth = -grown.least_distance(start, step.p1)
            if touch.t <= 1 and depth >= TOLERANCES.graze * step.radius:
                t, centre = first.t + touch.t * (1 - first.t), start + rest * touch.t
                contact = Contact(block, step, t, centre, touch.normal, depth=depth)
                passes.append(replace(contact, follows_a_bounce=True))
    return min(passes, key=lambda contact: contact.t, default=None)


def is_reached(step: BallStep, contact: Contact) -> bool:
    """A ball that turns goes only part of the way that it meant to."""
    block = step.blocks.get(contact.block.id) or contact.block
    if contact.hidden:
        return step.depth_at_end(block) > step.touch
    return step.depth_along(block, step.p1) > step.touch


def has_passed_through(step: BallStep, contact: Contact) -> bool:
    """Has it gone through this block within the step, to turn beyond it?"""
    block = step.blocks.get(contact.block.id)
    if contact.step is not step or block is None or step.depth_at_end(block) > -step.touch:
        return False
    beyond = (step.p1 - block.end_rect.centre).dot(contact.normal) < 0
    return beyond and step.depth_along(block, step.p1) > step.radius


def followed(contact: Contact, step: BallStep, gone: Container[str]) -> Contact:
    """The contact as this step leaves it. `gone` are the blocks that no longer stand."""
    block = step.blocks.get(contact.block.id) or contact.block
    gap = step.gap(block.after(1), step.p1)
    left = step if gap > step.touch or block.id in gone else None
    depth = contact.depth
    if is_held_up(step, block):
        contact = replace(contact, bounced=True)
    if not contact.bounced:
        depth = max(depth, step.depth_in_passing(block))
    if (sunk := -gap) > step.touch:
        contact = replace(
            contact,
            sunk=max(contact.sunk, sunk),
            first_sunk=contact.first_sunk or step.frame,
            deep_frames=contact.deep_frames + (sunk > step.radius - step.touch),
        )
    if block.wall and not contact.escaped and _has_escaped(step, block):
        contact = replace(contact, escaped=step)
    return replace(contact, depth=depth, left=left)


def is_held_up(step: BallStep, block: Block) -> bool:
    """Tell whether a block stops the ball's fall so gently that it is no turn."""
    if step.turned or not any(step.gravity):
        return False
    n = block.grown_by(step.ball).outward(step.p1)
    return (step.v1 - step.v0).dot(n) > step.touch and (step.v1 + step.gravity).dot(n) >= min(
        0.0, 2 * step.gravity.dot(n)
    )


def _has_escaped(step: BallStep, wall: Block) -> bool:
    n, run = inward(wall), step.run
    if past_wall(step.p1, wall) < step.ball.reach(n).dot(n):
        return False
    to_come = run.states[step.frame : step.frame + TOLERANCES.escape, step.number, 2:] @ n
    placed = get_steps(run).placed(step.frame, step.frame + len(to_come) - 1)[:, step.number]
    return not (to_come[placed.cumsum() == 0] > 0).any()
