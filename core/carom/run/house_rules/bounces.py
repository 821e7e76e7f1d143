"""Each sure turn of the ball, and the blocks about it. Walls and hitboxes are read off these."""

from typing import NamedTuple

import numpy as np

from carom.geometry import Rect, Vec
from carom.run.game_log import GameLog, either_axis
from carom.run.motion import Motion
from carom.scene import Ball, Block
from carom.tolerances import TOLERANCES

_AROUND_IN_SIZES = 2


class Bounce(NamedTuple):
    frame: int
    number: int
    ball: Ball
    """Where the step began, with that step as its velocity."""
    end: Vec
    after: Vec
    around: list[Block]
    """A paddle is among them at its places before and after the step."""

    def reverses(self, axis: int) -> int:
        """The sign of the velocity that it had on this axis, or 0 if that was not reversed."""
        before = self.ball.vy if axis else self.ball.vx
        return (1 if before > 0 else -1) if before * self.after[axis] < 0 else 0

    def farthest(self, axis: int, sign: int) -> float:
        """How far that way the centre was seen, as a number that grows that way."""
        return max(sign * self.ball.position[axis], sign * self.end[axis])

    def gap(self, block: Block) -> float:
        """The least distance at which the game may have tested the ball against a block."""
        grown, start, step = block.grown_by(self.ball), self.ball.position, self.ball.velocity
        return min(map(grown.distance, (start, self.end, start + step, start + step * 2)))

    def is_in_the_open(self) -> bool:
        far = TOLERANCES.in_the_open * min(self.ball.width, self.ball.height) / 2
        return all(self.gap(block) > far for block in self.around)


def find_bounces(log: GameLog, motion: Motion) -> list[Bounce]:
    sure = motion.turns & ~motion.soft & ~motion.jumps & ~np.isnan(log.moves[..., 0])
    sure[:-1] &= ~motion.jumps[1:]
    sure[1:] &= ~motion.jumps[:-1] & either_axis(motion.velocities[:-1] != 0)
    bounces = []
    for frame, number in np.argwhere(sure).tolist():
        pace = float(motion.paces[frame - 1])
        velocities = motion.velocities[frame - 1 : frame + 1, number] * pace
        before, after = (Vec(*velocity) for velocity in velocities.tolist())
        before += motion.gravity * pace**2
        ball = log.ball_at(frame - 1, number).going(before)
        end = Vec(*log.positions[frame, number].tolist())
        margin = (_AROUND_IN_SIZES + 0.5) * max(ball.width, ball.height) + 2 * before.length
        area = Rect.around(ball.position, end)
        around = log.blocks_at(frame - 1).near(area, margin)
        around += [block for block in log.blocks_at(frame).near(area, margin) if block.paddle]
        bounces.append(Bounce(frame, number, ball, end, after, around))
    return bounces
