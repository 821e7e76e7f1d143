"""Rings that may be concave, or cross themselves. A ring holds every point that it winds round."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from carom.geometry import Point

Floats = NDArray[np.float64]

_SAME = 1e-9
"""Of a ring's size: places that are closer than this are one."""
_ROWS_AT_ONCE = 256


def _ends(ring: Sequence[Point]) -> tuple[Floats, Floats]:
    starts = np.array(ring, np.float64)
    return starts, np.roll(starts, -1, axis=0)


def are_inside(points: Sequence[Point] | Floats, ring: Sequence[Point]) -> NDArray[np.bool_]:
    """Say for each point whether the ring winds round it."""
    (ax, ay), (bx, by) = (ends.T for ends in _ends(ring))
    found = []
    for first in range(0, len(points), _ROWS_AT_ONCE):
        x, y = np.array(points[first : first + _ROWS_AT_ONCE]).T[:, :, None]
        side = (bx - ax) * (y - ay) - (by - ay) * (x - ax)
        down, up = (ay <= y) & (y < by) & (side > 0), (by <= y) & (y < ay) & (side < 0)
        found.append(down.sum(axis=1) != up.sum(axis=1))
    return np.concatenate(found)


def split_at_crossings(ring: Sequence[Point]) -> list[Point]:
    """Give the same ring, with a point wherever it meets itself."""
    starts, ends = _ends(ring)
    steps, points = ends - starts, list[Point]()
    for start, step in zip(starts, steps, strict=True):
        to = starts - start
        with np.errstate(divide="ignore", invalid="ignore"):
            across = step[0] * steps[:, 1] - step[1] * steps[:, 0]
            own = (to[:, 0] * steps[:, 1] - to[:, 1] * steps[:, 0]) / across
            other = (to[:, 0] * step[1] - to[:, 1] * step[0]) / across
        meets = (own > _SAME) & (own < 1 - _SAME) & (other >= -_SAME) & (other <= 1 + _SAME)
        shares = np.unique(np.append(own[meets], 0.0))
        points += map(tuple, (start + step * shares[:, None]).tolist())
    return points


def outer_stretches(ring: Sequence[Point]) -> list[list[Point]]:
    """Give the stretches of a clockwise ring that bound what it holds. Split the ring first."""
    starts, ends = _ends(ring)
    steps, near = ends - starts, _SAME * 10 * float(np.abs(starts).max())
    lengths = np.hypot(*steps.T)
    starts, ends, steps, lengths = (rows[lengths > near] for rows in (starts, ends, steps, lengths))
    if not len(starts):
        return []
    outside = (starts + ends) / 2 + steps[:, ::-1] * (near, -near) / lengths[:, None]
    kept = ~are_inside(outside, ring)
    stretches: list[list[Point]] = []
    for start, end in zip(starts[kept].tolist(), ends[kept].tolist(), strict=True):
        if not stretches or np.hypot(*np.subtract(stretches[-1][-1], start)) > 10 * near:
            stretches.append([tuple(start)])
        stretches[-1].append(tuple(end))
    return stretches


def trapezoids(ring: Sequence[Point]) -> list[list[Point]]:
    """Cut what a split ring holds into level strips, for a painter of convex shapes."""
    starts, ends = _ends(ring)
    slanted = starts[:, 1] != ends[:, 1]
    (ax, ay), (bx, by) = starts[slanted].T, ends[slanted].T
    slope, low, high, way = (bx - ax) / (by - ay), np.minimum(ay, by), np.maximum(ay, by), by > ay
    strips: list[list[Point]] = []
    for top, bottom in pairwise(np.unique(starts[:, 1]).tolist()):
        spans = (low <= top) & (high >= bottom)
        xs = [(ax[spans] + slope[spans] * (y - ay[spans])).tolist() for y in (top, bottom)]
        edges = sorted(zip(*xs, way[spans].tolist(), strict=True), key=lambda e: e[0] + e[1])
        turns, left = 0, (0.0, 0.0)
        for above, below, goes_down in edges:
            left = left if turns else (above, below)
            turns += 1 if goes_down else -1
            if not turns:
                strips.append([(left[0], top), (above, top), (below, bottom), (left[1], bottom)])
    return strips
