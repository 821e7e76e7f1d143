"""Shoot the ball at a box, to see whether anything there is solid."""

import math
from collections.abc import Sequence

from carom.geometry import Point, Vec
from carom_games.boxes import Box
from carom_games.lab.results import State
from carom_games.parts.experiments.bench import Bench, Shot, along
from carom_games.parts.experiments.outcomes import Outcome, read_shot
from carom_games.parts.experiments.overlap import is_near

_SPEED = 4.0
"""Pixels a frame: slow enough for a thin hitbox."""
_MOST_FRAMES = 40


class Gun:
    def __init__(self, bench: Bench) -> None:
        assert bench.ball
        self.bench, self.ball = bench, bench.ball
        self.steps = bench.measure_steps(_SPEED)
        """By axis."""

    def at_face(self, box: Box, axis: int, way: int) -> Shot:
        """Aim from just outside a face, until the ball's centre is well inside."""
        size, step = self.ball.size[axis], self.steps[axis]
        run_up = size / 2 + 1.5 * step
        start = box[axis] - way * (box[2 + axis] / 2 + run_up)
        frames = math.ceil((run_up + min(box[2 + axis] / 2, size)) / step) + self.bench.period
        return Shot(along(axis, start, box[1 - axis]), axis, way, _SPEED, min(frames, _MOST_FRAMES))

    def onto(self, box: Box, shares: Point = (0, 0)) -> Shot:
        """Drop the ball on a box, at these shares of its size from its centre."""
        x, y = (box[axis] + shares[axis] * box[2 + axis] for axis in (0, 1))
        return Shot(Vec(x, y + self.steps[1]), 1, -1, _SPEED, 2 * self.bench.period)

    def at_faces(self, box: Box) -> list[Shot]:
        """Aim at each face, those that look toward the ball's home first."""
        home = self.bench.home
        faces = sorted(
            ((axis, way) for axis in (0, 1) for way in (1, -1)),
            key=lambda f: (f[1] * (box[f[0]] - home[f[0]]) < 0, box[2 + f[0]]),
        )
        return [self.at_face(box, axis, way) for axis, way in faces]

    def is_clear(self, shot: Shot, others: Sequence[Box]) -> bool:
        """Tell whether the ball starts clear of these."""
        return not any(is_near([*shot.start, *self.ball.size], box) for box in others)

    def read(self, shot: Shot, frames: Sequence[State]) -> Outcome:
        return read_shot(self.ball, shot, self.steps[shot.axis], frames[: shot.frames])

    def find_solid(self, targets: Sequence[Box], others: Sequence[Box], field: Box) -> list[bool]:
        """Tell for each box whether most shots at it turn. None may touch `others`, or a wall."""
        aimed = [
            [shot for shot in self.at_faces(box) if self._is_fair(shot, others, field)]
            for box in targets
        ]
        results = iter(self.bench.run([self.bench.steps(s) for shots in aimed for s in shots]))
        turns = [
            sum(self.read(s, next(results).frames).kind == "turned" for s in one) for one in aimed
        ]
        return [0 < count >= len(shots) / 2 for count, shots in zip(turns, aimed, strict=True)]

    def _is_fair(self, shot: Shot, others: Sequence[Box], field: Box) -> bool:
        axis, swept = shot.axis, [*shot.start, *self.ball.size]
        length = (shot.frames - self.bench.period) * self.steps[axis]
        swept[axis] += shot.way * length / 2
        swept[2 + axis] += length
        is_inside = all(
            abs(swept[a] - field[a]) <= (field[2 + a] - swept[2 + a]) / 2 for a in (0, 1)
        )
        return is_inside and not any(is_near(swept, box) for box in others)
