"""The places that a ball can get to from where it is, among blocks that never break."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from carom.files.levels.flood import flood
from carom.geometry import Point, Rect, RoundedBox, RoundedPolygon
from carom.run.game_log import Flags, Floats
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
        pieces = [piece for block in solid for piece in block.grown_by(ball).pieces]
        boxes = np.array([p for p in pieces if isinstance(p, RoundedBox)]).reshape(-1, 5)
        slants = [piece for piece in pieces if isinstance(piece, RoundedPolygon)]
        # A rounded box is taken as a cross: its core grown along x, and along y.
        arms = [boxes[:, :4] + boxes[:, 4:] * way for way in ((-1, 0, 1, 0), (0, -1, 0, 1))]
        arms += [_strips(slant, min(ball.width, ball.height) / 4) for slant in slants]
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
        start = np.zeros_like(free)
        start.flat[np.where(free, gaps, np.inf).argmin()] = True
        return Reach(xs.tolist(), ys.tolist(), flood(free, start))


def _strips(slant: RoundedPolygon, step: float) -> Floats:
    """Take it as a stair of level strips, on multiples of `step`, so that slants share lines."""
    x, y, width, height = slant.bounds
    step *= 2 ** max(0, math.ceil(math.log2(max(width, height) / step / _MOST_LINES)))
    strips = []
    for row in range(round(y / step), round((y + height) / step)):
        level = (row + 0.5) * step
        left = slant.sweep((x - 1, level), (1, 0))
        right = slant.sweep((x + width + 1, level), (-1, 0))
        if left and right:
            first, last = round((x - 1 + left.t) / step), round((x + width + 1 - right.t) / step)
            strips.append((first, row, last, row + 1))
    rects: Floats = np.array(strips).reshape(-1, 4) * step
    return rects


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
