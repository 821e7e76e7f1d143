"""What a game wrote, as arrays, before anything is read into it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from carom.run.block_history import BlockHistoryAt
from carom.run.block_log import BlockLog
from carom.run.measured import Measured
from carom.scene import Ball, Block, Blocks, Scene

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


class BrokenBall(NamedTuple):
    """The first frame of a stretch in which a ball's numbers cannot be used."""

    frame: int
    ball: int
    what: str
    """Such as "Its velocity is (NaN, NaN), which is not finite"."""


@dataclass(frozen=True)
class GameLog:
    """Arrays are by frame and ball. What is said of a step stands at the frame where it ends."""

    settings: Scene
    positions: Floats
    velocities: Floats
    """In the game's own units. NaN where none was logged."""
    sizes: Floats
    is_round: Flags
    marked: Flags
    """The log says that the game placed the ball."""
    durations: Floats
    """By frame: its dt, or NaN."""
    block_log: BlockLog
    speed_is_given: bool
    unknown_keys: dict[str, set[str]]
    measured: Measured | None

    @cached_property
    def moves(self) -> Floats:
        """NaN unless the ball is in play at both ends of the step, and is not marked."""
        moves = np.diff(self.positions, axis=0, prepend=np.nan)
        moves[self.marked] = np.nan
        return moves

    @cached_property
    def radius(self) -> float:
        """The usual half of a ball's short side."""
        return float(np.nanmedian(np.fmin(self.sizes[..., 0], self.sizes[..., 1]))) / 2

    @cached_property
    def paddles(self) -> list[tuple[Block, Floats]]:
        """Each with its rect at every frame."""
        history, last = self.block_log.history, len(self.positions) - 1
        paddles = [block for block in self.block_log.index().blocks if block.paddle]
        return [(paddle, history.rects(paddle, 0, last)) for paddle in paddles]

    def blocks_at(self, frame: int) -> Blocks:
        parts = [self.block_log.index(), *self.settings.all_blocks.parts]
        return Blocks(parts, BlockHistoryAt(self.block_log.history, frame))

    def ball_at(self, frame: int, number: int) -> Ball:
        """At rest."""
        x, y = self.positions[frame, number].tolist()
        width, height = self.sizes[frame, number].tolist()
        shape = self.is_round[frame, number]
        return Ball(x, y, 0.0, 0.0, width, height, "round" if shape else "box")


def lengths(vectors: Floats) -> Floats:
    return np.hypot(vectors[..., 0], vectors[..., 1])


def dots(a: Floats, b: Floats) -> Floats:
    return a[..., 0] * b[..., 0] + a[..., 1] * b[..., 1]


def crosses(a: Floats, b: Floats) -> Floats:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def either_axis(flags: Flags) -> Flags:
    """Much quicker than `any` over an axis of two."""
    return flags[..., 0] | flags[..., 1]


def stretches(flags: Flags) -> list[tuple[int, int]]:
    """The start and the stop of each unbroken stretch of true flags."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))
