"""Rules on how deep the ball went in a block, and whether it came back."""

from collections.abc import Iterator

from carom.referee import messages
from carom.referee.losses import outside_since
from carom.referee.records import Contact, Encounter
from carom.referee.rules.ruling import Ruling, is_excused
from carom.referee.turns import long_axis
from carom.run.run import get_steps
from carom.tolerances import TOLERANCES


def escape(encounter: Encounter) -> Iterator[Ruling]:
    for contact in encounter.contacts:
        if (step := contact.escaped) and not (contact.hidden or contact.started_inside):
            turns = [t for t in encounter.turns if contact.frame <= t.step.frame <= step.frame]
            if len(turns) < 2:  # else it was stuck in the wall first
                since = outside_since(step.run, contact.frame, step.number)
                is_new = (
                    since is not None
                    and step.run.may_be_interrupted
                    and (not since or get_steps(step.run).is_marked(since, since, step.number))
                )
                said = messages.began_outside(step, since or 0) if is_new else ""
                yield _ruling("escape", contact, said or messages.escape(step, contact.block))


def tunnel(encounter: Encounter) -> Iterator[Ruling]:
    for contact in _passes(encounter):
        if _is_deep(contact) and not contact.first_sunk:
            yield _ruling("tunnel", contact, messages.tunnel(contact))


def no_bounce(encounter: Encounter) -> Iterator[Ruling]:
    for contact in _passes(encounter):
        if _is_deep(contact) and contact.first_sunk and not _may_yet_bounce(encounter, contact):
            yield _ruling("no-bounce", contact, messages.no_bounce(contact))


def graze(encounter: Encounter) -> Iterator[Ruling]:
    for contact in _passes(encounter):
        is_shallow = contact.step.slack / 100 < contact.depth and not _is_deep(contact)
        if is_shallow and not (contact.turns or _may_yet_bounce(encounter, contact)):
            yield _ruling("graze", contact, messages.graze(contact))


def late(encounter: Encounter) -> Iterator[Ruling]:
    for contact in encounter.contacts:
        is_sunk = contact.bounced and contact.sunk > contact.step.slack / 2
        is_known = contact.block.wall not in contact.step.run.house_rules.learnt_walls
        if is_sunk and is_known and not is_excused(encounter, contact):
            yield _ruling("late", contact, messages.late(contact))


def ends_inside(encounter: Encounter) -> Iterator[Ruling]:
    for contact in _passes(encounter):
        if contact.first_sunk and _may_yet_bounce(encounter, contact):
            yield _ruling("unsure", contact, messages.ended_inside(contact))


def _passes(encounter: Encounter) -> Iterator[Contact]:
    """Contacts with no bounce. One whose block broke is for the rules on damage."""
    for contact in encounter.contacts:
        if not (contact.bounced or contact.hidden or is_excused(encounter, contact)):
            left = contact.left
            stands = not left or left.run.blocks_at(left.frame).get(contact.block.id)
            if stands and not _comes_back_into_play(contact):
                yield contact


def _comes_back_into_play(contact: Contact) -> bool:
    """A paddle that turns only a ball which moves toward it lets a returning one through."""
    run, block = contact.step.run, contact.block
    if not (block.paddle and run.house_rules.measured and run.scene.arena):
        return False
    across = long_axis(block).perpendicular()
    inward = (run.scene.arena.rect.centre - block.rect.centre).dot(across)
    return contact.step.v1.dot(across) * inward > 0


def _is_deep(contact: Contact) -> bool:
    return contact.depth >= TOLERANCES.graze * contact.step.radius


def _may_yet_bounce(encounter: Encounter, contact: Contact) -> bool:
    return encounter.cut_short and not contact.left and contact.deep_frames <= 1


def _ruling(kind: str, contact: Contact, message: str) -> Ruling:
    return Ruling(
        kind,
        contact.frame,
        contact.step,
        [contact.block],
        contact.point,
        message,
        contact,
        key_frame=contact.first_sunk,
        clarity=contact.depth / contact.step.radius,
    )
