"""By hand: note what a file held before the game changed it, so that a replay finds the same.

Only short plain text is kept. A recording must not be able to hand the game a pickle or code.
"""

from __future__ import annotations

import builtins
import contextlib
import io
import os
import re
from typing import Any, Callable

from ..wrapping import Builtin
from .files import FileGuard
from .paths import absolute, is_for_writing, kind_of

_LONGEST = 20_000
_MOST_FILES = 50
_PLAIN = re.compile(r"""[\w\s.,:;=+\-\[\]{}"'/]*""", re.ASCII)
_open = open


def _may_be_kept(name: str, text: str | None) -> bool:
    is_plain = text is None or (len(text) <= _LONGEST and _PLAIN.fullmatch(text))
    return bool(is_plain) and not name.lower().endswith((".py", ".pyw"))


def restore(guard: FileGuard, folder: str, files: list[Any]) -> None:
    """`files` are as `SavedFiles` sent them."""
    for file in files:
        with contextlib.suppress(OSError, ValueError, TypeError, AttributeError):
            name, text = file
            if _may_be_kept(name, text):
                guard.restore(os.path.abspath(os.path.join(folder, name)), text)


class SavedFiles:
    """It names them from `folder`, so that the game can be moved."""

    def __init__(self, report: Callable[[str, str | None], None], folder: str) -> None:
        self._report, self._folder = report, folder
        self._read: set[str | None] = set()
        self._changed: set[str] = set()

    def install(self) -> None:
        def opening(file: Any, mode: str = "r", *args: Any, **options: Any) -> Any:
            if not is_for_writing(mode) or "+" in mode:
                self._read.add(absolute(file))
            if is_for_writing(mode):
                self._note(file)
            return _open(file, mode, *args, **options)

        builtins.open = io.open = Builtin(opening, _open)
        for name in ("remove", "unlink", "rename", "replace"):
            setattr(os, name, self._noting(getattr(os, name)))

    def watch_sqlite(self, sqlite: Any) -> None:
        sqlite.connect = self._noting(sqlite.connect)

    def _noting(self, real: Any) -> Builtin:
        def change(*args: Any, **options: Any) -> Any:
            for path in args[:2] if options.get("dir_fd") is None else ():
                self._note(path)
            return real(*args, **options)

        return Builtin(change, real)

    def _note(self, path: Any) -> None:
        real = absolute(path)
        if real is None or real in self._changed or len(self._changed) >= _MOST_FILES:
            return
        self._changed.add(real)
        kind, text, name = kind_of(real), None, real
        if kind and not (kind == "file" and real in self._read):
            return
        with contextlib.suppress(ValueError):  # on another drive
            name = os.path.relpath(real, self._folder).replace(os.sep, "/")
        with contextlib.suppress(OSError, UnicodeError):
            if kind:
                with _open(real, "rb") as file:
                    text = file.read(_LONGEST + 1).decode("ascii")
            name.encode()  # the recording is UTF-8
            if _may_be_kept(name, text):
                self._report(name, text)
