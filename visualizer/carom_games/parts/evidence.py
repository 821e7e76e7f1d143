"""Is a body solid? The ball turns at those that are, and flies through those that are not."""

from typing import NamedTuple

import numpy as np

from carom.run.game_log import Floats, lengths, stretches
from carom_games.layout import Body
from carom_games.parts.flight import Flight
from carom_games.parts.values import Values, in_parts, sample

_MOST_TURNS = 400
_MOST_FRAMES = 2500
_QUIET = 4
"""Frames on each side of a turn in which the ball may be inside what it struck."""


class Evidence(NamedTuple):
    turns: frozenset[int]
    """The frames of the turns that it accounts for."""
    passes: int
    breaks: int
    """How often one of its rows went with the ball beside it."""

    @property
    def score(self) -> float:
        return len(self.turns) - self.passes


class Witness:
    """One ball's flight, to hold bodies against."""

    def __init__(self, values: Values, flight: Flight, window: Floats) -> None:
        self._values, self._capture, self._flight = values, values.capture, flight
        self.reach: Floats = 1.5 * np.maximum(lengths(flight.steps), flight.speed) + 2
        """By frame: a turn may be this far from what it is for."""
        turns = np.array(flight.turns, dtype=np.int_).reshape(-1, 3)
        frames, axes, signs = turns.T
        edge = window[axes] + window[2 + axes] * (signs > 0)
        gap = signs * (edge - flight.centres[frames, axes]) - flight.size[axes] / 2
        made = {(frame, axis) for frame, axis, _ in flight.turns}
        is_first = [made.isdisjoint({(f - 1, a), (f - 2, a)}) for f, a, _ in flight.turns]
        self._turns = sample(
            turns[(gap > self.reach[frames]) & np.array(is_first, bool)], _MOST_TURNS
        )
        """Those that the window's edges do not account for, and that are not a jitter."""
        is_quiet = flight.moves.copy()
        for frame in frames:
            is_quiet[max(0, frame - _QUIET) : frame + _QUIET + 1] = False
        self._quiet = np.flatnonzero(is_quiet)[:_MOST_FRAMES]

    def test(self, body: Body) -> Evidence:
        boxes, changes = self._values.boxes(body), body.changes(self._capture)
        rows, depth = boxes.shape[1], -0.45 * self._flight.size.min()
        turns = (self._turns_at(boxes, changes, part) for part in in_parts(self._turns, rows))
        is_inside = np.zeros(self._capture.count, dtype=np.bool_)
        for quiet in in_parts(self._quiet, rows):
            is_inside[quiet] = (self._gaps(boxes[changes[quiet]], quiet) < depth).any(axis=1)
        passes = sum(1 + (stop - start) // 20 for start, stop in stretches(is_inside))
        return Evidence(frozenset().union(*turns), passes, self._breaks(boxes, changes))

    def _turns_at(self, boxes: Floats, changes: np.ndarray, turns: np.ndarray) -> list[int]:
        frames, axes, signs = turns.T
        is_struck = np.zeros(len(frames), dtype=np.bool_)
        # A brick is gone by the time that the turn shows, and a spark has only just come.
        now, before = boxes[changes[frames]], boxes[changes[np.maximum(frames - 2, 0)]]
        has_grown = _counts(now) > _counts(before)
        for near in (np.where(has_grown[:, None, None], before, now), before):
            gaps = self._gaps(near, frames)
            rows = np.arange(len(frames))
            far_side = near[rows, :, axes] + signs[:, None] * near[rows, :, 2 + axes] / 2
            lies_ahead = signs[:, None] * (far_side - self._flight.centres[frames, axes, None]) > 0
            is_struck |= ((gaps <= self.reach[frames, None]) & lies_ahead).any(axis=1)
        struck: list[int] = frames[is_struck].tolist()
        return struck

    def _gaps(self, boxes: Floats, frames: np.ndarray) -> Floats:
        """By frame and row, between the ball's box and each of these. Below 0 if they overlap."""
        with np.errstate(invalid="ignore"):
            apart = np.abs(boxes[..., :2] - self._flight.centres[frames, None])
            apart -= (boxes[..., 2:] + self._flight.size) / 2
        gaps: Floats = np.maximum(apart[..., 0], apart[..., 1])
        return gaps

    def _breaks(self, boxes: Floats, changes: np.ndarray) -> int:
        counts = _counts(boxes)[changes]
        breaks, drops = 0, sample(np.flatnonzero(np.diff(counts) < 0) + 1, _MOST_TURNS)
        for frames in in_parts(drops, boxes.shape[1]):
            reach = self.reach[frames, None]
            before = (self._gaps(boxes[changes[frames - 1]], frames) <= reach).sum(axis=1)
            after = (self._gaps(boxes[changes[frames]], frames) <= reach).sum(axis=1)
            breaks += int((before > after).sum())
        return breaks


def _counts(boxes: Floats) -> np.ndarray:
    """By frame, the rows that are there."""
    counts: np.ndarray = np.isfinite(boxes[..., 0]).sum(axis=1)
    return counts
