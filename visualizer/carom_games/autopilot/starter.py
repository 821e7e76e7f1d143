"""Get past a game's menus, and serve."""

from collections.abc import Sequence
from typing import Any

from carom_games.autopilot.plan import StartPlan
from carom_games.boxes import Tables
from carom_games.protocol import Controls

STALLED = 20
"""Frames without motion, after which the game is taken to wait."""
LONGEST_COUNTDOWN = 400
_BETWEEN_STARTS = 12


class Starter:
    """Tries each way to start or serve, in turn, for as long as nothing moves."""

    def __init__(self, plan: StartPlan, tables: Tables) -> None:
        self._plan, self._tables = plan, tables
        self._waited = self._tried = self.rounds = 0
        self._rests_until = self._tried_at = 0
        self._controls = Controls()
        self.last = ""
        """The name of what it tried last."""
        self._worked = ""

    def reset(self) -> None:
        """The game has started."""
        if self._tried and self._waited - self._tried_at < _BETWEEN_STARTS:
            self._worked = self.last
        self._waited = self._tried = self.rounds = self._rests_until = 0

    def step(self, window: Sequence[float], mouse: tuple[float, float] | None) -> Controls:
        self._waited += 1
        phase = self._waited % _BETWEEN_STARTS
        if self._waited < self._rests_until or phase > 4:
            self._controls = Controls(mouse=mouse)
        elif phase == 1:
            ways = [way for way in self._ways(window) if way[0] not in self._plan.banned]
            ways = [way for way in ways if way[0] == self._worked] + ways
            if self._tried >= len(ways):
                # A key may restart a countdown, so every other round is followed by a long rest.
                self._tried, self.rounds = 0, self.rounds + 1
                self._rests_until = self._waited + (0 if self.rounds % 2 else LONGEST_COUNTDOWN)
                return Controls(mouse=mouse)
            self.last, self._controls = ways[self._tried]
            self._tried, self._tried_at = self._tried + 1, self._waited
            # A menu's button may need the mouse over it before the click.
            return Controls(mouse=self._controls.mouse or mouse)
        return self._controls

    def _ways(self, window: Sequence[float]) -> list[tuple[str, Controls]]:
        x, y, width, height = window
        listed: list[Any] = self._tables["buttons"].rows if "buttons" in self._tables else []
        places = [*listed, (x + width / 2, y + height / 2), *self._buttons(width, height)]
        places += [(x + width / 2, y + height * n / 16) for n in range(4, 15)]
        clicks = [
            (f"a click at ({a:.0f}, {b:.0f})", Controls(mouse=(round(a), round(b)), button=True))
            for a, b in (places if self._plan.clicks else ())
        ]
        first = ["space", "return", "space", "return", "space"]  # a title, a menu, and the serve
        keys = [(k, Controls(frozenset([k]))) for k in (*first, *self._plan.keys)]
        return [*keys[: len(first)], *clicks, *keys[len(first) :]]

    def _buttons(self, width: float, height: float) -> list[tuple[float, float]]:
        """The middles of rects that have the size of a button, from the top down."""
        found = set()
        for table in self._tables.values():
            at = next((n for n, c in enumerate(table.info.columns) if c.endswith(".w")), 0) - 2
            if at < 0 or not table.info.columns[at].endswith(".x") or len(table.rows) > 6:
                continue
            rects: list[Any] = [row[at : at + 4] for row in table.rows if None not in row]
            for x, y, w, h in rects:
                if 40 <= w <= 0.8 * width and 18 <= h <= height / 4:
                    found.add((y + h / 2, x + w / 2))
        return [(x, y) for y, x in sorted(found)[:12]]
