"""Who asked for a thing: the game, or a library for its own ends."""

from __future__ import annotations

import sys
from types import FrameType
from typing import Iterator

from ..own_code import is_own


def library_frames() -> Iterator[FrameType]:
    """Give the calls between here and the game's own code, the innermost first."""
    frame: FrameType | None = sys._getframe(1)
    while frame and not is_own(frame.f_code.co_filename):
        yield frame
        frame = frame.f_back


def is_called_by(*modules: str) -> bool:
    """Say whether one of these modules, or a part of it, stands between the game and this call."""
    starts = tuple(f"{module}." for module in modules)
    return any(
        f"{frame.f_globals.get('__name__')}.".startswith(starts) for frame in library_frames()
    )


def is_library_loading() -> bool:
    return is_called_by("importlib._bootstrap", "_frozen_importlib")
