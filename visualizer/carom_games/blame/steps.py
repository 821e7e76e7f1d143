"""The lines that ran in some frames, each with what it did to one ball."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from typing import NamedTuple

from carom_games.capture import Capture
from carom_games.game import Runtime
from carom_games.layout import Layout, Ref
from carom_games.parts.words import words
from carom_games.protocol import LARGEST, RanLine, Row, SourceFile, Statement
from carom_games.replay.ball_values import BallValues, find_ball

_MOST_CONTINUED = 6
_GENTLE = 0.1
"""Of the speed: the most that drag takes in one frame."""
_ON_AN_AXIS = re.compile(r"(?:d|v|vel|dir|speed|change)?([xy01])(?:v|vel|dir|speed|change)?")
Pair = tuple[float, float]
Place = tuple[str, int]
"""A file, and a line of it."""


class Step(NamedTuple):
    line: RanLine
    frame: int
    place: int
    """Among the lines of its frame."""
    box: tuple[float, ...]
    """The ball's centre and size, after it."""
    velocity: Pair
    """After it. NaN if the game's variables for it are not known."""
    shift: Pair
    """How far it moved the ball."""
    push: Pair
    """What it added to the velocity."""
    flips: tuple[int, ...]
    """The axes on which it reversed the ball."""

    @property
    def moved(self) -> float:
        return math.hypot(*self.shift)

    @property
    def is_push(self) -> bool:
        """Whether it changed the ball's velocity."""
        return abs(self.push[0]) + abs(self.push[1]) > 0

    @property
    def where(self) -> Place:
        return self.line.file, self.line.number


class Sources:
    """The game's files, read once."""

    def __init__(self, runtime: Runtime) -> None:
        self._of: Callable[[str], SourceFile] = cache(runtime.read_source)

    def text(self, place: Place) -> str:
        return "".join(self._of(place[0]).lines[place[1] - 1 : place[1]]).strip()

    def rest(self, place: Place) -> tuple[str, ...]:
        file, first = place
        own = [n for n, statement in self.statements(file).items() if statement.line == first < n]
        return tuple(self.text((file, number)) for number in own[:_MOST_CONTINUED])

    def join(self, files: Iterable[str]) -> str:
        return "".join(line for file in files for line in self._of(file).lines)

    def statements(self, file: str) -> dict[int, Statement]:
        return self._of(file).statements

    def statement(self, place: Place) -> Statement:
        return self.statements(place[0]).get(place[1]) or Statement(place[1])

    def count_calls(self, function: str, files: Iterable[str]) -> int:
        """Count the statements that call a function of this name."""
        return sum(function in s.calls for f in files for s in set(self.statements(f).values()))

    def has_other_branch(self, test: Place) -> bool:
        return any(test[1] in other.if_false for other in self.statements(test[0]).values())


def steps_of(capture: Capture, layout: Layout, frame: int, number: int) -> list[Step]:
    """List a frame's lines. There are none if it was not traced, or had no such ball."""
    lines = capture.trace_of(frame)
    ball = lines and find_ball(layout, capture, frame - 1, number)
    return list(_Follower(capture, ball, frame).follow(lines)) if lines and ball else []


def drop_steady_forces(steps: dict[int, list[Step]]) -> dict[int, list[Step]]:
    """Clear the pushes of gravity and drag, which are no bounce even at the top of an arc.

    Such a line changes the velocity in every frame: alike each time, or only a little.
    """
    runs: dict[Place, list[Step]] = {}
    for step in (step for own in steps.values() for step in own if step.is_push):
        runs.setdefault(step.where, []).append(step)

    def is_steady(own: list[Step]) -> bool:
        is_alike = len({(sign(step.push[0]), sign(step.push[1])) for step in own}) == 1
        is_small = all(math.hypot(*s.push) < _GENTLE * math.hypot(*s.velocity) for s in own)
        is_drag = is_small and sum(bool(step.flips) for step in own) < 2  # or it is a slow rattle
        return len({step.frame for step in own}) == len(steps) > 1 and (is_alike or is_drag)

    steady = {place for place, own in runs.items() if is_steady(own)}
    if not steady:
        return steps
    return {
        frame: [s._replace(push=(0, 0), flips=()) if s.where in steady else s for s in own]
        for frame, own in steps.items()
    }


class _Follower:
    def __init__(self, capture: Capture, ball: BallValues, frame: int) -> None:
        self._capture, self._ball, self._row, self._frame = capture, ball.layout, ball.row, frame
        self._at_start, self._is_alone = ball.read, ball.is_alone
        self._known: dict[Ref, float] = {}
        self._changed: dict[str, list[Row]] = {}

    def _read(self, ref: Ref) -> float:
        rows = self._changed.get(ref[0])
        if rows is None:
            if ref not in self._known:
                self._known[ref] = self._at_start(ref)
            return self._known[ref]
        columns = self._capture.tables[ref[0]].info.columns
        row = rows[min(self._row, len(rows) - 1)] if rows else ()
        value = dict(zip(columns, row, strict=False)).get(ref[1])
        return math.nan if value is None else math.inf if abs(value) > LARGEST else value

    def _state(self) -> tuple[tuple[float, ...], Pair]:
        ball = self._ball
        box = tuple(part.of(partial(self._column, ball.body.table)) for part in ball.body.box)
        if ball.velocity is None:
            return box, (math.nan, math.nan)
        return box, (float(ball.velocity[0].of(self._read)), float(ball.velocity[1].of(self._read)))

    def _column(self, table: str, column: str) -> float:
        return self._read((table, column))

    def follow(self, lines: list[RanLine]) -> Iterator[Step]:
        box, velocity = self._state()
        signs = [sign(part) for part in velocity]
        """As the last line left them, in the ball's own variables or in copies of those."""
        for place, line in enumerate(lines):
            before, went, flips = box, velocity, []
            if line.ball_rows:
                self._changed |= line.ball_rows
                box, velocity = self._state()
            for axis in (0, 1):
                if sign(velocity[axis]) not in (0, sign(went[axis])):
                    flips += [axis] if signs[axis] == -sign(velocity[axis]) else []
                    signs[axis] = sign(velocity[axis])
            if line.assigned and (velocity == went or self._ball.velocity is None):
                for axis in self._copies_flipped(line, signs, velocity):
                    flips.append(axis)
                    signs[axis] *= -1
            shift = box[0] - before[0], box[1] - before[1]
            push = velocity[0] - went[0], velocity[1] - went[1]
            yield Step(line, self._frame, place, box, velocity, shift, push, tuple(flips))

    def _copies_flipped(self, line: RanLine, signs: list[int], velocity: Pair) -> Iterator[int]:
        """A game may copy its velocity into local variables, turn those, and write them back."""
        speeds = self._ball.velocity
        for name, change in line.assigned.items():
            old, new = change.before, change.after
            for item, (a, b) in enumerate(zip(old, new, strict=False)):
                axis = item if len(old) == 2 else axis_in(name)
                if a * b >= 0 or axis is None:
                    continue
                if speeds is None:
                    yield from [axis] if a == -b else []
                elif self._is_alone and name.isidentifier():
                    own = self._read(speeds[axis].value)
                    if a == own * signs[axis] * sign(velocity[axis]):
                        yield axis


def sign(value: float) -> int:
    return (value > 1e-9) - (value < -1e-9)


def axis_in(name: str) -> int | None:
    """Find the axis that a variable's name stands for.

    >>> [axis_in(name) for name in ("ballDx", "self.y_speed", "vel[1]", "hit_index")]
    [0, 1, 1, None]
    """
    found = (_ON_AN_AXIS.fullmatch(word) for word in words(name.rpartition(".")[2]))
    return next((int(match[1] in "y1") for match in found if match), None)
