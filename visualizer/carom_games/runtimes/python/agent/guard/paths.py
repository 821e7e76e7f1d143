"""Look at paths as they are on the disk, past the guard's stand-ins."""

from __future__ import annotations

import os
import shutil
import sys
from functools import lru_cache
from os import lstat, readlink, stat, utime
from typing import Any, NoReturn

IS_WINDOWS = sys.platform == "win32"
_open = open


def is_path(path: Any) -> bool:
    return isinstance(path, (str, bytes, os.PathLike))


def absolute(path: Any) -> str | None:
    """Give None for what is not a path, such as the number of an open file."""
    return os.path.abspath(os.fsdecode(path)) if is_path(path) else None


def kind_of(path: str, follows: bool = True) -> str:
    """Give "file", "folder", "link" or "device", or "" if there is nothing."""
    try:
        mode = (stat if follows else lstat)(path).st_mode >> 12
    except (OSError, ValueError):
        return ""
    return {0o10: "file", 0o04: "folder", 0o12: "link"}.get(mode, "device")


def is_for_writing(mode: Any) -> bool:
    return isinstance(mode, str) and any(letter in mode for letter in "wax+")


def fail(code: int, path: Any) -> NoReturn:
    raise OSError(code, os.strerror(code), os.fspath(path))


@lru_cache(maxsize=4096)
def read_link(place: str) -> str:
    """Give a link's target, or "". A link is only ever made in a new place, so this holds."""
    try:
        target = readlink(place)
    except (OSError, ValueError):
        return ""
    if IS_WINDOWS:
        target = target.replace("\\\\?\\UNC", "\\").replace("\\\\?\\", "").replace("/", "\\")
    return target


def copy_file(old: str, new: str) -> None:
    if kind_of(old) == "file":
        with _open(old, "rb") as source, _open(new, "wb") as target:
            shutil.copyfileobj(source, target)
        times = stat(old)
        utime(new, ns=(times.st_atime_ns, times.st_mtime_ns))
