"""The example game, in a folder of Carom's own, with a Python that has pygame."""

import itertools
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from carom import CaromError
from carom.files import disk
from carom.files.home import home
from carom_games.game import Game
from carom_games.runtimes import find_game
from carom_visualizer.presets import example_game

LIBRARY = "pygame-ce"
_LOOK_EVERY = 0.1


def environment() -> Path:
    """Give the folder for a Python of the example's own, where no other has pygame."""
    return home() / "example-python"


def write_example() -> Path:
    """A copy that has been edited is the user's, so the example then gets another folder."""
    source = example_game()
    for count in itertools.count(1):
        file = home() / f"example-{count}" / "breakout.py"
        if not file.exists():
            with disk.naming(f"cannot write {file}"):
                file.parent.mkdir(parents=True, exist_ok=True)
            disk.write_bytes(file, source)
        with suppress(OSError):
            if file.read_bytes() == source:
                break
    return file


def with_pygame(file: Path) -> Game | None:
    """Give the game under the usual Python or the example's own. None if both lack pygame."""
    for python in (None, str(environment())):
        with suppress(CaromError):
            game = find_game(file, program=python)
            look = "import importlib.util as u; raise SystemExit(not u.find_spec('pygame'))"
            if not subprocess.run([game.runtime.program, "-c", look], timeout=30).returncode:
                return game
    return None


def install_pygame(game: Game) -> None:
    """Make the example's own Python. `game` is only for being cancelled."""
    _run(game, "venv", "--without-pip", str(environment()))
    _run(game, "pip", "--python", str(environment()), "install", "--quiet", LIBRARY)


def _run(game: Game, *words: str) -> None:
    command = [sys.executable, "-m", *words]
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, errors="replace"
    ) as process:
        while process.returncode is None:
            if game.cancel.is_set():
                process.kill()
                game.stop_if_cancelled()
            with suppress(subprocess.TimeoutExpired):
                errors = process.communicate(timeout=_LOOK_EVERY)[1]
    if process.returncode:
        cause = [line for line in errors.splitlines() if line and not line.startswith("[notice")]
        raise CaromError(f"{LIBRARY} could not be installed: {''.join(cause[-1:])}")
