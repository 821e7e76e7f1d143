"""One block's changes. Places are kept in an array, since a block may move in every frame."""

from array import array
from bisect import bisect_right

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from carom.scene import Block

_NOWHERE = (np.nan,) * 4
_NOISE = 1e-10


class Track:
    __slots__ = ("_block_frames", "_blocks", "_rects", "frames")

    def __init__(self) -> None:
        self.frames: list[int] = []
        """In order, the frames of its changes."""
        self._rects = array("d")  # x, y, width and height for each of `frames`
        # The whole block is kept only when more than its rect changes.
        self._block_frames: list[int] = []
        self._blocks: list[Block | None] = []

    def record(self, frame: int, block: Block | None) -> None:
        """None is gone. A second record for one frame replaces the first."""
        if self.frames and self.frames[-1] == frame:
            del self.frames[-1], self._rects[-4:]
        kept = self._blocks[-1] if self._blocks else None
        if block is not None and block.outline and kept is not None and _has_slid(kept, block):
            block = replace(block, width=kept.width, height=kept.height, outline=kept.outline)
        if block is None:
            self._rects.extend(_NOWHERE)
        else:
            self._rects.fromlist([block.x, block.y, block.width, block.height])
        if block is None or kept is None or not _alike(block, kept):
            self._blocks.append(block)
            self._block_frames.append(frame)
        self.frames.append(frame)  # last, since another thread may be reading

    def at(self, frame: int, original: Block | None) -> Block | None:
        """The block in this frame: `original` before its first change, None while it is gone."""
        changes = bisect_right(self.frames, frame)
        if not changes:
            return original
        block = self._blocks[bisect_right(self._block_frames, frame) - 1]
        if block is None:
            return None
        x, y, width, height = self._rects[4 * changes - 4 : 4 * changes]
        if x == block.x and y == block.y and width == block.width and height == block.height:
            return block
        return replace(block, x=x, y=y, width=width, height=height)

    def rects(self, original: Block, first: int, last: int) -> NDArray[np.float64]:
        """A row of x, y, width and height for each of these frames; NaN while it is gone."""
        start, stop = bisect_right(self.frames, first), bisect_right(self.frames, last)
        # Slices are copies. An array cannot grow while numpy holds a view of it.
        opening = self._rects[4 * start - 4 : 4 * start] if start else array("d", original.rect)
        table = np.frombuffer(opening + self._rects[4 * start : 4 * stop]).reshape(-1, 4)
        if stop - start == last - first:
            return table
        return table.repeat(np.diff([first, *self.frames[start:stop], last + 1]), axis=0)

    def last_step(self, original: Block) -> tuple[float, float]:
        """How far it went in its latest move, if that is among its last few changes."""
        rects = self._rects[-16:]
        if len(rects) < 16 and self.frames[0] > 0:
            rects = array("d", original.rect) + rects
        for at in range(len(rects) - 4, 0, -4):
            dx, dy = rects[at] - rects[at - 4], rects[at + 1] - rects[at - 3]
            if dx or dy:
                return (dx, dy) if dx == dx else (0.0, 0.0)
        return 0.0, 0.0


def _has_slid(before: Block, now: Block) -> bool:
    """Tell whether a new outline is the old one in another place, so that one serves for both."""
    old, new = before.outline, now.outline
    if old is None or new is None or old is new or len(old.points) != len(new.points):
        return False
    if (old.radius, old.angle, old.rect is None) != (new.radius, new.angle, new.rect is None):
        return False
    dx, dy = new.bounds.x - old.bounds.x, new.bounds.y - old.bounds.y
    return all(
        abs(b.x - a.x - dx) + abs(b.y - a.y - dy) <= _NOISE
        for a, b in zip(old.points, new.points, strict=True)
    )


def _alike(a: Block, b: Block) -> bool:
    """Are they the same but for their rects?"""
    return (
        a.health == b.health
        and a.color == b.color
        and a.shape == b.shape
        and a.outline == b.outline
        and a.steer == b.steer
        and a.paddle == b.paddle
        and a.vx == b.vx
        and a.vy == b.vy
    )
