"""What became of each block, frame by frame. Only changes are kept."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from carom.run.track import Track
from carom.scene import Block

_UNCHANGED = Track()


class BlockHistory:
    def __init__(self, extrapolates: bool) -> None:
        self.extrapolates = extrapolates
        """Moving blocks are kept as at `first_frame`, and carried along by their velocity."""
        self.first_frame = 0
        self.tracks: dict[str, Track] = {}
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
        track = self.tracks.get(block_id)
        if track is None:
            track = Track()
            track.record(frame, block)
            self.tracks[block_id] = track  # never empty, since another thread may be reading
        else:
            track.record(frame, block)

    def rects(self, block: Block, first: int, last: int) -> NDArray[np.float64]:
        """A row of x, y, width and height for each of these frames; NaN while it is gone."""
        if self.extrapolates:
            ages = np.arange(first, last + 1) - self.first_frame
            moves = ages[:, None] * (block.vx, block.vy, 0.0, 0.0)
            rects: NDArray[np.float64] = np.array(block.rect) + moves
            return rects
        return self.tracks.get(block.id, _UNCHANGED).rects(block, first, last)

    def is_gone(self, block: Block, frame: int) -> bool:
        """Tell whether a block has stood before this frame, and does not now."""
        track = self.tracks.get(block.id)
        if track is None or track.at(frame, block) is not None:
            return False
        return any(0 < change <= frame for change in track.frames)

    def change_frames(self, block_id: str) -> Sequence[int]:
        """In order, the frames in which a block came, moved, lost health or went."""
        return self.tracks.get(block_id, _UNCHANGED).frames

    def changes_up_to(self, frame: int) -> dict[str, Block | None]:
        """Each block that has changed by then, as it was last recorded."""
        return {
            name: track.at(frame, None)
            for name, track in self.tracks.items()
            if track.frames[0] <= frame
        }


class BlockHistoryAt(NamedTuple):
    """One frame of a history, looked up block by block as it is asked for."""

    history: BlockHistory
    frame: int

    def get(self, block_id: str, original: Block, /) -> Block | None:
        track = self.history.tracks.get(block_id)
        block = original if track is None else track.at(self.frame, original)
        if block is not None and (block.vx or block.vy) and self.history.extrapolates:
            return block.after(self.frame - self.history.first_frame)
        return block
