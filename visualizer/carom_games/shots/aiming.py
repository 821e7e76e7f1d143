"""Work out one shot: where to put the ball, so that it touches a given point in a given way."""

import itertools
import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from carom.geometry import Rect, Vec
from carom.run.house_rules.sides import SIDES
from carom_games.protocol import Controls
from carom_games.recording.stored_shots import Box, Shot, Step, Steps, Surface
from carom_games.shots.field import Field, box_of, on_axes
from carom_games.shots.reach import Flight
from carom_games.shots.rig import Rig
from carom_games.shots.serves import Loss

LEAD = 3
"""Steps of free flight before the touch. The referee needs two."""
_AFTER, _MOST_STEPS = 7, 400
_PHASES = (0.5, 0.15, 0.85, 0.0, 0.35, 0.7, 0.97)
"""How far into its step the ball is when it touches."""


class Touch(NamedTuple):
    centre: Vec
    """Of the ball."""
    axis: int
    ways: Vec
    """The signs of its velocity."""
    normal: Vec | None = None
    """If it need not be along `axis`."""


class LongFrame(NamedTuple):
    delay: float
    after: int
    """The frame that is long comes so many after the delay."""


class Gunner:
    """Aims at things as they stand after one setup. Velocities and phases are taken in turn."""

    def __init__(self, rig: Rig, setup: Steps, losses: Mapping[str, Loss]) -> None:
        self.rig, self.setup, self.field, self._losses = rig, setup, rig.field(setup), losses
        self._flights, self._phases = itertools.cycle(rig.reach.flights), itertools.cycle(_PHASES)
        self.shots: list[Shot] = []

    def aim(
        self,
        name: str,
        surface: Surface,
        target: Box | None,
        touch: Touch,
        flight: Flight | None = None,
        *,
        is_square_on: bool = False,
        controls: Sequence[Controls] = (),
        long_frame: LongFrame | None = None,
        run_up: float = 0.0,
    ) -> None:
        """Add the shot, if play could make it. `controls` are for its first frames.

        The ball starts at least `run_up` from the face.
        """
        rig, field, flight = self.rig, self.field, flight or next(self._flights)
        if not (flight.velocity[touch.axis] or controls):
            flight = rig.reach.usual
        velocity = Vec(touch.ways.x * flight.velocity.x, touch.ways.y * flight.velocity.y)
        velocity = rig.within_reach(velocity, touch.centre)
        step, phase = velocity * rig.pace, next(self._phases)
        # Rounding may keep a ball level, whatever its velocity.
        if not (controls or (step[touch.axis] and np.ptp(rig.reach.places[:, touch.axis]))):
            return
        for lead in _leads(field, target, step, fixed=bool(controls or long_frame)):
            lead = max(lead, math.ceil(run_up / abs(step[touch.axis])) if run_up else 0)
            early = lead if controls else lead - 1 + max(phase, 1e-9)
            start, launch = rig.wind_back(touch.centre, velocity, early)
            start = rig.lattice.snap(start)
            end = start + step * (lead - 1) if launch == velocity else touch.centre - step * phase
            if self._can_fly(start, end, target if controls else None):
                break
        else:
            return
        depth = min(target[2 + touch.axis], 4 * max(field.half)) if target else 0.0
        within = self._room(start, touch.centre, step, depth + 3 * max(field.half))
        if touch.normal:  # it may leave in any direction
            within = self._room(start, touch.centre, step, depth + 3 * max(field.half), True)
        if long_frame:
            within = box_of(field.arena.grown(4 * max(field.half)))
        across = max(abs(step[touch.axis]), step.length / 4)
        count = lead + _AFTER + min(_MOST_STEPS, math.ceil((depth + 3 * max(field.half)) / across))
        frames, ball = count * rig.frames_per_step, rig.placement(start, launch, flight)
        steps = _steps(Step(frames, ball), controls, long_frame)
        shot = Shot(name, surface, steps, within, self.setup, target, touch.axis, is_square_on)
        if touch.normal:
            shot = replace(shot, normal=(round(touch.normal.x, 6), round(touch.normal.y, 6)))
        if not any(other.steps == steps for other in self.shots):
            self.shots.append(shot)

    def _can_fly(self, start: Vec, end: Vec, but: Box | None) -> bool:
        is_in_play = all(
            SIDES[side][1] * (loss.at - end[SIDES[side][0]]) > 0
            for side, loss in self._losses.items()
        )
        return is_in_play and self.field.is_clear(start, end, but)

    def _room(self, start: Vec, touch: Vec, step: Vec, depth: float, is_wide: bool = False) -> Box:
        """Let the ball go right through, or some steps back. Stop it short of ending the game."""
        beyond = touch + step.unit() * (depth + 2 * step.length)
        back = (5 * step.length,) * 2 if is_wide else (4 * abs(step.x), 4 * abs(step.y))
        room = Rect.around(start, touch, beyond).grown(
            *(max(self.field.half) / 2 + n for n in back)
        )
        corners = [[room.left, room.top], [room.right, room.bottom]]
        for side, (axis, sign) in SIDES.items():  # far enough through a wall to be sure of it
            wall = sign * getattr(self.field.inside, side)
            if side not in self.field.open and sign * corners[sign > 0][axis] > wall:
                far = wall + 2 * self.field.half[axis] + 3 * step.length
                corners[sign > 0][axis] = sign * max(far, sign * corners[sign > 0][axis])
        for side, loss in self._losses.items():
            axis, sign = SIDES[side]
            last = sign * loss.at - (1.5 * abs(step[axis]) if loss.is_costly else -step.length)
            last = max(last, sign * touch[axis] + abs(step[axis]))
            corners[sign > 0][axis] = sign * min(sign * corners[sign > 0][axis], last)
        return box_of(Rect.around(*(Vec(*corner) for corner in corners)))


def _leads(field: Field, target: Box | None, step: Vec, fixed: bool) -> list[int]:
    """The ball must start outside a hitbox that is larger than its block."""
    if fixed or target is None:
        return [LEAD]
    extra = math.ceil(field.excess / max(abs(step.x), abs(step.y)))
    return [LEAD + more for more in dict.fromkeys((0, extra, 2 * extra))]


def _steps(whole: Step, controls: Sequence[Controls], long_frame: LongFrame | None) -> Steps:
    if long_frame:
        first = max(1, LEAD - 1 - long_frame.after)
        return Step(first, whole.ball), Step(whole.frames, delay=long_frame.delay)
    held = [(one, len(list(alike))) for one, alike in itertools.groupby(controls)]
    steps = [Step(count, None if n else whole.ball, one) for n, (one, count) in enumerate(held)]
    return (*steps, Step(whole.frames - len(controls))) if steps else (whole,)


def on_face(field: Field, box: Box, axis: int, side: int, offset: float, way: int) -> Touch:
    """Touch the face on this side of a box, so far along from its middle, and going that way."""
    centre = Vec(*box[:2]) + on_axes(axis, side * (box[2 + axis] / 2 + field.half[axis]), offset)
    return Touch(centre, axis, on_axes(axis, -side, way))
