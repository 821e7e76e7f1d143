"""Which code is the game's own: all that is not Python's, a library's or Carom's."""

from __future__ import annotations

import contextlib
import ctypes
import os
import re
import sys
from functools import lru_cache
from types import FrameType, ModuleType, TracebackType
from typing import Iterator

AGENT = os.path.dirname(os.path.abspath(__file__)) + os.sep
_CORE = os.path.join("", "core", "carom", "")
"""A game with a Recorder may import it from a clone of Carom."""
_STANDARD = os.path.dirname(os.path.abspath(os.__file__)) + os.sep
_CLOSED = re.compile(r'invalid command name "\.|application has been destroyed')


@lru_cache(maxsize=None)
def is_own(file: str) -> bool:
    is_installed = "site-packages" in file or "dist-packages" in file
    # Windows keeps the standard library's C modules apart from the rest.
    is_compiled = file.endswith(".pyd") and file.startswith(sys.base_exec_prefix)
    is_pythons = is_compiled or file.startswith(("<", _STANDARD))
    return not (is_installed or is_pythons or _CORE in file or file.startswith(AGENT))


def is_own_module(module: object) -> bool:
    if module is sys.modules["__main__"]:  # `import pgzrun` gives it the file and name of another
        return True
    file = vars(module).get("__file__") if type(module) is ModuleType else None
    return isinstance(file, str) and is_own(file)


def is_own_class(kind: type) -> bool:
    name = kind.__module__
    return name == sys.modules["__main__"].__name__ or is_own_module(sys.modules.get(name))


def own_frames(frame: FrameType | None) -> list[FrameType]:
    """Those on the stack, the innermost first."""
    frames = []
    while frame:
        if is_own(frame.f_code.co_filename):
            frames.append(frame)
        frame = frame.f_back
    return frames


def store_locals(frame: FrameType, deletes: bool = False) -> None:
    """Make changes to a frame's `f_locals` take effect. Before Python 3.13 that is only a copy."""
    if sys.version_info < (3, 13):
        ctypes.pythonapi.PyFrame_LocalsToFast(ctypes.py_object(frame), deletes)


def current_line(error: BaseException | None = None) -> str:
    """Where the game is now, or where it met this error, as "game.py:12"."""
    places = [(f.f_code.co_filename, f.f_lineno) for f in own_frames(sys._getframe())[:1]]
    if error:
        places = [(e.tb_frame.f_code.co_filename, e.tb_lineno) for e in _entries(error)]
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        places.append((error.filename, error.lineno))
    own = (f"{os.path.basename(file)}:{line}" for file, line in places[::-1] if is_own(file))
    return next(own, "")


def _entries(error: BaseException) -> Iterator[TracebackType]:
    entry = error.__traceback__
    while entry:
        yield entry
        entry = entry.tb_next


def hide_agent(error: BaseException) -> None:
    """Make its traceback, and those of its causes, as if the game were not watched."""
    errors = [error]
    for one in errors:
        traceback = None
        for entry in reversed(list(_entries(one))):
            frame = entry.tb_frame
            if not frame.f_code.co_filename.startswith(AGENT):
                traceback = TracebackType(traceback, frame, entry.tb_lasti, entry.tb_lineno)
        one.__traceback__ = traceback
        others = (one.__cause__, one.__context__)
        errors += [e for e in others if e is not None and not any(e is seen for seen in errors)]


def describe(error: BaseException) -> str:
    """As "NameError at game.py:12: name 'x' is not defined"."""
    place, text = current_line(error), ""
    with contextlib.suppress(Exception):  # the game's own __str__
        text = error.msg if isinstance(error, SyntaxError) else str(error)
    return f"{type(error).__name__}{' at ' * bool(place)}{place}: {text}".rstrip(": ")[:500]


def is_from_closed_window(error: BaseException) -> bool:
    """A turtle or tkinter game with a loop of its own ends so when its window is closed."""
    kind = type(error).__name__
    return kind == "Terminator" or (kind == "TclError" and bool(_CLOSED.search(str(error))))
