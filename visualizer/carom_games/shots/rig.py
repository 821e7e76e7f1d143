"""A game that is ready for shots: its ball has been seen to fly on from where it is put."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from msgspec.structs import replace

from carom.geometry import Point, Vec
from carom.run.measured import Outline
from carom_games.lab.results import Result
from carom_games.recording.stored_shots import Placement, Step, Steps
from carom_games.replay.shooter import CannotShoot, Shooter
from carom_games.shots.field import Field
from carom_games.shots.reach import ALIGNED, Flight, Lattice, Reach

_FRAMES = 8
_SAME_PACE = 0.1


@dataclass
class Rig:
    shooter: Shooter
    reach: Reach
    lattice: Lattice
    parking: Vec
    pace: float = 1.0
    """A step, as a multiple of the velocity."""
    frames_per_step: int = 1
    """A game may show several frames for each move of the ball."""
    outlines: list[Outline] = field(default_factory=list)
    """Those that have been measured so far."""

    @classmethod
    def of(cls, shooter: Shooter, reach: Reach) -> "Rig":
        """Try the ball in two directions. It may raise `CannotShoot`."""
        if not shooter.lab.can_rewind:
            raise CannotShoot(f"the game cannot be rewound, since {shooter.lab.why_slow}")
        ball = shooter.ball
        parking = Field(shooter.layout, shooter.state(), ball.size).find_parking()
        rig = cls(shooter, reach, reach.lattice(ball.offsets), parking)
        velocities = [reach.usual.velocity * sign for sign in (1, -1)]
        trials = [[Step(_FRAMES, rig.placement(parking, v, reach.usual))] for v in velocities]
        flights = [
            _measure_flight(parking, velocity, rig.path(result))
            for velocity, result in zip(velocities, shooter.run(trials), strict=True)
        ]
        if not (flights[0] and flights[1]):
            raise CannotShoot("the ball does not fly on from where it is put. Name it with --ball")
        pace, rig.frames_per_step = (flights[0][0] + flights[1][0]) / 2, flights[0][1]
        rig.pace = 1.0 if abs(pace - 1) < _SAME_PACE else pace
        return rig

    def field(self, setup: Sequence[Step] = ()) -> Field:
        shooter = self.shooter
        return Field(shooter.layout, shooter.state(setup), shooter.ball.size, self.outlines)

    def placement(self, centre: Point, velocity: Point, like: Flight | None = None) -> Placement:
        frame = (like or self.reach.usual).frame
        return Placement((centre[0], centre[1]), (velocity[0], velocity[1]), frame)

    @property
    def can_aim_freely(self) -> bool:
        """Whether the ball can go in any direction. Some keep only a sign, or whole pixels."""
        speeds = self.shooter.ball.layout.velocity or ()
        is_whole = all(float(n).is_integer() for one in self.reach.flights for n in one.velocity)
        return not (
            any(speed.is_two_way for speed in speeds) or (is_whole and all(self.lattice.spacing))
        )

    def nearest_velocity(self, way: Vec, like: Flight) -> Vec:
        """Give the velocity that is nearest to a direction, of those that play could give."""
        if self.can_aim_freely:
            return way * like.velocity.length
        return Vec(*map(math.copysign, like.velocity, way))

    def within_reach(self, velocity: Vec, centre: Vec) -> Vec:
        """Slow a ball that is high up, so that it has no more energy than any in the play had."""
        gravity, reach = self.shooter.layout.gravity, self.reach
        if not (gravity and self.can_aim_freely):
            return velocity
        place = centre + Vec(*(self.shooter.ball.offsets.get(ref, 0.0) for ref in reach.refs))
        squares = reach.speeds**2 + 2 * ((np.array(place) - reach.places) @ gravity) / self.pace**2
        most = math.sqrt(max(squares.max(), reach.speeds.min() ** 2))
        return velocity * (most / velocity.length) if velocity.length > most else velocity

    def wind_back(self, centre: Vec, velocity: Vec, steps: float) -> tuple[Vec, Vec]:
        """Give the place and the velocity that a ball had, so many steps before it had these."""
        pull = Vec(*(self.shooter.layout.gravity or (0.0, 0.0)))
        start = centre - velocity * self.pace * steps
        if not any(pull):
            return start, velocity
        count = math.ceil(steps)
        fallen = pull * ((count - 1) * count / 2)
        return start + fallen, velocity - pull * (count / self.pace)

    def change_layout(self, **changes: Any) -> None:
        """Note what an experiment has shown of the game."""
        shooter = self.shooter
        shooter.layout = shooter.replayer.layout = replace(shooter.layout, **changes)

    def wait(self, frames: int, **options: object) -> Step:
        """Make a step in which the ball is kept out of the way."""
        parked = self.placement(self.parking, self.reach.usual.velocity)
        return Step(frames, parked, is_parked=True, **options)  # type: ignore[arg-type]

    @property
    def settle(self) -> Steps:
        """Let a paddle that the play has left moving come to rest."""
        return (self.wait(12),)

    def path(self, result: Result) -> list[Vec]:
        return [self.shooter.ball.centre(state) for state in result.frames]


def _measure_flight(start: Vec, velocity: Vec, path: list[Vec]) -> tuple[float, int] | None:
    """Give the pace and the frames in a step, if the ball flew from `start` along `velocity`."""
    moves = [
        (frame, at) for frame, at in enumerate(path) if at != (path[frame - 1] if frame else start)
    ]
    moves = moves[:4]  # a fast ball soon meets something
    if len(moves) < 2 or not all(math.isfinite(at.length) for _, at in moves):
        return None
    step = (moves[-1][1] - moves[0][1]) / (len(moves) - 1)
    begins_there = (moves[0][1] - start).length <= 2 * step.length + 2
    if not begins_there or step.dot(velocity) <= ALIGNED * step.length * velocity.length:
        return None
    frames = round((moves[-1][0] - moves[0][0]) / (len(moves) - 1))
    is_rounded = all(float(2 * n).is_integer() for n in moves[1][1] - moves[0][1])
    if is_rounded and (step - velocity).length < math.sqrt(2):
        return 1.0, 1 if velocity.length < 1 else frames
    return step.length / velocity.length, frames
