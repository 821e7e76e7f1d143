"""What a game did in an experiment. Frames share the tables that did not change, so it is cheap."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from carom_games import protocol
from carom_games.capture import Capture, Ending
from carom_games.protocol import Picture, RanLine, Report, Row, RowNames, TableInfo


class TableNow(NamedTuple):
    info: TableInfo
    rows: list[Row]


State = dict[str, TableNow]
"""The game's tables at the end of one frame, by key. Do not change one."""


@dataclass
class Result:
    frames: list[State] = field(default_factory=list)
    """There are none if it was not tried, or if the game ended at once."""
    ending: Ending | None = None
    """Set if the game quit, crashed or hung."""
    errors: list[str] = field(default_factory=list)
    """Those that the game's library caught."""
    sounds: list[tuple[int, str]] = field(default_factory=list)
    """Each with its place in `frames`, if the job asks for them."""
    traces: dict[int, list[RanLine]] = field(default_factory=dict)
    """By place in `frames`."""
    picture: Picture | None = None
    row_names: dict[int, RowNames] = field(default_factory=dict)
    """Those of each trace."""

    @property
    def was_tried(self) -> bool:
        return bool(self.frames or self.ending)

    def drop_frame(self, place: int) -> None:
        """Let the next frame take this one's place, and its trace."""
        del self.frames[place : place + 1]
        self.traces = {at - (at > place): lines for at, lines in self.traces.items()}
        self.row_names = {at - (at > place): names for at, names in self.row_names.items()}


class Gatherer(Capture):
    """Takes a game's reports into one `Result` after another."""

    def __init__(self) -> None:
        super().__init__()
        self._infos: dict[int, TableInfo] = {}
        self._state: State = {}
        self._result = Result()

    def begin(self, state: State) -> Result:
        """Start a result, from the state that the game is in."""
        self._state, self._result = state, Result()
        return self._result

    def take(self, report: Report) -> None:
        result = self._result
        match report:
            case protocol.Frame():
                self._state = self._edited(report.edits)
                result.frames.append(self._state)
            case protocol.TableInfo():
                self._infos[report.number] = report
            case protocol.Trace():
                result.traces[len(result.frames)] = report.lines
                result.row_names[len(result.frames)] = report.row_names
            case protocol.CaughtError():
                result.errors.append(report.text)
            case protocol.Sound():
                result.sounds.append((len(result.frames), report.name))
            case protocol.Picture():
                result.picture = report
            case protocol.Window() | protocol.HeldBack() | protocol.Ended():
                super().take(report)

    def _edited(self, edits: Sequence[protocol.Edit]) -> State:
        old, new = self._state, dict(self._state)
        for edit in edits:
            info = self._infos[edit.table]
            table = new.get(info.key)
            if table is None or table is old.get(info.key):
                table = new[info.key] = TableNow(info, table.rows[:] if table else [])
            table.rows[edit.at : edit.at + edit.removes] = edit.rows
        return new


def first_state(capture: Capture) -> State:
    """Give the tables of an excerpt, as they are in its first frame."""
    state = {}
    for key, table in capture.tables.items():
        rows = table.array[table.changes_at(np.array([0]))[0]]
        rows = rows[~np.isnan(rows).all(axis=1)]
        state[key] = TableNow(replace(table.info, columns=table.columns), rows.tolist())
    return state


def add_to(capture: Capture, result: Result, frames: int | None = None) -> None:
    """Add a result's first frames to a capture, as a play of their own."""
    capture.begin_play(0, keeps_rows=True)
    for place, state in enumerate(result.frames[:frames]):
        if lines := result.traces.get(place):
            capture.add_trace(capture.count, lines, result.row_names[place])
        capture.add_state(state)
    capture.picture = result.picture or capture.picture
