"""The places that a ball can get to from where it is, among blocks that never break."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from carom.geometry import Point, Rect
from carom.run.game_log import Flags, Floats, stretches
from carom.scene import Ball, Block

_MOST_LINES = 1000
_FAR = 1e12


class Reach(NamedTuple):
    """The blocks' edges, grown by the ball, cut the plane into cells that are free or blocked."""

    xs: list[float]
    ys: list[float]
    cells: Flags
    """By row and column: can the ball's centre get there?"""

    def contains(self, point: Point) -> bool:
        return bool(self.cells[_cell(self.ys, point[1]), _cell(self.xs, point[0])])

    @staticmethod
    def of(ball: Ball, solid: Sequence[Block], bounds: Rect | None) -> "Reach":
        x, y, width, height = bounds or Rect(-_FAR, -_FAR, 2 * _FAR, 2 * _FAR)
        boxes = np.array([block.grown_by(ball) for block in solid]).reshape(-1, 5)
        # A rounded box is taken as a cross: its core grown along x, and along y.
        arms = [boxes[:, :4] + boxes[:, 4:] * way for way in ((-1, 0, 1, 0), (0, -1, 0, 1))]
        rects = np.concatenate(arms).clip((x, y, x, y), (x + width, y + height) * 2)
        xs, columns = _lines(rects[:, ::2], x, x + width)
        ys, rows = _lines(rects[:, 1::2], y, y + height)
        free = np.ones((len(ys) - 1, len(xs) - 1), dtype=np.bool_)
        for (left, right), (top, bottom) in zip(columns, rows, strict=True):
            free[top:bottom, left:right] = False
        if not free.any():
            return Reach(xs.tolist(), ys.tolist(), free)
        # The ball may start a little inside a block, so take the nearest free cell.
        gaps = np.hypot(_gaps(ys, ball.y)[:, None], _gaps(xs, ball.x))
        row, column = divmod(int(np.where(free, gaps, np.inf).argmin()), free.shape[1])
        return Reach(xs.tolist(), ys.tolist(), _flood(free, row, column))


def _cell(lines: list[float], value: float) -> int:
    return min(max(bisect_right(lines, value) - 1, 0), len(lines) - 2)


def _gaps(lines: Floats, value: float) -> Floats:
    return np.maximum(np.maximum(lines[:-1] - value, value - lines[1:]), 0)


def _lines(spans: Floats, low: float, high: float) -> tuple[Floats, list[list[int]]]:
    """The lines across one axis, and for each span the first cell and the one after its last."""
    spans = spans.round(6)  # so that blocks which meet leave no crack
    lines = np.unique([round(low, 6), round(high, 6), *spans.ravel()])
    if len(lines) > _MOST_LINES:
        lines = lines[np.linspace(0, len(lines) - 1, _MOST_LINES).round().astype(int)]
    first = np.searchsorted(lines, spans[:, 0], "right") - 1
    return lines, np.column_stack([first, np.searchsorted(lines, spans[:, 1])]).tolist()


def _flood(free: Flags, row: int, column: int) -> Flags:
    """Fill from one cell, a row's unbroken stretch at a time."""
    reached, waiting = np.zeros_like(free), [stretches(cells) for cells in free]
    edge = [(row, column, column + 1)]
    while edge:
        row, low, high = edge.pop()
        for start, stop in [s for s in waiting[row] if s[0] < high and s[1] > low]:
            waiting[row].remove((start, stop))
            reached[row, start:stop] = True
            edge += [(near, start, stop) for near in (row - 1, row + 1) if 0 <= near < len(free)]
    return reached
