"""What happened, in the user's own numbers. Why it happened is for `causes`."""

from carom.geometry.shapes import name_face
from carom.referee.records import Contact, Turn, Wedge
from carom.referee.slants import flipped_axis
from carom.referee.steps import BallStep
from carom.referee.turns import reversals
from carom.scene import Block
from carom.wording import FACE_NAMES, block_name, listed, number, pair, side_name


def name(contact: Contact) -> str:
    return block_name(contact.block, contact.step.y_up)


def names(step: BallStep, blocks: list[Block]) -> str:
    named = list(dict.fromkeys(block_name(block, step.y_up) for block in blocks))
    return listed(named if len(named) <= 3 else [*named[:2], f"{len(named) - 2} more"])


def face(contact: Contact) -> str:
    if contact.block.wall or contact.block.shape == "round":
        return name(contact)
    if contact.block.outline:
        if not contact.is_flat:
            return f"{'a corner' if len(contact.block.points) > 2 else 'an end'} of {name(contact)}"
        side = side_name(name_face(contact.normal), contact.step.y_up)
        return f"the {side} face of {name(contact)}"
    if side_at := FACE_NAMES.get(contact.normal):
        return f"the {side_name(side_at, contact.step.y_up)} face of {name(contact)}"
    return f"a corner of {name(contact)}"


def _is_plain_log(step: BallStep) -> bool:
    """Its author can add hints to it."""
    return step.run.may_be_interrupted and not step.run.house_rules.measured


def _struck(contact: Contact) -> str:
    return f"Struck {face(contact)} at {pair(contact.point)}"


def _turn(step: BallStep) -> str:
    return f"from {pair(step.v0)} to {pair(step.v1)}"


def tunnel(contact: Contact) -> str:
    step, block = contact.step, contact.block
    if contact.follows_a_bounce:
        return f"Bounced, and flew through {name(contact)} in the rest of that step."
    axis = int(abs(contact.normal.y) > abs(contact.normal.x))
    moved = step.p1 - step.p0 - block.velocity
    thick, ball = block.rect[2 + axis], step.ball.rect[2 + axis]
    how = f"across {name(contact)}, and was clear of it at both ends of the step"
    if abs(moved[axis]) > thick + ball and not block.outline:
        how = f"more than {name(contact)} ({number(thick)}) and the ball ({number(ball)}) together"
    return f"Moved {number(moved.length)} px in one frame, {how}."


def no_bounce(contact: Contact) -> str:
    velocity = (contact.left or contact.step).v0
    return (
        f"{_struck(contact)}, sank {number(contact.depth)} px in, "
        f"and went on with v = {pair(velocity)}."
    )


def broke_and_went_on(step: BallStep, blocks: list[Block]) -> str:
    return f"Damaged {names(step, blocks)}, and went on with v = {pair(step.v1)}."


def wrong_side(turn: Turn, contact: Contact) -> str:
    if turn.is_slanted:
        axis = flipped_axis(turn.step)
        what = f"flipped {axis}," if axis else "turned"
        return f"{_struck(contact)}, but {what} {_turn(turn.step)}."
    flipped = " and ".join("vx" if way.x else "vy" for way in turn.unexplained)
    what = "went straight back" if len(reversals(turn.step)) == 2 else f"flipped {flipped}"
    return f"{_struck(contact)}, but {what}, {_turn(turn.step)}."


def wrong_block(damaged: Block, struck: Contact, is_at_seam: bool) -> str:
    other = block_name(damaged, struck.step.y_up)
    said = f"Struck {name(struck)} at {pair(struck.point)}, but {other} took the damage."
    return said + " That is so near their seam that few players would notice." * is_at_seam


def stuck(turns: list[Turn], contact: Contact | None) -> str:
    first, last = turns[0].step, turns[-1].step
    where = f"on {name(contact)}" if contact else f"about {pair(first.p1)}"
    return (
        f"Turned {len(turns)} times {where} in frames {first.frame} to {last.frame}, "
        "even while it was leaving."
    )


def cling(steps: list[BallStep], other: int) -> str:
    return (
        f"Turned {len(steps)} times on ball {other} in frames {steps[0].frame} to "
        f"{steps[-1].frame}, even while the two were parting."
    )


def frozen(contact: Contact, frame: int) -> str:
    return f"Stood still inside {name(contact)} from frame {frame}, while the game went on."


def phantom_turn(step: BallStep, nearest: Block | None) -> str:
    gap = "with no block in reach"
    if nearest:
        clear = min(step.gap(nearest, step.p0), step.gap(nearest, step.p0 + step.v0))
        how = f"was {number(clear)} px clear of" if clear >= step.touch else "only brushed"
        gap = f"though it {how} {block_name(nearest, step.y_up)}"
    return f"Turned {_turn(step)} at {pair(step.p1)}, {gap}."


def phantom_damage(step: BallStep, blocks: list[Block]) -> str:
    hint = ' If the game took it away, list it under "removed".' * _is_plain_log(step)
    return (
        f"No ball was in reach of {names(step, blocks)} at {pair(blocks[0].rect.centre)}, "
        f"yet it was damaged.{hint}"
    )


def teleport(step: BallStep) -> str:
    hint = ' If that is a serve, mark the frame with "event".' * _is_plain_log(step)
    return (
        f"Moved {number((step.p1 - step.p0).length)} px in one frame, from {pair(step.p0)} to "
        f"{pair(step.p1)}, at a speed of {number(step.v0.length)}.{hint}"
    )


def speed(before: float, after: float) -> str:
    return (
        f"Its speed went from {number(before)} to {number(after)}. "
        'If the game is meant to change speed, set speed = "free" in its rules.'
    )


def speed_at_bounce(contact: Contact, before: float, after: float) -> str:
    return f"{_struck(contact)}, and its speed went from {number(before)} to {number(after)}."


def gained_height(contact: Contact, height: float) -> str:
    return f"{_struck(contact)}, and will now rise {number(height)} px higher than before."


def slide(step: BallStep, contact: Contact) -> str:
    return f"{_struck(contact)}, turned {_turn(step)}, and ran along it."


def escape(step: BallStep, wall: Block) -> str:
    return (
        f"Left the arena through {block_name(wall, step.y_up)}, "
        f"at {pair(step.p1)} with v = {pair(step.v1)}."
    )


def began_outside(step: BallStep, frame: int) -> str:
    place = pair(step.run.states[frame, step.number, :2].tolist())
    return (
        f"Was already outside the arena, at {place}, when its first frame ended in frame {frame}. "
        "If that frame is long because the game loads in it, limit dt."
    )


def late(contact: Contact) -> str:
    return (
        f"Sank {number(contact.sunk)} px into {name(contact)} before it got away. "
        "To hide that, move the ball back to the contact."
    )


def corner(step: BallStep, contact: Contact) -> str:
    if contact.block.outline:
        return (
            f"Met {face(contact)}, turned {_turn(step)} and got clear. "
            "At a corner, a player accepts any turn away."
        )
    return (
        f"Met {name(contact)} with its centre beyond the face's end, turned {_turn(step)} "
        "and got clear. At a corner, a player accepts either axis."
    )


def graze(contact: Contact) -> str:
    return (
        f"Clipped {name(contact)} by {number(contact.depth)} px with no bounce. That is less "
        f"than half its radius ({number(contact.step.radius)}), so few players would notice."
    )


def wedged(wedge: Wedge) -> str:
    step, blocks = wedge.step, wedge.blocks
    if wedge.reason == "inside":
        depth = number(-step.gap(blocks[0], step.p0))
        return f"Began the step {depth} px inside {names(step, blocks[:1])}, so it struck no face."
    if wedge.reason == "pushed":
        block = names(step, blocks[:1])
        return f"Was pushed along by {block}, at {pair(blocks[0].velocity)}, without sinking in."
    return (
        f"Had no room to move at {pair(step.p1)}, against "
        f"{names(step, blocks[:2]) or 'two blocks'}. No bounce can be right here."
    )


def ended_inside(contact: Contact) -> str:
    more = ": run more frames to tell" if contact.step.run.can_rerun else ""
    return (
        f"The flight ends with the ball {number(contact.sunk)} px inside {name(contact)}. "
        f"It might yet have bounced{more}."
    )


def crowded(step: BallStep, bounces: int) -> str:
    return (
        f"A step of {number(step.v0.length)} px held {bounces} bounces, and did not end just "
        "as the exact sweep does. Its two ends alone cannot tell whether each was right."
    )
