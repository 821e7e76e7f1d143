"""A game that is held at one frame, with the means to park its ball or to shoot it."""

import copy
import math
from collections.abc import Sequence
from typing import NamedTuple

from carom.geometry import Vec
from carom_games.boxes import Box
from carom_games.lab.ball import BallHandle
from carom_games.lab.lab import Experiment, Lab
from carom_games.lab.results import Result, State
from carom_games.protocol import Controls, RunOn

_MOST_STARTS = 12
"""In all. A start takes as long as some thousand frames."""
_SETTLING = 3
"""Frames, in which the keys of the play are let go and the picture catches up."""
_SLANT = 0.5
"""A shot's speed across its lane, as a share. Many games mend a ball that flies along an axis."""


class Shot(NamedTuple):
    """The ball flies along an axis, and is held in its lane."""

    start: Vec
    axis: int
    way: int
    speed: float
    frames: int


class Bench:
    def __init__(self, lab: Lab, home: Vec, ball: BallHandle | None, period: int) -> None:
        """`home` is a free place. With no `ball`, nothing is written and the ball flies on."""
        self.lab, self.home, self.ball, self.period = lab, home, ball, period
        self.untried, self._has_hung = 0, False
        self._stage: tuple[RunOn, ...] = (self.park(_SETTLING),) if ball else ()
        self.state: State = lab.state(self._stage)

    @property
    def parked(self) -> Box:
        return [*self.home, *(self.ball.size if self.ball else (0.0, 0.0))]

    def run(self, experiments: Sequence[Experiment], most_starts: int = 1) -> list[Result]:
        """Leave them untried once the game has hung, or has been started too often."""
        if self._has_hung or self.lab.starts >= _MOST_STARTS + self.lab.is_running:
            results = [Result() for _ in experiments]
        else:
            left = max(0, _MOST_STARTS - self.lab.starts)
            results = self.lab.run(experiments, self._stage, min(most_starts, left))
        self._has_hung |= any(r.ending and r.ending.reason == "hang" for r in results)
        self.untried += sum(not result.was_tried for result in results)
        return results

    def after(self, steps: Sequence[RunOn]) -> "Bench":
        """Give a bench whose experiments start after these steps. It may raise `NotReached`."""
        other = copy.copy(self)
        other._stage = (*self._stage, *steps, self.park(_SETTLING))
        other.state = self.lab.state(other._stage)
        return other

    def park(self, frames: int, controls: Controls | None = None, at: Vec | None = None) -> RunOn:
        """Run with the ball held where it meets nothing."""
        writes = self.ball.put(at or self.home) if self.ball else ()
        return RunOn(writes, frames, controls, repeats_writes=True)

    def steps(self, shot: Shot, bounds: tuple[float, float] | None = None) -> list[RunOn]:
        """Spell a shot out. It ends early if the ball's centre leaves `bounds`."""
        ball, across = self.ball, 1 - shot.axis
        assert ball
        velocity = along(shot.axis, shot.way * shot.speed, _SLANT * shot.speed)
        places = ball.layout.places[across]
        lane = [write for write in ball.put(shot.start) if (write.table, write.column) in places]
        limits = [ball.bound(shot.axis, *bounds)] if bounds else []
        return [
            RunOn(ball.put(shot.start, velocity)),
            RunOn(lane, max(1, shot.frames - 1), repeats_writes=True, bounds=limits),
        ]

    def measure_steps(self, speed: float) -> list[float]:
        """By axis, how far a shot at this speed really goes in a frame. A game may cap it."""
        ball, frames = self.ball, 2 * self.period
        assert ball
        shots = [Shot(self.home, axis, way, speed, frames) for axis in (0, 1) for way in (-1, 1)]
        steps = [0.0, 0.0]
        for shot, result in zip(shots, self.run([self.steps(s) for s in shots]), strict=True):
            if len(result.frames) == frames:
                gone = (ball.centre(result.frames[-1]) - self.home)[shot.axis] * shot.way / frames
                steps[shot.axis] = max(steps[shot.axis], gone if math.isfinite(gone) else 0.0)
        return steps


def along(axis: int, length: float, across: float) -> Vec:
    return Vec(across, length) if axis else Vec(length, across)
