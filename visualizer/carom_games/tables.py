"""One of a game's tables, as it goes from frame to frame."""

from __future__ import annotations

import array
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from carom.run.game_log import Floats
from carom_games.protocol import LARGEST, Edit, Row, TableInfo

Ints = NDArray[np.int_]


class Table:
    """A row for each object, and a column for each number, at each frame in which it changed.

    Each row is stored once, as it comes. A change is only a list of the rows' numbers, so that a
    broken brick does not store the whole wall again.
    """

    def __init__(self, info: TableInfo) -> None:
        self.info, self.key, self.name, self.kind = info, info.key, info.name, info.kind
        self.columns: list[str] = []
        self.rows: list[Row] = []
        """As they are now, in the order of `info.columns`. Another play may have another order."""
        self.frames = array.array("q", [0])
        """Of each change. The first has no rows."""
        self.is_dropped = False
        self._stored: list[tuple[list[str], array.array[float]]] = []
        """For each order of the columns, the numbers of the rows that came in it."""
        self._row_count = 0
        self._ids, self._history, self._ends = (
            array.array("i"),
            array.array("i"),
            array.array("q", [0]),
        )
        self.announce(info)

    def announce(self, info: TableInfo) -> None:
        self.info = info
        self.columns = list(dict.fromkeys((*self.columns, *info.columns)))
        self._stored.append((info.columns, array.array("d")))

    def edit(self, edit: Edit) -> None:
        """Change the rows. `note_change` then adds them to the history."""
        if self.is_dropped:
            return
        span, rows, numbers = slice(edit.at, edit.at + edit.removes), edit.rows, self._stored[-1][1]
        self.rows[span] = rows
        self._ids[span] = array.array("i", range(self._row_count, self._row_count + len(rows)))
        self._row_count += len(rows)
        numbers.fromlist([np.nan if value is None else value for row in rows for value in row])

    def become(self, info: TableInfo, rows: list[Row], frame: int) -> None:
        """Have these rows from this frame on."""
        old, start, end = self.rows, 0, 0
        if info.columns != self.info.columns:
            self.announce(info)
        elif rows == old:
            return
        else:
            start = _count_alike(old, rows)
            end = _count_alike(old[start:][::-1], rows[start:][::-1])
        self.edit(Edit(0, rows[start : len(rows) - end], start, len(old) - start - end))
        self.note_change(frame)

    def note_change(self, frame: int) -> None:
        self.frames.append(frame)
        self._history += self._ids
        self._ends.append(len(self._history))
        vars(self).pop("array", None)

    def clear(self, frame: int) -> None:
        """Have no rows from this frame on."""
        if self.rows:
            self.rows, self._ids = [], array.array("i")
            self.note_change(frame)

    def drop(self) -> None:
        """Forget all of it, and take no more."""
        self.__init__(self.info)  # type: ignore[misc]
        self.is_dropped = True
        vars(self).pop("array", None)

    def copy(self) -> Table:
        other = Table.__new__(Table)
        vars(other).update(vars(self))
        other.rows, other.frames = self.rows[:], self.frames[:]
        other._ids, other._history, other._ends = self._ids[:], self._history[:], self._ends[:]
        other._stored = [(columns, numbers[:]) for columns, numbers in self._stored]
        return other

    @property
    def stored_bytes(self) -> int:
        return 8 * self._row_count * len(self.columns) + 4 * len(self._history)

    def count_rows(self, changes: Ints) -> Ints:
        ends = np.frombuffer(self._ends, dtype=np.int64)
        counts: Ints = ends[changes] - ends[np.maximum(changes - 1, 0)]
        return counts

    def changes_at(self, frames: Ints) -> Ints:
        """Say which change holds in each of these frames."""
        return np.searchsorted(np.frombuffer(self.frames, np.int64), frames, side="right") - 1

    def read(self, changes: Ints) -> Floats:
        """Give these changes' numbers, by change, row and column. NaN where there is none."""
        counts = self.count_rows(changes)
        is_there = np.arange(counts.max(initial=1)) < counts[:, None]
        starts = np.frombuffer(self._ends, dtype=np.int64)[changes] - counts
        places = (starts[:, None] + np.arange(is_there.shape[1]))[is_there]
        ids = np.full(is_there.shape, -1, dtype=np.intc)
        ids[is_there] = np.frombuffer(self._history, dtype=np.intc)[places]
        values, first = np.full((*ids.shape, len(self.columns)), np.nan), 0
        for columns, numbers in self._stored:
            rows = np.frombuffer(numbers).reshape(-1, len(columns) or 1)
            is_here = (ids >= first) & (ids < first + len(rows))
            own = ids[is_here] - first
            for place, column in enumerate(columns):
                values[..., self.columns.index(column)][is_here] = rows[own, place]
            first += len(rows)
        values[(values > LARGEST) | (values < -LARGEST)] = np.inf
        return values

    @cached_property
    def array(self) -> Floats:
        """By change, row and column. For a long list, take it from an excerpt."""
        return self.read(np.arange(len(self.frames)))

    def column(self, name: str) -> Floats:
        """Give one column, by change and row."""
        if name not in self.columns:
            return np.full(self.array.shape[:2], np.nan)
        return self.array[..., self.columns.index(name)]

    def excerpt(self, frames: Ints) -> Table:
        """Make a table that has only `array` and `frames`, of these frames numbered from 0."""
        changes, part = self.changes_at(frames), Table(self.info)
        at = np.flatnonzero(np.diff(changes, prepend=0))
        part.columns, part.is_dropped = self.columns, self.is_dropped
        part.frames.fromlist(at.tolist())
        part.array = self.read(np.concatenate([[0], changes[at]]))
        return part

    def count_numbers(self, frames: Ints) -> tuple[int, int]:
        """Count the rows of an excerpt of these frames, and all the numbers in its `array`."""
        changes = np.unique(self.changes_at(frames))
        rows = int(self.count_rows(changes).max(initial=0))
        return rows, rows * len(changes) * len(self.columns)


def _count_alike(old: list[Row], new: list[Row]) -> int:
    unlike = (at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
    return next(unlike, min(len(old), len(new)))
