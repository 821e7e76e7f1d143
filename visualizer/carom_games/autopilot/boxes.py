"""Where the game's bodies are now. This runs in every frame, so it uses plain lists."""

from collections.abc import Mapping, Sequence
from typing import Any

from carom_games.layout import Body
from carom_games.tables import Table

Box = list[float]
"""The centre's x and y, the width and the height."""
Tables = Mapping[str, Table]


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
            is_there = box[2] > 0 and all((row[at(c)] > 0) == on for c, on in body.alive)
        except (LookupError, ValueError, TypeError):
            continue
        if size and any(
            wanted and abs(n - wanted) > 0.5 for n, wanted in zip(box[2:], size, strict=False)
        ):
            continue
        if is_there and (not within or is_inside(box, within)):
            found.append(box)
    if body.is_joined and found:
        least = [min(box[a] - box[2 + a] / 2 for box in found) for a in (0, 1)]
        spans = [max(box[a] + box[2 + a] / 2 for box in found) - least[a] for a in (0, 1)]
        return [[least[0] + spans[0] / 2, least[1] + spans[1] / 2, *spans]]
    return found[only] if size else found


def is_inside(box: Box, rect: Sequence[float]) -> bool:
    x, y, width, height = rect
    return x < box[0] < x + width and y < box[1] < y + height
