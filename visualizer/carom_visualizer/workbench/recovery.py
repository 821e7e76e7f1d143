"""Keep unsaved work on disk, so that it outlives a kill."""

import contextlib
import json
import os
import sys
import time
from pathlib import Path
from typing import IO

import carom
from carom import CaromError, Scene
from carom.files import disk
from carom.files.home import home
from carom_visualizer.sources import Source
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.saving import scene_to_save

_LONGEST_UNKEPT = 2.0


def _lock(path: Path) -> IO[bytes]:
    """Held for as long as the file is open. The system lets go of it when a process dies."""
    file = path.open("ab")
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        file.close()
        raise
    return file


class Recovery:
    def __init__(self) -> None:
        self._path = home() / "unsaved" / f"{os.urandom(6).hex()}.json"
        self._held: IO[bytes] | None = None
        self._kept: Scene | None = None
        self._kept_at = time.monotonic()
        self._warned = False

    def keep(self, bench: Workbench) -> None:
        """Call often. It writes after each edit, and now and then during a long drag."""
        if bench.gesture and time.monotonic() < self._kept_at + _LONGEST_UNKEPT:
            return
        if not bench.unsaved:
            self.forget()
            return
        if bench.scene is self._kept:
            return
        self._kept, self._kept_at = bench.scene, time.monotonic()
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._held = self._held or _lock(self._path.with_suffix(".lock"))
            with disk.replacing(self._path, sync=False) as file:
                file.write(json.dumps(scene_to_save(bench).to_dict()).encode())
        except (OSError, CaromError) as error:
            if not self._warned:
                self._warned = True
                bench.messages.say(f"Unsaved work will not survive a crash: {error}", is_error=True)

    @property
    def holds_work(self) -> bool:
        return self._path.exists()

    def forget(self) -> None:
        self._kept = None
        if self._held:
            self._held.close()
            self._held = None
            discard(self._path)


def abandoned() -> tuple[Path, Scene] | None:
    """The newest unsaved work of a Carom that is no longer running."""
    with contextlib.suppress(OSError):
        for path in sorted((home() / "unsaved").glob("*.json"), key=os.path.getmtime, reverse=True):
            with contextlib.suppress(OSError, CaromError):
                _lock(path.with_suffix(".lock")).close()
                return path, Source(path.name, carom.load(path)).scene  # which tries its excerpt
    return None


def discard(path: Path) -> None:
    for file in (path, path.with_suffix(".lock")):
        with contextlib.suppress(OSError):
            file.unlink()
