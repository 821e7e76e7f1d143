"""Numbers to plot: for each frame, the gap to the nearest block, v·n, and the speed."""

import math

import numpy as np
from numpy.typing import NDArray

from carom import Run

_SPAN = 400
"""Frames in the plot at once."""


class Series:
    def __init__(self, run: Run, ball: int) -> None:
        self.run, self.ball = run, ball
        self._known: dict[int, tuple[float, float, float]] = {}
        self._first: int | None = None

    def about(self, frame: int, last: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The frames of a stretch that holds `frame`, and a row for each curve."""
        if self._first is None or not self._first <= frame <= self._first + _SPAN:
            first = min(frame - _SPAN // 4, last - _SPAN)
            self._first, self._known = max(self.run.first_frame, first), {}
        frames = range(min(self._first, last), min(last, self._first + _SPAN) + 1)
        for number in frames:
            if number not in self._known:
                self._known[number] = self._measure(number)
        return np.array(frames, dtype=np.float64), np.array(
            [self._known[n] for n in frames]
        ).T.copy()

    def _measure(self, frame: int) -> tuple[float, float, float]:
        ball = self.run.ball_at(frame, self.ball)
        if ball is None:
            return math.nan, math.nan, math.nan
        block = self.run.blocks_at(frame).nearest(ball.position)
        if block is None:
            return math.nan, math.nan, ball.velocity.length
        grown = block.grown_by(ball)
        return (
            grown.distance(ball.position),
            ball.velocity.dot(grown.outward(ball.position)),
            ball.velocity.length,
        )
