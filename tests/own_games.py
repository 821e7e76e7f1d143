"""The small games in `runner/games`, each with a planted fault and its mend."""

import shutil
import tomllib
from pathlib import Path

FOLDER = Path(__file__).parent / "runner" / "games"
GAMES = tomllib.loads((FOLDER / "games.toml").read_text(encoding="utf-8"))


def copy_game(name):
    """Into the current folder. Gives the file to run."""
    first = Path(GAMES[name]["file"]).parts[0]
    (shutil.copytree if (FOLDER / first).is_dir() else shutil.copy)(FOLDER / first, first)
    return GAMES[name]["file"]


def edit(file, old, new):
    text = Path(file).read_text(encoding="utf-8")
    assert text.count(old) == 1
    Path(file).write_text(text.replace(old, new), encoding="utf-8")


def mend(name):
    edit(*(GAMES[name][key] for key in ("fault_file", "old", "new")))
