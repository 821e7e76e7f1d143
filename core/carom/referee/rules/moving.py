"""Rules on the ball's own motion, and notes on steps that cannot be judged."""

from collections.abc import Iterator

from carom.referee import messages
from carom.referee.records import Encounter
from carom.referee.rules.ruling import Ruling
from carom.referee.steps import BallStep


def teleport(encounter: Encounter) -> Iterator[Ruling]:
    for step in encounter.jumps:
        if _is_put_in_front(step, encounter):
            continue
        blocks = [contact.block for contact in encounter.contacts if contact.step is step]
        yield Ruling("teleport", step.frame, step, blocks, step.p0, messages.teleport(step))


def _is_put_in_front(step: BallStep, encounter: Encounter) -> bool:
    """A game may put a ball that meets the paddle's end a little way back, on to its front."""
    turns = (turn for turn in encounter.turns if turn.step is step and not turn.unexplained)
    is_bounce = any(face.block.paddle for turn in turns for face in turn.bounced_off)
    is_short = (step.p1 - step.p0).length <= step.v0.length + 2 * step.ball.width
    return bool(step.run.house_rules.measured) and is_bounce and is_short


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
