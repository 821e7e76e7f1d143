"""Name the table of what one line of the game draws."""

from __future__ import annotations

import linecache
import os
from types import FrameType
from typing import NamedTuple

from ..own_code import is_own


class DrawingLine(NamedTuple):
    key: str
    """It has the text of the line and of its caller, which an edit elsewhere keeps."""
    name: str
    text: str


def describe_line(frame: FrameType, shape: str) -> DrawingLine:
    lines = [
        linecache.getline(f.f_code.co_filename, f.f_lineno).strip()
        for f in (frame, frame.f_back)
        if f and is_own(f.f_code.co_filename)
    ]
    name = f"{os.path.basename(frame.f_code.co_filename)}:{frame.f_lineno}"
    return DrawingLine(f"drawn:{shape} {' < '.join(lines)}", name, lines[0])
