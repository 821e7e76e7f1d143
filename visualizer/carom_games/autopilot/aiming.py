"""In a hunt, shift a ball that has left the paddle, so that it flies at a corner or a seam.

It keeps the velocity that the game gave it, so the shot is one that a player could have made.
"""

import random
from collections.abc import Sequence

from carom.scene import Ball, Block
from carom_games.autopilot.plan import PlayPlan
from carom_games.autopilot.player import Player
from carom_games.boxes import Box, Tables, boxes
from carom_games.protocol import Write
from carom_games.shapes import shapes

_DELAY = 4
"""Frames after the bounce, so that the bounce itself is judged."""
_TRIES = 20


def _crosses(walls: Sequence[Block], ball: Box, axis: int, place: float) -> bool:
    """Tell whether a shift along an axis would take the ball into a wall, or behind one."""
    end, disc = (ball[0], place) if axis else (place, ball[1]), Ball(0, 0, 0, 0, ball[2], ball[3])
    return any(wall.grown_by(disc).least_distance((ball[0], ball[1]), end) < 1 for wall in walls)


class Aim:
    def __init__(self, plan: PlayPlan, tables: Tables, player: Player, seed: int) -> None:
        self._player = player
        self._plan, self._tables, self._random = plan, tables, random.Random(seed)
        self._countdown = -1

    def moves(self, window: Sequence[float]) -> list[Write]:
        """Say what to write at the end of the next frame."""
        self._countdown = _DELAY if self._player.has_left_paddle else self._countdown - 1
        if self._countdown or not self._plan.controls or self._random.random() < 0.25:
            return []
        axis, moves = self._plan.controls[0].axis, []
        shift = self._shift(axis, self._player.velocity, window)
        for key, column in self._plan.layout.balls[0].places[axis] if shift else ():
            table = self._tables.get(key)
            if table and table.rows and column in table.info.columns:
                value = table.rows[0][table.info.columns.index(column)]
                moves += [] if value is None else [Write(key, 0, column, value + shift)]
        return moves

    def _shift(self, axis: int, velocity: tuple[float, float], window: Sequence[float]) -> int:
        balls = boxes(self._tables, self._plan.layout.balls[0].body)
        bodies = self._plan.layout.blocks
        blocks = [box for body in bodies if not body.is_wall for box in boxes(self._tables, body)]
        # A slanted wall is aimed at by its ends and joins.
        walls = [pair[1] for body in bodies if body.is_wall for pair in shapes(self._tables, body)]
        blocks = blocks or [[*point, 0.0, 0.0] for wall in walls for point in wall.points]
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
            is_inside = window[axis] + margin < start < window[axis] + window[2 + axis] - margin
            if is_inside and not _crosses(walls, ball, axis, start):
                return round(start - ball[axis])
        return 0
