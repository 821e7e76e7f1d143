"""Find the rows of a grid in JSON."""

import re
from collections.abc import Iterator
from typing import Any

from carom.files.levels import grid_cells
from carom.files.levels.grid_cells import NotAGrid, Rows
from carom.files.levels.grid_doubts import check_not_a_list
from carom.wording import counted

_GRID_KEY = re.compile("level|stage|map|grid|rows|brick|layout|tiles|layer|pattern|board", re.I)
_DEEPEST = 4


def rows_in_json(data: Any) -> tuple[Rows, list[str]] | None:
    """The rows of the first grid that has a brick, and what was skipped. None if there is none."""
    grids = [(key, _cells(rows)) for key, rows in _lists_of_rows(data, "", _DEEPEST)]
    found = [
        (key, rows)
        for key, rows in grids
        if not all(grid_cells.is_empty(cell) for row in rows for cell in row)
    ] or [(key, rows) for key, rows in grids if any(rows)][:1]  # to be refused as empty
    if not found:
        return None
    (key, rows), *others = found
    grid_cells.check_is_grid(rows, [f"{key}[{number}]" for number in range(len(rows))])
    check_not_a_list([[cell or "0" for cell in row] for row in rows])
    return rows, [f"{counted(len(others), 'more grid')} after {key[:40]!r}"] if others else []


def _lists_of_rows(data: Any, key: str, depth: int) -> Iterator[tuple[str, list[Any]]]:
    if isinstance(data, list) and data and all(map(_is_row, data)):
        # Blocks of four numbers each are rectangles, as in a scene with a mistake in it.
        are_blocks = "block" in key.lower() and min(map(len, data)) > 4
        if are_blocks or not key.strip("[]0123456789") or _GRID_KEY.search(key):
            yield key, data
    elif depth and isinstance(data, list):
        for number, item in enumerate(data):
            yield from _lists_of_rows(item, f"{key}[{number}]", depth - 1)
    elif depth and isinstance(data, dict) and not {"cell", "rows"} <= data.keys():  # not a scene's
        for name, item in data.items():
            yield from _lists_of_rows(item, f"{key}.{name[:40]}".lstrip("."), depth - 1)


def _is_row(row: Any) -> bool:
    if not isinstance(row, list):
        return isinstance(row, str)
    return all(map(_is_cell, row))


def _is_cell(value: Any) -> bool:
    """Longer text is a row, in a list of levels."""
    if isinstance(value, str):
        return len(value) <= 3 or value.lower() in grid_cells.WORDS
    return not isinstance(value, list | dict)


def _cells(rows: list[Any]) -> Rows:
    if all(isinstance(row, str) for row in rows):
        try:
            return grid_cells.split(rows)
        except NotAGrid:
            return []
    return [[_cell(cell) for cell in row] for row in rows]


def _cell(value: Any) -> str:
    return grid_cells.tidy_cell(str(int(value) if isinstance(value, bool) else value or ""))
