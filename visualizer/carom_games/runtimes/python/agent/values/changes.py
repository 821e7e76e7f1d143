"""Work out what to tell Carom of the tables in a frame: only the rows that have changed."""

from __future__ import annotations

from typing import Any, Callable

from ..channel import Channel
from .tables import Row, Table
from .variables import Variables

_A_SWARM, _SURELY_A_SWARM = 200, 1000
"""Rows that change in one frame. Fewer may be balls; up to the second, a wall that slides."""
_SWARM_FRAMES = 4
_SAMPLES = 12


class Changes:
    def __init__(self, channel: Channel, variables: Variables, wanted: list[str] | None) -> None:
        self._channel, self._variables, self._wanted = channel, variables, wanted
        self._numbers: dict[str, int] = {}
        self._sent: dict[str, tuple[list[Row], int]] = {}
        """By key: the rows that Carom has, and how many columns it knows of."""
        self._swarm_frames: dict[str, int] = {}

    def save(self) -> Callable[[], None]:
        sent = dict(self._sent)

        def restore() -> None:
            self._sent = dict(sent)

        return restore

    def edits(self) -> list[dict[str, Any]]:
        """Read the tables, and list the edits that bring Carom's copies up to date."""
        variables, edits = self._variables, []
        for table in variables.due(self._wanted):
            table.update(variables.scopes)
            old, columns = self._sent.get(table.key, ([], -1))
            if table.rows is old and columns == len(table.columns):
                continue
            number = self._numbers.setdefault(table.key, len(self._numbers))
            if columns == len(table.columns):
                variables.has_changed.add(table.key)
                own = _edits(number, old, table.rows)
            else:
                self._announce(table, number)
                own = [{"table": number, "removes": len(old), "rows": table.rows}]
            if len(table.rows) > _A_SWARM and self._is_a_swarm(table, old, own):
                table.is_dropped = True
                self._channel.add("TableDropped", number=number)
            else:
                self._sent[table.key] = table.rows, len(table.columns)
                edits += own
        return edits

    def _announce(self, table: Table, number: int) -> None:
        names = {"key": table.key, "name": table.name, "kind": table.kind}
        self._channel.add("TableInfo", number=number, columns=table.columns, **names, **table.facts)

    def _is_a_swarm(self, table: Table, old: list[Row], edits: list[dict[str, Any]]) -> bool:
        """Reading particles in every frame would take longer than the game does."""
        if self._wanted is not None or table.key.startswith("hints:"):
            return False
        changed = sum(len(edit["rows"]) for edit in edits)
        swarms = changed > _SURELY_A_SWARM or (changed > _A_SWARM and _scatters(old, table.rows))
        count = self._swarm_frames[table.key] = (self._swarm_frames.get(table.key, 0) + 1) * swarms
        return count >= _SWARM_FRAMES


def _scatters(old: list[Row], new: list[Row]) -> bool:
    """Do the rows go their own ways, in two columns or more?"""
    pairs = list(zip(old, new))[:: max(1, len(new) // _SAMPLES)]
    steps = [[round((b or 0) - (a or 0), 6) for a, b in zip(*pair)] for pair in pairs]
    return sum(len(set(column)) > 3 for column in zip(*steps)) >= 2


def _edits(table: int, old: list[Row], new: list[Row]) -> list[dict[str, Any]]:
    if len(old) == len(new) == 1:
        return [{"table": table, "rows": new}] if old != new else []
    if len(old) != len(new):
        start = _count_alike(old, new)
        end = _count_alike(old[start:][::-1], new[start:][::-1])
        rows = new[start : len(new) - end]
        return [{"table": table, "at": start, "removes": len(old) - start - end, "rows": rows}]
    edits: list[dict[str, Any]] = []
    for at in [at for at, (a, b) in enumerate(zip(old, new)) if a != b]:
        if not edits or edits[-1]["at"] + edits[-1]["removes"] < at:
            edits.append({"table": table, "at": at, "removes": 0, "rows": []})
        edits[-1]["removes"] += 1
        edits[-1]["rows"].append(new[at])
    return edits


def _count_alike(old: list[Row], new: list[Row]) -> int:
    unlike = (at for at, (a, b) in enumerate(zip(old, new)) if a != b)
    return next(unlike, min(len(old), len(new)))
