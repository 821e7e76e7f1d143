"""What a shot did to the whole game, and whether changed code does the same."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from carom.geometry import Vec
from carom_games.boxes import boxes, read
from carom_games.lab.results import Result, State, TableNow
from carom_games.layout import Body
from carom_games.recording.stored_shots import Shot
from carom_games.replay.shooter import Shooter

_ROWS = ("", -1)
"""Stands for a column and a row, in the key of a table's length."""
_GAINS, _STEERING = 1.0005, 0.5
Key = tuple[str, str, int]
"""A table, a column and a row."""


class Change(NamedTuple):
    before: float
    after: float

    def is_like(self, other: "Change") -> bool:
        """A score has the same step. A value that a hit only works out has the same end."""
        step, other_step = self.after - self.before, other.after - other.before
        return math.isclose(self.after, other.after) or math.isclose(step, other_step, abs_tol=1e-9)


def changed_keys(before: State, after: State) -> Iterator[Key]:
    for key, now in after.items():
        then = before.get(key)
        if then is now or then is None or now.info.kind in ("drawn", "clock"):
            continue
        if len(then.rows) != len(now.rows):
            yield key, *_ROWS
            continue
        for row, (old, new) in enumerate(zip(then.rows, now.rows, strict=True)):
            if old != new:
                columns = zip(now.info.columns, old, new, strict=False)
                yield from ((key, column, row) for column, a, b in columns if a != b)


def _value(state: State, key: Key) -> float:
    if key[1:] == _ROWS:
        return len(state[key[0]].rows) if key[0] in state else math.nan
    return read(state, key[:2], key[2])


def _bricks(body: Body, table: TableNow, other: TableNow) -> set[tuple[float, ...]]:
    """Give the box and the health of each brick whose row the other table lacks."""
    same = set(map(id, other.rows))
    singles = (
        {body.table: TableNow(table.info, [row])} for row in table.rows if id(row) not in same
    )
    alone, ref = replace(body, row=None), (body.table, body.health or "")
    return {
        (*box, read(one, ref) if body.health else 0.0)
        for one in singles
        for box in boxes(one, alone)
    }


class Effects:
    """The first hit of one shot. That is the first frame with a turn, or with damage."""

    def __init__(self, shooter: Shooter, shot: Shot, result: Result) -> None:
        self._layout, self.result, ball = shooter.layout, result, shooter.ball
        self.states = [shooter.state(shot.setup), *result.frames]
        self.path = [ball.centre(state) for state in result.frames]
        velocities = [ball.velocity(state) for state in result.frames]
        self.comes = velocities[0] if velocities else Vec(0, 0)
        turns = (n for n, v in enumerate(velocities) if (v - self.comes).length > 0.05 * v.length)
        turn = next(turns, len(velocities))
        frames = range(1, min(turn + 1, len(velocities)))
        first = next((n for n in frames if self._damage(n, n + 1)), turn)
        self.frame = first if first < len(velocities) else None
        """Its place in the result."""
        self._span = first, min(first + 1 + shooter.lag, len(velocities))
        self.leaves = velocities[self._span[1] - 1] if velocities else self.comes
        self.course = (
            tuple(self.path),
            tuple(velocities),
            frozenset(self._damage(0, len(velocities))),
        )
        """All that the referee judges it by."""
        self.sounds = sorted(name for frame, name in result.sounds if frame == self.frame)

    def _damage(self, first: int, last: int) -> set[tuple[float, ...]]:
        before, after = self.states[first], self.states[last]
        tables = (
            (body, before.get(body.table), after.get(body.table)) for body in self._layout.blocks
        )
        return {
            brick[:4]
            for body, then, now in tables
            if then and now and then is not now
            for brick in _bricks(body, then, now) - _bricks(body, now, then)
        }

    @cached_property
    def damaged(self) -> set[tuple[float, ...]]:
        return self._damage(*self._span)

    @cached_property
    def keys(self) -> set[Key]:
        """The numbers that change at the hit."""
        return set(changed_keys(*(self.states[n] for n in self._span)))

    def change(self, key: Key) -> Change:
        return Change(*(_value(self.states[n], key) for n in self._span))

    @property
    def speeds_up(self) -> bool:
        return self.leaves.length > _GAINS * self.comes.length


class Comparison:
    """Holds changed code to what the old code did."""

    def __init__(self, shooter: Shooter, good: Sequence[tuple[Shot, Effects]]) -> None:
        self._passing = {ref for ball in shooter.layout.balls for ref in ball.refs}
        """The ball's own columns, and those that change in flight. Its path may shift those."""
        alike: dict[str, list[Effects]] = {}
        for shot, effects in good:
            if shot.is_square_on and effects.frame is not None:
                alike.setdefault(shot.surface, []).append(effects)
                flight = effects.states[1], effects.states[max(1, effects.frame)]
                self._passing.update(key[:2] for key in changed_keys(*flight))
        self._usual = {s: set.intersection(*map(self._lasting, own)) for s, own in alike.items()}
        """By surface: what every plain hit changes, such as the score."""
        self._speeding = {s for s, own in alike.items() if all(one.speeds_up for one in own)}

    def _lasting(self, effects: Effects) -> set[Key]:
        return {key for key in effects.keys if key[:2] not in self._passing}

    def difference(self, shot: Shot, old: Effects, new: Effects, was_good: bool) -> str:
        """Name what the new code changes that it should not. It is empty if there is nothing."""
        if old.course == new.course:
            return _in_whole_state(old, new)
        is_alike = old.frame is not None and new.frame is not None
        if not is_alike or bool(old.damaged) != bool(new.damaged) or "a wall" in shot.aim:
            return ""
        is_same_hit = old.frame == new.frame and old.damaged == new.damaged
        is_same_turn = is_same_hit and old.leaves == new.leaves
        usual = self._usual.get(shot.surface, set()) & old.keys
        for key in self._lasting(old) | self._lasting(new) if is_same_turn and was_good else usual:
            then, now = old.change(key), new.change(key)
            is_kept = then.is_like(now) if is_same_hit else now.before != now.after
            if not (is_kept or math.isnan(sum((*then, *now)))):
                return _name(old.states[0], key)
        has_lost_sound = old.sounds and not new.sounds
        if old.sounds != new.sounds if is_same_turn and was_good else has_lost_sound:
            return "the sounds"
        if shot.surface in self._speeding and old.speeds_up and not new.speeds_up:
            return "how the ball speeds up"
        if was_good and shot.is_square_on:
            steers = old.leaves[1 - shot.axis] != old.comes[1 - shot.axis] and not is_same_hit
            if (old.leaves - new.leaves).length > (
                _STEERING if steers else 1e-6
            ) * old.leaves.length:
                return "how the ball leaves a plain hit"
        return ""


def _in_whole_state(old: Effects, new: Effects) -> str:
    if old.result.sounds != new.result.sounds:
        return "the sounds"
    ends = [(one.states[1], one.states[-1]) for one in (old, new)]
    for key in sorted({*changed_keys(*ends[0]), *changed_keys(*ends[1])}):
        then, now = (Change(_value(first, key), _value(last, key)) for first, last in ends)
        if not (then.is_like(now) or math.isnan(sum((*then, *now)))):
            return _name(old.states[0], key)
    return ""


def _name(state: State, key: Key) -> str:
    name = state[key[0]].info.name if key[0] in state else ""
    is_scope = key[0] in state and state[key[0]].info.kind == "names"
    return f"`{key[1] if is_scope else name + key[1]}`"
