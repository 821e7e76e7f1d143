"""In a hunt, shift a ball that has left the paddle, so that it flies at a corner or a seam.

It keeps the velocity that the game gave it, so the shot is one that a player could have made.
"""

from __future__ import annotations

import random
from typing import Any

from .autopilot import Player, boxes
from .values.tables import Table

_DELAY = 4
"""Frames after the bounce, so that the bounce itself is judged."""
_TRIES = 20


class Aim:
    def __init__(self, plan: dict[str, Any], tables: dict[str, Table], seed: int) -> None:
        self._plan, self._tables, self._random = plan, tables, random.Random(seed)
        self._countdown = -1

    def writes(self, player: Player, window: list[float]) -> list[list[Any]]:
        """What to write in this frame, as [table, row, column, value]."""
        self._countdown = _DELAY if player.has_left_paddle else self._countdown - 1
        if self._countdown or not self._plan["paddles"] or self._random.random() < 0.25:
            return []
        axis, tables = self._plan["paddles"][0]["axis"], self._tables
        shift = self._shift(axis, player.velocity, window)
        return [
            [key, 0, column, tables[key].rows[0][tables[key].columns.index(column)] + shift]
            for key, column in (self._plan["position"][axis] if shift else ())
            if key in tables and tables[key].rows and column in tables[key].columns
        ]

    def _shift(self, axis: int, velocity: tuple[float, float], window: list[float]) -> int:
        balls = boxes(self._tables, self._plan["balls"][0])
        blocks = [box for body in self._plan["blocks"] for box in boxes(self._tables, body)]
        across, chance = 1 - axis, self._random
        if not (balls and blocks and velocity[across]):
            return 0
        ball, way = balls[0], 1 if velocity[across] > 0 else -1
        size = ball[2 + axis]

        def distance(block: list[float]) -> float:
            return way * (block[across] - ball[across]) - (block[2 + across] + ball[2 + across]) / 2

        nearest = min(map(distance, blocks))
        if nearest < 2 * abs(velocity[across]):
            return 0
        # A seam is where two corners meet, so corners cover both.
        exposed = [block for block in blocks if distance(block) <= nearest + 2 * block[2 + across]]
        for _ in range(_TRIES):
            block = chance.choice(exposed)
            target = block[axis] + chance.choice((-1, 1)) * block[2 + axis] / 2
            target += chance.uniform(-1, 1) * (size / 2 + abs(velocity[axis]))
            start = target - velocity[axis] * distance(block) / abs(velocity[across])
            margin = 0.06 * window[2 + axis] + size
            if window[axis] + margin < start < window[axis] + window[2 + axis] - margin:
                return round(start - ball[axis])
        return 0
