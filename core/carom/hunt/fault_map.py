"""The verdict on every start, or on every velocity, filled in from coarse to fine."""

import math
from collections.abc import Generator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from carom import names
from carom.geometry import Point, Rect, RoundedBox, Vec, sweep_many
from carom.geometry.rounded_box import Convex
from carom.geometry.rounded_polygon import RoundedPolygon
from carom.hunt.parallel import CLEAN, BatchResult, batches, run_batch, run_batches
from carom.plugin import Picked
from carom.scene import Scene

UNKNOWN, NO_CONTACT, INSIDE = "unknown", "no contact", "inside"
VERDICTS = (UNKNOWN, NO_CONTACT, INSIDE, CLEAN, *names.FAULTS)

_STRIDES = (8, 4, 2, 1)
_MOST_CELLS_A_SIDE = 280
_TOUCH = 1e-4
_HORIZON = 60
_BATCH = 150


@dataclass(frozen=True)
class _Samples:
    scene: Scene
    rows: NDArray[np.float64]
    """x, y, vx, vy, and how many frames to run."""

    def __getitem__(self, number: int) -> Scene:
        x, y, vx, vy, frames = self.rows[number].tolist()
        return self.scene.replace(
            balls=(self.scene.balls[0].at((x, y)).going((vx, vy)),), frames=int(frames)
        )


class FaultMap:
    """A lattice over `area`: of starts, or with `of_velocity` of velocities.

    Its spacing is a power of two, so that it holds whole pixels, where exact touches happen.
    """

    def __init__(self, scene: Scene, solver: Picked, area: Rect, of_velocity: bool = False) -> None:
        self.scene, self.solver, self.of_velocity = scene, solver, of_velocity
        self.spacing = 2.0 ** math.ceil(
            math.log2(max(area.width, area.height) / _MOST_CELLS_A_SIDE)
        )
        self.origin = Vec(*(math.floor(edge / self.spacing) * self.spacing for edge in area[:2]))
        columns, rows = (math.ceil(size / self.spacing) + 2 for size in area[2:])
        self.codes = np.zeros((rows, columns), dtype=np.uint8)
        """By row and column, an index into VERDICTS."""
        self.progress = 0.0
        self.version = 0
        self._stride_of = np.zeros_like(self.codes)

    @property
    def area(self) -> Rect:
        rows, columns = self.codes.shape
        return Rect(
            *(self.origin - Vec(0.5, 0.5) * self.spacing),
            columns * self.spacing,
            rows * self.spacing,
        )

    def sample_at(self, point: Point) -> tuple[Vec, str] | None:
        """The shot whose verdict colours this point."""
        column, row = (round(offset / self.spacing) for offset in Vec(*point) - self.origin)
        if not (0 <= row < self.codes.shape[0] and 0 <= column < self.codes.shape[1]):
            return None
        stride = int(self._stride_of[row, column]) or 1
        sample = self.origin + Vec(column - column % stride, row - row % stride) * self.spacing
        return sample, VERDICTS[self.codes[row, column]]

    def fill(self, cores: int | None = None) -> Generator[None]:
        """Yields whenever more is known. The coarsest pass does not wait for a pool to start."""
        rows, columns = np.indices(self.codes.shape).reshape(2, -1)
        strides = np.select(
            [(rows % s == 0) & (columns % s == 0) for s in _STRIDES], list(_STRIDES)
        )
        order = np.argsort(-strides, kind="stable")
        cells = np.column_stack([rows, columns, strides])[order]
        states, known = self._plan(cells[:, 1::-1] * self.spacing + self.origin)
        aimed = np.flatnonzero(known == 0)
        samples, coarse = (
            _Samples(self.scene, states[aimed]),
            int((cells[aimed, 2] == _STRIDES[0]).sum()),
        )

        def results() -> Generator[BatchResult]:
            yield from (run_batch(samples, numbers, self.solver) for numbers in batches(coarse, 40))
            rest = [
                range(r.start + coarse, r.stop + coarse)
                for r in batches(len(aimed) - coarse, _BATCH)
            ]
            yield from run_batches(samples, rest, self.solver, cores, low_priority=True)

        # All is known up to the next shot that has yet to be run.
        frontiers = [*aimed.tolist(), len(cells)]
        painted = self._paint(cells, known, 0, frontiers[0])
        for batch in results():
            first, count = batch.numbers.start, len(batch.verdicts)
            known[aimed[first : first + count]] = [VERDICTS.index(v) for v in batch.verdicts]
            painted = self._paint(cells, known, painted, frontiers[first + count])
            self.progress = batch.numbers.stop / (len(aimed) + 1)
            yield None
            if batch.hung:
                break
        self.progress = 1.0
        yield None

    def _paint(
        self, cells: NDArray[np.intp], codes: NDArray[np.uint8], first: int, last: int
    ) -> int:
        for (row, column, stride), code in zip(
            cells[first:last].tolist(), codes[first:last].tolist(), strict=True
        ):
            if stride == 1:
                self.codes[row, column], self._stride_of[row, column] = code, 1
                continue
            square = slice(row, row + stride), slice(column, column + stride)
            self.codes[square], self._stride_of[square] = code, stride
        self.version += 1
        return last

    def _plan(self, points: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.uint8]]:
        """Each shot's state and length, and the verdicts that need no solver: most of them."""
        ball = self.scene.balls[0]
        fixed = np.broadcast_to(ball.position if self.of_velocity else ball.velocity, points.shape)
        starts, steps = (fixed, points) if self.of_velocity else (points, fixed)
        speeds = np.hypot(steps[:, 0], steps[:, 1])
        reach = Rect.around(starts.min(axis=0).tolist(), starts.max(axis=0).tolist()).grown(
            speeds.max() * _HORIZON + ball.width + ball.height
        )
        first, inside = np.full(len(points), np.inf), np.zeros(len(points), dtype=np.bool_)
        by_velocity: dict[Vec, list[Convex]] = {}
        for block in self.scene.all_blocks.within(
            reach.left, reach.top, reach.right, reach.bottom, _HORIZON
        ):
            by_velocity.setdefault(block.velocity, []).extend(block.grown_by(ball).pieces)
        for velocity, boxes in by_velocity.items():
            # Square and a little large: solvers also turn at what the true shape misses.
            bounds = (box.bounds.grown(1) for box in boxes)
            squared = [RoundedBox(b.left, b.top, b.right, b.bottom, 0) for b in bounds]
            first = np.minimum(first, sweep_many(starts, steps - velocity, squared, _HORIZON).t)
            shrunk = [_shrunk(box) for box in boxes if isinstance(box, RoundedBox)]
            for way in ((1, 0), (-1, 0), (0, 1), (0, -1)):
                inside |= sweep_many(starts, way, shrunk, 0.0).t == 0
            for polygon in (box for box in boxes if isinstance(box, RoundedPolygon)):
                left, top, width, height = polygon.bounds
                near = ((starts > (left, top)) & (starts < (left + width, top + height))).all(
                    axis=1
                )
                inside[near] |= (
                    np.array([polygon.distance(p) for p in starts[near].tolist()]) < -_TOUCH
                )
        if any(self.scene.gravity) or self.scene.balls_collide:
            first[:] = _HORIZON  # a straight line does not tell where such a ball goes
        frames = np.minimum(first, _HORIZON) + np.minimum(
            30, 5 + (2 * ball.width + 16) / np.maximum(speeds, 1e-9)
        )
        known = np.select(
            [inside, np.isinf(first)], [VERDICTS.index(INSIDE), VERDICTS.index(NO_CONTACT)], 0
        )
        return np.column_stack([starts, steps, frames]), known.astype(np.uint8)


def _shrunk(box: RoundedBox, by: float = _TOUCH) -> RoundedBox:
    """So that a ball which only touches does not count as inside."""
    if box.radius:
        return box._replace(radius=box.radius - by)
    return RoundedBox(box.left + by, box.top + by, box.right - by, box.bottom - by, 0.0)
