"""The referee's words: the user's own numbers, the cause, and the usual cure."""

from carom.geometry import Vec
from carom.referee.step import TOUCHING, Meeting, Step
from carom.scene import Block

_SIDES = {(0, -1): "top", (1, 0): "right", (0, 1): "bottom", (-1, 0): "left"}


def number(value: float) -> str:
    if abs(value) < TOUCHING:
        return "0"  # what is left is rounding error
    return f"{round(value, 2):.10g}" if abs(value) >= 0.01 else f"{value:.2g}"


def pair(vector: Vec) -> str:
    return f"({number(vector.x)}, {number(vector.y)})"


def name(block: Block) -> str:
    if block.wall:
        return f"the {block.wall} wall"
    if block.id in ("paddle", "bat", "brick", "bumper", "wall", "floor"):
        return f"the {block.id}"
    own = block.id.removeprefix("paddle-") if block.paddle else block.id
    return f"{'paddle' if block.paddle else 'block'} {repr(own) if own.isalpha() else own}"


def face(meeting: Meeting) -> str:
    side = _SIDES.get((meeting.normal.x, meeting.normal.y))  # type: ignore[arg-type]
    if meeting.block.wall or meeting.block.shape == "round":
        return name(meeting.block)
    return (
        f"the {side} face of {name(meeting.block)}"
        if side
        else f"a corner of {name(meeting.block)}"
    )


def _turn(step: Step) -> str:
    return f"from {pair(step.v0)} to {pair(step.v1)}"


def tunnel(step: Step, meeting: Meeting) -> str:
    block, axis = meeting.block, int(abs(meeting.normal.y) > abs(meeting.normal.x))
    moved = step.p1 - step.p0 - block.velocity
    thick, ball = block.rect[2 + axis], step.ball.rect[2 + axis]
    how = f"across {name(block)}, and was clear of it at both ends of the step"
    if abs(moved[axis]) > thick + ball:
        how = f"more than {name(block)} ({number(thick)}) and the ball ({number(ball)}) together"
    return (
        f"Moved {number(moved.length)} px in one frame, {how}. "
        "Sweep the path instead of testing its end."
    )


def no_bounce(step: Step, meeting: Meeting) -> str:
    cure = "Bounce whenever the ball overlaps a block and is moving into it (v·n < 0)."
    if meeting.block.moves:
        cure = "Test with the ball's velocity less the block's, and push the ball out."
    elif meeting.first_sunk == meeting.frame + 1 and meeting.t >= 1 - 1e-9:
        cure = (
            f"It ended frame {meeting.frame} exactly touching: "
            "let a step that starts on the face (ratio 0) count."
        )
    elif meeting.at_corner:
        cure = "Beside a corner, bounce along the line from the nearest point to the centre."
    return (
        f"Struck {face(meeting)} at {pair(meeting.point)}, sank {number(meeting.depth)} px in, "
        f"and went on with v = {pair(step.v0)}. {cure}"
    )


def broke_and_went_on(blocks: list[Block], velocity: Vec) -> str:
    cure = "Turn the ball wherever a block is damaged."
    if len(blocks) > 1:
        cure = "Two flips in one frame cancel: flip once, or set the sign instead of negating it."
    return (
        f"Damaged {' and '.join(map(name, blocks))}, and went on with v = {pair(velocity)}. {cure}"
    )


def wrong_side(step: Step, meeting: Meeting, axes: list[int]) -> str:
    flipped = " and ".join("v" + "xy"[axis] for axis in axes)
    both = step.v0.x * step.v1.x < 0 and step.v0.y * step.v1.y < 0
    what = "went straight back" if both else f"flipped {flipped}"
    return (
        f"Struck {face(meeting)} at {pair(meeting.point)}, but {what}, {_turn(step)}. Find the "
        "face that the ball came through, and reverse only the part of v along its normal."
    )


def wrong_block(damaged: Block, struck: Block, point: Vec) -> str:
    return (
        f"Struck {name(struck)} at {pair(point)}, but {name(damaged)} took the damage. "
        "Of all the blocks in reach, answer the one touched first, not the first in the list."
    )


def stuck(block: Block, turns: list[int]) -> str:
    return (
        f"Turned {len(turns)} times on {name(block)} in frames {turns[0]} to {turns[-1]}, even "
        "while it was leaving. Bounce only when v·n < 0, and push the ball out of the block."
    )


def phantom_turn(step: Step, nearest: Block | None) -> str:
    gap = "with no block in reach"
    if nearest:
        clear = min(step.gap(nearest, step.p0), step.gap(nearest, step.p0 + step.v0))
        how = f"was {number(clear)} px clear of" if clear >= TOUCHING else "only brushed"
        gap = f"though it {how} {name(nearest)}"
    return (
        f"Turned {_turn(step)} at {pair(step.p1)}, {gap}. Look for a hitbox that is larger or "
        "squarer than the picture, or a broken block that is still in the list."
    )


def phantom_damage(blocks: list[Block], recorded: bool) -> str:
    which = name(blocks[0]) + (f" and {len(blocks) - 1} more" if len(blocks) > 1 else "")
    cure = ', or list it under "removed" if the game took it away' if recorded else ""
    return (
        f"No ball was in reach of {which} at {pair(blocks[0].rect.centre)}, yet it was damaged. "
        f"Check that the block removed is the block hit{cure}."
    )


def teleport(step: Step) -> str:
    cure = ', or mark the frame with "event" if it is a serve' if step.run.recorded else ""
    return (
        f"Moved {number((step.p1 - step.p0).length)} px in one frame, from {pair(step.p0)} to "
        f"{pair(step.p1)}: more than its step ({number(step.v0.length)}) and its width "
        f"({number(step.ball.width)}) together. "
        f"Push it out along the normal, by the overlap only{cure}."
    )


def speed(before: float, after: float) -> str:
    return (
        f"Its speed went from {number(before)} to {number(after)}. Reflect about a normal of "
        'length 1; or, if the game is meant to change speed, set speed = "free" in its rules.'
    )


def escape(step: Step, wall: Block) -> str:
    return (
        f"Left the arena through {name(wall)}, at {pair(step.p1)} with v = {pair(step.v1)}. "
        "At a wall, put the ball back inside, and set the sign of v instead of negating it."
    )


def late(meeting: Meeting) -> str:
    return (
        f"Sank {number(meeting.sunk)} px into {name(meeting.block)} before it got away. "
        "To hide that, move the ball back to the contact."
    )


def corner(step: Step, meeting: Meeting) -> str:
    return (
        f"Met {name(meeting.block)} with its centre beyond the face's end, turned {_turn(step)} "
        "and got clear. At a corner, a player accepts either axis."
    )


def graze(meeting: Meeting, half: float) -> str:
    return (
        f"Clipped {name(meeting.block)} by {number(meeting.depth)} px with no bounce. That is "
        f"less than half its radius ({number(half)}), so few players would notice."
    )


def started_inside(block: Block, depth: float) -> str:
    return f"Began the step {number(depth)} px inside {name(block)}, so it struck no face."


def crushed(step: Step, blocks: list[Block]) -> str:
    between = " and ".join(dict.fromkeys(map(name, blocks[:2]))) or "two blocks"
    return (
        f"Had no room to move at {pair(step.p1)}, against {between}. No bounce can be right here."
    )


def chased(block: Block) -> str:
    return f"Was pushed along by {name(block)}, at {pair(block.velocity)}, without sinking in."


def ended_inside(meeting: Meeting) -> str:
    return (
        f"The run ends with the ball {number(meeting.sunk)} px inside {name(meeting.block)}. "
        "It may yet bounce: run more frames to tell."
    )


def many_bounces(step: Step) -> str:
    return (
        f"A step of {number(step.v0.length)} px held {len(step.reference.hits)} bounces, and ended "
        "elsewhere than the exact sweep does. "
        "Its two ends alone cannot tell whether each was right."
    )
