"""A spatial hash over blocks, so that a query costs what it finds, not what there is."""

from collections.abc import Container, Iterable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from carom.scene.bodies import Block

_CELL_IN_BLOCKS = 2
_MOST_CELLS_A_BLOCK = 64
_FEW_BLOCKS = 8


class BlockIndex:
    """Finds, by number, the blocks that may touch an area.

    Those that can change place are always among them: moving blocks, paddles and `moved` ids.
    """

    def __init__(self, blocks: Sequence[Block], moved: Container[str] = ()) -> None:
        self.blocks = blocks
        self.movable = [
            number
            for number, block in enumerate(blocks)
            if block.vx or block.vy or block.paddle or block.id in moved
        ]
        self._cells: dict[tuple[int, int], list[int]] = {}
        self._everywhere = list(range(len(blocks)))
        if len(blocks) > _FEW_BLOCKS:
            self._fill_cells()

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {block.id: number for number, block in enumerate(self.blocks)}

    @cached_property
    def rects(self) -> NDArray[np.float64]:
        """One row of x, y, width and height for each block."""
        rows = [(block.x, block.y, block.width, block.height) for block in self.blocks]
        return np.array(rows, dtype=np.float64).reshape(-1, 4)

    def _fill_cells(self) -> None:
        corners, sizes = self.rects[:, :2], self.rects[:, 2:]
        cell = np.maximum(np.median(sizes, axis=0) * _CELL_IN_BLOCKS, 1e-3)
        self._cell_width, self._cell_height = cell.tolist()
        first, last = corners // cell, (corners + sizes) // cell
        loose = np.prod(last - first + 1, axis=1) > _MOST_CELLS_A_BLOCK
        loose[self.movable] = True
        self._everywhere = np.flatnonzero(loose).tolist()
        spans = np.column_stack([np.arange(len(loose)), first, last + 1])[~loose].astype(np.int64)
        for number, left, top, right, bottom in spans.tolist():
            for column in range(left, right):
                for row in range(top, bottom):
                    self._cells.setdefault((column, row), []).append(number)

    def candidates(self, left: float, top: float, right: float, bottom: float) -> Iterable[int]:
        """In scene order. The caller still has to test each."""
        if not self._cells:
            return self._everywhere
        width, height = self._cell_width, self._cell_height
        found = set(self._everywhere)
        if ((right - left) / width + 2) * ((bottom - top) / height + 2) < len(self._cells):
            cells, rows = self._cells, range(int(top // height), int(bottom // height) + 1)
            for column in range(int(left // width), int(right // width) + 1):
                for row in rows:
                    if (column, row) in cells:
                        found.update(cells[column, row])
        else:
            x, y, wide, high = self.rects.T
            touching = (x <= right) & (x + wide >= left) & (y <= bottom) & (y + high >= top)
            found.update(np.flatnonzero(touching).tolist())
        return sorted(found)
