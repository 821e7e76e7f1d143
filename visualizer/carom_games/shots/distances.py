"""Measure how far many points are from a shape, and find where slanted walls let a ball go."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from carom.geometry import Point, Rect
from carom.run.game_log import Flags, Floats, lengths
from carom.scene import Ball, Block
from carom.scene.bodies import outline_offset

_MOST_CELLS = 60_000


class Lane(NamedTuple):
    """The line of a paddle's front."""

    axis: int
    out: int
    """The sign of the way past it."""
    place: float


def distances(block: Block, ball: Ball, points: Floats) -> Floats:
    """Give the gap between a block and a ball at each point. It is below 0 where they overlap."""
    if block.outline is None:
        apart = np.abs(points - block.rect.centre) - np.add(block.rect[2:], ball.rect[2:]) / 2
        return np.asarray(apart.max(axis=1))
    grown, points = block.outline.grown(*_flats(ball)), points - outline_offset(block)
    gaps = [_to_convex(np.array(piece.corners), points) - piece.radius for piece in grown.pieces]
    return np.asarray(np.min(gaps, axis=0))


def _flats(ball: Ball) -> tuple[float, float, float]:
    is_round = ball.shape == "round"
    return (0.0, 0.0, ball.radius) if is_round else (ball.width / 2, ball.height / 2, 0.0)


def _to_convex(corners: Floats, points: Floats) -> Floats:
    edges, offsets = np.roll(corners, -1, axis=0) - corners, points[:, None] - corners
    shares = (offsets * edges).sum(axis=2) / np.maximum((edges * edges).sum(axis=1), 1e-12)
    gaps = lengths(offsets - shares.clip(0, 1)[..., None] * edges).min(axis=1)
    is_inside = (edges[:, 0] * offsets[..., 1] > edges[:, 1] * offsets[..., 0]).all(axis=1)
    return np.asarray(np.where(is_inside & (len(corners) > 2), -gaps, gaps))


class OpenArea:
    """The places to which a ball can get from `start`, as a grid. A wall may cut off a corner."""

    def __init__(
        self, inside: Rect, walls: Sequence[Block], ball: Ball, start: Point, lanes: Sequence[Lane]
    ) -> None:
        self._origin = np.array(inside[:2])
        self._cell = max(
            min(ball.rect[2:]) / 2, (inside.width * inside.height / _MOST_CELLS) ** 0.5
        )
        xs, ys = (np.arange(0, length + 1e-9, self._cell) for length in inside[2:])
        points = np.stack(np.meshgrid(xs, ys, indexing="ij"), axis=2).reshape(-1, 2) + self._origin
        # A step from cell to cell must not cross a wall, however small the ball is.
        least = max(0.0, (self._cell - min(ball.rect[2:])) / 2)
        is_free = np.min([distances(wall, ball, points) for wall in walls], axis=0) > least
        # A ball that has passed a paddle does not come back round the end of a wall.
        is_past = np.zeros_like(is_free)
        for axis, out, place in lanes:
            is_past |= out * (points[:, axis] - place) > 0
        nearest = np.where(is_free & ~is_past, lengths(points - start), np.inf).argmin()
        is_free, is_past = (one.reshape(len(xs), len(ys)) for one in (is_free & ~is_past, is_past))
        reached = np.zeros_like(is_free)
        reached.flat[nearest] = True
        while ((wider := _spread(reached) & is_free) != reached).any():
            reached = wider
        self._is_open = _spread(_spread(reached)) & (reached | ~is_free) | is_past

    def holds(self, points: Floats) -> Flags:
        cells = np.round((points - self._origin) / self._cell).astype(int)
        x, y = cells.clip(0, np.array(self._is_open.shape) - 1).T
        return np.asarray(self._is_open[x, y])


def _spread(cells: Flags) -> Flags:
    wider = cells.copy()
    wider[1:] |= cells[:-1]
    wider[:-1] |= cells[1:]
    wider[:, 1:] |= cells[:, :-1]
    wider[:, :-1] |= cells[:, 1:]
    return wider
