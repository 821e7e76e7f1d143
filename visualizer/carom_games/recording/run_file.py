"""A watched run: a recording that also holds what is needed to replay it.

Each play begins with a header that has the key "replay". Each frame has its "input", and the
game's own "values" for the ball and the paddles. `docs/log-format.md` gives the keys.
"""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct

from carom.errors import CaromError
from carom.files import disk
from carom.files.log.lines import Lines, Rewritten
from carom.files.recorder_file import RecorderFile
from carom.referee import Finding
from carom.run.game_log import Floats
from carom_games.capture import Capture, Play, Tape
from carom_games.game import Game, find_game
from carom_games.layout import Layout
from carom_games.recording.log_lines import Record, header_of, values_of, with_headers

_PYTHON = re.compile(r"(?i)(python|pypy)[\d.]*w?(\.exe)?")
_AGAIN = "Record it again with `carom record GAME.py`"


class CodeLine(Struct, frozen=True):
    """A line at fault."""

    file: str
    line: int
    text: str
    values: dict[str, str]
    why: str
    frame: int
    place: int
    """Among the lines that ran in that frame."""
    rest: tuple[str, ...] = ()
    """The other lines of a statement that has several."""


FaultKey = tuple[str, int, int]
Code = dict[FaultKey, list[CodeLine]]


def key_of(fault: Finding) -> FaultKey:
    return fault.kind, fault.frame, fault.ball


class _Setup(Struct, frozen=True):
    """Paths are relative to the recording, so that the two can be moved together."""

    game: str
    folder: str
    args: tuple[str, ...]
    python: str
    hints: dict[str, str]
    by_hand: bool
    layout: Layout
    code: list[tuple[FaultKey, list[CodeLine]]] = []


class _Replay(Struct, frozen=True, omit_defaults=True):
    seed: int
    last_input: Tape
    setup: _Setup | None = None


class _Line(Struct):
    balls: msgspec.Raw = msgspec.Raw()
    replay: _Replay | None = None
    input: Tape = {}
    values: list[list[float | None]] = []


@dataclass
class WatchedRun:
    game: Game
    """Its files may be gone. `game_to_replay` checks it."""
    layout: Layout
    by_hand: bool
    plays: list[Play]
    values: Floats
    """By frame, each of the layout's `refs`, and row."""
    code: Code = field(default_factory=dict)

    @classmethod
    def of(cls, game: Game, layout: Layout, capture: Capture, by_hand: bool) -> "WatchedRun":
        plays = [Play(first, seed, tape[:]) for first, seed, tape in capture.plays]
        return cls(game, layout, by_hand, plays, values_of(capture, layout))

    def play_of(self, frame: int) -> Play:
        return next(play for play in reversed(self.plays) if play.first_frame <= frame)

    def end_of(self, play: Play) -> int:
        """Its last frame."""
        later = (other.first_frame for other in self.plays if other.first_frame > play.first_frame)
        return next(later, len(self.values)) - 1

    def game_to_replay(self, file: disk.PathLike | None = None, python: str | None = None) -> Game:
        """`file` with the recorded options. It runs from the folder that the recorded one did."""
        old = self.game
        is_known = _PYTHON.fullmatch(Path(old.python).name) and os.path.isfile(old.python)
        python = python or (old.python if is_known else None)
        game = find_game(file or old.file, old.args, python, old.hints)
        folder = old.folder
        if folder == old.file.parent or not folder.is_dir():
            folder = game.file.parent
        return Game(game.file, folder, str(game.file), game.args, game.python, game.hints)


class RunFile:
    """A run that is already at `path` is kept beside it."""

    def __init__(self, path: Path, warn: Callable[[str], None]) -> None:
        if path.suffix.lower() in (".py", ".pyw"):
            raise CaromError(f"{path}: this names a Python file; give a name such as run.jsonl")
        with disk.naming(f"cannot write {path}"):
            self._file = RecorderFile(path, warn)
        self.path = path

    def save(self, run: WatchedRun, frames: list[Record]) -> None:
        text = _encode(run, frames, self._file.path.parent)
        written = self._file.replace(text, asked=True)
        if written != self._file.path:
            self.path = written

    def close(self) -> None:
        self._file.close()
        self._file.remove_if_empty()


def _encode(run: WatchedRun, frames: list[Record], folder: Path) -> bytes:
    frames, headers = [dict(frame) for frame in frames], dict[int, Record]()
    for frame, values in zip(frames, run.values.tolist(), strict=True):
        frame["values"] = values
    for play in run.plays:
        own = frames[play.first_frame : run.end_of(play) + 1]
        for frame, taped in zip(own, play.tape, strict=False):
            frame |= {"input": taped} if taped else {}
        last_input = next(iter(play.tape[len(own) :]), {})
        replay = _Replay(play.seed, last_input, None if headers else _setup(run, folder))
        if own:
            headers[play.first_frame] = header_of(run.layout) | {"replay": replay}
    return msgspec.json.Encoder().encode_lines(with_headers(frames, headers))


def _setup(run: WatchedRun, folder: Path) -> _Setup:
    game = run.game
    code = _with_paths(run.code, lambda file: relative_path(file, folder))
    return _Setup(
        relative_path(game.file, folder),
        relative_path(game.folder, folder),
        game.args,
        game.python,
        dict(game.hints),
        run.by_hand,
        run.layout,
        list(code.items()),
    )


def relative_path(path: disk.PathLike, folder: Path) -> str:
    with suppress(ValueError):  # on another drive
        return Path(os.path.relpath(os.path.realpath(path), folder.resolve())).as_posix()
    return os.fspath(path)


def _with_paths(code: Code, change: Callable[[str], str]) -> Code:
    return {
        key: [msgspec.structs.replace(line, file=change(line.file)) for line in lines]
        for key, lines in code.items()
    }


def load_watched(path: Path, frame_count: int) -> WatchedRun | None:
    """None if this recording was made in another way. It runs no code."""
    decode, setup, plays = msgspec.json.Decoder(_Line).decode, None, list[Play]()
    values: list[Sequence[Any]] = []
    ends: list[Tape] = []
    with disk.naming(path):
        for number, text in enumerate(_lines(path), 1):
            if setup is None and not (b'"replay"' in text and b'"setup"' in text):
                return None
            try:
                line = decode(text)
            except msgspec.ValidationError as error:
                raise CaromError(f"line {number} cannot be replayed: {error}. {_AGAIN}") from None
            except (msgspec.DecodeError, RecursionError, UnicodeError):
                continue  # the reader of logs has warned of it
            if line.replay:
                setup = setup or line.replay.setup
                plays.append(Play(len(values), line.replay.seed, []))
                ends.append(line.replay.last_input)
            elif line.balls and plays and len(values) < frame_count:
                plays[-1].tape.append(line.input)
                values.append(line.values)
        if setup is None:
            return None
        for play, last_input in zip(plays, ends, strict=True):
            play.tape.append(last_input)
        return _run_of(setup, plays, _as_array(values, frame_count, setup.layout), path)


def _lines(path: Path) -> Iterator[bytes]:
    lines = Lines(path)
    with suppress(Rewritten):
        yield from (line for line in lines.new_lines() if line.strip())
        yield bytes(lines.tail)


def _as_array(values: list[Sequence[Any]], frame_count: int, layout: Layout) -> Floats:
    with suppress(ValueError):
        array = np.array(values, dtype=np.float64)
        if len(array) == frame_count and (
            not layout.refs or array.shape[1:2] == (len(layout.refs),)
        ):
            return array if layout.refs else np.zeros((frame_count, 0, 1))
    raise CaromError(f"its frames have been edited, so it cannot be replayed. {_AGAIN}")


def _run_of(setup: _Setup, plays: list[Play], values: Floats, path: Path) -> WatchedRun:
    def absolute(name: str) -> str:
        return os.path.abspath(Path(os.path.realpath(path)).parent / name)

    file, folder = absolute(setup.game), absolute(setup.folder)
    game = Game(Path(file), Path(folder), file, setup.args, setup.python, setup.hints)
    code = _with_paths(dict(setup.code), absolute)
    return WatchedRun(game, setup.layout, setup.by_hand, plays, values, code)
