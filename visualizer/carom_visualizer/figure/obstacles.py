"""What is on a pane before its labels are, and how much of that a box would cover."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from carom.geometry import Rect
from carom_visualizer.figure.leaders import Segment

Floats = NDArray[np.float64]


@dataclass
class Obstacles:
    lines: list[tuple[float, float, float, float, float]] = field(default_factory=list)
    """Two ends and a weight."""
    areas: list[tuple[Rect, float]] = field(default_factory=list)
    forbidden: list[Rect] = field(default_factory=list)
    texts: list[Rect] = field(default_factory=list)
    """The notes and insets, which are forbidden to leaders too."""
    leaders: list[Segment] = field(default_factory=list)
    """The arrows of the notes."""


def outlines_of(obstacles: Obstacles, solid: float) -> NDArray[np.float32]:
    """Give the two ends of each line whose weight is `solid` or more."""
    lines = [line[:4] for line in obstacles.lines if line[4] >= solid]
    return np.array(lines, np.float32).reshape(-1, 4)


def count_crossings(starts: Floats, ends: Floats, lines: NDArray[np.float32]) -> Floats:
    """Count the outlines that each way crosses. The arrays are by label and candidate."""
    (x, y), (dx, dy) = (
        np.moveaxis(one, 2, 0)[..., None].astype(np.float32) for one in (starts, ends - starts)
    )
    ax, ay, (ex, ey) = lines[:, 0] - x, lines[:, 1] - y, (lines[:, 2:] - lines[:, :2]).T
    turn, side, along = dx * ey - dy * ex, ax * dy - ay * dx, ax * ey - ay * ex
    meets = (side * (side - turn) < 0) & (along * (along - turn) < 0)
    return np.asarray(meets.sum(axis=2), np.float64)


def gaps_to_outlines(centres: Floats, half: Floats, lines: NDArray[np.float32]) -> Floats:
    """Find by how much each box could grow before it meets an outline. Below 0, it breaks one.

    A segment misses a box only if x, y or the segment's own normal separates them.
    """
    if not len(lines):
        return np.full(centres.shape[:2], np.inf)
    (mx, my), (dx, dy) = (lines[:, 2:4] + lines[:, :2]).T / 2, (lines[:, 2:4] - lines[:, :2]).T / 2
    x, y = centres[:, :, :1].astype(np.float32) - mx, centres[:, :, 1:].astype(np.float32) - my
    wide, high = half[:, :, :1].astype(np.float32), half[:, :, 1:].astype(np.float32)
    length = np.abs(dx) + np.abs(dy) + 1e-9
    nx, ny = dy / length, -dx / length
    gaps = np.maximum(np.abs(x) - (wide + np.abs(dx)), np.abs(y) - (high + np.abs(dy)))
    across = np.abs(x * nx + y * ny) - (wide * np.abs(nx) + high * np.abs(ny))
    return np.asarray(np.maximum(gaps, across).min(axis=2), np.float64)


def ink_under(low: Floats, high: Floats, bounds: Rect, obstacles: Obstacles, cell: float) -> Floats:
    """The ink in each rectangle, from a table of running sums over a coarse grid."""
    origin = np.array(bounds[:2])
    most = np.array([bounds.width // cell, bounds.height // cell]).astype(np.int64)
    grid = np.zeros((most[0] + 2, most[1] + 2))
    if obstacles.lines:
        lines = np.array(obstacles.lines)
        starts, steps = (lines[:, :2] - origin) / cell, (lines[:, 2:4] - lines[:, :2]) / cell
        counts = np.abs(steps).max(axis=1).astype(np.int64) + 1
        owner = np.repeat(np.arange(len(lines)), counts)
        share = (np.arange(len(owner)) - (counts.cumsum() - counts)[owner] + 0.5) / counts[owner]
        cells = np.floor(starts[owner] + steps[owner] * share[:, None]).astype(np.int64)
        inside = ((cells >= 0) & (cells <= most)).all(axis=1)
        np.maximum.at(grid, (cells[inside, 0] + 1, cells[inside, 1] + 1), lines[owner[inside], 4])
    for rect, weight in obstacles.areas:
        left, top, right, bottom = (
            max(0, round(value / cell)) + 1
            for value in (
                rect.left - bounds.x,
                rect.top - bounds.y,
                rect.right - bounds.x,
                rect.bottom - bounds.y,
            )
        )
        grid[left:right, top:bottom] += weight
    sums = grid.cumsum(axis=0).cumsum(axis=1)
    first = np.minimum(np.maximum((low - origin) / cell + 0.3, 0).astype(np.int64), most + 1)
    last = np.minimum(np.maximum((high - origin) / cell + 0.7, 0).astype(np.int64), most + 1)
    x0, y0, x1, y1 = first[:, :, 0], first[:, :, 1], last[:, :, 0], last[:, :, 1]
    ink: Floats = sums[x1, y1] - sums[x0, y1] - sums[x1, y0] + sums[x0, y0]
    return ink
