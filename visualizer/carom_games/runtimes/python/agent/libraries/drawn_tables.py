"""What a game draws, as a table for each line that draws."""

from __future__ import annotations

import linecache
import os
from types import FrameType
from typing import Any, NamedTuple

from ..own_code import is_own
from ..rewind.savers import Undo
from ..session import Session
from ..values.tables import Given, Row
from . import drawn_shapes

THICK = 4
"""Pixels. A drawn line as thick as this may be a paddle or a wall."""
_MOST_TABLES = 200


class DrawingLine(NamedTuple):
    key: str
    """It has the text of the line and of its caller, which an edit elsewhere keeps."""
    name: str
    text: str

    def for_shapes(self) -> DrawingLine:
        """Give it the key of the table that has its lines and polygons."""
        return self._replace(key="drawn:shape " + self.key.partition(" ")[2])


def describe_line(frame: FrameType, shape: str) -> DrawingLine:
    lines = [
        linecache.getline(f.f_code.co_filename, f.f_lineno).strip()
        for f in (frame, frame.f_back)
        if f and is_own(f.f_code.co_filename)
    ]
    name = f"{os.path.basename(frame.f_code.co_filename)}:{frame.f_lineno}"
    return DrawingLine(f"drawn:{shape} {' < '.join(lines)}", name, lines[0])


class DrawnTables:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.by_key: dict[str, list[Row]] = {}
        session.rewinder.add_parts(self._save)

    def rows_for(self, line: DrawingLine, **facts: Any) -> list[Row] | None:
        """Give the list to add this line's boxes to, or None if nobody reads them."""
        key, tables, wanted = line.key, self._session.variables.tables, self._session.wanted_tables
        is_wanted = wanted is None or key in wanted
        if is_wanted and key not in tables and len(self.by_key) < _MOST_TABLES:
            rows = self.by_key[key] = []
            tables[key] = Given(
                key,
                line.name,
                "drawn",
                drawn_shapes.COLUMNS[: None if facts["holds"] == "shape" else 4],
                lambda: list(dict.fromkeys(rows)),  # a shape may be drawn again, for its outline
                **facts,
            )
        return self.by_key.get(key)

    def _save(self) -> Undo:
        saved = {key: rows[:] for key, rows in self.by_key.items()}

        def undo() -> None:
            for key, rows in self.by_key.items():
                rows[:] = saved.get(key, ())

        return undo
