"""The live blocks of one frame: a scene's indexed blocks, plus what has changed since."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any, Protocol, overload

from carom.geometry import EPSILON, Point, Rect, distance_to_rect
from carom.scene.balls import Ball, MovingBall
from carom.scene.bodies import Block
from carom.scene.index import BlockIndex


class Changes(Protocol):
    """By id, a block's present state, or None once it is gone. A dict will do."""

    def get(self, block_id: str, original: Block, /) -> Block | None: ...


class Blocks(Sequence[Block]):
    """The blocks that stand in one frame: a read-only sequence in scene order, walls last.

    Get it from `World.blocks`, `Run.blocks_at` or `Scene.all_blocks`, or as a solver's argument.
    """

    def __init__(self, parts: Sequence[BlockIndex], changes: Changes | None = None) -> None:
        self.parts = parts
        self.changes: Changes = {} if changes is None else changes
        self._listed: list[Block] | None = None

    def _list(self) -> list[Block]:
        if self._listed is None:
            now = (self.changes.get(b.id, b) for part in self.parts for b in part.blocks)
            self._listed = [block for block in now if block is not None]
        return self._listed

    def __iter__(self) -> Iterator[Block]:
        return iter(self._list())

    def __len__(self) -> int:
        return len(self._list())

    @overload
    def __getitem__(self, index: int) -> Block: ...
    @overload
    def __getitem__(self, index: slice) -> list[Block]: ...
    def __getitem__(self, index: int | slice) -> Block | list[Block]:
        return self._list()[index]

    def __repr__(self) -> str:
        return f"<blocks: {len(self)}>"

    def get(self, block_id: str) -> Block | None:
        """The block whose id is `block_id`. None if there is none, or it is gone."""
        for part in self.parts:
            if block_id in part.numbers:
                return self.changes.get(block_id, part.blocks[part.numbers[block_id]])
        return None

    def after(self, block: Block, among: list[Block]) -> list[Block]:
        """Those of `among` that come after `block` in scene order."""
        return [other for other in among if self._rank(other) > self._rank(block)]

    def _rank(self, block: Block) -> tuple[int, int]:
        parts = enumerate(self.parts)
        return next((i, part.numbers[block.id]) for i, part in parts if block.id in part.numbers)

    def near(self, area: Ball | MovingBall | Rect, margin: float = 0.0) -> list[Block]:
        """The blocks that may come within `margin` pixels of `area` at some time in this frame.

        `area` is a rect or a ball. A ball's area is its path, from where its step began to one step
        beyond where it is now.
        """
        if isinstance(area, Ball | MovingBall):
            start = area.previous if isinstance(area, MovingBall) else area.position
            margin += max(area.width, area.height) / 2
            area = Rect.around(start, area.position, area.position + area.velocity)
        x, y, width, height = area
        margin += EPSILON
        return self.within(x - margin, y - margin, x + width + margin, y + height + margin)

    def within(
        self, left: float, top: float, right: float, bottom: float, frames: float = 1.0
    ) -> list[Block]:
        """The blocks whose bounding boxes touch these bounds within so many `frames`.

        `left`, `top`, `right` and `bottom` are in pixels.
        """
        found = []
        changes = self.changes
        for part in self.parts:
            originals = part.blocks
            for number in part.candidates(left, top, right, bottom):
                original = originals[number]
                block = changes.get(original.id, original)
                if block is None:
                    continue
                x, y, width, height = block.x, block.y, block.width, block.height
                if block.vx or block.vy:
                    dx, dy = block.vx * frames, block.vy * frames
                    x, width = min(x, x + dx), width + abs(dx)
                    y, height = min(y, y + dy), height + abs(dy)
                if x <= right and x + width >= left and y <= bottom and y + height >= top:
                    found.append(block)
        return found

    def nearest(self, point: Point, within: float = math.inf) -> Block | None:
        """The block that is nearest to `point`; None if none is `within` pixels.

        A circle counts as its bounding box. Ties go to scene order.
        """

        def distance(block: Block) -> float:
            if block.shape == "polygon":
                return (block.nearest(point) - point).length
            return distance_to_rect(point, block.rect)

        reach = 32.0
        while True:
            reach = min(reach, within)
            around = self.near(Rect(*point, 0, 0), reach)
            best = min(around, key=distance, default=None)
            if best is not None and distance(best) <= reach:
                return best
            if reach >= min(within, 1e14):
                return None
            reach *= 2 if reach < 256 else 4


class Overlay(dict[str, Block | None]):
    """New changes, laid over those of an earlier view."""

    def __init__(self, below: Blocks) -> None:
        self._below = below.changes

    def get(self, block_id: str, original: Any = None, /) -> Any:
        return self[block_id] if block_id in self else self._below.get(block_id, original)
