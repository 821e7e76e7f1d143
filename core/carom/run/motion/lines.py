"""Velocities from positions alone: cut the path into straight runs, and fit a line to each.

Rounding never reverses the order of two numbers. So where a step's component changes sign, the
ball truly turned, however coarse the log. Other turns show as a path that leaves its line.
"""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from carom.run.game_log import Flags, Floats, either_axis, lengths
from carom.run.motion.pace import follows
from carom.tolerances import TOLERANCES

_SAME = 0.1
"""A component that differs by less than this share has kept its size."""


def fit_velocities(
    moves: Floats,
    times: Floats,
    error: float,
    usual_speed: float,
    is_at_a_slant: Callable[[int], bool],
) -> Floats:
    """For each of a flight's steps, the velocity with which it began.

    `times` are the steps' durations, and `error` is how far rounding can put a point off its line.
    At a step that `is_at_a_slant`, a bounce is not taken to flip an axis.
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
        velocities[start:stop] = fit_slope(clock[inner], points[inner])
    _read_single_steps(velocities, alone, error / times, usual_speed, is_at_a_slant)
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


def fit_slope(times: Floats, points: Floats) -> Floats:
    """Least squares: Σ(t − t̄)(p − p₀) / Σ(t − t̄)²."""
    times = times - times.mean()
    slope: Floats = times @ (points - points[0]) / (times @ times)
    return slope


def _read_single_steps(
    velocities: Floats,
    alone: Flags,
    errors: Floats,
    usual_speed: float,
    is_at_a_slant: Callable[[int], bool],
) -> None:
    """A step that lies on neither run beside it is a short run, or else it holds a bounce.

    One that holds a bounce began with the velocity of the step before it.
    """
    steps = np.concatenate([velocities, velocities[-1:]])
    held_a_bounce = -1
    for at in (np.flatnonzero(alone[1:]) + 1).tolist():
        before, step, after = velocities[at - 1], steps[at], steps[at + 1]
        if is_at_a_slant(at):
            if not alone[at - 1]:
                velocities[at], held_a_bounce = before, at
            continue
        turns_in, turns_out = step * before < 0, step * after < 0
        is_whole = np.abs(np.abs(step) - np.abs(before)) <= errors[at] + _SAME * np.abs(before)
        is_long = np.abs(step) >= np.fmin(np.abs(before), np.abs(after)) / 2
        if (turns_in & turns_out & is_long).any():
            continue  # one bounce cannot turn it twice
        is_next_run = at + 1 < len(alone) and not (alone[at + 1] or turns_out.any())
        if held_a_bounce == at - 1 and is_next_run and follows(step, after, errors[at]):
            velocities[at] = after
        elif not (turns_in | turns_out).any() and held_a_bounce != at - 1:
            is_curve = lengths(step - steps[at - 1]) < TOLERANCES.soft * usual_speed
            velocities[at] = step if is_curve and (is_whole.all() or alone[at - 1]) else before
        elif is_whole.all() and (np.abs(step)[turns_out] > 2 * errors[at]).all():
            velocities[at] = np.where(turns_in, -before, before)
        elif held_a_bounce != at - 1:
            velocities[at], held_a_bounce = before, at
        elif is_whole.any():  # the other axis has its bounce in this step
            velocities[at] = np.where(turns_in & is_whole, -before, before)
        else:
            velocities[at] = step
