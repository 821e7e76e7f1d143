"""A path, read as a ball's: where it flies straight, and where it turns."""

from functools import cached_property

import numpy as np

from carom.run.game_log import Flags, Floats, lengths

_PAUSE = 3
_JUMP = 4.0
"""A step that is this many times the usual one, and longer than the body, is a jump."""


class Flight:
    def __init__(self, boxes: Floats) -> None:
        """`boxes` are by frame: the centre and the size."""
        self.centres, self.sizes = boxes[:, :2], boxes[:, 2:]
        with np.errstate(invalid="ignore"):
            steps = np.diff(self.centres, axis=0, prepend=np.nan)
        self.steps: Floats = np.where(np.isfinite(steps), steps, 0.0)
        """Into each frame. 0 at a jump."""
        speeds = lengths(self.steps)
        known = self.sizes[np.isfinite(boxes).all(axis=1)]
        self.size: Floats = np.median(known, axis=0) if len(known) else np.zeros(2)
        self.speed = float(np.median(speeds[speeds > 0])) if speeds.any() else 0.0
        self.jumps: Flags = speeds > max(_JUMP * self.speed, 2 * self.size.min())
        self.steps[self.jumps] = 0
        self.moves: Flags = lengths(self.steps) > 0

    @cached_property
    def next_steps(self) -> Floats:
        """Out of each frame. A game may show a few frames for each step that it takes."""
        at, steps = np.flatnonzero(self.moves), np.zeros_like(self.steps)
        is_soon = np.diff(at) <= _PAUSE
        steps[at[:-1][is_soon]] = self.steps[at[1:][is_soon]]
        return steps

    @cached_property
    def straight(self) -> Flags:
        """The steps into this frame and out of it go the same way."""
        before, after = self.steps, self.next_steps
        cross = before[:, 0] * after[:, 1] - before[:, 1] * after[:, 0]
        # Whole pixels may put each step out by one.
        allowed = 0.1 * lengths(before) * lengths(after) + lengths(before)
        is_straight = (np.abs(cross) <= allowed) & (before * after >= 0).all(axis=1)
        straight: Flags = is_straight & self.moves & after.any(axis=1)
        return straight

    @cached_property
    def turns(self) -> list[tuple[int, int, int]]:
        """Each reversal's frame, its axis, and the sign of the steps that led to it."""
        found = []
        jumps = np.cumsum(self.jumps)
        for axis in (0, 1):
            at = np.flatnonzero(self.steps[:, axis])
            signs = np.sign(self.steps[at, axis]).astype(int)
            is_turn = (
                (signs[1:] != signs[:-1]) & (np.diff(at) <= _PAUSE) & (np.diff(jumps[at]) == 0)
            )
            found += [(int(at[n]), axis, int(signs[n])) for n in np.flatnonzero(is_turn)]
        return sorted(found)

    def span(self, axis: int) -> float:
        """How far it ranges along this axis while it moves."""
        return float(np.ptp(self.centres[self.moves, axis])) if self.moves.any() else 0.0
