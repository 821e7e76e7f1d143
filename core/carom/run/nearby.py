"""The fixed blocks about a ball, grown by it, and kept for each square cell that it visits."""

import math
from typing import NamedTuple, TypeVar

from carom.geometry.rounded_box import Convex
from carom.run.free_flight import CLEARANCE
from carom.scene import Ball, Block, Blocks

_MOST_BLOCKS_A_CELL = 64
_MOST_CELLS = 4096

Obstacle = tuple[float, float, float, float, Convex, Block]
"""Left, top, right and bottom of a block grown by the ball and the clearance; then a convex
piece of the block grown by the ball alone, and the block itself as it first stood."""

_Bounded = TypeVar("_Bounded", Obstacle, tuple[float, float, float, float])


class Cell(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float
    obstacles: list[Obstacle] | None
    """All that the ball could touch in a frame that it begins here. None if there are too many."""


class Nearby:
    """Blocks that are gone stay listed. Those that can change place are never listed."""

    def __init__(self, blocks: Blocks) -> None:
        self._blocks = blocks
        self._cells: dict[tuple[float | str, ...], Cell] = {}

    def cell_at(self, x: float, y: float, ball: Ball, speed: float) -> Cell:
        """The cell that holds (`x`, `y`), for a ball of this size and `speed`."""
        # A power of two, so that a ball keeps its cells when its speed changes a little.
        reach = 2.0 ** math.frexp(speed)[1]
        side = ball.width + ball.height + 4 * reach
        left, top = x // side * side, y // side * side
        key = left, top, reach, ball.width, ball.height, ball.shape
        if (cell := self._cells.get(key)) is None:
            if len(self._cells) >= _MOST_CELLS:
                self._cells.clear()
            bounds = left, top, left + side, top + side
            cell = self._cells[key] = Cell(*bounds, self._obstacles(*bounds, ball, reach))
        return cell

    def _obstacles(
        self, left: float, top: float, right: float, bottom: float, ball: Ball, reach: float
    ) -> list[Obstacle] | None:
        wide, high = ball.width / 2 + CLEARANCE, ball.height / 2 + CLEARANCE
        far_x, far_y = wide + reach, high + reach
        found = self._blocks.within(left - far_x, top - far_y, right + far_x, bottom + far_y)
        if len(found) > _MOST_BLOCKS_A_CELL:
            return None
        return [
            (b.x - wide, b.y - high, b.right + wide, b.bottom + high, piece, b)
            for b in found
            if not (b.vx or b.vy or b.paddle)
            for piece in b.grown_by(ball).pieces
        ]


def along(x: float, y: float, end_x: float, end_y: float, among: list[_Bounded]) -> list[_Bounded]:
    """Those whose bounds touch the box about this step."""
    left, right = (x, end_x) if x < end_x else (end_x, x)
    top, bottom = (y, end_y) if y < end_y else (end_y, y)
    found = []
    for bounds in among:  # quicker than a comprehension on so short a list
        if bounds[1] <= bottom and bounds[3] >= top and bounds[0] <= right and bounds[2] >= left:
            found.append(bounds)
    return found
