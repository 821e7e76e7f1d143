"""Take the balls through a stretch of clear frames, so that the run loop need not ask `exact`."""

import math
from collections.abc import Iterator
from itertools import chain, count, islice
from typing import NamedTuple

from carom.geometry import Point, Rect
from carom.run.clear_frame import State, clear_frame
from carom.run.free_flight import CLEARANCE
from carom.run.nearby import Nearby, along
from carom.scene import Ball, Block, Blocks

_MOST_BALL_FRAMES = 256
"""In one stretch: few enough that the run loop keeps to its deadline."""
_MOST_BALLS = 16
"""With more, stretches are too short to pay for starting each ball on one."""
_FASTEST = 100.0
"""In pixels a frame. A faster ball has few clear frames, and its cells are costly to fill."""
_LONGEST_WAIT = 64


class ClearBounce(NamedTuple):
    frame: int
    """Counted from 1 within its stretch."""
    ball: int
    block: Block
    """As it was before the hit."""
    centre: Point


class Stretch(NamedTuple):
    frames: int
    states: list[float]
    """By frame and ball, in one flat list: x, y, vx, vy."""
    bounces: list[ClearBounce]
    """By frame and ball. Only the last frame has any off breakable blocks."""
    balls: list[Ball]
    """As the last frame leaves them."""


class ClearFlight:
    """It serves one scene, whose blocks as they first stand are `blocks`."""

    def __init__(self, blocks: Blocks) -> None:
        self._nearby = Nearby(blocks)
        self._movable = [part.blocks[number] for part in blocks.parts for number in part.movable]
        self._wait = self._next_wait = 0

    def stretch(self, balls: list[Ball], blocks: Blocks, most: int) -> Stretch | None:
        """Up to `most` frames that are clear for all the `balls`, or None.

        Each failure in a row doubles the wait for the next try, so that a run with no clear
        frames loses no time here.
        """
        if self._wait:
            self._wait -= 1
            return None
        found = self._search(balls, blocks, most) if 0 < len(balls) <= _MOST_BALLS else None
        if found:
            self._next_wait = 0
        else:
            self._wait = self._next_wait
            self._next_wait = min(2 * self._next_wait + 1, _LONGEST_WAIT)
        return found

    def _search(self, balls: list[Ball], blocks: Blocks, most: int) -> Stretch | None:
        most = min(most, _MOST_BALL_FRAMES // len(balls))
        movable = (blocks.changes.get(block.id, block) for block in self._movable)
        courses = [_course(block, most) for block in movable if block]
        bounces: list[ClearBounce] = []
        flights = (self._fly(n, ball, blocks, courses, bounces) for n, ball in enumerate(balls))
        frames = list(islice(zip(*flights, strict=False), most))
        # Some balls may have gone a frame further than the one that ended it.
        kept = [bounce for bounce in bounces if bounce.frame <= len(frames)]
        damaged = [bounce.block.id for bounce in kept if bounce.block.health is not None]
        if len(set(damaged)) < len(damaged):  # one ball may break it before the other comes
            frames.pop()
            kept = [bounce for bounce in kept if bounce.frame <= len(frames)]
        if not frames:
            return None
        return Stretch(
            len(frames),
            list(chain.from_iterable(chain.from_iterable(frames))),
            kept,
            [
                Ball(x, y, vx, vy, ball.width, ball.height, ball.shape)
                for ball, (x, y, vx, vy) in zip(balls, frames[-1], strict=True)
            ],
        )

    def _fly(
        self,
        number: int,
        ball: Ball,
        blocks: Blocks,
        courses: list[Rect],
        bounces: list[ClearBounce],
    ) -> Iterator[State]:
        """One ball's state after each clear frame, up to the first that damages a block."""
        x, y, vx, vy = state = ball.x, ball.y, ball.vx, ball.vy
        speed = math.hypot(vx, vy)
        if not CLEARANCE < speed <= _FASTEST:
            return
        far_x, far_y = ball.width / 2 + speed + CLEARANCE, ball.height / 2 + speed + CLEARANCE
        keep_out = [(a - far_x, b - far_y, a + w + far_x, b + h + far_y) for a, b, w, h in courses]
        left, top, right, bottom, around = self._nearby.cell_at(x, y, ball, speed)
        for frame in count(1):
            if not (left <= x <= right and top <= y <= bottom):
                left, top, right, bottom, around = self._nearby.cell_at(x, y, ball, speed)
            if around is None or (keep_out and along(x, y, x, y, keep_out)):
                return
            end_x, end_y = x + vx, y + vy
            if not (around and (near := along(x, y, end_x, end_y, around))):
                x, y = end_x, end_y
                yield (state := (x, y, vx, vy))
                continue
            if (outcome := clear_frame(state, near, around, blocks.changes)) is None:
                return
            state, struck, centre = outcome
            x, y, vx, vy = state
            if struck:
                bounces.append(ClearBounce(frame, number, struck, centre))
            yield state
            if struck and struck.health is not None:
                return


def _course(block: Block, frames: int) -> Rect:
    """All that it covers in so many frames."""
    dx, dy = block.vx * frames, block.vy * frames
    x, y = block.x + min(dx, 0), block.y + min(dy, 0)
    return Rect(x, y, block.width + abs(dx), block.height + abs(dy))
