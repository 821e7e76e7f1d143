"""What became of each block, frame by frame. Only changes are kept."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from carom.scene import Block


class History:
    def __init__(self, extrapolates: bool) -> None:
        self.extrapolates = extrapolates
        """Moving blocks are kept as at frame 0, and carried along by their velocity."""
        self.tracks: dict[str, tuple[list[int], list[Block | None]]] = {}
        self.damaged: dict[int, list[str]] = {}
        """For each frame in which blocks lost health or broke, their ids."""
        self.gone: dict[str, int] = {}
        """For each block that is gone at the last frame, the frame at which it went."""
        self.added: dict[int, int] = {}
        """For each later frame in which blocks came or came back, how many."""

    def record(self, frame: int, block_id: str, block: Block | None, damage: bool = False) -> None:
        if damage:
            self.damaged.setdefault(frame, []).append(block_id)
        if block is None:
            self.gone[block_id] = frame
        else:
            self.gone.pop(block_id, None)
        frames, states = self.tracks.setdefault(block_id, ([], []))
        if frames and frames[-1] == frame:
            states[-1] = block
        else:
            frames.append(frame)
            states.append(block)

    def rects(self, block: Block, first: int, last: int) -> NDArray[np.float64]:
        """A row of x, y, width and height for each of these frames; NaN while it is gone."""
        frames = np.arange(first, last + 1)
        if self.extrapolates:
            moves = frames[:, None] * (block.vx, block.vy, 0.0, 0.0)
            rects: NDArray[np.float64] = np.array(block.rect) + moves
            return rects
        changes, states = self.tracks.get(block.id, ([], []))
        start, stop = bisect_right(changes, first), bisect_right(changes, last)
        listed = [states[start - 1] if start else block, *states[start:stop]]
        table = np.array([b.rect if b else (np.nan,) * 4 for b in listed], np.float64)
        return table[np.searchsorted(changes[start:stop], frames, side="right")]

    def change_frames(self, block_id: str) -> Sequence[int]:
        """In order, the frames in which a block came, moved, lost health or went."""
        return self.tracks.get(block_id, ([], []))[0]

    def changes_up_to(self, frame: int) -> dict[str, Block | None]:
        """Each block that has changed by then, as it was last recorded."""
        return {
            name: states[-1] if frames[-1] <= frame else states[bisect_right(frames, frame) - 1]
            for name, (frames, states) in self.tracks.items()
            if frames[0] <= frame
        }


class HistoryAt(NamedTuple):
    """One frame of a history, looked up block by block as it is asked for."""

    history: History
    frame: int

    def get(self, block_id: str, original: Block, /) -> Block | None:
        block: Block | None = original
        if track := self.history.tracks.get(block_id):
            changes = bisect_right(track[0], self.frame)
            block = track[1][changes - 1] if changes else original
        if block is not None and (block.vx or block.vy) and self.history.extrapolates:
            return block.after(self.frame)
        return block
