"""What play can reach: the ball's velocities, and the places that it can be in."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from carom.geometry import Point, Vec
from carom.run.game_log import Floats, dots, lengths
from carom_games.layout import BallLayout, Ref
from carom_games.recording.watched_run import WatchedRun

_ABOUT = 3
"""Frames on each side of one in which the ball must fly straight."""
ALIGNED = 0.9
"""A cosine."""
_SETTLED = 12
"""Frames of a play, after which the game's variables have been found."""
_EXACT = 1e-4
_CLOSE = 80.0
"""Pixels between two balls that may have met."""
_CRAWL = 0.2
"""Of the ball's first speed."""


class Flight(NamedTuple):
    velocity: Vec
    """Both parts are at least 0. A wall can give either sign."""
    frame: int
    """One in which the ball had it."""


@dataclass(frozen=True)
class Lattice:
    """A ball that moves five pixels at a time may only ever be at multiples of five."""

    origin: Vec
    spacing: Vec
    """0 along an axis on which the ball can be anywhere."""
    is_checkered: bool
    """It is only on every other point, as a bishop is."""

    def snap(self, point: Point) -> Vec:
        x, y = (
            (point[a] - self.origin[a]) / self.spacing[a] if self.spacing[a] else 0 for a in (0, 1)
        )
        counts = [round(x), round(y)]
        if self.is_checkered and sum(counts) % 2:
            counts[0] += 1 if x > counts[0] else -1
        return Vec(
            *(
                self.origin[a] + counts[a] * self.spacing[a] if self.spacing[a] else point[a]
                for a in (0, 1)
            )
        )


@dataclass(frozen=True)
class Reach:
    flights: list[Flight]
    """The most usual comes first. Then the fastest, the steepest, the flattest and the slowest."""
    frames: list[int]
    """Some in which the ball is in free flight, to fire from. The best comes first."""
    places: Floats
    """Of the ball's own variables, in free flight."""
    refs: tuple[Ref, Ref]
    speeds: Floats
    """At each of the `places`."""

    @property
    def usual(self) -> Flight:
        return self.flights[0]

    @property
    def fastest(self) -> Flight:
        return max(self.flights, key=lambda flight: flight.velocity.length)

    def lattice(self, offsets: dict[Ref, float]) -> Lattice:
        """Find the grid that the ball's centre keeps to. `offsets` are those of its variables."""
        moves = self.places - self.places[0]
        spacing = Vec(*(_spacing(moves[:, axis]) for axis in (0, 1)))
        is_checkered = all(spacing) and not (np.round(moves / spacing).sum(axis=1) % 2).any()
        origin = Vec(*self.places[0].tolist()) - Vec(*(offsets.get(r, 0.0) for r in self.refs))
        return Lattice(origin, spacing, bool(is_checkered))


def find_reach(run: WatchedRun) -> Reach | None:
    """Read it off the run's own values. Give None if no ball flies by its velocity."""
    return next(filter(None, (_reach_of(run, ball) for ball in run.layout.balls)), None)


def _reach_of(run: WatchedRun, ball: BallLayout) -> Reach | None:
    if not (ball.velocity and all(ball.places)) or len(run.values) <= 2 * _ABOUT:
        return None
    known = run.layout.refs

    def read(ref: Ref) -> Floats:
        return run.values[:, known.index(ref), 0]

    refs = ball.place(0), ball.place(1)
    places = np.stack([read(ref) for ref in refs], axis=1)
    velocities = np.stack([speed.of(read) for speed in ball.velocity], axis=1)
    frames = _in_free_flight(places, velocities)
    if not len(frames):
        return None
    # A faulty bounce may leave the ball crawling for the rest of the play.
    speeds = lengths(velocities[frames])
    frames = frames[speeds >= _CRAWL * np.median(speeds[:_SETTLED])]
    speeds = lengths(velocities[frames])
    starts = _frames(run, frames, refs, 2 if _have_met(run, ball) else 1)
    return Reach(_flights(velocities, frames), starts, places[frames], refs, speeds)


def _in_free_flight(places: Floats, velocities: Floats) -> np.ndarray:
    own = velocities[_ABOUT:-_ABOUT]
    others = [velocities[n : len(own) + n] for n in range(2 * _ABOUT + 1)]
    with np.errstate(invalid="ignore", over="ignore"):
        moved = places[2 * _ABOUT :] - places[: -2 * _ABOUT]
        flies = np.all(
            [dots(own, v) > ALIGNED * lengths(own) * lengths(v) for v in (moved, *others)], axis=0
        )
    return np.flatnonzero(flies) + _ABOUT


def _flights(velocities: Floats, frames: np.ndarray) -> list[Flight]:
    speeds = np.abs(velocities[frames])
    keys = list(map(tuple, np.round(speeds, 2).tolist()))
    # A Pong's level serve may be the commonest, and says little of corners.
    slanting = [key for key in keys if all(key)]
    usual = keys.index(Counter(slanting or keys).most_common(1)[0][0])
    angles, sizes = np.arctan2(speeds[:, 1], speeds[:, 0]), lengths(speeds)
    picks = usual, sizes.argmax(), angles.argmax(), angles.argmin(), sizes.argmin()
    flights = {keys[n]: Flight(Vec(*speeds[n].tolist()), int(frames[n])) for n in picks}
    return list(flights.values())


def _have_met(run: WatchedRun, ball: BallLayout) -> bool:
    """Tell whether the first two balls of a list were ever close, and given opposite pushes."""
    if run.values.shape[2] < 2 or ball.velocity is None:
        return False

    def read(ref: Ref) -> Floats:
        return run.values[:, run.layout.refs.index(ref), :2]

    places = np.stack([read(ball.place(axis)) for axis in (0, 1)], axis=2)[1:]
    pushes = np.diff(np.stack([speed.of(read) for speed in ball.velocity], axis=2), axis=0)
    are_opposite = lengths(pushes.sum(axis=1)) < 0.1 * lengths(pushes[:, 0])
    return bool((are_opposite & (lengths(places[:, 0] - places[:, 1]) < _CLOSE)).any())


def _frames(run: WatchedRun, frames: np.ndarray, refs: tuple[Ref, Ref], needed: int) -> list[int]:
    """An early one is quick to reach again. One with no more balls than `needed` is simplest."""
    starts = np.array([play.first_frame for play in run.plays])
    ages = frames - starts[np.searchsorted(starts, frames, "right") - 1]
    balls = np.isfinite(run.values[frames, run.layout.refs.index(refs[0])]).sum(axis=1)
    best = frames[np.lexsort((frames, ages < _SETTLED, balls, balls < needed))]
    return list(dict.fromkeys(best[[0, min(60, len(best) - 1), len(best) // 2]].tolist()))


def _spacing(moves: Floats) -> float:
    """Find the longest length of which all these are multiples, or 0."""
    whole = np.round(moves)
    if np.abs(moves - whole).max() < _EXACT:
        return float(math.gcd(*np.unique(whole).astype(int).tolist()))
    gaps = np.diff(np.unique(np.round(moves, 6)))
    least = float(gaps[gaps > _EXACT].min(initial=math.inf))
    fits = least < math.inf and np.abs(moves / least - np.round(moves / least)).max() < 0.01
    return least if fits and least > 100 * _EXACT else 0.0
