"""Keep a replay or an automatic game from changing the game's files.

What it writes goes to a copy in a scratch folder, and is read back from there.
"""

from __future__ import annotations

import builtins
import errno
import io
import os
import shutil
import sys
from typing import Any, Callable

from ..wrapping import Builtin, ignore

_WRITES = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
_READERS = ("stat", "lstat", "access", "scandir", "chdir")
_IGNORED = ("chmod", "chown", "utime", "setxattr", "system", "startfile")
"""Games play their sounds with `os.system`."""
_DBM_ENDINGS = (".db", ".dat", ".dir", ".pag")
_open, _stat, _mkdir, _rmdir, _listdir = open, os.stat, os.mkdir, os.rmdir, os.listdir
_remove, _replace = os.remove, os.replace


def absolute(path: Any) -> str | None:
    """None for what is not a path, such as the number of an open file."""
    is_path = isinstance(path, (str, bytes, os.PathLike))
    return os.path.abspath(os.fsdecode(path)) if is_path else None


def kind_of(path: str) -> str:
    """It is "file", "folder" or "device", or empty if there is none."""
    try:
        mode = _stat(path).st_mode >> 12
    except (OSError, ValueError):
        return ""
    return {0o10: "file", 0o04: "folder"}.get(mode, "device")


def is_for_writing(mode: Any) -> bool:
    return isinstance(mode, str) and any(letter in mode for letter in "wax+")


def _copy(old: str, new: str) -> None:
    if kind_of(old) == "file":
        with _open(old, "rb") as source, _open(new, "wb") as target:
            shutil.copyfileobj(source, target)
    elif kind_of(old) == "folder":
        _mkdir(new)
        for name in _listdir(old):
            _copy(os.path.join(old, name), os.path.join(new, name))


class FileGuard:
    def __init__(self, scratch: str) -> None:
        self._scratch = scratch
        self._root = os.path.join(scratch, "0")
        self._copies: dict[str, str] = {}
        """By real path, a place below the root. No file there means that it was deleted."""
        self._places: dict[str, str] = {}
        """By real folder, the one below the root that has the copies of its files."""
        self._folders: set[str] = set()
        """Those that the game has made, moved or deleted. All that is in them is a copy."""

    def to_read(self, path: Any) -> Any:
        real = absolute(path) if self._copies else None
        if real is None:
            return path
        if real in self._copies:
            return os.path.join(self._root, self._copies[real])
        for folder in self._folders:
            if real.startswith(folder + os.sep):
                return os.path.join(self._root, self._copies[folder] + real[len(folder) :])
        return path

    def to_write(self, path: Any, is_copied: bool = True) -> Any:
        real = absolute(path)
        if real is None or real.startswith(self._scratch) or kind_of(real) == "device":
            return path
        if self.to_read(path) is not path:
            return self.to_read(path)
        folder, name = os.path.split(real)
        if not kind_of(folder):
            return path  # the call fails, as it would unguarded
        if folder not in self._places:
            if not kind_of(self._root):
                _mkdir(self._root)
            self._places[folder] = str(len(self._places))
            _mkdir(os.path.join(self._root, self._places[folder]))
        place = os.path.join(self._places[folder], name)
        if is_copied:
            _copy(real, os.path.join(self._root, place))
        self._copies[real] = place
        return os.path.join(self._root, place)

    def restore(self, path: str, text: str | None) -> None:
        """Let the game find this text in a file, or no file."""
        if not kind_of(os.path.dirname(path)) or kind_of(path) in ("folder", "device"):
            return
        copy = self.to_write(path, is_copied=False)
        if text is not None and not path.startswith(self._scratch):
            with _open(copy, "wb") as file:
                file.write(text.encode())

    def install(self) -> None:
        real_os_open, real_rmtree = os.open, shutil.rmtree

        def guarded_open(file: Any, mode: str = "r", *args: Any, **options: Any) -> Any:
            if not is_for_writing(mode) or kind_of(absolute(file) or "") == "folder":
                return _open(self.to_read(file), mode, *args, **options)
            return _open(self.to_write(file), mode, *args, **options)

        def os_open(path: Any, flags: int, *args: Any, **options: Any) -> int:
            if options.get("dir_fd") is None:
                writes = flags & _WRITES and kind_of(absolute(path) or "") != "folder"
                path = (self.to_write if writes else self.to_read)(path)
            return real_os_open(path, flags, *args, **options)

        def remove(path: Any, *, dir_fd: int | None = None) -> None:
            _remove(self._to_change(path) if dir_fd is None else path, dir_fd=dir_fd)

        def remove_folder(path: Any, *, dir_fd: int | None = None) -> None:
            _rmdir(self._to_change(path) if dir_fd is None else path, dir_fd=dir_fd)

        def rename(src: Any, dst: Any, **options: Any) -> None:
            old = self._to_change(src)
            _replace(old, self._to_change(dst, kind_of(old) == "folder"))

        def make_folder(path: Any, *args: Any, **options: Any) -> None:
            if kind_of(absolute(self.to_read(path)) or ""):
                raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), path)
            _mkdir(self._to_change(path, is_folder=True))

        def link(src: Any, dst: Any, *args: Any, **options: Any) -> None:
            """A copy, since writing through a link would change the real file."""
            _copy(self.to_read(src), self.to_write(dst))

        replacements: dict[str, Callable[..., Any]] = {
            **dict.fromkeys(_IGNORED, ignore),
            **{name: _with_path(getattr(os, name), self.to_read) for name in _READERS},
            "truncate": _with_path(os.truncate, self.to_write),
            "listdir": self._list,
            "open": os_open,
            "remove": remove,
            "unlink": remove,
            "rmdir": remove_folder,
            "rename": rename,
            "replace": rename,
            "mkdir": make_folder,
            "link": link,
            "symlink": link,
        }
        for name, function in replacements.items():
            if hasattr(os, name):
                setattr(os, name, Builtin(function, getattr(os, name)))
        for name in ("exists", "lexists", "isfile", "isdir"):  # on Windows they do not call stat
            real = getattr(os.path, name)
            setattr(os.path, name, Builtin(_with_path(real, self.to_read), real))
        builtins.open = io.open = Builtin(guarded_open, _open)
        shutil.rmtree = _with_path(real_rmtree, self._to_change)  # type: ignore[assignment]
        shutil.copy2 = shutil.copy  # on Windows the system copies
        shutil.copytree.__defaults__ = _with_plain_copy(shutil.copytree)
        shutil.move.__defaults__ = _with_plain_copy(shutil.move)
        if "bz2" in sys.modules:
            vars(sys.modules["bz2"])["_builtin_open"] = builtins.open

    def _to_change(self, path: Any, is_folder: bool = False) -> Any:
        """As `to_write`, for what may be a folder."""
        real = absolute(path)
        is_new = self.to_read(path) is path
        copy = self.to_write(path)
        if real in self._copies and (is_folder or kind_of(copy) == "folder"):
            self._folders.add(real)
            if is_new:
                self._take_in(real, copy)
        return copy

    def _take_in(self, folder: str, copy: str) -> None:
        """Move the earlier copies of a folder's files into the copy of the whole folder."""
        for real in sorted(path for path in self._copies if path.startswith(folder + os.sep)):
            old = os.path.join(self._root, self._copies.pop(real))
            new = copy + real[len(folder) :]
            self._folders.discard(real)
            if kind_of(new) == "file":
                _remove(new)
            if kind_of(old) and not kind_of(new):
                _replace(old, new)

    def _list(self, path: Any = ".") -> list[Any]:
        names, real = _listdir(self.to_read(path)), absolute(path)
        if real not in self._places or isinstance(path, bytes):
            return names
        names += [n for folder, n in map(os.path.split, self._copies) if folder == real]
        return [n for n in dict.fromkeys(names) if kind_of(self.to_read(os.path.join(real, n)))]

    def guard_sqlite(self, sqlite: Any) -> None:
        connect = sqlite.connect

        def guarded(database: Any, *args: Any, **options: Any) -> Any:
            if isinstance(database, str) and database.startswith("file:"):
                name, _, query = database[len("file:") :].partition("?")
                database = ":memory:" if "mode=memory" in query else name
            is_in_memory = database in ("", ":memory:")
            return connect(database if is_in_memory else self.to_write(database), *args, **options)

        sqlite.connect = sqlite.dbapi2.connect = guarded

    def guard_dbm(self, dbm: Any) -> None:
        """`shelve` uses it. A database is up to three files, which differ in their endings."""
        real_open = dbm.open

        def guarded(file: Any, *args: Any, **options: Any) -> Any:
            for ending in _DBM_ENDINGS:
                self.to_write(os.fsdecode(file) + ending)
            return real_open(self.to_write(file), *args, **options)

        dbm.open = guarded


def _with_path(real: Callable[..., Any], change: Callable[[Any], Any]) -> Callable[..., Any]:
    def call(path: Any = ".", *args: Any, **options: Any) -> Any:
        return real(change(path) if options.get("dir_fd") is None else path, *args, **options)

    return call


def _with_plain_copy(function: Any) -> tuple[Any, ...]:
    defaults = function.__defaults__
    return tuple(shutil.copy if getattr(d, "__name__", "") == "copy2" else d for d in defaults)
