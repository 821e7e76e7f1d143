"""The lines that turtles draw with their pens, as a table for each turtle."""

from __future__ import annotations

import sys
from functools import wraps
from typing import Any

from ...own_code import own_frames
from ...session import Session
from ...values.tables import Row
from ..drawn_shapes import of_path
from ..drawn_tables import DrawnTables, describe_line

_MOST_LINES = 100
"""Of one table. A turtle that draws more leaves a trail."""


def note_pen_lines(session: Session, turtle: Any) -> None:
    tables, goto, clear = DrawnTables(session), turtle._goto, turtle._clear
    by_turtle: dict[int, list[Row] | None] = {}

    def rows_of(pen: Any) -> list[Row] | None:
        """Name the table for the line of the game at which this turtle first drew."""
        if id(pen) not in by_turtle:
            frame = next(iter(own_frames(sys._getframe())), None)
            line = frame and describe_line(frame, "shape")
            by_turtle[id(pen)] = tables.rows_for(line, holds="shape") if line else None
        return by_turtle[id(pen)]

    @wraps(goto)
    def going(self: Any, end: Any) -> None:
        rows = rows_of(self) if self._drawing else None
        if rows is not None and len(rows) < _MOST_LINES:
            rows += of_path((self._position, end), self._pensize)
        goto(self, end)

    @wraps(clear)
    def clearing(self: Any) -> None:
        (by_turtle.get(id(self)) or []).clear()
        clear(self)

    turtle._goto, turtle._clear = going, clearing
