"""Pick the runtime for a game. There is one for Python, and one for the browser."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from carom.errors import CaromError
from carom.files import disk
from carom_games.game import Game, Runtime
from carom_games.key_names import check_keys
from carom_games.runtimes.python.hints import check_hint
from carom_games.runtimes.python.interpreter import default_python, find_python, python_beside
from carom_games.runtimes.python.runtime import PythonRuntime
from carom_games.runtimes.python.source import SUFFIXES, GameSource, check_game_file

PAGE_ENDINGS = (".html", ".htm")
GAME_ENDINGS = (*SUFFIXES, *PAGE_ENDINGS)
_SCRIPT_ENDINGS = (".js", ".mjs", ".jsx", ".ts", ".mts", ".tsx")
_ADDRESS = re.compile(r"(?i)https?://|(localhost|127\.0\.0\.1|\[::1\]):\d+(/|$)")


def is_browser_game(typed: disk.PathLike) -> bool:
    return bool(_ADDRESS.match(os.fspath(typed))) or Path(typed).suffix.lower() in PAGE_ENDINGS


def find_game(
    file: disk.PathLike,
    args: Sequence[str] = (),
    program: str | None = None,
    hints: Mapping[str, str | None] | None = None,
    keys: str | None = None,
    project: Path | None = None,
) -> Game:
    """Check what the user typed, a file or an address. The game will run from the current folder.

    `program` is its Python, or its browser. `project` has an address's code, if it is not here.
    """
    typed_as = os.path.expanduser(file)
    path, named = Path(os.path.abspath(typed_as)), {r: t for r, t in (hints or {}).items() if t}
    if is_browser_game(typed_as):
        # Its parsers are loaded only now, so that a Python game does not wait for them.
        from carom_games.runtimes.browser.entry import find_browser_game

        served = (project or Path.cwd()) if _ADDRESS.match(typed_as) else None
        game = find_browser_game(typed_as, served, args, program, named)
        return replace(game, keys=check_keys(keys))
    if path.suffix.lower() in _SCRIPT_ENDINGS:
        raise CaromError(f"{typed_as}: name the page that loads this script, such as index.html")
    with disk.naming(os.fspath(file)):
        check_game_file(path)
    given = {role: check_hint(role, text) for role, text in named.items()}
    runtime = PythonRuntime(find_python(program, GameSource(path).libraries))
    return Game(path, Path.cwd(), typed_as, runtime, tuple(args), given, check_keys(keys))


def find_game_with_its_environment(file: Path) -> Game:
    """Prefer an environment that lies beside it. That is not run yet, not even to check it."""
    game = find_game(file)
    own = None if is_browser_game(file) else python_beside(game.file)
    return replace(game, runtime=PythonRuntime(own)) if own else game


def unchecked_runtime(file: Path, program: str | None) -> Runtime:
    """Give a runtime without running its program, as when a recording is only opened."""
    if not is_browser_game(file):
        return PythonRuntime(program or default_python())
    from carom_games.runtimes.browser.runtime import BrowserRuntime

    return BrowserRuntime(program or "")


def is_source_file(path: Path) -> bool:
    return path.suffix.lower() in (*GAME_ENDINGS, *_SCRIPT_ENDINGS)
