"""Start a game, and let it run for a while, so that Carom can see what flies."""

from collections.abc import Sequence
from typing import Any

from carom_games.autopilot.plan import TrialPlan
from carom_games.autopilot.starter import STALLED, Starter
from carom_games.boxes import Tables
from carom_games.protocol import Controls

_GAP = 2
"""Frames after an input, in which what moves may be only a paddle."""
_INSIST_FRAMES = 200
_SERVE_EVERY = 16
_PLACES = ("x", "y", "[0]", "[1]", "x']", "y']", "X", "Y", "pos", ".real", ".imag")


class StartTrial:
    def __init__(self, plan: TrialPlan, tables: Tables, moving_frames: int) -> None:
        """It is over once things have moved by themselves in so many frames."""
        self._plan, self._tables, self._frames_left = plan, tables, moving_frames
        self.starter = Starter(plan.start, tables)
        self._places: list[Any] = []
        self._frame = self._still = self._untouched = 0
        self._now = Controls()

    @property
    def is_over(self) -> bool:
        return self._frames_left <= 0

    def _read_places(self) -> list[Any]:
        return [
            row[n]
            for table in self._tables.values()
            if table.info.kind != "clock"
            for n, column in enumerate(table.info.columns)
            if column.endswith(_PLACES) or column.lower().startswith((".x", ".y", "x_", "y_"))
            for row in table.rows[:4]
        ]

    def step(self, window: Sequence[float]) -> Controls:
        places, plan = self._read_places(), self._plan
        if places != self._places and self._untouched >= _GAP:
            self._still, self._frames_left = 0, self._frames_left - 1
        self._still += 1
        self._places = places
        self._frame += 1
        # A menu may have things that move, so a second trial tries to start it all the same.
        insists = plan.insists and self._frame % (2 * _INSIST_FRAMES) < _INSIST_FRAMES
        if self._still > STALLED or insists:
            now = self.starter.step(window, self._now.mouse)
        else:
            if self._still == 1 and not plan.insists:
                self.starter.reset()
            serves = plan.serves and self._frame % _SERVE_EVERY < _GAP
            now = Controls(frozenset(["space"] if serves else []), self._now.mouse)
        is_touched = now.keys or now.button or now.mouse != self._now.mouse
        self._untouched = 0 if is_touched else self._untouched + 1
        self._now = now
        return now
