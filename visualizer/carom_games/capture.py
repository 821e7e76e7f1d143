"""What a game has reported: its values in each frame, its input, and how it ended.

Only changed rows are sent and stored. Dense arrays are made from an excerpt, so that a long run
fits in memory.
"""

import copy
import zlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

import msgspec
import numpy as np

from carom.run.game_log import Floats
from carom_games import protocol
from carom_games.protocol import Picture, RanLine, Report, Row, RowNames, TableInfo, Window
from carom_games.tables import Table

_MOST_BYTES = 60_000_000
"""Of one list that is not known to be needed. A list that changes more holds particles."""
_FEW_ROWS = 10
_T = TypeVar("_T")


class Ending(NamedTuple):
    reason: str
    """One of the protocol's `Ended`; or "hang", or "killed"."""
    detail: str = ""
    status: int = 0


@dataclass
class Play:
    """One run of the game's process."""

    first_frame: int
    seed: int
    tape: list[bytes] = field(default_factory=list)
    """The input of each frame, and then what came after the last. It ends with the last input."""
    private: set[int] = field(default_factory=set)
    """The places in the tape that may hold something that was typed."""
    saved_files: dict[str, str | None] = field(default_factory=dict)
    """What each file held before the game changed it."""

    def input_at(self, place: int) -> bytes:
        return self.tape[place] if place < len(self.tape) else b""

    def copy(self) -> "Play":
        return Play(
            self.first_frame, self.seed, self.tape[:], {*self.private}, {**self.saved_files}
        )


class Capture:
    """Of one play, or of several in a row. Its frames are numbered from 0."""

    def __init__(self) -> None:
        self.tables: dict[str, Table] = {}
        self.count = 0
        self.plays: list[Play] = []
        self.window: Window | None = None
        self.ending: Ending | None = None
        self._traces: dict[int, bytes] = {}
        """Packed, since a run with many faults has a million lines."""
        self._row_names: dict[int, bytes] = {}
        self.traced_files: set[str] = set()
        self.picture: Picture | None = None
        self.aimed: set[int] = set()
        """The frames in which a hunt has shifted the ball."""
        self.errors: list[str] = []
        """Those that the game's library caught."""
        self.held_back: list[str] = []
        self.remarks: list[str] = []
        self.hint_errors: dict[str, str] = {}
        self.key_presses = 0
        self.needed: Collection[str] = ()
        """The keys of tables that are kept however large they grow."""
        self._by_number: dict[int, str] = {}

    def begin_play(self, seed: int, keeps_rows: bool = False) -> None:
        if not keeps_rows:
            self.skip_to(self.count)
        self.plays.append(Play(self.count, seed))
        self.ending, self._by_number = None, {}

    def skip_to(self, frame: int) -> None:
        """Leave the frames up to this one empty."""
        for table in self.tables.values():
            table.clear(self.count)
        self.count = frame

    def copy(self) -> "Capture":
        """Make one that goes on by itself, as after a rewind. It has no tape."""
        other = Capture()
        other.tables = {key: table.copy() for key, table in self.tables.items()}
        other.plays = [Play(play.first_frame, play.seed) for play in self.plays]
        other.count, other.window, other.needed = self.count, self.window, self.needed
        other._by_number = dict(self._by_number)
        return other

    def excerpt(self, spans: Sequence[range], keys: Collection[str] | None = None) -> "Capture":
        """Join these frames, numbered from 0, with each span as a play of its own.

        It shares no table with this capture, so another thread may read it.
        """
        frames, part = np.concatenate([np.arange(s.start, s.stop) for s in spans]), copy.copy(self)
        part.tables = {
            key: table.excerpt(frames)
            for key, table in self.tables.items()
            if keys is None or key in keys
        }
        is_first = np.isin(frames, [play.first_frame for play in self.plays])
        is_first |= np.diff(frames, prepend=-2) != 1
        part.count, part.plays = (
            len(frames),
            [Play(n, 0) for n in np.flatnonzero(is_first).tolist()],
        )
        return part

    def series(self, key: str, column: str) -> Floats:
        """Give one column, by frame and row."""
        table = self.tables.get(key)
        if table is None:
            return np.full((self.count, 1), np.nan)
        return table.column(column)[table.changes_at(np.arange(self.count))]

    def trace_of(self, frame: int) -> list[RanLine]:
        """List the lines that ran in a frame, if it was traced."""
        return _unpack(self._traces[frame], list[RanLine]) if frame in self._traces else []

    def row_names_in(self, frame: int) -> RowNames:
        """Name the rows that the block tables had at the end of the frame before a traced one."""
        is_first = any(play.first_frame == frame for play in self.plays)
        packed = None if is_first else self._row_names.get(frame)
        return _unpack(packed, RowNames) if packed else {}

    def add_trace(self, frame: int, lines: list[RanLine], row_names: RowNames) -> None:
        self._traces[frame], self._row_names[frame] = _pack(lines), _pack(row_names)
        self.traced_files.update(line.file for line in lines)

    def add_state(self, tables: Mapping[str, tuple[TableInfo, list[Row]]]) -> None:
        """Add a frame in which the tables have these rows."""
        for key, (info, rows) in tables.items():
            table = self.tables.get(key) or self.tables.setdefault(key, Table(info))
            table.become(info, rows, self.count)
        self.count += 1

    def take(self, report: Report) -> None:
        play = self.plays[-1]
        match report:
            case protocol.Frame():
                self._add_frame(play.first_frame + report.number, report.edits)
                self._add_input(report.number, report)
            case protocol.TableInfo(key=key):
                self._by_number[report.number] = key
                if key in self.tables:
                    self.tables[key].announce(report)
                else:
                    self.tables[key] = Table(report)
            case protocol.TableDropped():
                self.tables[self._by_number[report.number]].drop()
            case protocol.Progress():
                self.count = max(self.count, play.first_frame + report.frames)
            case protocol.Trace():
                self.add_trace(play.first_frame + report.frame, report.lines, report.row_names)
            case protocol.Window():
                self.window = report
            case protocol.Picture():
                self.picture = report
            case protocol.SavedFile():
                play.saved_files[report.name] = report.text
            case protocol.HeldBack() if report.what not in self.held_back:
                self.held_back.append(report.what)
            case protocol.Remark() if report.text not in self.remarks:
                self.remarks.append(report.text)
            case protocol.CaughtError():
                self.errors.append(report.text)
            case protocol.DebugKey():
                self.key_presses += 1
            case protocol.Ended():
                self.count = play.first_frame + report.frames
                self._add_input(report.frames, report)
                self.ending = Ending(report.reason, report.detail)
                self.hint_errors = report.hint_errors

    def _add_frame(self, frame: int, edits: Sequence[protocol.Edit]) -> None:
        changed = {}
        for edit in edits:
            table = changed[edit.table] = self.tables[self._by_number[edit.table]]
            table.edit(edit)
        for table in changed.values():
            if not table.is_dropped:
                table.note_change(frame)
            is_long = len(table.rows) > _FEW_ROWS
            if is_long and table.stored_bytes > _MOST_BYTES and table.key not in self.needed:
                table.drop()
        self.count, self.ending = frame + 1, None

    def _add_input(self, place: int, report: protocol.Frame | protocol.Ended) -> None:
        """A thread may go on with the frame in which the game's main one ended."""
        if report.input:
            play = self.plays[-1]
            play.tape += [b""] * (place - len(play.tape))
            play.tape[place:] = [bytes(report.input)]
            if report.is_private:
                play.private.add(place)


def _pack(value: object) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(value), 1)


def _unpack(packed: bytes, kind: type[_T]) -> _T:
    return msgspec.msgpack.decode(zlib.decompress(packed), type=kind)
