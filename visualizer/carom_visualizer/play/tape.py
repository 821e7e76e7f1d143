"""The last minute of a game, ready to be opened in the debugger."""

from collections import deque
from collections.abc import Iterable
from itertools import islice
from typing import Any, NamedTuple

import carom
from carom import Ball, Block, Recording, Run, Scene, View

LENGTH = 3600


class Tally(NamedTuple):
    score: int = 0
    lives: int = 3
    level: int = 0


class Take(NamedTuple):
    """One frame. A list of blocks is shared by all the frames in which it stays the same."""

    balls: tuple[Ball, ...]
    bricks: tuple[Block, ...]
    paddles: tuple[Block, ...]
    held: bool
    tally: Tally
    event: str | None = None
    hits: tuple[str, ...] = ()
    bends: dict[int, Any] | None = None


class Played(Recording):
    """A recording whose solver is known, so that each frame can show that solver's own tests."""

    learns = False
    has_solver = True

    def __init__(self, scene: Scene, solver: Any, takes: Iterable[Take]) -> None:
        built_in = {"solver": solver.name} if getattr(solver, "built_in", False) else {}
        super().__init__(
            scene.replace(blocks=(), grid=None, description="", view=View(), **built_in)
        )
        self.takes, self.method, self.solver = list(takes), solver, solver.name
        self._again: tuple[int, Run] | None = None
        bricks = None
        for take in self.takes:
            changed, bricks = take.bricks is not bricks, take.bricks
            balls = [(ball, take.held) for ball in take.balls]
            self.add_frame(balls, bricks if changed else None, take.paddles, event=take.event)
        self.settle()
        self.hits = {
            frame: list(take.hits) for frame, take in enumerate(self.takes) if take.hits and frame
        }
        self.bends = {
            frame: take.bends for frame, take in enumerate(self.takes) if take.bends and frame
        }

    def traces(self, frame: int) -> dict[int, Any]:
        if not frame or self._steps().placed(frame, frame).any() or not self.balls_at(frame - 1):
            return {}
        if self._again is None or self._again[0] != frame:
            self._again = frame, carom.simulate(self.scene_at(frame - 1), self.method, 0)
            self._again[1].timeout = self.timeout
        return self._again[1].traces(1)

    def _is_waiting(self) -> bool:
        return bool(self._again and self._again[1]._is_waiting())


class Tape(deque[Take]):
    def __init__(self) -> None:
        super().__init__(maxlen=LENGTH)

    def latest(self, count: int) -> list[Take]:
        return list(islice(reversed(self), count))[::-1]
