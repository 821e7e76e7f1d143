"""Find the walls: where the ball turns with nothing there. A side at which it is lost is open."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

from carom_games.boxes import Box
from carom_games.parts.experiments.bench import Bench, Shot, along
from carom_games.parts.experiments.outcomes import Outcome, read_shot
from carom_games.parts.experiments.overlap import gap

_FAST, _SLOW = 10.0, 2.0
"""Pixels a frame: to find a wall, and then to measure it."""
_LANES = (0.0, -0.17, 0.17, -0.3, 0.3)
"""Of the field, from its middle."""
_LANES_TRIED = 3
_BEYOND = 0.25
"""Of the field. A ball that gets so far out is not going to be served again."""
_MOST_FRAMES, _MOST_LEGS = 300, 6
_MOST_OFFSETS = 12


class Side(NamedTuple):
    kind: Literal["wall", "lost", "nothing"]
    edge: float | None = None
    """Where the ball's own edge is when it turns, if that could be measured."""


class WallSearch:
    def __init__(
        self, bench: Bench, field: Box, bricks: Sequence[Box], paddles: Sequence[Box]
    ) -> None:
        assert bench.ball
        self._bench, self._ball, self._field = bench, bench.ball, field
        self._bricks, self._paddles = bricks, paddles
        self._steps = {speed: bench.measure_steps(speed) for speed in (_FAST, _SLOW)}

    def find(self, axis: int, way: int, is_guarded: bool) -> Side:
        """Of several lanes, the furthest turn counts: the others may be at a slant or a bumper."""
        turns = []
        if not self._steps[_FAST][axis]:
            return Side("nothing")
        for shot in self._lanes(axis, way)[:_LANES_TRIED]:
            outcome = self._fly(shot)
            if outcome.kind == "lost":
                return Side("lost")
            if outcome.kind == "flew":
                return Side("nothing")
            if not (is_guarded and self._is_at_paddle(shot, outcome)):
                turns.append((shot, outcome))
        if not turns:
            return Side("nothing")
        shot, outcome = max(turns, key=lambda turn: way * turn[1].furthest)
        return Side("wall", self._measure(shot, outcome))

    def _lanes(self, axis: int, way: int) -> list[Shot]:
        """Start each beyond the bricks and paddles in it. Those clear of a paddle come first."""
        field, across, size, found = self._field, 1 - axis, self._ball.size, []
        for share in _LANES:
            lane = [
                *along(axis, 0, field[across] + share * field[2 + across]),
                3 * size.x,
                3 * size.y,
            ]
            ends = [
                way * b[axis] + b[2 + axis] / 2 for b in self._bricks if gap(b, lane, across) < 0
            ]
            start = max([way * self._bench.home[axis], *(end + size[axis] / 2 + 1 for end in ends)])
            ahead = [
                b for b in self._paddles if way * b[axis] + b[2 + axis] / 2 > start - size[axis] / 2
            ]
            # A computer's paddle would get into the lane, given the time.
            start = max([start, *(way * box[axis] for box in ahead if self._is_outer(box, axis))])
            clearance = min((gap(box, lane, across) for box in ahead), default=math.inf)
            shot = Shot(along(axis, way * start, lane[across]), axis, way, _FAST, 0)
            found.append((min(clearance, field[2 + across] / 8), shot))
        found.sort(key=lambda pair: -pair[0])
        return [shot for clearance, shot in found if clearance > 0] or [found[0][1]]

    def _is_outer(self, box: Box, axis: int) -> bool:
        return (
            box[2 + axis] <= box[3 - axis]
            and abs(box[axis] - self._field[axis]) > self._field[2 + axis] / 4
        )

    def _is_at_paddle(self, shot: Shot, outcome: Outcome) -> bool:
        ball = [*along(shot.axis, outcome.furthest, shot.start[1 - shot.axis]), *self._ball.size]
        step = self._steps[_FAST][shot.axis]
        return not outcome.frames or any(
            max(gap(ball, b, 0), gap(ball, b, 1)) < step for b in self._paddles
        )

    def _fly(self, shot: Shot) -> Outcome:
        """Fly until it turns, is lost, or is far out. Gravity may make that take several legs."""
        axis, way, field = shot.axis, shot.way, self._field
        step, total = self._steps[_FAST][axis], 0
        far = field[axis] + way * (0.5 + _BEYOND) * field[2 + axis]
        for _ in range(_MOST_LEGS):
            start = shot.start[axis]
            frames = min(math.ceil(abs(far - start) / step) + 2, _MOST_FRAMES)
            # It is stopped as soon as it is back behind where it started.
            low, high = sorted((start - way * step, far))
            (result,) = self._bench.run(
                [self._bench.steps(shot._replace(frames=frames), (low, high))], 1
            )
            outcome = read_shot(self._ball, shot, step, result.frames)
            total += outcome.frames
            if outcome.kind == "flew" and result.ending:
                return outcome._replace(kind="lost")
            if outcome.kind != "flew" or not outcome.frames or way * (far - outcome.furthest) <= 0:
                break
            shot = shot._replace(start=along(axis, outcome.furthest, shot.start[1 - axis]))
        return outcome._replace(frames=total)

    def _measure(self, shot: Shot, found: Outcome) -> float | None:
        """Creep up from starts half a pixel apart. The nearest turn is where the game's test is."""
        axis, way, size = shot.axis, shot.way, self._ball.size[shot.axis]
        if not found.frames:  # there is no room beyond the bricks
            return None
        fast, slow = self._steps[_FAST][axis], self._steps[_SLOW][axis]
        speed, step = (_SLOW, slow) if slow else (_FAST, fast)
        start = max(way * shot.start[axis], math.floor(way * found.furthest - fast - step - 1))
        frames = min(math.ceil((way * found.furthest + fast - start) / step) + 3, _MOST_FRAMES)
        count = min(_MOST_OFFSETS, math.ceil(2 * step))
        shots = [
            Shot(
                along(axis, way * (start + step * n / count), shot.start[1 - axis]),
                axis,
                way,
                speed,
                frames,
            )
            for n in range(count)
        ]
        results = self._bench.run([self._bench.steps(one) for one in shots])
        outcomes = (
            read_shot(self._ball, s, step, r.frames) for s, r in zip(shots, results, strict=True)
        )
        places = [way * outcome.furthest for outcome in outcomes if outcome.kind == "turned"]
        return way * math.floor(min(places, default=way * found.furthest) + size / 2 + 1e-6)
