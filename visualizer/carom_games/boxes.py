"""Where the game's bodies are now. This runs in every frame, so it uses plain lists."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from carom_games.layout import SAME_BOX, Body, Ref
from carom_games.protocol import Row, TableInfo

Box = list[float]
"""The centre's x and y, the width and the height."""


class HasRows(Protocol):
    """A table, as it is in one frame."""

    @property
    def info(self) -> TableInfo: ...

    @property
    def rows(self) -> list[Row]: ...


Tables = Mapping[str, HasRows]


def read(tables: Tables, ref: Ref, row: int = 0) -> float:
    """Give one number, or NaN. A table with one row serves every row."""
    table = tables.get(ref[0])
    if table is None or not table.rows or ref[1] not in table.info.columns:
        return math.nan
    numbers, at = table.rows[min(row, len(table.rows) - 1)], table.info.columns.index(ref[1])
    value = numbers[at] if at < len(numbers) else None
    return math.nan if value is None else value


def boxes(tables: Tables, body: Body) -> list[Box]:
    """Give the box of each row that is in play."""
    table, found = tables.get(body.table), []
    if table is None:
        return []
    at, size, within = table.info.columns.index, body.size, body.within
    only = slice(None) if body.row is None else slice(body.row, body.row + 1)
    rows: list[Any] = table.rows
    for row in rows if size else rows[only]:
        try:
            box = [s.constant + sum(f * row[at(c)] for c, f in s.terms) for s in body.box]
            if body.ends:
                box[2:] = abs(box[2]) + 1, abs(box[3]) + 1
            is_there = box[2] > 0 and all((row[at(c)] > 0) == on for c, on in body.alive)
        except (LookupError, ValueError, TypeError):
            continue
        if size and any(
            wanted and abs(n - wanted) > 0.5 for n, wanted in zip(box[2:], size, strict=False)
        ):
            continue
        if body.left_out and any(math.dist(box, other) < SAME_BOX for other in body.left_out):
            continue
        if is_there and (not within or is_inside(box, within)):
            found.append(box)
    if body.is_joined and found:
        return [around(found)]
    return found[only] if size else found


def around(parts: Sequence[Box]) -> Box:
    """Give the smallest box that holds them all."""
    least = [min(box[a] - box[2 + a] / 2 for box in parts) for a in (0, 1)]
    spans = [max(box[a] + box[2 + a] / 2 for box in parts) - least[a] for a in (0, 1)]
    return [least[0] + spans[0] / 2, least[1] + spans[1] / 2, *spans]


def is_inside(box: Box, rect: Sequence[float]) -> bool:
    x, y, width, height = rect
    return x < box[0] < x + width and y < box[1] < y + height
