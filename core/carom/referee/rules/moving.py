"""Rules on the ball's own motion, and notes on steps that cannot be judged."""

from collections.abc import Iterator

from carom.referee import messages
from carom.referee.records import Encounter
from carom.referee.rules.ruling import Ruling


def teleport(encounter: Encounter) -> Iterator[Ruling]:
    for step in encounter.jumps:
        blocks = [contact.block for contact in encounter.contacts if contact.step is step]
        yield Ruling("teleport", step.frame, step, blocks, step.p0, messages.teleport(step))


def speed(encounter: Encounter) -> Iterator[Ruling]:
    for change in encounter.speed_changes:
        step, message = change.step, messages.speed(change.before, change.after)
        turn = next((turn for turn in encounter.turns if turn.step is step), None)
        contact = turn.bounced_off[0] if turn and turn.bounced_off else None
        yield Ruling("speed", step.frame, step, change.blocks, step.p1, message, contact, turn)
        return


def wedged(encounter: Encounter) -> Iterator[Ruling]:
    for wedge in encounter.wedges[:1]:
        step = wedge.step
        point = step.p0 if wedge.reason == "inside" else step.p1
        yield Ruling("wedged", step.frame, step, wedge.blocks, point, messages.wedged(wedge))


def crowded(encounter: Encounter) -> Iterator[Ruling]:
    for step, bounces in [crowded for crowded in encounter.crowded if crowded[1] > 1][:1]:
        yield Ruling("unsure", step.frame, step, [], step.p1, messages.crowded(step, bounces))
