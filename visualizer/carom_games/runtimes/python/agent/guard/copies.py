"""The scratch copies of the files that a game writes, and which of them may still change.

A copy that a snapshot knows is never written again, so a rewind has nothing to put back. The one
exception is a copy that the game holds open for writing.
"""

from __future__ import annotations

import contextlib
import os
from os import listdir, mkdir, remove, rmdir
from typing import Any, Callable, Hashable, NamedTuple

_open = open


class Writer(NamedTuple):
    """A thing through which the game can change a copy with no further call to the guard."""

    name: str
    folder: str
    """The one that holds the copy. A database in memory has none."""
    state: Callable[[], Any]
    """Gives what the writer itself remembers, such as its position, or None once it is closed."""


class OpenFile(NamedTuple):
    key: Hashable
    writer: Writer
    state: Any
    contents: dict[str, bytes]


class Copies:
    """Each copy has a folder to itself, where a database can keep its journal."""

    def __init__(self, scratch: str) -> None:
        self._scratch = scratch
        self._count = 0
        self._writers: dict[Hashable, Writer] = {}
        self._new: set[str] = set()
        """The folders that no snapshot knows."""
        self._held_open: set[str] = set()

    def make_place(self, name: str) -> str:
        self._count += 1
        folder = os.path.join(self._scratch, f"copy{self._count}")
        mkdir(folder)
        self._new.add(folder)
        return os.path.join(folder, name)

    def may_change(self, place: str) -> bool:
        folder = os.path.dirname(place)
        return folder in self._new or folder in self._held_open

    def discard(self, place: str) -> None:
        """Free the disk of a copy that the game has deleted, unless it is still in use."""
        folder = os.path.dirname(place)
        if folder in self._new and all(folder != w.folder for w in self._open_writers().values()):
            with contextlib.suppress(OSError):
                remove(place)
                rmdir(folder)
                self._new.remove(folder)

    def add_writer(self, key: Hashable, place: str, state: Callable[[], Any]) -> None:
        """Add one, in place of the closed one that had the same key."""
        folder, name = os.path.split(place)
        self._writers[key] = Writer(name, folder, state)

    def place_of(self, key: Hashable) -> str:
        writer = self._writers.get(key)
        is_open = writer and writer.state() is not None
        return os.path.join(writer.folder, writer.name) if writer and is_open else ""

    def _open_writers(self) -> dict[Hashable, Writer]:
        for key, writer in list(self._writers.items()):
            if writer.state() is None:
                self._writers.pop(key, None)
        return dict(self._writers)

    def save(self) -> list[OpenFile]:
        writers = self._open_writers().items()
        files = [OpenFile(key, w, w.state(), _read_folder(w.folder)) for key, w in writers]
        self._new, self._held_open = set(), {file.writer.folder for file in files}
        return files

    def find_changed(self, files: list[OpenFile]) -> str:
        """Name a file that was open at `save`, and has been changed or closed since."""
        for _, writer, state, contents in files:
            if writer.state() != state or _read_folder(writer.folder) != contents:
                return writer.name
        return ""

    def restore(self, files: list[OpenFile]) -> None:
        for folder in self._new:
            with contextlib.suppress(OSError):  # Windows does not delete an open file
                for name in listdir(folder):
                    path = os.path.join(folder, name)
                    (rmdir if os.path.isdir(path) else remove)(path)
                rmdir(folder)
        self._writers = {file.key: file.writer for file in files}
        self._new, self._held_open = set(), {file.writer.folder for file in files}


def position_of(file: Any) -> object:
    """Flush a file object, and give its position, or None if it is closed or gone."""
    try:
        file.flush()
    except (AttributeError, OSError, ValueError):
        return None
    try:
        return file.tell()
    except OSError:  # a loop over its lines is under way, so it is taken to have moved
        return object()


def _read_folder(folder: str) -> dict[str, bytes]:
    contents = {}
    for name in listdir(folder) if folder else ():
        if not name.endswith("-shm"):  # SQLite's locks, which reading changes too
            # Windows lets nobody else read a temporary file. Its writer's state tells of a change.
            with contextlib.suppress(PermissionError), _open(os.path.join(folder, name), "rb") as f:
                contents[name] = f.read()
    return contents
