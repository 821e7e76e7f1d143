"""Save and restore the local variables of the functions that are running."""

from __future__ import annotations

import dis
import os
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any

from ..own_code import is_own
from .savers import CannotRewind, LeftLoop
from .snapshot import SKIPPED_PACKAGES, restore_locals


class Stack:
    def __init__(self, top: FrameType, is_loose: bool) -> None:
        """`top` is the frame that serves Carom's requests. Those that called it are saved."""
        self._places: list[tuple[CodeType, int]] = []
        self._locals: dict[int, dict[str, Any]] = {}
        """By depth."""
        for depth, frame in enumerate(_callers(top)):
            self._places.append((frame.f_code, frame.f_lasti))
            name = frame.f_globals.get("__name__", "")
            if name.partition(".")[0] in SKIPPED_PACKAGES or name.endswith("_agent.launch"):
                continue
            # The loop's iterator is where no Python code can reach it.
            loops = () if is_loose else _for_loops(frame.f_code)
            if any(start < frame.f_lasti < end for start, end in loops):
                place = f"{os.path.basename(frame.f_code.co_filename)}:{frame.f_lineno}"
                raise CannotRewind(f"its frames end inside a `for` loop, at {place}")
            if frame.f_locals is not frame.f_globals:
                self._locals[depth] = dict(frame.f_locals)

    def values(self, of_game: bool) -> list[Any]:
        return [
            value
            for depth, variables in self._locals.items()
            if is_own(self._places[depth][0].co_filename) == of_game
            for value in variables.values()
        ]

    def restore(self, top: FrameType) -> None:
        """Put the locals back. The frames may be other calls of the same functions."""
        frames = _callers(top)
        if len(frames) != len(self._places) or not all(map(_is_at, frames, self._places)):
            raise LeftLoop("it has gone into another loop")
        for depth, variables in self._locals.items():
            restore_locals(frames[depth], variables)


def _callers(frame: FrameType) -> list[FrameType]:
    frames = []
    while caller := frame.f_back:
        frames.append(frame := caller)
    return frames


def _is_at(frame: FrameType, place: tuple[CodeType, int]) -> bool:
    code, offset = place
    if frame.f_code is not code:
        return False
    return frame.f_lasti == offset or _calls(code)[frame.f_lasti] == _calls(code)[offset]


@lru_cache(maxsize=None)
def _calls(code: CodeType) -> dict[int, int]:
    """Map each offset to that of its instruction.

    As Python 3.11 speeds a call up, `f_lasti` moves among its two instructions and their caches.
    """
    steps = list(dis.get_instructions(code))
    calls = {}
    for step, after in zip(steps, steps[1:]):
        start = after.offset if step.opname == "PRECALL" else step.offset
        calls.update(dict.fromkeys(range(step.offset, after.offset), start))
    return calls


@lru_cache(maxsize=None)
def _for_loops(code: CodeType) -> list[tuple[int, int]]:
    return [(s.offset, s.argval) for s in dis.get_instructions(code) if s.opname == "FOR_ITER"]
