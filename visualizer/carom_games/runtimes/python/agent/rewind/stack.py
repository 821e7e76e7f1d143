"""Save and restore the local variables of the functions that are running."""

from __future__ import annotations

import dis
import os
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any

from ..own_code import is_own
from .snapshot import SKIPPED_PACKAGES, CannotRewind, LeftLoop, restore_locals


class Stack:
    def __init__(self, top: FrameType) -> None:
        self._places = _places(frames := _frames(top))
        self._locals: dict[int, dict[str, Any]] = {}
        """By depth."""
        for depth, frame in enumerate(frames):
            if frame.f_globals.get("__name__", "").partition(".")[0] in SKIPPED_PACKAGES:
                continue
            # The loop's iterator is where no Python code can reach it.
            if any(start < frame.f_lasti < end for start, end in _for_loops(frame.f_code)):
                place = f"{os.path.basename(frame.f_code.co_filename)}:{frame.f_lineno}"
                raise CannotRewind(f"its frames end inside a `for` loop, at {place}")
            if frame.f_locals is not frame.f_globals and depth:
                self._locals[depth] = dict(frame.f_locals)

    def values(self, of_game: bool) -> list[Any]:
        return [
            value
            for depth, variables in self._locals.items()
            if is_own(self._places[depth][0].co_filename) == of_game
            for value in variables.values()
        ]

    def restore(self, top: FrameType) -> None:
        """The frames may be other calls of the same functions."""
        frames = _frames(top)
        if _places(frames)[1:] != self._places[1:]:
            raise LeftLoop("it has gone into another loop")
        for depth, variables in self._locals.items():
            restore_locals(frames[depth], variables)


def _frames(top: FrameType) -> list[FrameType]:
    frames = [top]
    while frames[-1].f_back:
        frames.append(frames[-1].f_back)
    return frames


def _places(frames: list[FrameType]) -> list[tuple[CodeType, int]]:
    return [(frame.f_code, _call_at(frame)) for frame in frames]


def _call_at(frame: FrameType) -> int:
    """Find the instruction that a frame waits in. As Python 3.11 speeds a call up, `f_lasti` moves
    between its two instructions and their caches."""
    return _calls(frame.f_code).get(frame.f_lasti, frame.f_lasti)


@lru_cache(maxsize=None)
def _calls(code: CodeType) -> dict[int, int]:
    steps = list(dis.get_instructions(code))
    calls = {}
    for step, after in zip(steps, steps[1:]):
        start = after.offset if step.opname == "PRECALL" else step.offset
        calls.update(dict.fromkeys(range(step.offset, after.offset), start))
    return calls


@lru_cache(maxsize=None)
def _for_loops(code: CodeType) -> list[tuple[int, int]]:
    return [(s.offset, s.argval) for s in dis.get_instructions(code) if s.opname == "FOR_ITER"]
