"""All that is known of one finding, and the record of a line that is blamed for it."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from carom.geometry import Rect
from carom.referee import Finding
from carom.run.recording import Recording
from carom.scene import Block
from carom.wording import block_name
from carom_games.blame.bounces import Face, Front, find_front
from carom_games.blame.flow import Flow
from carom_games.blame.steps import Place, Step

Mistake = Literal[
    "",
    "cancel",
    "axis",
    "again",
    "hitbox",
    "missed",
    "block",
    "jump",
    "rounding",
    "flat",
    "reflection",
    "height",
]
"""What a line did wrong. It picks the advice."""


class Blamed(NamedTuple):
    step: Step
    why: str
    mistake: Mistake = ""
    turn: Step | None = None
    """The line that turned the ball, which may be in a function that `step` called."""
    is_picked: bool = False
    """This run of the line was picked by its values, as nothing came of it."""


@dataclass
class Case:
    fault: Finding
    recording: Recording
    flows: dict[int, Flow]
    """By frame."""
    files: Collection[str]
    """Those that ran."""
    block: Block | None
    face: Face | None
    good_paths: list[list[Place]]
    """In good bounces on like faces: to each line that the turn needed, from the outside in."""
    other_paths: list[list[Place]]
    """Those of bounces off another paddle, and to each line that assigns the ball's velocity."""
    shared_tests: set[Place]
    """The tests that led to a good bounce off some other surface."""

    @cached_property
    def steps(self) -> list[Step]:
        return [step for flow in self.flows.values() for step in flow.steps]

    @cached_property
    def turns(self) -> list[Step]:
        """The lines that reversed the ball. The frame before counts only if no other has any."""
        turns = [step for step in self.steps if step.flips]
        return [step for step in turns if step.frame >= self.fault.frame] or turns

    @property
    def front(self) -> Front | None:
        return find_front(self.recording, self.block) if self.block else None

    @property
    def surface(self) -> str:
        """The name of what was struck, as in "the top wall"."""
        if self.block and (self.block.paddle or self.block.wall):
            return block_name(self.block, self.recording.scene.y_axis == "up")
        if self.block and self.face and self.face.surface == "slant":
            if len(self.block.points) > 2:
                return "the polygon"
            return "the slanted wall" if self.face.is_slanted else "the wall"
        if self.block:
            return "the brick"
        return "the other ball" if self.meets_a_ball else "what it struck"

    @cached_property
    def meets_a_ball(self) -> bool:
        """Whether what it struck is another ball."""
        run, fault = self.recording, self.fault
        own = run.ball_at(fault.frame, fault.ball) if run.scene.balls_collide else None
        if own is None or fault.blocks:
            return False
        reach = own.width + 2 * own.velocity.length
        others = (
            run.ball_at(fault.frame, n) for n in range(run.states.shape[1]) if n != fault.ball
        )
        return any(ball and (ball.position - own.position).length <= reach for ball in others)

    def flow(self, step: Step) -> Flow:
        return self.flows[step.frame]

    def rects(self, frame: int) -> list[Rect]:
        """List the block's places in a frame. A paddle may move before the test, or after it."""
        if self.block is None or not self.block.paddle:
            return [self.block.rect] if self.block else []
        found = (self.recording.blocks_at(at).get(self.block.id) for at in (frame - 1, frame))
        return [block.rect for block in found if block] or [self.block.rect]
