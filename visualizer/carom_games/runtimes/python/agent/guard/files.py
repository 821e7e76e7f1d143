"""The files as an unattended game sees them: the real ones, with its own changes laid over them.

What it writes goes to a copy in a scratch folder, and is read back from there. What it moves or
deletes is only noted.
"""

from __future__ import annotations

import errno
import os
import sys
import threading
from os import access, chdir, getcwd, listdir, mkdir, symlink
from typing import Any, Callable, NamedTuple

from ..own_code import AGENT
from ..wrapping import ignore
from .callers import is_called_by, is_library_loading
from .copies import Copies, OpenFile
from .paths import IS_WINDOWS, absolute, copy_file, fail, is_path, kind_of, read_link

_IGNORES_CASE = sys.platform in ("win32", "darwin")
_STREAMS = ("\\\\.\\",) if IS_WINDOWS else ("/dev/std", "/dev/fd/", "/proc/self/fd/")
_CACHES = {"__pycache__", ".cache", "Caches"}
_MOST_LINKS = 40
_open = open


def _key(path: str) -> str:
    return path.lower() if _IGNORES_CASE else path


class _Change(NamedTuple):
    name: str
    place: str
    """Where the file or folder is on the disk. Nothing is there if the game deleted it."""


class SavedView(NamedTuple):
    changes: dict[str, _Change]
    folder: str
    open_files: list[OpenFile]


class FileGuard:
    """A "path" is as the game gave it, "real" is in full with no links, a "place" is on disk."""

    def __init__(self, scratch: str) -> None:
        self.report: Callable[[str], object] = ignore
        self.folder = ""
        """The game's working folder, once it has changed that."""
        self._first_folder = getcwd()
        self._changes: dict[str, _Change] = {}
        self._temporary: set[str] = set()
        self._lock = threading.RLock()
        self._nowhere = os.path.join(scratch, "nowhere", "nothing")
        self._scratch = _key(self.resolve(scratch) + os.sep)
        self._agent = _key(self.resolve(AGENT) + os.sep)
        self.copies = Copies(self.resolve(scratch))

    def resolve(self, path: Any, follows: bool = True) -> str:
        """Make a path full, and follow its links. The last one is followed only if asked."""
        text = os.fsdecode(path)
        if not os.path.isabs(text):
            text = os.path.join(self.folder or getcwd(), text)
        drive, rest = os.path.splitdrive(os.path.abspath(text) if IS_WINDOWS else text)
        real, names, links = drive, rest.split(os.sep)[::-1], 0
        while names:
            name = names.pop()
            if name == "..":
                real = real if real == drive else real.rpartition(os.sep)[0]
            elif name not in ("", "."):
                inner = real + os.sep + name
                target = read_link(self.locate(inner)) if names or follows else ""
                if target and links < _MOST_LINKS:
                    other_drive, rest = os.path.splitdrive(target)
                    if rest.startswith(os.sep):
                        real = drive = other_drive or drive
                    names += rest.split(os.sep)[::-1]
                    links += 1
                else:
                    real = inner
        return real + os.sep if real == drive else real

    def locate(self, real: str) -> str:
        start = real
        while start and self._changes:
            change = self._changes.get(_key(start))
            if change:
                return change.place + real[len(start) :]
            start = start.rpartition(os.sep)[0]
        return real

    def is_free(self, path: Any, follows: bool = True) -> bool:
        """Say whether it may be changed for real: the scratch folder, or the agent's bytecode."""
        real = _key(self.resolve(path, follows))
        is_bytecode = real.startswith(self._agent) and "__pycache__" in real
        return is_bytecode or (real + os.sep).startswith(self._scratch)

    def is_device(self, path: Any) -> bool:
        """Count /dev/stdout as one, though it may lead to a file."""
        is_stream = os.path.abspath(os.fsdecode(path)).startswith(_STREAMS)
        return is_stream or kind_of(self.locate(self.resolve(path))) == "device"

    def to_read(self, path: Any, follows: bool = True) -> Any:
        """Give what to read in place of a path. Anything else, such as a file object, is kept."""
        if not (self._changes and is_path(path) and os.fspath(path)):
            return path
        real = self.resolve(path, follows)
        place = self.locate(real)
        is_same = place == real and (real == absolute(path) or self.is_device(path))
        return path if is_same and not self.folder else place

    def to_write(self, path: Any, is_copied: bool = True) -> Any:
        """Give what to write in place of a path, or raise what writing it would."""
        if not is_path(path) or self.is_free(path) or self.is_device(path):
            return path
        real = self.resolve(path) if os.fspath(path) else fail(errno.ENOENT, path)
        if kind_of(self.locate(real)) and not access(self.locate(real), os.W_OK):
            fail(errno.EACCES, path)
        place = self._take_copy(real, path, is_copied)
        self.tell("writing", real)
        return place

    def copy_database(self, path: Any, endings: tuple[str, ...], is_told: bool) -> Any:
        """Give the copy of a database. `endings` name the files that must lie beside it."""
        if self.is_free(path):
            return path
        real = self.resolve(path)
        place = self._take_copy(real, path, is_copied=True)
        for ending in endings:
            if self.locate(real + ending) != place + ending:
                copy_file(self.locate(real + ending), place + ending)
                self._note(real + ending, place + ending)
        if is_told:
            self.tell("writing", real)
        return place

    def _take_copy(self, real: str, path: Any, is_copied: bool) -> str:
        with self._lock:
            old = self.locate(real)
            if kind_of(old) == "folder":
                fail(errno.EACCES if IS_WINDOWS else errno.EISDIR, path)
            if not kind_of(old):
                self._check_folder_of(real, path)
            if self.copies.may_change(old):
                return old
            place = self.copies.make_place(os.path.basename(real))
            if is_copied:
                copy_file(old, place)
            self._note(real, place)
            return place

    def tell(self, verb: str, real: str) -> None:
        """Report a change, unless it is to a cache or a temporary file."""
        if is_called_by("tempfile") or is_library_loading():
            self._temporary.add(real)
        elif not self._is_temporary(real) and _CACHES.isdisjoint(self._own_part(real)):
            self.report(f"{verb} {os.path.basename(real)}")

    def _is_temporary(self, real: str) -> bool:
        while real and real not in self._temporary:
            real = real.rpartition(os.sep)[0]
        return bool(real)

    def _own_part(self, real: str) -> set[str]:
        """Give the names in a path, less those of the folders in which the game itself lies."""
        return set(real.split(os.sep)) - set(self._first_folder.split(os.sep))

    def _note(self, real: str, place: str) -> None:
        self._changes[_key(real)] = _Change(os.path.basename(real), place)
        if real.endswith(".py"):  # the folder's time is unchanged, so `import` would not look again
            sys.path_importer_cache.clear()

    def _check_folder_of(self, real: str, path: Any) -> None:
        folder = self.locate(os.path.dirname(real))
        if kind_of(folder) != "folder":
            fail(errno.ENOTDIR if kind_of(folder) else errno.ENOENT, path)
        if not (IS_WINDOWS or access(folder, os.W_OK)):
            fail(errno.EACCES, path)

    def _find(self, path: Any) -> tuple[str, str]:
        """Give the real path and the kind of a thing that must be there."""
        real = self.resolve(path, follows=False)
        kind = kind_of(self.locate(real), follows=False)
        return (real, kind) if kind and os.fspath(path) else fail(errno.ENOENT, path)

    def _create(self, path: Any, verb: str, make: Callable[[str], object]) -> None:
        with self._lock:
            real = self.resolve(path, follows=False)
            if kind_of(self.locate(real), follows=False):
                fail(errno.EEXIST if os.fspath(path) else errno.ENOENT, path)
            self._check_folder_of(real, path)
            place = self.copies.make_place(os.path.basename(real))
            make(place)
            self.tell(verb, real)
            self._note(real, place)

    def make_folder(self, path: Any) -> None:
        self._create(path, "making the folder", mkdir)

    def make_link(self, target: Any, path: Any) -> None:
        self._create(path, "writing", lambda place: symlink(target, place))

    def make_hard_link(self, old: Any, path: Any) -> None:
        """Make a copy, since writing through a link would change the real file."""
        self._find(old)
        self._create(path, "writing", lambda place: copy_file(self.to_read(old), place))

    def remove(self, path: Any, is_folder: bool = False) -> None:
        with self._lock:
            real, kind = self._find(path)
            if is_folder != (kind == "folder"):
                fail(errno.ENOTDIR if is_folder else errno.EISDIR, path)
            if is_folder and self.list_folder(real):
                fail(errno.ENOTEMPTY, path)
            self._check_folder_of(real, path)
            self.tell("deleting", real)
            self.copies.discard(self.locate(real))
            self._take_inner(real)
            self._note(real, self._nowhere)

    def move(self, old: Any, new: Any, replaces: bool) -> None:
        with self._lock:
            (source, kind), target = self._find(old), self.resolve(new, follows=False)
            if _key(source) == _key(target):
                return
            self._check_folder_of(source, old)
            self._check_folder_of(target, new)
            replaced = kind_of(self.locate(target), follows=False)
            if _key(target).startswith(_key(source + os.sep)):
                fail(errno.EINVAL, old)
            if replaced and not replaces:
                fail(errno.EEXIST, new)
            if replaced and (kind == "folder") != (replaced == "folder"):
                fail(errno.ENOTDIR if kind == "folder" else errno.EISDIR, new)
            if replaced == "folder" and self.list_folder(target):
                fail(errno.ENOTEMPTY, new)
            self.tell("writing", target)
            self.copies.discard(self.locate(target))
            self._take_inner(target)
            for rest, change in self._take_inner(source).items():
                self._changes[_key(target) + rest] = change
            self._note(target, self.locate(source))
            self._note(source, self._nowhere)

    def _take_inner(self, real: str) -> dict[str, _Change]:
        """Take out the changes within a folder. Give them by the rest of their paths."""
        start = _key(real)
        keys = [key for key in self._changes if key.startswith(start + os.sep)]
        return {key[len(start) :]: self._changes.pop(key) for key in keys}

    def is_listed_as_it_is(self, path: Any) -> bool:
        return not self._changes or (
            self.to_read(path) is path and not self._changes_in(self.resolve(path))
        )

    def _changes_in(self, real: str) -> list[_Change]:
        folder = _key(real)
        return [c for key, c in list(self._changes.items()) if os.path.dirname(key) == folder]

    def list_folder(self, path: Any) -> list[str]:
        real = self.resolve(path)
        names = {_key(name): name for name in listdir(self.locate(real))}
        for change in self._changes_in(real):
            if kind_of(change.place, follows=False):
                names.setdefault(_key(change.name), change.name)
            else:
                names.pop(_key(change.name), None)
        return list(names.values())

    def enter_folder(self, path: Any) -> None:
        real = self.resolve(path)
        chdir(self.to_read(path))
        self.folder = real

    def restore(self, path: str, text: str | None) -> None:
        """Let the game find this text in a file, or no file."""
        if self.is_free(path) or self.is_device(path):
            return
        copy = self._take_copy(self.resolve(path), path, is_copied=False)
        if text is not None:
            with _open(copy, "wb") as file:
                file.write(text.encode())

    def save_view(self) -> SavedView:
        return SavedView(dict(self._changes), self.folder, self.copies.save())

    def restore_view(self, saved: SavedView) -> None:
        """Undo all since `save_view`, except changes to the files that were open then."""
        self.copies.restore(saved.open_files)
        self._changes = dict(saved.changes)
        if self.folder != saved.folder:
            self.folder = saved.folder
            chdir(self.locate(saved.folder or self._first_folder))
