"""Read what a recording holds of its game. This runs no code, and trusts nothing in the file."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path

import msgspec
import numpy as np
from msgspec import Raw, Struct

from carom.errors import CaromError
from carom.files import disk
from carom.files.log.lines import Lines, Rewritten
from carom.run.game_log import Floats
from carom.run.measured import Measured
from carom_games.capture import Play
from carom_games.game import Game
from carom_games.recording.private_data import Launch, read_private
from carom_games.recording.run_format import Replay, Setup
from carom_games.recording.watched_run import ARGUMENTS, FILES, TYPED, WatchedRun, folder_for
from carom_games.runtimes import unchecked_runtime

_AGAIN = "Record it again with `carom record GAME`"
_EDITED = f"its frames have been edited, so it cannot be replayed. {_AGAIN}"
_FRAMES_AT_ONCE = 4096


class _Line(Struct):
    balls: Raw = Raw()
    replay: Replay | None = None
    measured: Measured | None = None
    values: list[list[float | None]] = []
    input: Raw = Raw()
    withheld: bool = False


class _Values:
    """Gathers each frame's `values`. As lists, a long run's would take ten times the memory."""

    def __init__(self) -> None:
        self.count = 0
        self._lists: list[list[list[float | None]]] = []
        self._arrays: list[Floats] = []

    def add(self, values: list[list[float | None]]) -> None:
        self.count += 1
        self._lists.append(values)
        if len(self._lists) >= _FRAMES_AT_ONCE:
            self._convert()

    def _convert(self) -> None:
        try:
            for _, alike in groupby(self._lists, lambda values: values and len(values[0])):
                self._arrays.append(np.array(list(alike), dtype=np.float64))
        except ValueError:
            raise CaromError(_EDITED) from None
        self._lists.clear()

    def as_array(self, refs: int) -> Floats:
        self._convert()
        if not refs:
            return np.zeros((self.count, 0, 1))
        if any(array.shape[1] != refs for array in self._arrays):
            raise CaromError(_EDITED)
        rows = max(array.shape[2] for array in self._arrays)
        whole, at = np.full((self.count, refs, rows), np.nan), 0
        for array in self._arrays:
            whole[at : at + len(array), :, : array.shape[2]] = array
            at += len(array)
        return whole


def load_watched(path: Path, frame_count: int) -> WatchedRun | None:
    """Read the first `frame_count` frames. Give None if the recording was made in another way."""
    measured = None
    decode, plays, values = msgspec.json.Decoder(_Line).decode, list[Play](), _Values()
    setup, header, replays = None, b"", list[Replay]()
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
            if setup and setup.shots and setup.shots.kept:
                frame_count = min(frame_count, setup.shots.kept[0][1])
            if values.count >= frame_count:
                break
            if line.replay:
                if setup is None and isinstance(line.replay.setup, Setup):
                    setup, header = line.replay.setup, text.strip()
                    measured = line.measured
                plays.append(Play(values.count, line.replay.seed))
                replays.append(line.replay)
            elif line.balls and plays:
                if line.withheld:
                    plays[-1].private.add(len(plays[-1].tape))
                plays[-1].tape.append(bytes(line.input))
                values.add(line.values)
        if setup is None:
            return None
        if values.count != frame_count:
            raise CaromError(_EDITED)
        for play, replay in zip(plays, replays, strict=True):
            play.tape.append(bytes(replay.last_input))
        run = _run_of(setup, plays, values.as_array(len(setup.layout.refs)), path, replays)
    run.header, run.measured, run.shots = header, measured, setup.shots
    run.fingerprint = setup.fingerprint
    return run


def has_only_grown(path: Path, run: WatchedRun) -> bool:
    """Tell whether the file is still the save that `run` came from. Its game may add frames."""
    with suppress(OSError), path.open("rb") as file:
        return file.readline(len(run.header) + 2).strip() == run.header
    return False


def _lines(path: Path) -> Iterator[bytes]:
    lines = Lines(path)
    with suppress(Rewritten):
        yield from (line for line in lines.new_lines() if line.strip())
        yield bytes(lines.tail)


def _run_of(
    setup: Setup, plays: list[Play], values: Floats, path: Path, replays: list[Replay]
) -> WatchedRun:
    def locate(name: str) -> Path:
        return Path(os.path.abspath(Path(os.path.realpath(path)).parent / name))

    named, launch = locate(setup.game), read_private(setup.private, plays)
    program = os.fsdecode(launch.program) if launch and os.path.isfile(launch.program) else None
    if launch:
        game = _own_game(launch, program, None if setup.is_elsewhere else named, setup)
    else:
        # All that the file may say is whether the game runs in its own folder, or in the user's.
        is_in_its_own = bool(setup.folder) and locate(setup.folder) == named.parent
        folder = named.parent if is_in_its_own else Path.cwd()
        game = Game(named, folder, str(named), unchecked_runtime(named, None), (), setup.hints)
    lacks = {
        ARGUMENTS: not launch and (setup.has_args or setup.args),
        TYPED: any(not play.tape[place] for play in plays for place in play.private),
        FILES: not launch and any(replay.has_files for replay in replays),
    }

    def beside_game(name: str) -> str:
        if not setup.is_elsewhere:
            return str(locate(name))
        return os.path.normpath(game.file.parent / name)

    code = {
        key: [msgspec.structs.replace(line, file=beside_game(line.file)) for line in lines]
        for key, lines in setup.code
    }
    lacking = tuple(what for what, is_lacking in lacks.items() if is_lacking)
    return WatchedRun(
        game, setup.layout, setup.by_hand, plays, values, code, lacking, setup.args, program
    )


def _own_game(launch: Launch, program: str | None, moved_to: Path | None, setup: Setup) -> Game:
    old, folder = os.fsdecode(launch.file), os.fsdecode(launch.folder)
    file, args = moved_to or Path(old), tuple(map(os.fsdecode, launch.args))
    runtime, here = unchecked_runtime(file, program), folder_for(file, Path(old), Path(folder))
    return Game(file, here, str(file), runtime, args, setup.hints, address=launch.address)
