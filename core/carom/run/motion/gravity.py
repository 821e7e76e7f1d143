"""Find a game's gravity in its log: the one acceleration that all its free flight shares."""

import numpy as np

from carom.run.game_log import Floats, dots, lengths
from carom.tolerances import TOLERANCES

_FEWEST_STEPS = 8
_LEAST_SHARE = 0.2
"""Of the steps that go up or down. In the rest, the ball may be at its top speed."""
_ALIKE = 0.25
"""Accelerations that differ by less than this share are the same, but for rounding or drag."""
_LAGS = 1, 16, 9, 6, 4
"""In frames. Over a longer time, rounded positions hide less of a curve."""


def gravity_from_velocities(velocities: Floats, moves: Floats, times: Floats) -> Floats:
    """Return what is added to the velocity in a unit of time, which may be (0, 0)."""
    changes = np.diff(velocities, axis=0) / times[1:, None, None]
    return _shared(np.where(np.isnan(moves[1:]), np.nan, changes), moves[1:], 0.0)


def gravity_from_path(moves: Floats, times: Floats, radius: float) -> Floats:
    """Do the same from the steps alone, by second differences."""
    path = np.cumsum(np.nan_to_num(moves), axis=0)
    breaks = np.cumsum(np.isnan(moves), axis=0)
    clock = np.cumsum(times)[:, None, None]
    for lag in (lag for lag in _LAGS if 3 * lag + _FEWEST_STEPS <= len(moves)):
        means = (path[lag:] - path[:-lag]) / (clock[lag:] - clock[:-lag])
        means[breaks[lag:] != breaks[:-lag]] = np.nan
        spans = (clock[2 * lag :] - clock[: -2 * lag]) / 2
        least = TOLERANCES.same_state * radius / float(np.median(times)) ** 2
        changes = (means[lag:] - means[:-lag]) / spans
        gravity = _shared(changes, means[1:], least) if lag == 1 else _usual(changes, lag, least)
        if gravity.any():
            return gravity
    return np.zeros(2)


def _usual(changes: Floats, lag: int, least: float) -> Floats:
    """Find the acceleration that a third have. A bounce spoils all within `lag` frames."""
    known = changes[~np.isnan(changes[..., 0])]
    guess = np.median(known, axis=0) if len(known) else np.zeros(2)
    if len(near := known[lengths(known - guess) <= lengths(guess)]):
        guess = np.median(near, axis=0)  # bounces off a floor all pull the median one way
    falls = lengths(known - guess) <= _ALIKE * lengths(guess)
    if lengths(guess) <= least or falls.sum() < max(3 * lag, len(known) / 3):
        return np.zeros(2)
    return _mean(known[lengths(known - guess) <= 2 * _ALIKE * lengths(guess)])


def _mean(falls: Floats) -> Floats:
    """Average them. A component that is only noise becomes 0."""
    mean: Floats = falls.mean(axis=0)
    mean[np.abs(mean) < TOLERANCES.unseen * lengths(mean)] = 0.0
    return mean


def _shared(changes: Floats, moves: Floats, least: float) -> Floats:
    """Find the acceleration that fits nearly all those which last for two frames."""
    now, later = changes[:-1], changes[1:]
    steady = now[(lengths(later - now) < _ALIKE * lengths(now)) & (lengths(now) > least)]
    if len(steady) < _FEWEST_STEPS:
        return np.zeros(2)
    sizes = lengths(steady)
    guess = np.median(steady[sizes >= (1 - _ALIKE) * np.quantile(sizes, 0.9)], axis=0)
    size = float(lengths(guess))
    falls = lengths(steady - guess) <= _ALIKE * size
    # On a slope only gravity's part along the slope is left, and the rest is at right angles to it.
    rolls = np.abs(dots(steady, guess - steady)) <= _ALIKE / 4 * size * sizes
    # Steady flight speaks against gravity, unless it is level, as along a floor.
    is_level = np.abs(dots(moves, guess)) <= TOLERANCES.unseen * size * lengths(moves)
    straight = np.count_nonzero((lengths(changes) <= TOLERANCES.unseen * size) & ~is_level)
    enough = max(_FEWEST_STEPS, _LEAST_SHARE * (falls.sum() + straight))
    if falls.sum() < enough or (falls | rolls).mean() < TOLERANCES.most:
        return np.zeros(2)
    if np.median(lengths(steady[falls] - guess)) > 1e-6 * size:
        return _mean(steady[falls])
    return np.round(guess, 8 - int(np.log10(size))) + 0.0


def share_added_late(velocities: Floats, moves: Floats, times: Floats, gravity: Floats) -> float:
    """Measure how much of a frame's gravity the game adds after it has moved the ball.

    It is 0, 1, or a half for a game that follows the true parabola. A step is m(v + kg), where m
    is 1 if the units are right, so least squares gives m and mk.
    """
    falls = np.broadcast_to(gravity * times[1:, None, None], moves[1:].shape)
    is_free = lengths(np.diff(velocities, axis=0) - falls) <= _ALIKE * lengths(falls)
    is_free &= ~np.isnan(moves[1:, :, 0])
    terms = np.stack([velocities[:-1][is_free].ravel(), falls[is_free].ravel()], axis=1)
    steps = (moves[1:] / times[1:, None, None])[is_free].ravel()
    for _ in range(2):  # the second time without the steps that hold a push
        if not len(steps):
            return 0.0
        fit = np.linalg.lstsq(terms, steps, rcond=None)[0]
        misses = np.abs(terms @ fit - steps)
        kept = misses <= 4 * misses.mean()
        terms, steps = terms[kept], steps[kept]
    return 1 - round(2 * float(np.clip(fit[1] / fit[0], 0, 1))) / 2 if fit[0] > 0 else 0.0
