"""What may help when a Python game crashes."""

import os
import re
import sys
from pathlib import Path

from carom_games.exit_messages import as_typed
from carom_games.game import Game
from carom_games.runtimes.python.interpreter import version_of

_MISSING_FILE = re.compile(r"FileNotFoundError|No such file|No file|[Cc]ouldn't open|not found")
_PACKAGES = {"pgzrun": "pgzero", "PIL": "pillow", "_tkinter": "Tk", "tkinter": "Tk"}
_MISSING_MODULE = re.compile(r"No module named '(\w+)")
_NO_DISPLAY = re.compile(r"no display name|couldn't connect to display|NoSuchDisplayException")
_NEW_SYNTAX = re.compile(r"^SyntaxError|'type' object is not subscriptable|for \|: '(type|types\.)")
_NEW_NAME = re.compile(
    r"No module named '(\w+)|import name '\w+' from '(\w+)|module '(\w+)[\w.]*' has no attribute"
)
_STANDARD_MODULES = {*sys.stdlib_module_names, "annotationlib", "compression"} - _PACKAGES.keys()


def advise_on_crash(game: Game, error: str, frames: int) -> str:
    if error.startswith("EOFError") and "reading a line" in error:
        return "It waits for typed input: run Carom in a terminal, or pipe the answers in"
    if _NO_DISPLAY.search(error):
        return "It needs a display, even with --auto. Install Xvfb, and use --auto"
    if _may_need_newer_python(error) and not game.has_run:
        version = ".".join(map(str, version_of(game.runtime.program) or ()))
        return f"This is Python {version}. If the game needs another, name it with --python PATH"
    module = _MISSING_MODULE.search(error)
    if frames or not (module or _MISSING_FILE.search(error)):
        return ""
    folder, python = _folder_for(game, error), game.runtime.program
    if module and not (folder and (folder / module[1]).exists()):
        package = _PACKAGES.get(module[1], module[1])
        if python != sys.executable:
            return f"Install {package} for {python}, or name another with --python PATH"
        return f"Install {package} beside Carom, or name the game's own Python with --python PATH"
    if folder is None:
        return "If it needs another folder, go there first"
    return (
        f"It may need another folder: go there with `cd {as_typed([game.label(str(folder))])}`, "
        f"and name it as {as_typed([os.path.relpath(game.file, folder)])}"
    )


def _may_need_newer_python(error: str) -> bool:
    name = _NEW_NAME.search(error)
    return bool(_NEW_SYNTAX.search(error) or (name and _STANDARD_MODULES & set(name.groups())))


def _folder_for(game: Game, error: str) -> Path | None:
    """Find a folder that has a file which the error names; or else give the game's own."""
    folders = [folder for folder in game.file.parents[:3] if folder != game.folder]
    for name in re.findall(r"""['"]([^'"]+)['"]""", error):
        for folder in folders:
            if not os.path.isabs(name) and os.path.exists(folder / name):
                return folder
    return game.file.parent if game.file.parent != game.folder else None
