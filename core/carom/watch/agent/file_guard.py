"""Keep a replay or an automatic game from changing the game's files, and from making a noise.

What it writes goes to a copy in a scratch folder, and is read back from there.
"""

from __future__ import annotations

import builtins
import io
import os
import shutil
from typing import Any, Callable

_WRITES = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
_open, _stat, _remove, _replace, _mkdir = open, os.stat, os.remove, os.replace, os.mkdir


class FileGuard:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._copies: dict[str, str] = {}

    def to_read(self, path: Any) -> Any:
        if self._copies and isinstance(path, (str, bytes, os.PathLike)):
            return self._copies.get(os.path.abspath(os.fsdecode(path)), path)
        return path

    def to_write(self, path: Any) -> Any:
        if not isinstance(path, (str, bytes, os.PathLike)):
            return path
        real = os.path.abspath(os.fsdecode(path))
        is_device = os.path.exists(real) and not (os.path.isfile(real) or os.path.isdir(real))
        if real.startswith(self._folder) or is_device or os.fsdecode(path) == os.devnull:
            return path
        if real not in self._copies:
            name = f"{os.getpid()}-{len(self._copies)}-{os.path.basename(real)}"
            copy = os.path.join(self._folder, name)
            if os.path.isfile(real):
                with _open(real, "rb") as old, _open(copy, "wb") as new:
                    shutil.copyfileobj(old, new)
            elif os.path.isdir(real):
                _mkdir(copy)
            self._copies[real] = copy
        return self._copies[real]

    def install(self) -> None:
        def guarded_open(file: Any, mode: str = "r", *args: Any, **options: Any) -> Any:
            writes = any(letter in mode for letter in "wax+")
            return _open((self.to_write if writes else self.to_read)(file), mode, *args, **options)

        def os_open(path: Any, flags: int, *args: Any, **options: Any) -> int:
            path = (self.to_write if flags & _WRITES else self.to_read)(path)
            return real_os_open(path, flags, *args, **options)

        def stat(path: Any, *args: Any, **options: Any) -> os.stat_result:
            return _stat(self.to_read(path), *args, **options)

        def remove(path: Any, **options: Any) -> None:
            _remove(self.to_write(path))

        def rename(old: Any, new: Any, **options: Any) -> None:
            _replace(self.to_write(old), self.to_write(new))

        def make_folder(path: Any, *args: Any, **options: Any) -> None:
            _mkdir(self.to_write(path))

        real_os_open = os.open
        replacements: dict[str, Callable[..., Any]] = {
            "open": os_open,
            "stat": stat,
            "remove": remove,
            "unlink": remove,
            "rename": rename,
            "replace": rename,
            "mkdir": make_folder,
            "rmdir": ignore,
            "system": ignore,  # games play their sounds with it
            "startfile": ignore,
        }
        for name, function in replacements.items():
            if hasattr(os, name):
                setattr(os, name, function)
        builtins.open = io.open = guarded_open
        shutil.rmtree = ignore  # type: ignore[assignment]

    def guard_sqlite(self, sqlite: Any) -> None:
        connect = sqlite.connect

        def guarded(database: Any, *args: Any, **options: Any) -> Any:
            if isinstance(database, str) and database.startswith("file:"):
                database = database[len("file:") :].partition("?")[0]
            is_in_memory = database in ("", ":memory:")
            return connect(database if is_in_memory else self.to_write(database), *args, **options)

        sqlite.connect = guarded

    def guard_dbm(self, dbm: Any) -> None:
        """`shelve` uses it. A database is up to three files, which differ in their endings."""
        real_open = dbm.open

        def guarded(file: Any, *args: Any, **options: Any) -> Any:
            copy = self.to_write(file)
            for ending in (".db", ".dat", ".dir", ".pag"):
                old = os.fsdecode(file) + ending
                if os.path.isfile(old) and not os.path.exists(copy + ending):
                    shutil.copyfile(old, copy + ending)
            return real_open(copy, *args, **options)

        dbm.open = guarded


def ignore(*args: Any, **options: Any) -> int:
    return 0
