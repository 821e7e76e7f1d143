"""Find the Python that is to run a game."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from carom.errors import CaromError

_OLDEST = (3, 8)
_ENVIRONMENTS = (".venv", "venv", "env")


def default_python(libraries: Iterable[str] = ()) -> str:
    """Give the Python of the activated environment, or else Carom's own.

    If that lacks one of the game's `libraries`, give the one that `python GAME.py` would start.
    """
    on_path = Path(shutil.which("python") or "").absolute().parent.parent
    # An environment may be activated by PATH alone. Conda's base often lies under another.
    environments = (
        os.getenv("VIRTUAL_ENV"),
        str(on_path) if shutil.which("python") and (on_path / "pyvenv.cfg").is_file() else None,
        os.getenv("CONDA_PREFIX"),
    )
    for folder in filter(None, environments):
        if found := _python_in(Path(folder)):
            return sys.executable if os.path.samefile(folder, sys.prefix) else found
    others = filter(None, map(shutil.which, ("python", "python3")))
    if not all(map(find_spec, libraries)):
        return next((one for one in others if (version_of(one) or ()) >= _OLDEST), sys.executable)
    return sys.executable


def python_beside(game: Path) -> str | None:
    """Find the Python of an environment in a game's folder, under one of the usual names."""
    return next(filter(None, (_python_in(game.parent / name) for name in _ENVIRONMENTS)), None)


def find_python(name: str | None, libraries: Iterable[str] = ()) -> str:
    """Check a command, a path, or the folder of an environment. With None, check the default."""
    path = os.path.expanduser(name or default_python(libraries))
    source = f"--python {name}" if name else f"the activated environment has {path}"
    found = _python_in(Path(path)) or shutil.which(path)
    if found is None:
        raise CaromError(f"{source}: there is no such program, or it cannot be run")
    found = os.path.abspath(found)  # not resolved, since a link's own place picks the environment
    try:
        version = version_of(found)
    except OSError as error:
        cause = (error.strerror or str(error)).lower()
        raise CaromError(f"{source}: it cannot be run: {cause}") from None
    if version is None:
        raise CaromError(
            f"{source}: this is not a Python that runs. "
            "Give --python the program, or its environment's folder"
        )
    if version < _OLDEST:
        raise CaromError(
            f"{source}: this is Python {version[0]}.{version[1]}, "
            "and Carom watches games in 3.8 or later. Name one with --python PATH"
        )
    return found


@cache
def version_of(python: str) -> tuple[int, int] | None:
    if python == sys.executable:
        return sys.version_info[:2]
    command = [python, "-c", "import sys; print('Python %d.%d' % sys.version_info[:2])"]
    try:
        said = subprocess.run(command, input=b"", capture_output=True, timeout=30).stdout
    except subprocess.TimeoutExpired:
        return None
    version = re.search(rb"^Python (\d+)\.(\d+)", said, re.M)
    return (int(version[1]), int(version[2])) if version else None


def _python_in(folder: Path) -> str | None:
    inside = (folder / "bin" / "python", folder / "Scripts" / "python.exe", folder / "python.exe")
    return next((str(path) for path in inside if os.path.isfile(path)), None)
