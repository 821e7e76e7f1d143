"""`sweep` for many points at once, in numpy. It gives the same answers as the scalar one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from carom.geometry.rounded_box import RoundedBox
from carom.geometry.shapes import EPSILON

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

_CHUNK = 32_768
"""Points at a time: few enough that their arrays stay in the processor's cache."""
_MOST_CELLS_A_SIDE = 512


class Touches(NamedTuple):
    """The result of `sweep_many`, as arrays with a row for each point.

    `t` is the time of its first contact in frames, or infinity. `box` is the index of the box that
    it meets, or −1. `normal` is the unit normal there.
    """

    t: Floats
    box: Indices
    normal: Floats


def sweep_many(
    starts: ArrayLike, velocities: ArrayLike, boxes: Sequence[RoundedBox], until: float = 1.0
) -> Touches:
    """The first contact of each point with any of `boxes`, within `until` frames.

    `starts` (pixels) and `velocities` (pixels a frame) are each n × 2, or one pair for all.
    Ties go to the first box.

    >>> sweep_many([(5, -10), (50, -10)], (0, 10), [RoundedBox(0, 0, 10, 10, radius=2)]).t
    array([0.8, inf])
    """
    pairs = (np.asarray(array, dtype=np.float64).reshape(-1, 2) for array in (starts, velocities))
    points, steps = np.broadcast_arrays(*pairs)
    count = len(points)
    found = Touches(np.full(count, np.inf), np.full(count, -1, dtype=np.intp), np.zeros((count, 2)))
    if count and len(boxes):
        grid = _Grid(np.array(boxes, dtype=np.float64), float(np.abs(steps).max()) * until)
        with np.errstate(all="ignore"):
            for at in range(0, count, _CHUNK):
                part = slice(at, at + _CHUNK)
                x, y, vx, vy = (
                    np.ascontiguousarray(a[part, i]) for a in (points, steps) for i in (0, 1)
                )
                _march(
                    grid,
                    x,
                    y,
                    vx,
                    vy,
                    until,
                    Touches(found.t[part], found.box[part], found.normal[part]),
                )
    return found


class _Grid:
    """Each cell lists the boxes that a stride, with its middle in that cell, could touch."""

    def __init__(self, boxes: Floats, longest: float) -> None:
        self.left, self.top, self.right, self.bottom, self.radius = self.columns = boxes.T.copy()
        low, high = boxes[:, :2] - boxes[:, 4:], boxes[:, 2:4] + boxes[:, 4:]
        self.bounds = low.T.copy(), high.T.copy()
        usual = float(np.median((high - low).min(axis=1)))
        extent = float((high.max(axis=0) - low.min(axis=0)).max())
        self.stride = max(min(longest, max(1.5 * usual, extent / _MOST_CELLS_A_SIDE)), 1e-9)
        self.cell = max(usual / 3, (extent + self.stride) / _MOST_CELLS_A_SIDE, 1e-9)
        reach = self.stride / 2 + 10 * EPSILON
        # A ring of empty cells catches every point that lies outside.
        self.origin = low.min(axis=0) - reach - 1.5 * self.cell
        first = ((low - reach - self.origin) / self.cell).astype(np.intp)
        spans = ((high + reach - self.origin) / self.cell).astype(np.intp) - first + 1
        self.shape = (first + spans).max(axis=0) + 1
        box, place = _expand(spans[:, 0] * spans[:, 1])
        column, row = np.divmod(place, spans[box, 1])
        cells = (first[box, 0] + column) * self.shape[1] + first[box, 1] + row
        self.listed = box[np.argsort(cells, kind="stable")]
        self.counts = np.bincount(cells, minlength=int(self.shape.prod()))
        self.starts = self.counts.cumsum() - self.counts

    def pairs(self, x: Floats, y: Floats) -> tuple[Indices, Indices]:
        column = np.clip((x - self.origin[0]) / self.cell, 0, self.shape[0] - 1).astype(np.intp)
        row = np.clip((y - self.origin[1]) / self.cell, 0, self.shape[1] - 1).astype(np.intp)
        cells = column * self.shape[1] + row
        point, place = _expand(self.counts[cells])
        return point, self.listed[self.starts[cells][point] + place]


def _expand(counts: Indices) -> tuple[Indices, Indices]:
    """[2, 0, 1] gives the owners [0, 0, 2], and each one's place [0, 1, 0]."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) - (counts.cumsum() - counts)[owner]


def _march(
    grid: _Grid, x: Floats, y: Floats, vx: Floats, vy: Floats, until: float, found: Touches
) -> None:
    """Go along all the paths a stride at a time. A point drops out at its first contact."""
    (left, top), (right, bottom) = grid.bounds
    enter_x, leave_x = _slab(x, vx, left.min(), right.max())
    enter_y, leave_y = _slab(y, vy, top.min(), bottom.max())
    now = np.maximum(np.maximum(enter_x, enter_y), 0)
    end = np.minimum(np.minimum(leave_x, leave_y), until)
    pace = grid.stride / np.maximum(np.abs(vx), np.abs(vy))
    going = np.flatnonzero((now <= end) & (pace < np.inf))
    while len(going):
        px, py, dx, dy, since = x[going], y[going], vx[going], vy[going], now[going]
        then = np.minimum(since + pace[going], end[going])
        middle = (since + then) / 2
        mx, my = px + dx * middle, py + dy * middle
        point, box = grid.pairs(mx, my)
        # Most pairs end here, at the box about the stride.
        half_x, half_y = (
            np.abs(dx) * (then - middle) + EPSILON,
            np.abs(dy) * (then - middle) + EPSILON,
        )
        near = np.flatnonzero(
            ((my - half_y)[point] <= bottom[box]) & ((my + half_y)[point] >= top[box])
        )
        point, box = point[near], box[near]
        near = np.flatnonzero(
            ((mx - half_x)[point] <= right[box]) & ((mx + half_x)[point] >= left[box])
        )
        point, box = point[near], box[near]

        t, nx, ny = _sweep_pairs(
            px[point], py[point], dx[point], dy[point], *(c[box] for c in grid.columns)
        )
        hit = np.flatnonzero(t <= then[point])
        owners = going[point[hit]]
        np.minimum.at(found.t, owners, t[hit])
        # Written backwards, so that of equal times the first box is the one that stays.
        hit = hit[t[hit] == found.t[owners]][::-1]
        owners = going[point[hit]]
        found.box[owners], found.normal[owners, 0], found.normal[owners, 1] = (
            box[hit],
            nx[hit],
            ny[hit],
        )
        now[going] = then
        going = going[(then < end[going]) & (found.box[going] < 0)]


def _slab(
    origin: Floats, step: Floats, low: Floats | float, high: Floats | float
) -> tuple[Floats, Floats]:
    # With no step these are ±infinity, or NaN on the very edge, which then counts as a miss.
    a, b = (low - origin) / step, (high - origin) / step
    return np.minimum(a, b), np.maximum(a, b)


def _sweep_pairs(
    x: Floats,
    y: Floats,
    vx: Floats,
    vy: Floats,
    left: Floats,
    top: Floats,
    right: Floats,
    bottom: Floats,
    radius: Floats,
) -> tuple[Floats, Floats, Floats]:
    """Row by row: the time of contact or infinity, and the normal."""
    enter_x, leave_x = _slab(x, vx, left - radius, right + radius)
    enter_y, leave_y = _slab(y, vy, top - radius, bottom + radius)
    # The slabs that lie ε inside are entered a little later, and left a little sooner.
    lag_x, lag_y = np.minimum(EPSILON / np.abs(vx), 1e300), np.minimum(EPSILON / np.abs(vy), 1e300)
    deep_x, deep_y = enter_x + lag_x, enter_y + lag_y
    deep = np.maximum(np.maximum(deep_x, deep_y), 0)
    goes_in = deep < np.minimum(leave_x - lag_x, leave_y - lag_y)
    for step, place, low, high in ((vx, x, left, right), (vy, y, top, bottom)):
        level = np.flatnonzero(step == 0)
        depth = np.minimum(place[level] - low[level], high[level] - place[level]) + radius[level]
        goes_in[level] &= depth >= EPSILON
    t = np.where(goes_in, np.maximum(np.maximum(enter_x, enter_y), 0), np.inf)
    on_x = deep_x > deep_y
    nx, ny = -np.sign(vx) * on_x, -np.sign(vy) * ~on_x

    sharp = radius <= EPSILON
    if sharp.any():
        speed = np.sqrt(vx * vx + vy * vy)
        head_on = np.flatnonzero(sharp & (np.abs(enter_x - enter_y) * speed <= EPSILON))
        nx[head_on], ny[head_on] = (-vx / speed)[head_on], (-vy / speed)[head_on]

    # Beside a corner, its circle decides.
    at_x, at_y = x + vx * t, y + vy * t
    corner_x, corner_y = (
        np.minimum(np.maximum(at_x, left), right),
        np.minimum(np.maximum(at_y, top), bottom),
    )
    rounded = goes_in & ~sharp
    beside = rounded & (at_x != corner_x) & (at_y != corner_y)
    rows = np.flatnonzero(beside)
    offsets = x[rows] - corner_x[rows], y[rows] - corner_y[rows]
    t[rows], nx[rows], ny[rows] = _enter_circles(*offsets, vx[rows], vy[rows], radius[rows])

    # A point that starts inside meets the nearest face, and only if it is going deeper.
    rows = np.flatnonzero(rounded & ~beside & (t == 0))
    ways = np.array(
        [top[rows] - y[rows], y[rows] - bottom[rows], left[rows] - x[rows], x[rows] - right[rows]]
    )
    nx[rows], ny[rows] = np.array([(0.0, 0, -1, 1), (-1, 1, 0, 0)])[:, ways.argmax(axis=0)]
    # At a circle's very centre no face is nearest, so the normal is against the motion.
    centre = rows[~ways.any(axis=0)]
    speed = np.hypot(vx[centre], vy[centre])
    nx[centre], ny[centre] = -vx[centre] / speed, -vy[centre] / speed
    t[rows[nx[rows] * vx[rows] + ny[rows] * vy[rows] >= 0]] = np.inf
    return t, nx, ny


def _enter_circles(
    x: Floats, y: Floats, vx: Floats, vy: Floats, radius: Floats
) -> tuple[Floats, Floats, Floats]:
    speed = np.sqrt(vx * vx + vy * vy)
    ahead, aside = -(x * vx + y * vy) / speed, (vx * y - vy * x) / speed
    t = np.maximum(ahead - np.sqrt((radius - aside) * (radius + aside)), 0) / speed
    nx, ny = x + vx * t, y + vy * t
    length = np.sqrt(nx * nx + ny * ny)
    return (
        np.where((ahead > 0) & (np.abs(aside) < radius - EPSILON), t, np.inf),
        nx / length,
        ny / length,
    )
