"""Velocities from positions alone: cut the path into straight runs, and fit a line to each.

Rounding never reverses the order of two numbers. So where a step's component changes sign, the
ball truly turned, however coarse the log. Other turns show as a path that leaves its line.
"""

from itertools import pairwise

import numpy as np

from carom.run.game_log import Floats, crosses, either_axis, lengths
from carom.tolerances import TOLERANCES

_SAME_HEADING = 0.1
"""In radians."""


def fit_velocities(moves: Floats, times: Floats, error: float, usual_speed: float) -> Floats:
    """For each of a flight's steps, the velocity with which it began.

    `times` are the steps' durations, and `error` is how far rounding can put a point off its line.
    """
    points = np.concatenate([[(0.0, 0.0)], np.cumsum(moves, axis=0)])
    clock = np.concatenate([[0.0], np.cumsum(times)])
    velocities = moves / times[:, None]
    corners = _corners(points, moves, error)
    alone = np.zeros(len(moves), dtype=np.bool_)
    for start, stop in pairwise(corners):
        if stop - start == 1:
            alone[start] = True
            continue
        trim = stop - start > 3  # either end may hold part of a bounce
        inner = slice(start + trim, stop + 1 - trim)
        velocities[start:stop] = _slope(clock[inner], points[inner])
    _read_single_steps(velocities, alone, error / times, usual_speed)
    return velocities


def _corners(points: Floats, moves: Floats, error: float) -> list[int]:
    """The points between straight runs, by Ramer, Douglas and Peucker's method of splitting."""
    reversals = np.flatnonzero(either_axis(moves[1:] * moves[:-1] < 0)) + 1
    corners = [0, *reversals.tolist(), len(moves)]
    waiting = list(pairwise(corners))
    while waiting:
        start, stop = waiting.pop()
        if stop - start < 2:
            continue
        offsets, chord = points[start + 1 : stop] - points[start], points[stop] - points[start]
        # From the chord as a segment, so that a path that doubles back is split too.
        shares = np.clip(offsets @ chord / (chord @ chord or 1.0), 0, 1)
        aside = lengths(offsets - shares[:, None] * chord)
        if aside.max() > error:
            corners.append(farthest := start + 1 + int(aside.argmax()))
            waiting += (start, farthest), (farthest, stop)
    return sorted(corners)


def _slope(times: Floats, points: Floats) -> Floats:
    """Least squares: Σ(t − t̄)(p − p₀) / Σ(t − t̄)²."""
    times = times - times.mean()
    slope: Floats = times @ (points - points[0]) / (times @ times)
    return slope


def _read_single_steps(
    velocities: Floats, alone: np.ndarray, errors: Floats, usual_speed: float
) -> None:
    """A step that lies on neither run beside it is a short run, or else it holds the bounce."""
    fitted, steps = np.flatnonzero(~alone), velocities.copy()
    held_a_bounce = -1
    for at in np.flatnonzero(alone[1:]).tolist():
        step, before = steps[at + 1], velocities[at]
        if lengths(step - steps[at]) < TOLERANCES.soft * usual_speed and held_a_bounce != at:
            continue  # part of a curve
        later = np.searchsorted(fitted, at + 1)
        after = steps[fitted[later]] if later < len(fitted) else before
        mirrored = [v for v in (before, after) if _is_mirrored(step, v, errors[at + 1])]
        if mirrored:
            velocities[at + 1] = np.copysign(mirrored[0], np.where(step, step, before))
        elif _is_zigzag(steps[at : at + 3]):
            continue
        elif held_a_bounce == at:
            velocities[at + 1] = np.copysign(after, np.where(step, step, after))
        else:
            velocities[at + 1], held_a_bounce = before, at + 1


def _is_zigzag(steps: Floats) -> bool:
    """The middle one of three goes far the other way. One bounce cannot do that."""
    before, step, after = steps[0], steps[1], steps[-1]
    is_long = np.abs(step) >= np.fmin(np.abs(before), np.abs(after)) / 2
    return bool(((step * before < 0) & (step * after < 0) & is_long).any())


def _is_mirrored(step: Floats, velocity: Floats, error: float) -> bool:
    """Does the step have this velocity's heading, but for the signs?"""
    aside = abs(crosses(np.abs(step), np.abs(velocity)))
    return bool(aside <= lengths(velocity) * (error + _SAME_HEADING * lengths(step)))
