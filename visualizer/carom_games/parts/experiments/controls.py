"""Find what each key, and the mouse, moves."""

from collections.abc import Sequence
from itertools import pairwise, product
from typing import NamedTuple

from carom_games.boxes import Box, boxes
from carom_games.lab.results import Result, State
from carom_games.layout import PaddleControl
from carom_games.parts.experiments.bench import Bench
from carom_games.parts.experiments.things import Thing
from carom_games.protocol import Controls, RunOn

_HOLD, _GAP = 5, 2
"""Frames for which a key is held, and then let go."""
_MOUSE_PLACES = (0.2, 0.35, 0.5, 0.65, 0.8)
"""Of the window. A paddle may stop short of some."""
_LEAST_MOVE = 0.05
_LEAST_GAIN = 0.1
_PAIRS = ({"left", "right"}, {"up", "down"}, {"a", "d"}, {"w", "s"})


class Push(NamedTuple):
    """What one input did to one thing, along one axis."""

    distance: float
    steps: list[float]
    state: State
    """The game afterwards."""


class Inputs:
    """Tries inputs on the bench, and keeps what they did."""

    def __init__(self, bench: Bench, window: Sequence[float]) -> None:
        self._bench, self._window = bench, window
        self._hold = _HOLD * bench.period
        self.usual = bench.run([self._press(None)])[0]
        self._keys: dict[str, Result] = {}
        self._mouse: list[tuple[tuple[float, float], Result]] = []

    def _press(self, key: str | None) -> list[RunOn]:
        controls = Controls(frozenset([key])) if key else None
        return [self._bench.park(self._hold, controls), self._bench.park(_GAP)]

    def try_keys(self, keys: Sequence[str], most_starts: int) -> None:
        new = [key for key in dict.fromkeys(keys) if key not in self._keys]
        results = self._bench.run([self._press(key) for key in new], most_starts)
        self._keys.update(zip(new, results, strict=True))

    def try_mouse(self, most_starts: int) -> None:
        x, y, width, height = self._window
        places = [
            (float(round(x + width * n)), float(round(y + height * n))) for n in _MOUSE_PLACES
        ]
        moves = [[self._bench.park(self._hold + _GAP, Controls(mouse=p))] for p in places]
        self._mouse = list(zip(places, self._bench.run(moves, most_starts), strict=True))

    def controls_of(self, thing: Thing) -> list[PaddleControl]:
        """Give one for each axis along which it can be moved. Their `paddle` is 0."""
        found = []
        for axis in (0, 1):
            keys, (mouse, is_exact) = self._by_keys(thing, axis), self._by_mouse(thing, axis)
            found.append(mouse if is_exact or not keys else keys)
        return [control for control in found if control]

    def states(self, thing: Thing) -> list[State]:
        """List the game's states after each input that moved it."""
        results = (*self._keys.values(), *(result for _, result in self._mouse))
        pushes = (self._push(thing, axis, result) for result in results for axis in (0, 1))
        return [push.state for push in pushes if push]

    def _push(self, thing: Thing, axis: int, result: Result) -> Push | None:
        usual, key = self.usual.frames, thing.body.table
        if len(result.frames) != len(usual) or not usual:
            return None
        if result.frames[-1].get(key) is self._bench.state.get(key):
            return None
        path = _path(thing, [self._bench.state, *result.frames])
        unmoved = _path(thing, usual[-1:])
        if not (path and unmoved) or path[-1][2:] != path[0][2:]:
            return None
        distance = path[-1][axis] - unmoved[0][axis]
        # A key that pauses the game holds back what moves by itself, and that is no push.
        if abs(distance) < _LEAST_MOVE or path[-1][axis] == path[0][axis]:
            return None
        steps = [abs(b[axis] - a[axis]) for a, b in pairwise(path) if b[axis] != a[axis]]
        return Push(distance, steps, result.frames[-1])

    def _by_keys(self, thing: Thing, axis: int) -> PaddleControl | None:
        pushes = {k: push for k, r in self._keys.items() if (push := self._push(thing, axis, r))}
        if pushes and len({push.distance > 0 for push in pushes.values()}) == 1:
            pushes |= self._push_back(thing, axis, pushes)
        pairs = [
            (a, b)
            for a, b in product(pushes, pushes)
            if pushes[a].distance < 0 < pushes[b].distance
        ]
        if not pairs:
            return None
        less, more = min(
            pairs,
            key=lambda p: (
                set(p) not in _PAIRS,
                abs(pushes[p[0]].distance + pushes[p[1]].distance),
            ),
        )
        steps = sorted(pushes[less].steps + pushes[more].steps)
        taps = len(pushes[less].steps) == len(pushes[more].steps) == 1
        return PaddleControl(0, 0, axis, (less, more), steps[len(steps) // 2], taps=taps)

    def _push_back(self, thing: Thing, axis: int, pushes: dict[str, Push]) -> dict[str, Push]:
        """Try the other keys after one of these: the thing may stand at the end of its lane."""
        first = next(iter(pushes))
        keys = [
            k
            for k, result in self._keys.items()
            if k not in pushes and result.frames and not result.ending
        ]
        if not self._bench.ball:
            keys = [key for key in keys if {first, key} in _PAIRS]
        trials = [[*self._press(first), *self._press(key)] for key in (None, *keys)]
        usual, *paths = (
            _path(thing, r.frames[self._hold + _GAP - 1 :]) for r in self._bench.run(trials)
        )
        found = {}
        for key, path in zip(keys, paths, strict=True):
            distance = path[-1][axis] - usual[-1][axis] if path and usual else 0.0
            steps = [abs(b[axis] - a[axis]) for a, b in pairwise(path) if b[axis] != a[axis]]
            if steps and distance * pushes[first].distance < 0:
                found[key] = Push(distance, steps, pushes[first].state)
        return found

    def _by_mouse(self, thing: Thing, axis: int) -> tuple[PaddleControl | None, bool]:
        """Also tell whether it is at once where the mouse says."""
        if not any(self._push(thing, axis, result) for _, result in self._mouse):
            return None, False
        ends = [
            (place[axis], path[-1][axis], path[-1][axis] == path[-2][axis])
            for place, result in self._mouse
            if len(path := _path(thing, result.frames)) > 1
        ]
        slopes = [((b[1] - a[1]) / (b[0] - a[0]), a, b) for a, b in pairwise(ends)]
        if not slopes:
            return None, False
        gain, (mouse, place, is_at_rest), (_, _, is_next_at_rest) = max(slopes)
        control = PaddleControl(0, 0, axis, ())
        if not (is_at_rest and is_next_at_rest and gain > _LEAST_GAIN):  # it chases the mouse
            return (control if gain > 0 else None), False
        gain = 1.0 if abs(gain - 1) < _LEAST_GAIN / 2 else gain
        return control._replace(gain=gain, offset=place - gain * mouse), True


def _path(thing: Thing, states: Sequence[State]) -> list[Box]:
    """Give its box in each state, or nothing if it is missing from one."""
    found = [boxes(state, thing.body) for state in states]
    return [some[0] for some in found] if all(found) else []
