"""Open a file in the user's own text editor."""

import os
import shlex
import subprocess
import threading
from pathlib import Path

from carom import CaromError
from carom_visualizer import system


def editor_command() -> list[str]:
    """On Windows and macOS, the default for a .py file may be to run it. So that is not used."""
    if chosen := os.environ.get("CAROM_EDITOR", "").strip():
        return [word.strip('"') for word in shlex.split(chosen, posix=not system.is_windows())]
    if system.is_windows():
        return ["notepad"]
    return ["open", "-t"] if system.is_macos() else ["xdg-open"]


def open_in_editor(path: Path) -> None:
    nowhere = subprocess.DEVNULL
    try:
        editor = subprocess.Popen(
            [*editor_command(), str(path.absolute())],
            stdin=nowhere,
            stdout=nowhere,
            stderr=nowhere,
            start_new_session=True,
        )
    except (OSError, ValueError):
        raise CaromError(
            f"No editor could be started. Open {path} yourself, or name an editor in CAROM_EDITOR."
        ) from None
    threading.Thread(target=editor.wait, daemon=True).start()
