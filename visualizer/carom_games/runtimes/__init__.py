"""Pick the runtime for a game's file. There is one for each language."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from carom.files import disk
from carom_games.game import Game, Runtime
from carom_games.key_names import check_keys
from carom_games.runtimes.python.hints import check_hint
from carom_games.runtimes.python.interpreter import default_python, find_python
from carom_games.runtimes.python.runtime import PythonRuntime
from carom_games.runtimes.python.source import SUFFIXES, GameSource, check_game_file

SOURCE_ENDINGS = SUFFIXES


def find_game(
    file: disk.PathLike,
    args: Sequence[str] = (),
    program: str | None = None,
    hints: Mapping[str, str | None] | None = None,
    keys: str | None = None,
) -> Game:
    """Check what the user typed. The game will run from the current folder."""
    typed_as = os.path.expanduser(file)
    path = Path(os.path.abspath(typed_as))
    with disk.naming(os.fspath(file)):
        check_game_file(path)
    given = {role: check_hint(role, text) for role, text in (hints or {}).items() if text}
    runtime = PythonRuntime(find_python(program, GameSource(path).libraries))
    return Game(path, Path.cwd(), typed_as, runtime, tuple(args), given, check_keys(keys))


def unchecked_runtime(program: str | None) -> Runtime:
    """Give a runtime without running its program, as when a recording is only opened."""
    return PythonRuntime(program or default_python())


def is_source_file(path: Path) -> bool:
    return path.suffix.lower() in SOURCE_ENDINGS
