"""What the agent has sent from a game: its values in each frame, its input, and how it ended."""

import copy
import marshal
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from carom.run.game_log import Floats
from carom_games.runtimes.python.agent.stream import SIZE

Rows = list[tuple[float | None, ...]]
Tape = dict[str, Any]
_MOST_NUMBERS = 10_000_000
"""In one long list. One that changes more holds particles, and is read no further."""
_FEW_ROWS = 10


class Window(NamedTuple):
    library: str
    rect: tuple[float, float, float, float]
    y_up: bool


class Ending(NamedTuple):
    reason: str
    """The game's own: "exit", "closed" (the error that Tk gives when its window is), "crash" or
    "interrupt". The agent's: "done", "over", "waits" (for a key), "typed" (it waits for a line) or
    "hang". Or "killed"."""
    detail: str = ""
    status: int = 0


class Line(NamedTuple):
    """One of the game's lines, as it ran."""

    file: str
    number: int
    function: str
    depth: int
    is_resumed: bool
    """It is listed again, after the game's own function that it called."""
    values: dict[str, str]
    """Of the names in it."""
    others: dict[str, str]
    assigned: dict[str, tuple[list[float], list[float]]]
    """For each target, its numbers before and after."""
    ball_rows: dict[str, Rows]
    """The ball's tables that it changed."""
    changes_blocks: bool


class Picture(NamedTuple):
    width: int
    height: int
    rgb: bytes


class Table:
    """A row for each object, and a column for each number, at each frame in which it changed."""

    def __init__(self, key: str, name: str, kind: str, of: str) -> None:
        self.key, self.name, self.kind, self.of = key, name, kind, of
        self.columns: list[str] = []
        self.frames = [0]
        self.sent_columns: list[str] = []
        """In the order of the rows that come now. Another play may have another order."""
        self.is_too_large = False
        self._changes: list[tuple[list[str], Rows]] = [([], [])]
        self._numbers = 0

    def announce(self, columns: list[str]) -> None:
        self.sent_columns = columns
        self.columns += [column for column in columns if column not in self.columns]
        vars(self).pop("array", None)

    def add(self, frame: int, rows: Rows) -> None:
        self._numbers += len(rows) * len(self.sent_columns) * (len(rows) > _FEW_ROWS)
        if self._numbers > _MOST_NUMBERS:
            self.is_too_large, self.frames, self._changes = True, [0], [([], [])]
        else:
            self.frames.append(frame)
            self._changes.append((self.sent_columns, rows))
        vars(self).pop("array", None)

    @cached_property
    def array(self) -> Floats:
        """By change, row and column. NaN where there is none."""
        most = max(1, *(len(rows) for _, rows in self._changes))
        array, start = np.full((len(self._changes), most, len(self.columns)), np.nan), 0
        for (columns, count), alike in groupby(self._changes, lambda c: (c[0], len(c[1]))):
            block = [rows for _, rows in alike]
            if count:
                places = [self.columns.index(column) for column in columns]
                array[start : start + len(block), :count, places] = _as_floats(block)
            start += len(block)
        return array

    def column(self, name: str) -> Floats:
        """By change and row."""
        if name not in self.columns:
            return np.full(self.array.shape[:2], np.nan)
        return self.array[..., self.columns.index(name)]

    def changes_at(self, frames: NDArray[np.int_]) -> NDArray[np.int_]:
        """Which change holds in each of these frames."""
        return np.searchsorted(self.frames, frames, side="right") - 1

    def is_absent_from(self, frame: int) -> None:
        if self._changes[-1][1]:
            self.add(frame, [])


def _as_floats(block: list[Rows]) -> Floats | float:
    try:
        array = np.array(block, dtype=np.float64)
    except OverflowError:
        return np.nan
    array[np.abs(array) > 1e15] = np.inf
    return array


class Play(NamedTuple):
    """One run of the game's process."""

    first_frame: int
    seed: int
    tape: list[Tape]
    """For each frame, and then for what came after the last."""


class Capture:
    """Of one play, or of several in a row. Its frames are numbered from 0."""

    def __init__(self) -> None:
        self.tables: dict[str, Table] = {}
        self.count = 0
        self.plays: list[Play] = []
        self.window: Window | None = None
        self.ending: Ending | None = None
        self.traces: dict[int, list[Line]] = {}
        self.picture: Picture | None = None
        self.controls: list[tuple[int, list[str], tuple[float, float] | None]] = []
        """From each of these frames, the keys and the mouse of a survey."""
        self.last_gesture = (0, "")
        """The last way to start that the autopilot tried, and its frame."""
        self.errors: list[str] = []
        """Those that Tk caught."""
        self.hint_errors: dict[str, str] = {}
        self.key_presses = 0
        self.can_fork: bool | None = None
        """Set once the game is held."""
        self._path, self._offset = Path(), 0
        self._files: list[list[str | None]] = []

    def begin_play(self, stream: Path, seed: int = 0) -> None:
        self._path, self._offset, self.ending = stream, 0, None
        self.plays.append(Play(self.count, seed, []))
        for table in self.tables.values():
            table.is_absent_from(self.count)

    def skip_to(self, frame: int) -> None:
        """The frames before it that have not come are empty."""
        for table in self.tables.values():
            table.is_absent_from(self.count)
        self.count = frame

    def since(self, frame: int) -> "Capture":
        """A view of one play's later frames, in which this one is 0."""
        later = copy.copy(self)
        later.count, later.plays = self.count - frame, [Play(0, 0, [])]
        later.tables = {key: copy.copy(table) for key, table in self.tables.items()}
        for table in later.tables.values():
            table.frames = [at - frame for at in table.frames]
        return later

    def read_on(self) -> None:
        try:
            with self._path.open("rb") as file:
                file.seek(self._offset)
                data = memoryview(file.read())
        except FileNotFoundError:
            return
        at = 0
        while at + SIZE.size <= len(data):
            end = at + SIZE.size + SIZE.unpack_from(data, at)[0]
            if end > len(data):
                break
            self._take(*marshal.loads(data[at + SIZE.size : end]))
            at = end
        self._offset += at

    def series(self, key: str, column: str) -> Floats:
        """By frame and row."""
        table = self.tables.get(key)
        if table is None:
            return np.full((self.count, 1), np.nan)
        return table.column(column)[table.changes_at(np.arange(self.count))]

    def _take(self, kind: str, *rest: Any) -> None:
        if kind == "frame":
            for key, rows in rest[1].items():
                self.tables[key].add(self.count, rows)
            self._add_to_tape(rest[2])
            self.count, self.ending = self.count + 1, None
        elif kind == "table":
            self.tables.setdefault(rest[0], Table(*rest[:4])).announce(rest[4])
        elif kind == "window":
            self.window = Window(rest[0], tuple(rest[1]), rest[2])
        elif kind == "trace":
            self.traces[self.count] = [Line(*line) for line in rest[0]]
        elif kind == "picture":
            self.picture = rest[0] and Picture(*rest[0])
        elif kind == "controls":
            self.controls.append(rest)
        elif kind == "start":
            self.last_gesture = rest
        elif kind == "key":
            self.key_presses += 1
        elif kind == "error":
            self.errors.append(rest[0])
        elif kind == "held":
            self.can_fork = rest[0]
        elif kind == "end":
            self._add_to_tape(rest[2])
            self.ending, self.hint_errors = Ending(*rest[:2]), rest[3]
        elif kind == "file":
            self._files.append(list(rest))
            self._note_files()

    def _add_to_tape(self, frame: Tape) -> None:
        """A thread may go on with the frame in which the game's main one ended."""
        tape = self.plays[-1].tape
        del tape[self.count - self.plays[-1].first_frame :]
        tape.append(frame)
        if len(tape) == 1:
            self._note_files()

    def _note_files(self) -> None:
        """With the first frame, since a replay must find them as they were from its start."""
        if self._files and self.plays[-1].tape:
            self.plays[-1].tape[0]["files"] = self._files[:]
