"""Find the walls: where the ball turns with nothing there. A side at which it is lost is open."""

import math
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Literal, NamedTuple

from carom.geometry import Vec
from carom.scene import Ball
from carom_games.boxes import Box, boxes
from carom_games.lab.lab import NotReached
from carom_games.lab.results import State
from carom_games.layout import Body
from carom_games.parts.experiments.bench import Shot, along
from carom_games.parts.experiments.hits import Gun
from carom_games.parts.experiments.outcomes import Outcome, read_shot
from carom_games.parts.experiments.overlap import gap, is_near
from carom_games.protocol import RunOn
from carom_games.shapes import shapes

_FAST, _SLOW = 10.0, 2.0
"""Pixels a frame: to find a wall, and then to measure it."""
_LANES = (0.0, -0.17, 0.17, -0.3, 0.3, -0.08, 0.08)
"""Of the field, from its middle."""
_LANES_TRIED = 3
_FAR_LANES, _FRAMES_LET_GO = (-0.3, 0.3), 6
_BEYOND = 0.25
"""Of the field. A ball that gets so far out is not going to be served again."""
_MOST_FRAMES, _MOST_LEGS = 300, 6
_MOST_OFFSETS = 12
_MOST_DIGS, _MOST_DUG = 4, 40
"""Rounds of hits, and bricks in each."""


class Side(NamedTuple):
    kind: Literal["wall", "lost", "nothing"]
    edge: float | None = None
    """Where the ball's own edge is when it turns, if that could be measured."""


class WallSearch:
    def __init__(
        self, gun: Gun, field: Box, bricks: Sequence[Body], paddles: Sequence[Body], step: Vec
    ) -> None:
        """`step` is the one that the game gave the ball."""
        self._gun, self._bench, self._ball, self._field = gun, gun.bench, gun.ball, field
        self._bricks = [body for body in bricks if not body.is_wall]
        self._paddles, self._own_step = paddles, step
        ball = Ball(0, 0, 0, 0, *gun.ball.size)
        walls = (pair for b in bricks if b.is_wall for pair in shapes(gun.bench.state, b))
        self._slants = [block.grown_by(ball) for _, block in walls]
        self._steps = {speed: gun.bench.measure_steps(speed) for speed in (_FAST, _SLOW)}

    def find(self, axis: int, way: int, is_guarded: bool) -> Side:
        """Shoot at one side. If bricks leave no room in front of it, break a way through them."""
        side, whole = self._shoot(axis, way, is_guarded), self._bench
        if side.kind == "nothing" and not is_guarded:
            with suppress(NotReached):
                self._dig(axis, way)
                side = side if self._bench is whole else self._shoot(axis, way, is_guarded)
            self._bench = whole
        return side

    def _dig(self, axis: int, way: int) -> None:
        """Hit the bricks in the middle lane until they are gone."""
        gun, lane, home = self._gun, self._lane(axis, 0), self._bench.home[axis]
        for _ in range(_MOST_DIGS):
            bricks = self._bricks_in(self._bench.state)
            ahead = [b for b in bricks if gap(b, lane, 1 - axis) < 0 < way * (b[axis] - home)]
            if not 0 < len(ahead) < len(bricks) or not self._bench.lab.is_running:
                return  # the last brick would end the level
            ahead.sort(key=lambda box: way * box[axis])
            shots = (gun.at_face(box, axis, way) for box in ahead[:_MOST_DUG])
            self._bench = self._bench.after([step for s in shots for step in gun.bench.steps(s)])

    def _shoot(self, axis: int, way: int, is_guarded: bool) -> Side:
        """Of several lanes, the furthest turn counts: the others may be at a slant or a bumper."""
        turns: list[tuple[Shot, Outcome]] = []
        step = self._steps[_FAST][axis]
        for shot in self._lanes(axis, way)[:_LANES_TRIED] if step else ():
            outcome = self._fly(shot, step)
            if outcome.kind != "turned" and not is_guarded:
                shot, outcome = self._fly_as_in_play(shot) or (shot, outcome)
            if outcome.kind != "turned":
                return Side("lost" if outcome.kind == "lost" else "nothing")
            is_further = not turns or way * (outcome.furthest - turns[0][1].furthest) > step
            if outcome.frames > 1 and is_further:
                turns = [(shot, outcome)]
            border = self._field[axis] + way * self._field[2 + axis] / 2
            if turns and way * (border - outcome.furthest) <= self._ball.size[axis] / 2 + step:
                break
        if turns and is_guarded and self._is_served_again(*turns[0]):
            return Side("lost")
        return Side("wall", self._measure(*turns[0])) if turns else Side("nothing")

    def _is_served_again(self, shot: Shot, found: Outcome) -> bool:
        """A ball that is held in its lane, and served from close by, seems to turn. Let one go."""
        axis, ball, step = shot.axis, self._ball, self._steps[_FAST][shot.axis]
        place, velocity = found.furthest - 2 * shot.way * step, along(axis, shot.way * _FAST, 1)
        starts = (along(axis, place, self._lane(axis, share)[0]) for share in _FAR_LANES)
        frames = _FRAMES_LET_GO * self._bench.period
        results = self._bench.run([[RunOn(ball.put(start, velocity), frames)] for start in starts])
        paths = ([ball.centre(state)[1 - axis] for state in one.frames] for one in results)
        jump = 3 * _FAST + max(ball.size)
        return any(abs(b - a) > jump for path in paths for a, b in pairwise(path))

    def _paddles_in(self, state: State) -> list[Box]:
        return [box for body in self._paddles for box in boxes(state, body)]

    def _bricks_in(self, state: State) -> list[Box]:
        return [box for body in self._bricks for box in boxes(state, body)]

    def _lane(self, axis: int, share: float) -> Box:
        """Give the box that a ball sweeps across its lane."""
        place, size = round(self._field[1 - axis] + share * self._field[3 - axis]), self._ball.size
        return [place, place, size.x + 2 * _FAST, size.y + 2 * _FAST]

    def _lanes(self, axis: int, way: int) -> list[Shot]:
        """Start each beyond the bricks in it. Those clear of paddles and bricks come first."""
        field, across, size, found = self._field, 1 - axis, self._ball.size, []
        home, paddles = way * self._bench.home[axis], self._paddles_in(self._bench.state)
        last_start = way * field[axis] + (field[2 + axis] - size[axis]) / 2
        every_brick = self._bricks_in(self._bench.state)
        for lane in (self._lane(axis, share) for share in _LANES):
            bricks = (box for box in every_brick if gap(box, lane, across) < 0)
            ends = [way * box[axis] + (box[2 + axis] + size[axis]) / 2 + 1 for box in bricks]
            start = clear_from = max([home, *ends])
            ahead = [box for box in paddles if way * box[axis] + box[2 + axis] > start - size[axis]]
            clearance = min((gap(box, lane, across) for box in ahead), default=math.inf)
            # A computer's paddle would get into the lane, given the time.
            for box in (box for box in ahead if box[2 + axis] <= box[3 - axis]):
                start = max(start, way * box[axis] - box[2 + axis] / 2 - size[axis] - 2 * _FAST)
            ends_at = [along(axis, way * place, lane[across]) for place in (start, last_start)]
            if start < last_start and all(s.least_distance(*ends_at) > _FAST for s in self._slants):
                rank = -min(clearance, field[2 + across] / 8), clear_from > home
                found.append(
                    (rank, Shot(along(axis, way * start, lane[across]), axis, way, _FAST, 0))
                )
        return [shot for _, shot in sorted(found, key=lambda pair: pair[0])]

    def _fly_as_in_play(self, shot: Shot) -> tuple[Shot, Outcome] | None:
        """Fly by the game's own steps, for a test that asks for one exact place."""
        axis, step = shot.axis, abs(self._own_step[shot.axis])
        if step < 1 or step != round(step):
            return None
        ahead = shot.way * (self._bench.home[axis] - shot.start[axis]) % step
        start = along(axis, shot.start[axis] + shot.way * ahead, shot.start[1 - axis])
        own = shot._replace(start=start, speed=step)
        outcome = self._fly(own, step)
        return (own, outcome) if outcome.kind == "turned" else None

    def _fly(self, shot: Shot, step: float) -> Outcome:
        """Fly until it turns, is lost, or is far out. Gravity may make that take several legs.

        A turn at a paddle has no `frames`.
        """
        axis, way, field, total = shot.axis, shot.way, self._field, 0
        far = field[axis] + way * (0.5 + _BEYOND) * field[2 + axis]
        for _ in range(_MOST_LEGS):
            start = shot.start[axis]
            frames = min(math.ceil(abs(far - start) / step) + 2, _MOST_FRAMES)
            low, high = sorted((start - way * step, far))
            steps = self._bench.steps(shot._replace(frames=frames), (low, high))
            (result,) = self._bench.run([steps], most_starts=1)
            outcome = read_shot(self._ball, shot, step, result.frames)
            total += outcome.frames
            if outcome.kind == "turned":
                ball = [*along(axis, outcome.furthest, shot.start[1 - axis]), *self._ball.size]
                paddles = self._paddles_in(result.frames[outcome.frames])
                total *= not any(is_near(ball, box, 2 * step) for box in paddles)
            elif result.ending or not result.frames:
                has_quit = result.ending and result.ending.reason in ("exit", "closed", "waits")
                return outcome._replace(kind="lost" if has_quit else "flew")
            if outcome.kind != "flew" or not outcome.frames or way * (far - outcome.furthest) <= 0:
                break
            shot = shot._replace(start=along(axis, outcome.furthest, shot.start[1 - axis]))
        # A ball that never got going was put inside a wall.
        return outcome._replace(kind=outcome.kind if total else "turned", frames=total)

    def _measure(self, shot: Shot, found: Outcome) -> float:
        """Creep up from starts half a pixel apart. The nearest turn is where the game's test is."""
        axis, way, size = shot.axis, shot.way, self._ball.size[shot.axis]
        fast, slow = self._steps[_FAST][axis], self._steps[_SLOW][axis]
        # Gravity may keep a slow ball from the wall.
        turns = self._creep(shot, found, _SLOW, slow) if slow else []
        turns = turns or self._creep(shot, found, _FAST, fast) or [found]
        # A ball that is put back is seen only short of the test, and any other only beyond it.
        nearest = max if all(turn.waited > self._bench.period for turn in turns) else min
        return way * math.floor(nearest(way * turn.furthest for turn in turns) + size / 2 + 1e-6)

    def _creep(self, shot: Shot, found: Outcome, speed: float, step: float) -> list[Outcome]:
        """List the turns of shots at this speed, whose starts are spread over one step."""
        axis, way = shot.axis, shot.way
        fast = self._steps[_FAST][axis] * self._bench.period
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
        return [outcome for outcome in outcomes if outcome.kind == "turned"]
