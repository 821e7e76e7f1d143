"""Find which of a game's lines and polygons are solid, and how far each reaches."""

import math
from collections.abc import Iterable, Iterator, Sequence
from statistics import median
from typing import NamedTuple

from msgspec.structs import replace

from carom.geometry import Face, Vec
from carom.scene import Ball, Block
from carom.scene.shaping import own_rect
from carom_games.boxes import Box, boxes
from carom_games.lab.results import State
from carom_games.layout import Body, Layout
from carom_games.parts.candidates import Candidate
from carom_games.parts.drawn_shapes import find_holder
from carom_games.parts.experiments.hits import Gun
from carom_games.parts.experiments.overlap import is_near, is_same_place
from carom_games.protocol import RunOn
from carom_games.shapes import is_slanted, is_slanted_way, line_width, shapes

_SPEED, _CREEP = 3.0, 0.5
"""Pixels a frame: to find a face, and then to measure it."""
_ASKEW = 20.0
"""Degrees off the normal. Many games mend a ball that flies along an axis."""
_FIRST_ROWS, _MOST_ROWS, _MOST_FACES, _MEASURED_FACES = 6, 40, 4, 3
_SHARES = (0.5, 0.25, 0.75)
"""The places along a face that are tried, until one has room."""
_OFF_COURSE = 2.5
"""Pixels by which rounding may move a ball."""
_NEAR, _COPY = 3.0, 6.0
"""Pixels: between a face and where it turns the ball; and between a shape and its shadow."""
_BIGGER = 2.5
"""A picture of a brick or a paddle is no more than so many times as long."""


class _Shape(NamedTuple):
    box: Box
    block: Block
    width: float
    """Of its line."""


class _Aim(NamedTuple):
    point: Vec
    normal: Vec

    def velocity(self, speed: float) -> Vec:
        return Vec.polar(speed, (-self.normal).angle + _ASKEW)


class Solid(NamedTuple):
    body: Body
    shapes: list[tuple[Box, Block]]


class SlantSearch:
    def __init__(self, gun: Gun, field: Box, balls: Sequence[Box]) -> None:
        self._bench, self._ball, self._field, self._balls = gun.bench, gun.ball, field, balls
        self._state, self._radius = gun.bench.state, max(gun.ball.size) / 2
        self._disc = Ball(0, 0, 0, 0, 2 * self._radius, 2 * self._radius)
        self._slowness = max(1.0, _SPEED / min(gun.steps))
        self._later: State | None = None
        self.found: list[Solid] = []
        self._passed: list[_Shape] = []

    def find(self, candidates: Sequence[Candidate], known: Sequence[Box], slanted: bool) -> None:
        """Try the tables that have a slant, or else the others. `known` are bricks and paddles."""
        tried = []
        for body in (candidate.body for candidate in candidates):
            rows = self._rows(body)
            if any(is_slanted(row.block) for row in rows) == slanted:
                rows = [row for row in rows if slanted or not _is_among(row.box, known)]
                rows = [] if body.ends and self._are_found(row.block for row in rows) else rows
                tried += [found] if rows and (found := self._try(body, rows, known)) else []
        # Of a shape, its border and its shadow, the one that the ball turns at is the truest.
        for _, solid in sorted(tried, key=lambda pair: pair[0]):
            if not self._are_found(block for _, block in solid.shapes):
                self.found.append(solid)

    def _are_found(self, blocks: Iterable[Block]) -> bool:
        taken = [block for solid in self.found for _, block in solid.shapes]
        return all(_is_copy(block, taken) for block in blocks)

    def _rows(self, body: Body) -> list[_Shape]:
        """List those that are in the field, and are no part of a ball's picture."""
        table = self._state.get(body.table)
        width = max(map(line_width, table.rows), default=0.0) if table and not body.ends else 0.0
        rows = [
            _Shape(box, block, width)
            for box, block in shapes(self._state, body)
            if is_near(box, self._field) and max(box[2:]) > self._radius
            if not any(is_same_place(box, b) and max(box[2:]) < 3 * max(b[2:]) for b in self._balls)
        ]
        return sorted(rows, key=lambda row: math.dist(row.box[:2], self._bench.home))

    def _try(
        self, body: Body, rows: Sequence[_Shape], known: Sequence[Box]
    ) -> tuple[tuple[float, int], Solid] | None:
        """Give the body of the solid rows, with how well it fits."""
        hits = self._shoot(rows[:_FIRST_ROWS], known)
        if not body.ends and len(rows) <= _FIRST_ROWS:  # more lines than that are a pattern
            self._passed += [row for row, aims in zip(rows, hits, strict=True) if aims == []]
        if not any(hits) or self._spins(body):
            return None
        hits += self._shoot(rows[_FIRST_ROWS:_MOST_ROWS], known)
        struck = [(row, aim) for row, aims in zip(rows, hits, strict=False) for aim in aims or ()]
        struck.sort(key=lambda pair: not is_slanted_way(pair[1].normal))
        reaches = [self._measure(aim, row.width) for row, aim in struck[:_MEASURED_FACES]]
        known_reaches = [r for r in reaches if r is not None] or [math.nan]
        reach, is_even = median(known_reaches), max(known_reaches) - min(known_reaches) <= 1
        width = rows[0].width
        radius = min((0.0, width / 2, width), key=lambda r: abs(r - reach))
        # A thick wall may be drawn by its middle.
        is_thick = is_even and _NEAR / 2 < reach - radius <= self._radius
        if is_thick and len(rows[0].block.points) == 2:
            radius = round(2 * reach) / 2
        error = abs(radius - reach)
        if body.ends and not (error <= _NEAR / 2 and self._is_straight(*struck[0], reach)):
            return None  # any four numbers make a line, and something else may lie on it
        pictured = [(row, box) for row in rows for box in known if _is_picture_of(row.box, box)]
        if 2 * len(pictured) > len(rows) and not (error <= _NEAR / 2 or _is_turned(*pictured[0])):
            return None  # it only decorates a box
        passed = [row.box for row, aims in zip(rows, hits, strict=False) if aims == []]
        if len(passed) == len(rows) or (len(rows) > _MOST_ROWS and 2 * len(passed) > _MOST_ROWS):
            return None
        body = replace(body, radius=radius, left_out=tuple((x, y, w, h) for x, y, w, h in passed))
        solid = shapes(self._state, body)
        holder = find_holder(self._state, [block for _, block in solid])
        is_wall = not self._breaks(body, [aim for _, aim in struck[:_MEASURED_FACES]])
        name = self._state[holder.table].info.name if holder else ""
        body = replace(body, name=name or body.name, holder=holder, is_wall=is_wall)
        return (round(error) if error == error else math.inf, -len(solid)), Solid(body, solid)

    def _is_straight(self, row: _Shape, aim: _Aim, reach: float) -> bool:
        """Tell whether the ball turns just as near to this face on each side of the aim."""
        along = aim.normal.perpendicular() * (math.hypot(*row.box[2:]) / 5)
        gaps = [self._measure(aim._replace(point=aim.point + along * n), 0.0) for n in (-1, 1)]
        return all(gap is not None and abs(gap - reach) <= _NEAR / 3 for gap in gaps)

    def _spins(self, body: Body) -> bool:
        """A face that swings, as a flipper's does, strikes the ball as no still one would."""
        if self._later is None:
            frames = self._bench.run([[self._bench.park(4 * self._bench.period)]])[0].frames
            self._later = frames[-1] if frames else self._state
        then, now = (boxes(state, body) for state in (self._state, self._later))
        return len(then) == len(now) and any(
            math.dist(a[2:], b[2:]) > 1e-3 for a, b in zip(then, now, strict=True)
        )

    # Shooting

    def _shoot(self, rows: Sequence[_Shape], known: Sequence[Box]) -> list[list[_Aim] | None]:
        """List for each shape the faces that turn the ball. None if no shot gets to it."""
        aims = [self._aims(row, known) for row in rows]
        trials = [
            trial
            for row, own in zip(rows, aims, strict=True)
            for aim in own
            for trial in ([self._shot(aim, row.width)], self._free_flight(aim, row.width))
        ]
        results = iter(self._bench.run(trials))
        found: list[list[_Aim] | None] = []
        for row, own in zip(rows, aims, strict=True):
            turns = [self._turns_at(row, next(results).frames, next(results).frames) for _ in own]
            turned = [aim for aim, has_turned in zip(own, turns, strict=True) if has_turned]
            found.append(turned if turned or False in turns else None)
        return found

    def _start(self, aim: _Aim, width: float) -> Vec:
        return aim.point + aim.normal * (1.5 * self._radius + width + 2 * _SPEED)

    def _aims(self, row: _Shape, known: Sequence[Box]) -> list[_Aim]:
        others = [box for box in known if not _is_picture_of(row.box, box)]

        def has_room(aim: _Aim) -> bool:
            ends = self._start(aim, row.width), aim.point + aim.normal * self._radius
            balls = [[*end, *self._ball.size] for end in ends]
            is_inside = all(is_near(ball, self._field, -2 * self._radius - 2) for ball in balls)
            is_clear = not any(is_near(b, box, 2) for b in balls for box in (*others, *self._balls))
            return is_inside and is_clear and row.block.grown_by(self._disc).distance(ends[0]) > 0

        def rank(face: Face) -> tuple[bool, float]:
            return not is_slanted_way(face.normal), -(face.end - face.start).length

        aims = []
        for face in sorted(row.block.faces(), key=rank):
            places = (_Aim(face.start + (face.end - face.start) * s, face.normal) for s in _SHARES)
            aims += list(filter(has_room, places))[:1]
        return aims[:_MOST_FACES]

    def _shot(self, aim: _Aim, width: float) -> RunOn:
        """Fly until the ball's centre is past the face."""
        start, velocity = self._start(aim, width), aim.velocity(_SPEED)
        steps = ((start - aim.point).length / -velocity.dot(aim.normal) + 2) * self._slowness
        return RunOn(self._ball.put(start, velocity), math.ceil(steps))

    def _free_flight(self, aim: _Aim, width: float) -> list[RunOn]:
        """Take that shot's steps where nothing is in the way: each from the same place."""
        first = RunOn(self._ball.put(self._bench.home, aim.velocity(_SPEED)))
        return [
            first,
            *[RunOn(self._ball.put(self._bench.home))] * (self._shot(aim, width).frames - 1),
        ]

    def _turns_at(self, row: _Shape, shot: Sequence[State], free: Sequence[State]) -> bool | None:
        """Tell whether the shot leaves its course at this shape. None if it does so before."""
        if not (shot and free):
            return None
        ball, grown, home = self._ball, row.block.grown_by(self._disc), self._bench.home
        place = ball.centre(shot[0]) - (ball.centre(free[0]) - home)
        for number, (state, alone) in enumerate(zip(shot, free, strict=False)):
            place, velocity = place + (ball.centre(alone) - home), ball.velocity(alone)
            is_turned = (ball.velocity(state) - velocity).length > velocity.length / 4
            if is_turned or not (ball.centre(state) - place).length <= _OFF_COURSE:
                is_there = grown.distance(place) <= row.width + self._radius / 2 + 1
                return True if number and is_there else None
            place = ball.centre(state)
        # Gravity may bend a slow shot away.
        return False if min(grown.distance(ball.centre(s)) for s in shot) < -1 else None

    def _measure(self, aim: _Aim, width: float) -> float | None:
        """Bring the ball ever nearer to a face. Give the gap at its rim when the game reacts."""
        ball, bench = self._ball, self._bench
        for speed in (_CREEP, _SPEED):
            velocity = aim.velocity(speed)
            free = bench.run([[RunOn(ball.put(bench.home, velocity), bench.period)]])[0].frames
            step = ball.centre(free[-1]) - bench.home if free else Vec(0.0, 0.0)
            if step.dot(aim.normal) < -speed / 4 and ball.velocity(free[-1]).dot(aim.normal) < 0:
                break
        else:
            return None
        first, after = width + self._radius + _NEAR, ball.velocity(free[-1])
        gaps = [first - _CREEP * n for n in range(int((first + self._radius + _NEAR) / _CREEP))]
        places = [aim.point + aim.normal * (self._radius + gap) for gap in gaps]
        trials = [[RunOn(ball.put(place - step, velocity), bench.period)] for place in places]
        for gap, result in zip(gaps, bench.run(trials), strict=True):
            if result.frames and (ball.velocity(result.frames[-1]) - after).length > speed / 4:
                return None if gap == first else gap + _CREEP / 2
        return None

    def _breaks(self, body: Body, aims: Sequence[_Aim]) -> bool:
        """Tell whether a few hits take any of its shapes away."""
        width, count = 2 * body.radius, len(boxes(self._state, body))
        hits = ([self._shot(aim, width), self._bench.park(3)] for aim in aims)
        results = self._bench.run([hit * _FIRST_ROWS for hit in hits])
        return any(len(boxes(state, body)) < count for one in results for state in one.frames)

    # The result

    def put_into(self, layout: Layout) -> Layout:
        """Add the solid shapes, in place of the boxes that stood for them."""
        paddles, blocks = list(layout.paddles), list(layout.blocks)
        for body, own in self.found:
            for number, paddle in enumerate(paddles):
                standing = boxes(self._state, paddle)
                if len(own) == len(standing) == 1 and _is_picture_of(own[0][0], standing[0]):
                    paddles[number] = replace(body, name=paddle.name, is_wall=False, left_out=())
                    break
            else:
                lanes = [box for paddle in paddles for box in boxes(self._state, paddle)]
                if not any(_is_picture_of(box, lane) for box, _ in own for lane in lanes):
                    rest = (self._without(other, body, own) for other in blocks)
                    blocks = [*filter(None, rest), body]
        passed = tuple(dict.fromkeys((*layout.passed_slants, *self._name_passed_walls())))
        return replace(layout, paddles=tuple(paddles), blocks=tuple(blocks), passed_slants=passed)

    def _name_passed_walls(self) -> Iterator[str]:
        """Name what keeps each slanted line that meets the field's edge, and turns no ball."""
        for block in (row.block for row in self._passed):
            is_a_line = len(block.points) == 2 and is_slanted(block)
            is_inside = all(is_near([*p, 0, 0], self._field, -self._radius) for p in block.points)
            if is_a_line and not is_inside and not self._are_found([block]):
                holder = find_holder(self._state, [block])
                yield from [self._state[holder.table].info.name] if holder else []

    def _without(self, body: Body, shaped: Body, own: Sequence[tuple[Box, Block]]) -> Body | None:
        """Leave out the rows that are these shapes. Give None if no row is left."""
        rows = boxes(self._state, body)
        is_holder = shaped.holder and shaped.holder.table == body.table and len(rows) == len(own)
        same = [row for row in rows if any(_is_picture_of(box, row) for box, _ in own)]
        if body.has_points or not (same or is_holder):
            return body
        if is_holder or len(same) == len(rows):
            return None
        return replace(body, left_out=(*body.left_out, *((x, y, w, h) for x, y, w, h in same)))


def _is_picture_of(shape: Box, box: Box) -> bool:
    lengths = sorted((max(shape[2:]), max(box[2:])))
    return is_same_place(shape, box) and lengths[1] <= _BIGGER * lengths[0]


def _is_among(box: Box, others: Sequence[Box]) -> bool:
    return any(is_same_place(box, other) for other in others)


def _is_turned(row: _Shape, box: Box) -> bool:
    """Tell whether the shape is this very box, drawn at an angle."""
    rect = own_rect(row.block)
    sizes = zip(sorted(rect[2:]), sorted(box[2:]), strict=True) if rect else ()
    return bool(rect and row.block.angle) and all(abs(a - b) <= _NEAR for a, b in sizes)


def _is_copy(block: Block, others: Sequence[Block]) -> bool:
    return any(all((o.nearest(p) - p).length <= _COPY for p in block.points) for o in others)
