"""Which code is the game's own: all that is not Python's, a library's or Carom's."""

from __future__ import annotations

import os
import sys
from functools import lru_cache
from types import FrameType, ModuleType, TracebackType

AGENT = os.path.dirname(os.path.abspath(__file__)) + os.sep
_CAROM = os.path.dirname(os.path.dirname(os.path.dirname(AGENT))) + os.sep
_STANDARD = os.path.dirname(os.path.abspath(os.__file__)) + os.sep


@lru_cache(maxsize=None)
def is_own(file: str) -> bool:
    is_installed = "site-packages" in file or "dist-packages" in file
    return not (is_installed or file.startswith(("<", _CAROM, _STANDARD)))


def is_own_module(module: object) -> bool:
    file = vars(module).get("__file__") if type(module) is ModuleType else None
    return isinstance(file, str) and is_own(file)


def is_own_class(kind: type) -> bool:
    return is_own_module(sys.modules.get(kind.__module__))


def own_frames(frame: FrameType | None) -> list[FrameType]:
    """Those on the stack, the innermost first."""
    frames = []
    while frame:
        if is_own(frame.f_code.co_filename):
            frames.append(frame)
        frame = frame.f_back
    return frames


def current_line() -> str:
    """Where the game is now, as "game.py:12"."""
    frames = own_frames(sys._getframe())
    return (
        f"{os.path.basename(frames[0].f_code.co_filename)}:{frames[0].f_lineno}" if frames else ""
    )


def without_agent(entry: TracebackType | None) -> TracebackType | None:
    """The traceback as it would be if the game were not watched."""
    entries = []
    while entry:
        if not entry.tb_frame.f_code.co_filename.startswith(AGENT):
            entries.append(entry)
        entry = entry.tb_next
    traceback = None
    for entry in reversed(entries):
        traceback = TracebackType(traceback, entry.tb_frame, entry.tb_lasti, entry.tb_lineno)
    return traceback


def describe(error: BaseException) -> str:
    """As "NameError at game.py:12: name 'x' is not defined"."""
    place, entry = "", error.__traceback__
    while entry:
        file = entry.tb_frame.f_code.co_filename
        place = f" at {os.path.basename(file)}:{entry.tb_lineno}" if is_own(file) else place
        entry = entry.tb_next
    return f"{type(error).__name__}{place}: {error}".rstrip(": ")[:500]
