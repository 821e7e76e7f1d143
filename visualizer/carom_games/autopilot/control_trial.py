"""Hold each control in turn, so that Carom can see which paddle it moves."""

from collections.abc import Sequence
from typing import Any

from carom_games.autopilot.plan import TrialPlan
from carom_games.autopilot.starter import STALLED, Starter
from carom_games.boxes import Tables, boxes
from carom_games.protocol import Controls

_HOLD, _GAP = 5, 3
"""Frames for which a control is tried, and then left alone."""
_PLACES = ("x", "y", "[0]", "[1]", "x']", "y']", "X", "Y", "pos", ".real", ".imag")


class ControlTrial:
    def __init__(self, plan: TrialPlan, tables: Tables) -> None:
        self._plan, self._tables = plan, tables
        self.starter = Starter(plan.start, tables)
        self._places: list[Any] = []
        self._frame = self._still = self._untouched = 0
        self._now = Controls()
        self._has_moved = self.is_over = False

    def _watched(self) -> list[Any]:
        """What moves while the game runs: the ball, if an earlier trial found it, or else all."""
        if self._plan.ball:
            return boxes(self._tables, self._plan.ball)
        return [
            row[n]
            for table in self._tables.values()
            if table.info.kind != "clock"
            for n, column in enumerate(table.info.columns)
            if column.endswith(_PLACES) or column.lower().startswith((".x", ".y", "x_", "y_"))
            for row in table.rows[:4]
        ]

    def step(self, window: Sequence[float]) -> Controls:
        places = self._watched()
        is_untouched = self._untouched >= _GAP - 1
        if places != self._places and is_untouched:
            self._still, self._has_moved = 0, self._frame > _GAP
        self._still += 1
        self._places = places
        self._frame += 1
        # A menu may have things that move, so a second trial tries to start it all the same.
        insists = self._plan.insists and self._frame % 400 < 200
        if self._still > STALLED or insists:
            now = self.starter.step(window, self._now.mouse)
        elif not self._has_moved:  # in a menu, an arrow key may pick "Quit"
            now = self._now
        else:
            if self._still == 1 and not self._plan.insists:
                self.starter.reset()
            now = self._try_next(window)
        is_touched = now.keys or now.button or now.mouse != self._now.mouse
        self._untouched = 0 if is_touched else self._untouched + 1
        self._now = now
        return now

    def _try_next(self, window: Sequence[float]) -> Controls:
        x, y, width, height = window
        places = [(round(x + width * n), round(y + height * n)) for n in (0.35, 0.65)]
        trials = [Controls(frozenset([key]), self._now.mouse) for key in self._plan.keys]
        if self._plan.serves:
            trials.append(Controls(frozenset(["space"]), self._now.mouse))
        if self._plan.start.clicks:
            trials += [Controls(mouse=place) for place in places for _ in range(2)]
        turn, phase = divmod(self._frame, _HOLD + _GAP)
        return trials[turn % len(trials)] if phase < _HOLD else Controls(mouse=self._now.mouse)
