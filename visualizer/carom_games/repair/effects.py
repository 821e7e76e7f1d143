"""What a shot did to the whole game, and whether changed code does the same."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from carom.geometry import Vec
from carom_games.boxes import boxes, read
from carom_games.lab.results import Result, State, TableNow
from carom_games.layout import Body
from carom_games.recording.stored_shots import Box, Outcome, Shot
from carom_games.replay.shooter import Shooter

_ROWS = ("", -1)
"""Stands for a column and a row, in the key of a table's length."""
_PLAIN = ("Rect", "FRect", "Vector2", "list", "dict", "tuple", "Turtle", "Item", "Object", "Array")
"""Classes that say nothing of what an object is."""
_GAINS, _STEERING = 1.0005, 0.5
Key = tuple[str, str, int]
"""A table, a column and a row."""


class Change(NamedTuple):
    before: float
    after: float

    def is_like(self, other: "Change") -> bool:
        """Compare the ends. If the two began apart, compare the steps, or the factors."""
        pairs = (
            (self.after, other.after),
            (self.after - self.before, other.after - other.before),
            (self.after * other.before or math.nan, other.after * self.before),
        )
        return any(math.isclose(a, b, abs_tol=1e-9) for a, b in pairs)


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


def _is_an_item(key: Key, state: State) -> bool:
    is_listed = key[0] in state and state[key[0]].info.kind == "many"
    return key[1:] != _ROWS and (is_listed or bool(re.fullmatch(r"\[\d+\]", key[1])))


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

    def __init__(
        self, shooter: Shooter, shot: Shot, result: Result, standing: Sequence[Box] = ()
    ) -> None:
        """`standing` are the bricks after its setup."""
        self._shot, self._standing = shot, standing
        self._layout, self.result, ball = shooter.layout, result, shooter.ball
        self.states = [shooter.state(shot.setup), *result.frames]
        self.path = [ball.centre(state) for state in result.frames]
        velocities = [ball.velocity(state) for state in result.frames]
        self.comes = velocities[0] if velocities else Vec(0, 0)
        pull = velocities[1] - self.comes if self._layout.gravity and velocities[1:] else Vec(0, 0)
        changes = ((v - self.comes - pull * n, v) for n, v in enumerate(velocities))
        turns = (n for n, (change, v) in enumerate(changes) if change.length > 0.05 * v.length)
        turn = next(turns, len(velocities))
        self.comes += pull * turn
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
    def bricks_near(self) -> set[tuple[float, ...]]:
        """Those about the shot, as it begins. Other code may break others to set it up."""
        x, y, width, height = self._shot.within
        return {
            tuple(box)
            for box in self._standing
            if 2 * abs(box[0] - x) < width + box[2] and 2 * abs(box[1] - y) < height + box[3]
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
    def turned(self) -> set[int]:
        return {axis for axis in (0, 1) if self.comes[axis] * self.leaves[axis] < 0}

    @property
    def speeds_up(self) -> bool:
        return self.leaves.length > _GAINS * self.comes.length


class Comparison:
    """Holds changed code to what the old code did."""

    def __init__(self, shooter: Shooter, good: Sequence[tuple[Shot, Effects]]) -> None:
        layout, tables = shooter.layout, shooter.state()
        self._blocks = {body.table for body in layout.blocks}
        self._scratch: set[str] = set()
        own = {ref for ball in layout.balls for ref in ball.refs}
        kinds = {tables[key].info.class_name for key, _ in own if key in tables} - {"", *_PLAIN}
        # A list of all the sprites holds the ball too.
        self._passing = own | {
            (key, column)
            for key, table in tables.items()
            if table.info.class_name in kinds
            for _, column in own
        }
        """The ball's own columns, and those that change in flight. Its path may shift those."""
        self._alike: dict[str, list[Effects]] = {}
        for shot, effects in good:
            if shot.is_square_on and effects.frame is not None:
                self._alike.setdefault(shot.surface, []).append(effects)
                flight = effects.states[1], effects.states[max(1, effects.frame)]
                self._passing.update(key[:2] for key in changed_keys(*flight))
        self._usual = {
            s: set.intersection(*(e.keys for e in own)) for s, own in self._alike.items()
        }
        """By surface: what every plain hit changes, such as the score."""

    def ignore(self, names: Iterable[str]) -> None:
        """Leave out these variables, which hold no state from one frame to the next."""
        self._scratch.update(names)

    def difference(
        self, shot: Shot, old: Effects, new: Effects, then: Outcome, now: Outcome
    ) -> str:
        """Name what the new code changes that it should not. It is empty if there is nothing."""
        if old.course == new.course:
            return self._in_whole_state(old, new)
        are_hits = (
            old.frame is not None and new.frame is not None and then.ending == now.ending == "flies"
        )
        if not are_hits or bool(old.damaged) != bool(new.damaged) or "a wall" in shot.aim:
            return ""
        is_same_hit = old.frame == new.frame and old.damaged == new.damaged
        is_same_turn = is_same_hit and old.leaves == new.leaves and not then.fault
        if not (old.damaged or shot.is_square_on or old.turned == new.turned):
            return ""  # one of the two may have met a wall first
        keys = (
            old.keys | new.keys if is_same_turn else old.keys & self._usual.get(shot.surface, set())
        )
        if old.damaged != new.damaged or (
            shot.surface == "brick" and not (is_same_hit and old.damaged) and not shot.is_square_on
        ):
            # Another brick may have been struck, so that another item of a list has changed.
            keys = {key for key in keys if not _is_an_item(key, old.states[0])}
        for key in sorted(key for key in keys if key[:2] not in self._passing):
            before, after = old.change(key), new.change(key)
            is_kept = before.is_like(after) if is_same_hit else after.before != after.after
            if not is_kept and (name := self._name(key, old, new, before, after)):
                return name
        if old.sounds != new.sounds if is_same_turn else old.sounds and not new.sounds:
            return "the sounds"
        plain = self._alike.get(shot.surface)
        if plain and all(one.speeds_up for one in (*plain, old)) and not new.speeds_up:
            return "how the ball speeds up"
        # A brick that sends the ball off at random may have turned it rightly by luck.
        was_right = old.turned == {shot.axis} or shot.surface == "paddle"
        if shot.is_square_on and was_right and not then.fault:
            steers = old.leaves[1 - shot.axis] != old.comes[1 - shot.axis] and not is_same_hit
            if (old.leaves - new.leaves).length > (
                _STEERING if steers else 1e-6
            ) * old.leaves.length:
                return "how the ball leaves a plain hit"
        return ""

    def _in_whole_state(self, old: Effects, new: Effects) -> str:
        if old.result.sounds != new.result.sounds:
            return "the sounds"
        ends = [(one.states[1], one.states[-1]) for one in (old, new)]
        for key in sorted({*changed_keys(*ends[0]), *changed_keys(*ends[1])}):
            then, now = (Change(_value(first, key), _value(last, key)) for first, last in ends)
            if not then.is_like(now) and (name := self._name(key, old, new, then, now)):
                return name
        return ""

    def _name(self, key: Key, old: Effects, new: Effects, *changes: Change) -> str:
        """Name a number that differs. Give nothing if the two cannot be compared."""
        starts = [one.states[0].get(key[0]) for one in (old, new)]
        if not (starts[0] and starts[1]) or math.isnan(
            sum(n for change in changes for n in change)
        ):
            return ""
        if key[0] in self._blocks and starts[0].rows != starts[1].rows:
            return ""  # setting the shot up has left other bricks
        name = key[1] if starts[0].info.kind == "names" else starts[0].info.name + key[1]
        return "" if re.split(r"[.\[]", name)[0] in self._scratch else f"`{name}`"
