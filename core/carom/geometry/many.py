"""`sweep` for many points at once, in numpy. It gives the same answers as the scalar one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from carom.geometry.rounded_box import Grown, RoundedBox, sweep
from carom.geometry.shapes import EPSILON

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

_BATCH = 16_384
"""Paths at a time: few enough that their arrays stay in the cache, and reuse the same memory."""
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
    starts: ArrayLike, velocities: ArrayLike, boxes: Sequence[Grown], until: float = 1.0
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
        fastest = float(max(steps.max(), -steps.min()))
        grid = _Grid(boxes, fastest * until)
        with np.errstate(all="ignore"):
            paths, taken = _Paths.within(grid, points[:0], steps[:0], 0, until), 0
            while taken < count or len(paths.row):
                # New paths take the places of those that have ended, so every batch is full.
                if taken < count:
                    part = slice(taken, taken + _BATCH - len(paths.row))
                    new = _Paths.within(grid, points[part], steps[part], taken, until)
                    paths, taken = paths.joined(new), part.stop
                paths = _stride(grid, paths, found)
    return found


class _Grid:
    """Each cell lists the boxes that a stride, with its middle in that cell, could touch."""

    def __init__(self, shapes: Sequence[Grown], longest: float) -> None:
        self.shapes = shapes
        self.is_polygon = np.array([not isinstance(shape, RoundedBox) for shape in shapes])
        boxes = np.array([_box_about(shape) for shape in shapes], dtype=np.float64)
        self.columns = boxes.T.copy()
        low, high = boxes[:, :2] - boxes[:, 4:], boxes[:, 2:4] + boxes[:, 4:]
        self.bounds = low.T.copy(), high.T.copy()
        usual = float(np.median((high - low).min(axis=1)))
        extent = float((high.max(axis=0) - low.min(axis=0)).max())
        self.stride = max(min(longest, max(1.5 * usual, extent / _MOST_CELLS_A_SIDE)), 1e-9)
        self.cell = max(usual / 2, (extent + self.stride) / _MOST_CELLS_A_SIDE, 1e-9)
        reach = self.stride / 2 + 10 * EPSILON
        # A ring of empty cells catches every point that lies outside.
        self.origin = low.min(axis=0) - reach - 1.5 * self.cell
        first = ((low - reach - self.origin) / self.cell).astype(np.intp)
        last = ((high + reach - self.origin) / self.cell).astype(np.intp)
        spans = np.maximum(last - first, 0) + 1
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
        counts = self.counts[cells]
        busy = np.flatnonzero(counts > 0)
        owner, place = _expand(counts[busy], self.starts[cells[busy]])
        return busy[owner], self.listed[place]


def _box_about(shape: Grown) -> RoundedBox:
    if isinstance(shape, RoundedBox):
        return shape
    bounds = shape.bounds
    return RoundedBox(bounds.left, bounds.top, bounds.right, bounds.bottom, 0.0)


def _expand(counts: Indices, first: Indices | int = 0) -> tuple[Indices, Indices]:
    """[2, 1] gives the owners [0, 0, 1], and their places [0, 1, 0], counted from `first`.

    No count may be 0. A running sum is quicker than `np.repeat` on such short runs.
    """
    starts = counts.cumsum() - counts
    owner = np.zeros(counts.sum(), dtype=np.intp)
    owner[starts[1:]] = 1
    owner.cumsum(out=owner)
    return owner, np.arange(len(owner)) + (first - starts)[owner]


class _Paths(NamedTuple):
    """Each has its `row` in the result, and is still to be searched from `now` until `end`."""

    row: Indices
    x: Floats
    y: Floats
    vx: Floats
    vy: Floats
    now: Floats
    end: Floats

    @staticmethod
    def within(
        grid: _Grid, points: Floats, steps: Floats, first_row: int, until: float
    ) -> "_Paths":
        """The parts of these paths that lie within the bounds of all the boxes."""
        (x, y), (vx, vy) = points.T.copy(), steps.T.copy()
        (left, top), (right, bottom) = grid.bounds
        enter_x, leave_x = _slab(x, vx, left.min(), right.max())
        enter_y, leave_y = _slab(y, vy, top.min(), bottom.max())
        now = np.maximum(np.maximum(enter_x, enter_y), 0)
        end = np.minimum(np.minimum(leave_x, leave_y), until)
        paths = _Paths(np.arange(first_row, first_row + len(x)), x, y, vx, vy, now, end)
        moves = grid.stride / np.maximum(np.abs(vx), np.abs(vy)) < np.inf
        return paths.where((now <= end) & moves)

    def joined(self, others: "_Paths") -> "_Paths":
        if not len(self.row):
            return others
        return _Paths._make(map(np.concatenate, zip(self, others, strict=True)))

    def where(self, wanted: NDArray[np.bool_]) -> "_Paths":
        if wanted.all():
            return self
        rows = np.flatnonzero(wanted)
        return _Paths._make(column[rows] for column in self)


def _stride(grid: _Grid, paths: _Paths, found: Touches) -> _Paths:
    """Go one stride along each path, and note its first contact. Return those that go on."""
    row, x, y, vx, vy, now, end = paths
    speed_x, speed_y = np.abs(vx), np.abs(vy)
    then = np.minimum(now + grid.stride / np.maximum(speed_x, speed_y), end)
    middle = (now + then) / 2
    mx, my, half = x + vx * middle, y + vy * middle, then - middle
    path, box = grid.pairs(mx, my)
    # Many pairs end here, at the box about the stride.
    (left, top), (right, bottom) = grid.bounds
    for at, speed, low, high in (my, speed_y, top, bottom), (mx, speed_x, left, right):
        reach = speed * half + EPSILON
        near = np.flatnonzero(((at - reach)[path] <= high[box]) & ((at + reach)[path] >= low[box]))
        path, box = path[near], box[near]

    t, nx, ny = _sweep_pairs(x[path], y[path], vx[path], vy[path], *(c[box] for c in grid.columns))
    # A polygon's bounding box has ruled out most paths. The rest are swept one by one.
    for pair in np.flatnonzero(grid.is_polygon[box] & (t <= then[path])).tolist():
        a, b, da, db = (float(column[path[pair]]) for column in (x, y, vx, vy))
        touch = sweep((a, b), (da, db), grid.shapes[box[pair]])
        t[pair], nx[pair], ny[pair] = (touch.t, *touch.normal) if touch else (np.inf, 0, 0)
    earliest = then.copy()
    np.fmin.at(earliest, path, t)
    hit = np.flatnonzero(t == earliest[path])
    # Pairs are in order of path and then of box, so of equal times the first box is kept.
    ended, is_first = path[hit], np.ones(len(hit), dtype=np.bool_)
    is_first[1:] = ended[1:] != ended[:-1]
    hit, ended = hit[is_first], ended[is_first]
    rows = row[ended]
    found.t[rows], found.box[rows] = t[hit], box[hit]
    found.normal[:, 0][rows], found.normal[:, 1][rows] = nx[hit], ny[hit]
    goes_on = then < end
    goes_on[ended] = False
    return paths._replace(now=then).where(goes_on)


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
