"""What `os.scandir` gives for a folder in which the game has changed something."""

from __future__ import annotations

import os
import stat
from typing import Any, Callable


class _Entry:
    """Stands for `os.DirEntry`, which cannot be made."""

    def __init__(self, name: Any, path: Any, real: str) -> None:
        self.name, self.path, self._real = name, path, real

    def __fspath__(self) -> Any:
        return self.path

    def __repr__(self) -> str:
        return f"<DirEntry {self.name!r}>"

    def stat(self, *, follow_symlinks: bool = True) -> os.stat_result:
        return os.stat(self._real, follow_symlinks=follow_symlinks)

    def inode(self) -> int:
        return os.lstat(self._real).st_ino

    def _is(self, test: Callable[[int], bool], follows: bool) -> bool:
        try:
            return test(self.stat(follow_symlinks=follows).st_mode)
        except FileNotFoundError:
            return False

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return self._is(stat.S_ISDIR, follow_symlinks)

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return self._is(stat.S_ISREG, follow_symlinks)

    def is_symlink(self) -> bool:
        return self._is(stat.S_ISLNK, False)

    def is_junction(self) -> bool:
        return False


class Scan:
    def __init__(self, shown: Any, real: str, names: list[Any]) -> None:
        """`shown` is the folder as the game named it."""
        self._entries = [
            _Entry(name, os.path.join(shown, name), os.path.join(real, os.fsdecode(name)))
            for name in reversed(names)
        ]

    def __iter__(self) -> Scan:
        return self

    def __next__(self) -> _Entry:
        if not self._entries:
            raise StopIteration
        return self._entries.pop()

    def __enter__(self) -> Scan:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._entries.clear()
