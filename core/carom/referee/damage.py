"""Was each block that was damaged the one that the ball bounced off?"""

from collections.abc import Iterator
from typing import NamedTuple

from carom.geometry import Vec
from carom.referee import messages
from carom.referee.step import Step
from carom.scene import Block
from carom.solvers.contacts import contact_point


class Turn(NamedTuple):
    step: Step
    owners: list[tuple[Block, Vec]]
    """The blocks whose faces it answered, each with the ball's centre at the touch."""
    reached: set[str]


class Blame(NamedTuple):
    step: Step
    kind: str
    message: str
    blocks: list[Block]
    point: Vec


def judge_damage(damage: list[tuple[Step, Block]], turns: list[Turn]) -> Iterator[Blame]:
    """Both lists are those of one encounter."""
    answered = {owner.id for turn in turns for owner, _ in turn.owners} if damage else set()
    for step, block in damage:
        if block.id in answered:
            continue
        if about_then := [turn for turn in turns if abs(turn.step.frame - step.frame) <= 1]:
            yield from _wrong_block(step, block, about_then)
        else:
            together = [other for when, other in damage if when is step]
            point = block.rect.centre if step.gap(block, step.p1) > step.half else step.p1
            text = messages.broke_and_went_on(together, step.v1)
            yield Blame(step, "no-bounce", text, together, point)


def _wrong_block(step: Step, block: Block, turns: list[Turn]) -> Iterator[Blame]:
    run, owners = step.run, [owner for turn in turns for owner in turn.owners]
    frames = range(step.frame - 2, step.frame + 3)
    hurt = {name for frame in frames for name in run.history.damaged.get(frame, ())}
    if not owners or any(owner.id in hurt for owner, _ in owners):
        return
    rounded = run.recorded or run.scene.rounding != "none"
    if any(step.gap(block, at) <= step.slack * (1 if rounded else 0.01) for _, at in owners):
        return  # it touched both at once
    struck, centre = owners[0]
    solid = struck.wall or struck.paddle or (struck.health is None and not run.recorded)
    if solid and any(block.id in turn.reached for turn in turns):
        return  # it struck both, and only one of them can break
    point = contact_point(step.ball.at(centre), struck, struck.grown_by(step.ball).outward(centre))
    yield Blame(
        step, "wrong-block", messages.wrong_block(block, struck, point), [block, struck], point
    )
