"""Send Python's own file functions through the guard's view of the files."""

from __future__ import annotations

import builtins
import errno
import io
import os
import stat
import sys
import weakref
from functools import partial
from io import FileIO
from types import BuiltinFunctionType
from typing import Any, Callable

from .copies import position_of
from .files import FileGuard
from .listing import Scan
from .paths import fail, is_for_writing, is_path, kind_of
from .replacing import replace, subclass

WRITES = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
_READERS = ("stat", "access", "statvfs", "pathconf", "getxattr", "listxattr")
_ATTRIBUTE_SETTERS = (
    *("chmod", "lchmod", "fchmod", "chown", "lchown", "fchown"),
    *("chflags", "lchflags", "setxattr", "removexattr"),
)
_PATH_TESTS = {"exists": True, "isfile": True, "isdir": True, "lexists": False, "islink": False}
"""Whether each follows a link."""
_real = dict(vars(os))
_open = open


def guard_file_calls(guard: FileGuard) -> dict[Any, Any]:
    """Replace the functions. Map each old one to its stand-in."""
    calls = _Calls(guard)
    stand_ins: dict[str, Callable[..., Any]] = {
        **{name: partial(calls.read, _real.get(name), True) for name in _READERS},
        **{name: partial(calls.read, _real[name], False) for name in ("lstat", "readlink")},
        **dict.fromkeys(_ATTRIBUTE_SETTERS, calls.set_attribute),
        **dict.fromkeys(("remove", "unlink"), partial(calls.change, "remove", guard.remove)),
        **dict.fromkeys(("mkfifo", "mknod"), calls.make_node),
        "rmdir": partial(calls.change, "rmdir", partial(guard.remove, is_folder=True)),
        "mkdir": partial(calls.change, "mkdir", guard.make_folder),
        "rename": partial(calls.move, "rename", sys.platform != "win32"),
        "replace": partial(calls.move, "replace", True),
        "fchdir": calls.chdir,
        "getcwd": lambda: guard.folder or _real["getcwd"](),
        "open": calls.open_number,
    }
    for name in ("chdir", "link", "listdir", "scandir", "symlink", "truncate", "utime"):
        stand_ins[name] = getattr(calls, name)
    tests = {  # on Windows they do not call stat
        name: partial(_test_path, guard, getattr(os.path, name), follows)
        for name, follows in _PATH_TESTS.items()
        if isinstance(getattr(os.path, name), BuiltinFunctionType)
    }

    def open_raw(raw: FileIO, file: Any, mode: str = "r", *args: Any, **options: Any) -> None:
        def start(*args: Any, **options: Any) -> FileIO:
            FileIO.__init__(raw, *args, **options)
            return raw

        calls.open_file(start, file, mode, **dict(zip(("closefd", "opener"), args)), **options)

    if sys.platform == "win32":  # without it, `shutil.copy2` uses `open`
        vars(__import__("_winapi")).pop("CopyFile2", None)
    return {
        **replace(os, stand_ins),
        **replace(os.path, tests),
        **replace(builtins, {"open": partial(calls.open_file, _open)}),
        **replace(io, {"FileIO": subclass(FileIO, __init__=open_raw)}),
    }


def _test_path(guard: FileGuard, test: Any, follows: bool, path: Any) -> Any:
    return test(guard.to_read(path, follows))


def _identify(file: Any) -> tuple[int, int]:
    status = _real["stat"](file)
    return status.st_dev, status.st_ino


def _position(number: int, identity: tuple[int, int]) -> int | None:
    try:
        return os.lseek(number, 0, os.SEEK_CUR) if _identify(number) == identity else None
    except OSError:
        return None


class _Calls:
    """The stand-ins. Their arguments have the names that Python's have."""

    def __init__(self, guard: FileGuard) -> None:
        self._guard = guard
        self._open_folders: dict[tuple[int, int], str] = {}

    def _join(self, path: Any, dir_fd: int | None) -> Any:
        """Turn a path that starts at an open folder into a plain one."""
        if dir_fd is None or not is_path(path):
            return path
        folder = self._open_folders.get(_identify(dir_fd)) or fail(errno.EBADF, path)
        return os.path.join(folder, os.fsdecode(path))

    def _to_folder(self, path: Any) -> Any:
        return self._join(".", path) if isinstance(path, int) else "." if path is None else path

    def read(self, real: Any, follows: bool, path: Any, *args: Any, **options: Any) -> Any:
        full = self._join(path, options.pop("dir_fd", None))
        place = self._guard.to_read(full, follows and options.get("follow_symlinks", True))
        return _call_at(place, path, real, *args, **options)

    def open_number(
        self, path: Any, flags: int, mode: int = 0o777, *, dir_fd: int | None = None
    ) -> int:
        guard, full = self._guard, self._join(path, dir_fd)
        place = guard.to_read(full, not flags & getattr(os, "O_NOFOLLOW", 0))
        if flags & WRITES and not guard.is_device(full):
            exists = bool(kind_of(place))
            if exists and flags & os.O_CREAT and flags & os.O_EXCL:
                fail(errno.EEXIST, path)
            if not (exists or flags & os.O_CREAT):
                fail(errno.ENOENT, path)
            is_emptied = flags & os.O_TRUNC and flags & os.O_CREAT
            place = guard.to_write(full, is_copied=not is_emptied)
        number: int = _call_at(place, path, _real["open"], flags, mode)
        if stat.S_ISDIR(os.fstat(number).st_mode):
            self._open_folders[_identify(number)] = guard.resolve(full)
        elif flags & WRITES and place is not full and guard.copies.may_change(place):
            guard.copies.add_writer(number, place, partial(_position, number, _identify(number)))
        return number

    def open_file(self, real: Any, file: Any, mode: str = "r", *args: Any, **options: Any) -> Any:
        writes = is_for_writing(mode)
        if not is_path(file) or not (writes or self._guard.to_read(file) is not file):
            opened = real(file, mode, *args, **options)
        else:
            name = os.fspath(file)
            opener = options.pop("opener", None) or partial(self.open_number, mode=0o666)
            # The audit hook is told this name, and would refuse the real one.
            options["opener"] = lambda _, flags: opener(name, flags)
            opened = _call_at(os.devnull, name, real, mode, *args, **options)
            buffer = getattr(opened, "buffer", opened)
            getattr(buffer, "raw", buffer).name = name
        place = writes and self._guard.copies.place_of(opened.fileno())
        if place:
            reference, key = weakref.ref(opened), ("file", opened.fileno())
            self._guard.copies.add_writer(key, place, lambda: position_of(reference()))
        return opened

    def change(self, name: str, change: Any, path: Any, *args: Any, **options: Any) -> None:
        path = self._join(path, options.pop("dir_fd", None))
        if self._guard.is_free(path, follows=False):
            _real[name](path, *args, **options)
        else:
            change(path)

    def _join_both(self, src: Any, dst: Any, options: dict[str, Any]) -> tuple[Any, Any]:
        return self._join(src, options.get("src_dir_fd")), self._join(
            dst, options.get("dst_dir_fd")
        )

    def move(self, name: str, replaces: bool, src: Any, dst: Any, **options: Any) -> None:
        paths = self._join_both(src, dst, options)
        if all(self._guard.is_free(path, follows=False) for path in paths):
            _real[name](*paths)
        else:
            self._guard.move(*paths, replaces)

    def link(self, src: Any, dst: Any, **options: Any) -> None:
        self._guard.make_hard_link(*self._join_both(src, dst, options))

    def symlink(self, src: Any, dst: Any, *args: Any, **options: Any) -> None:
        self._guard.make_link(src, self._join(dst, options.get("dir_fd")))

    def make_node(self, path: Any, *args: Any, dir_fd: int | None = None, **options: Any) -> None:
        """Make a plain file, as no other program will be at the far end of a pipe."""
        os.close(self.open_number(path, os.O_CREAT | os.O_EXCL, 0o666, dir_fd=dir_fd))

    def truncate(self, path: Any, length: int) -> None:
        self.read(_real["stat"], True, path)
        _real["truncate"](self._guard.to_write(path), length)

    def utime(self, path: Any, *args: Any, dir_fd: int | None = None, **options: Any) -> None:
        path = self._join(path, dir_fd)
        is_file = stat.S_ISREG(self.read(_real["stat"], True, path).st_mode)
        if is_file and is_path(path):
            _real["utime"](self._guard.to_write(path), *args, **options)

    def set_attribute(self, path: Any, *args: Any, **options: Any) -> None:
        """Change nothing, not even a copy, which could then not be deleted."""
        if is_path(path):
            self.read(_real["lstat"], False, path, dir_fd=options.get("dir_fd"))

    def chdir(self, path: Any) -> None:
        self._guard.enter_folder(self._to_folder(path))

    def listdir(self, path: Any = None) -> list[Any]:
        folder = self._to_folder(path)
        if self._guard.is_listed_as_it_is(folder):
            return list(_real["listdir"](path))
        names = _call_at(folder, folder, self._guard.list_folder)
        return [os.fsencode(n) for n in names] if isinstance(os.fspath(folder), bytes) else names

    def scandir(self, path: Any = None) -> Any:
        folder = self._to_folder(path)
        if self._guard.is_listed_as_it_is(folder):
            return _real["scandir"](path)
        shown = "" if isinstance(path, int) else os.fspath(folder)
        return Scan(shown, self._guard.resolve(folder), self.listdir(folder))


def _call_at(place: Any, path: Any, real: Any, *args: Any, **options: Any) -> Any:
    """Call a function on a place. Its error names the path that the game gave."""
    try:
        return real(place, *args, **options)
    except OSError as error:
        if error.filename is not None and is_path(path):
            error.filename = os.fspath(path)
        raise
