"""Ask whether the game reacts to a ball at a point, and search for the edges of what is solid."""

import math
from collections.abc import Callable, Generator, Sequence
from itertools import product
from typing import NamedTuple, TypeVar

from carom.geometry import Vec
from carom_games.lab.results import Result, State
from carom_games.recording.stored_shots import Step, Steps
from carom_games.shots.rig import Rig

_CRAWLS = (0.03, 1.0)
"""Pixels a frame. So slow a ball is tested where it is put, whenever the game tests it."""
_RISE = 0.1
_FINE = 0.2
"""Pixels to which an edge is found."""
_NUDGE = 2.5
"""Pixels by which rounding may move a ball."""
_T = TypeVar("_T")
Signs = tuple[int, int]
Search = Generator[Vec, bool | None, _T]
"""It yields points, and is told whether each is solid. None is that this cannot be known there."""


class _Flight(NamedTuple):
    """What a ball does with nothing in its way."""

    velocity: Vec
    moved: Vec
    after: Vec


class Reaction(NamedTuple):
    has_reacted: bool
    """The ball was turned, moved or taken away."""
    reversed_axes: tuple[int, ...]
    moved: float
    after: State


class Prober:
    def __init__(self, rig: Rig, setup: Steps, crawls: bool = True) -> None:
        """With `crawls`, the ball is made to move as little as the game allows."""
        self._rig, self._setup = rig, setup
        usual = rig.reach.usual.velocity
        speeds = [Vec(crawl, crawl) / rig.pace for crawl in _CRAWLS if crawls]
        options = [(speed, 2) for speed in speeds]
        if (gravity := rig.shooter.layout.gravity) and crawls:  # so fast as to rise for one step
            options.insert(1, (Vec(*(abs(n) + _RISE for n in gravity)) / rig.pace, 1))
        for speed, steps in (*options, (usual, 1)):
            self._steps = steps
            self._flights = self._fly_freely(speed)
            self.step = max(max(map(abs, f.moved)) for f in self._flights.values()) / self._steps
            """How far the ball moves in a probe's step, along an axis."""
            if self.step <= 1.5 and all(map(_keeps_its_way, self._flights.values())):
                break

    def _fly_freely(self, speed: Vec) -> dict[Signs, _Flight]:
        rig, signs = self._rig, [(x, y) for x, y in product((-1, 1), repeat=2)]
        velocities = [Vec(speed.x * x, speed.y * y) for x, y in signs]
        results = self._run([(rig.parking, velocity) for velocity in velocities])
        ball, nowhere = rig.shooter.ball, Vec(math.inf, math.inf)
        return {
            way: _Flight(v, ball.centre(last) - rig.parking, ball.velocity(last))
            if (last := result.frames[-1] if result.frames else None)
            else _Flight(v, nowhere, v)
            for way, v, result in zip(signs, velocities, results, strict=True)
        }

    def _run(self, balls: Sequence[tuple[Vec, Vec]]) -> list[Result]:
        rig, frames = self._rig, self._steps * self._rig.frames_per_step
        trials = [[Step(frames, rig.placement(*ball))] for ball in balls]
        return rig.shooter.run(trials, self._setup)

    def probe(self, points: Sequence[tuple[Vec, Signs]]) -> list[Reaction | None]:
        """Bring the ball to each point, going that way. Give None where that ends the game."""
        flights, ball = [self._flights[way] for _, way in points], self._rig.shooter.ball
        balls = [(at - f.moved, f.velocity) for (at, _), f in zip(points, flights, strict=True)]
        answers: list[Reaction | None] = []
        for (at, _), free, result in zip(points, flights, self._run(balls), strict=True):
            if result.ending or not result.frames:
                answers.append(None)
                continue
            # A ball that is turned in each of two steps ends as it began.
            velocities, last = [ball.velocity(state) for state in result.frames], result.frames[-1]
            axes = tuple(a for a in (0, 1) if any(v[a] * free.velocity[a] < 0 for v in velocities))
            is_changed = (velocities[-1] - free.after).length > free.after.length / 2
            moved = (ball.centre(last) - at).length
            answers.append(
                Reaction(bool(axes) or is_changed or not moved <= _NUDGE, axes, moved, last)
            )
        return answers


def _keeps_its_way(flight: _Flight) -> bool:
    return all(flight.after[axis] * flight.velocity[axis] > 0 for axis in (0, 1))


class Edge(NamedTuple):
    at: float
    is_sure: bool
    """False if it is solid up to here, and what lies beyond could not be tried."""


def find_edge(
    point: Callable[[float], Vec], start: float, limits: tuple[float, float], stride: float
) -> Search[Edge | None]:
    """Find the greatest number between two limits whose point is solid, from a first guess."""
    solid, clear, at = None, None, start
    is_solid = yield point(at)
    if is_solid:
        while is_solid and at < limits[1]:
            solid, at = at, at + stride
            is_solid = yield point(at)
        clear = at if is_solid is False else None
    else:
        while not is_solid and at > limits[0]:
            clear, at = at if is_solid is False else None, at - stride
            is_solid = yield point(at)
        solid = at if is_solid else None
    if solid is None or clear is None:
        return None if solid is None else Edge(solid, False)
    while clear - solid > _FINE:
        at = (solid + clear) / 2
        solid, clear = (at, clear) if (yield point(at)) else (solid, at)
    return Edge((solid + clear) / 2, True)


def search_together(
    searches: Sequence[Search[_T]], are_solid: Callable[[list[Vec]], list[bool | None]]
) -> list[_T]:
    """Run searches side by side, so that their points can be tried in batches."""
    asked = {number: next(search) for number, search in enumerate(searches)}
    found: dict[int, _T] = {}
    while asked:
        for number, answer in zip(list(asked), are_solid(list(asked.values())), strict=True):
            try:
                asked[number] = searches[number].send(answer)
            except StopIteration as stop:
                found[number] = stop.value
                del asked[number]
    return [found[number] for number in range(len(searches))]
