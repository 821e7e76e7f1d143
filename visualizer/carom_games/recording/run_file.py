"""Write a watched run: a log that is safe to share, and a private file for the rest."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import UNSET, Raw, UnsetType

from carom.errors import CaromError
from carom.files import disk
from carom.files.recorder_file import RecorderFile
from carom.run.game_log import Floats
from carom_games.capture import Play
from carom_games.game import Game
from carom_games.recording.log_lines import header_of
from carom_games.recording.private_data import PrivateFile
from carom_games.recording.run_format import Extras, Replay, Setup
from carom_games.recording.watched_run import WatchedRun
from carom_games.runtimes import is_source_file

_encode = msgspec.json.Encoder().encode


class RunFile:
    """A run that is already at `path` is kept beside it."""

    def __init__(self, path: Path, warn: Callable[[str], None]) -> None:
        if is_source_file(path):
            raise CaromError(f"{path}: this names a game's code; give a name such as run.jsonl")
        with disk.naming(f"cannot write {path}"):
            self._file = RecorderFile(path, warn)
        self.path, self._warn = path, warn
        self._private: PrivateFile | None = PrivateFile()

    def save(self, run: WatchedRun, frames: Sequence[bytes]) -> None:
        """Write the whole run, in place of what this object has written."""
        self._keep_private(run.game, run.plays)
        setup = _setup(run, self._file.path.parent, self._private.name if self._private else "")
        text = bytearray()
        for line in _lines(run, run.plays, 0, frames, run.values, setup):
            text += line
        text += b"".join(line + b"\n" for line in run.shot_lines)
        written = self._file.replace(text, asked=True)
        if written != self._file.path:
            self.path = written

    def append(
        self,
        run: WatchedRun,
        plays: Sequence[Play],
        first: int,
        frames: list[bytes],
        values: Floats,
    ) -> None:
        """Add frames to the `run` that was saved. `plays` are as they are now."""
        self._keep_private(run.game, plays)
        with disk.naming(f"cannot write {self.path}"):
            self._file.append(b"".join(_lines(run, plays, first, frames, values, UNSET)))

    def close(self) -> None:
        self._file.close()
        self._file.remove_if_empty()

    def _keep_private(self, game: Game, plays: Sequence[Play]) -> None:
        try:
            if self._private:
                self._private.update(game, plays)
        except CaromError as error:  # the recording itself matters more
            self._private = None
            self._warn(f"{error}. So a replay will lack the arguments, and what was typed")


def _lines(
    run: WatchedRun,
    plays: Sequence[Play],
    first: int,
    frames: Sequence[bytes],
    values: Floats,
    setup: Setup | UnsetType,
) -> Iterator[bytes]:
    stop = first + len(frames)
    for play, end in zip(plays, [*(later.first_frame for later in plays[1:]), stop], strict=True):
        for number in range(max(first, play.first_frame), min(end, stop)):
            place = number - play.first_frame
            if not place:
                last = _shared_input(play, end - number) or b"{}"
                replay = Replay(play.seed, Raw(last), bool(play.saved_files), setup)
                measured = {"measured": run.measured} if run.measured and not number else {}
                yield _encode(header_of(run.layout) | {"replay": replay} | measured) + b"\n"
                setup = UNSET
            extras = Extras(values[number - first].tolist(), withheld=place in play.private)
            if taped := _shared_input(play, place):
                extras.input = Raw(taped)
            yield b"%b,%b\n" % (frames[number - first][:-1], _encode(extras)[1:])


def _shared_input(play: Play, place: int) -> bytes:
    return b"" if place in play.private else play.input_at(place)


def _setup(run: WatchedRun, folder: Path, private: str) -> Setup:
    game = run.game
    shown = _shareable_path(game.file, folder)
    beside = Path(shown or game.name).parent

    def from_game(file: disk.PathLike) -> str:
        relative = _shareable_path(file, game.file.parent) or Path(file).name
        return Path(os.path.normpath(beside / relative)).as_posix()

    code = [
        (key, [msgspec.structs.replace(line, file=from_game(line.file)) for line in lines])
        for key, lines in run.code.items()
    ]
    return Setup(
        game=shown or game.name,
        is_elsewhere=not shown,
        folder=from_game(game.folder) if _shareable_path(game.folder, game.file.parent) else "",
        private=private,
        has_args=bool(game.args),
        hints=dict(game.hints),
        by_hand=run.by_hand,
        frames=len(run.values),
        layout=run.layout,
        code=code,
        fingerprint=game.fingerprint,
        shots=run.shots,
    )


def relative_path(path: disk.PathLike, folder: Path) -> str:
    with suppress(ValueError):  # on another drive
        return Path(os.path.relpath(os.path.realpath(path), folder.resolve())).as_posix()
    return os.fspath(path)


def _shareable_path(path: disk.PathLike, folder: Path) -> str:
    """Give the way from a folder to a path. It is empty if it may show who the user is."""
    way = Path(relative_path(path, folder))
    names = {Path.home().name, *filter(None, map(os.getenv, ("USER", "USERNAME", "LOGNAME")))}
    downs = [part for part in way.parts if part != ".."]
    is_by_the_root = bool(downs) and way.parts.count("..") >= len(folder.resolve().parents) > 0
    return "" if way.is_absolute() or is_by_the_root or names & set(downs) else way.as_posix()
