"""Velocities from positions alone, under gravity: cut the path into arcs, and fit each.

Less the fall g·t²/2, an arc is a straight line that is flown at a steady speed.
"""

from itertools import pairwise

import numpy as np

from carom.run.game_log import Floats, lengths
from carom.run.motion.lines import fit_slope


def fit_arcs(moves: Floats, times: Floats, error: float, gravity: Floats) -> Floats:
    """Give the velocity with which each of a flight's steps began, as `fit_velocities` does."""
    clock = np.concatenate([[0.0], np.cumsum(times)])
    points = np.concatenate([[(0.0, 0.0)], np.cumsum(moves, axis=0)])
    points -= gravity * clock[:, None] ** 2 / 2
    velocities = np.diff(points, axis=0) / times[:, None]
    follows_an_arc = False
    for start, stop in pairwise(_joins(points, clock, error)):
        if stop - start > 1:
            trim = stop - start > 3  # either end may hold part of a bounce
            inner = slice(start + trim, stop + 1 - trim)
            velocities[start:stop] = fit_slope(clock[inner], points[inner])
        elif follows_an_arc:  # it holds the bounce
            velocities[start] = velocities[start - 1]
        follows_an_arc = stop - start > 1
    velocities += gravity * (clock[:-1] + times / 2)[:, None]
    return velocities


def _joins(points: Floats, clock: Floats, error: float) -> list[int]:
    """Split the path where it is furthest from a steady flight, and then undo needless splits."""

    def misses(start: int, stop: int) -> Floats:
        shares = (clock[start:stop] - clock[start]) / (clock[stop] - clock[start])
        chord = points[stop] - points[start]
        return lengths(points[start:stop] - points[start] - shares[:, None] * chord)

    splits, waiting = [len(points) - 1], [(0, len(points) - 1)]
    while waiting:
        start, stop = waiting.pop()
        if (off := misses(start, stop)).max() > error:
            splits.append(farthest := start + int(off.argmax()))
            waiting += (start, farthest), (farthest, stop)
    joins = [0]
    for split, after in pairwise(sorted(splits)):
        if misses(joins[-1], after).max() > error:
            joins.append(split)
    return [*joins, len(points) - 1]
