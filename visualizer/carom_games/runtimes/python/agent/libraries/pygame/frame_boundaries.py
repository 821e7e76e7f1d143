"""Which of a game's calls to show its picture end a frame. Its loop may make several in one lap."""

from __future__ import annotations

from functools import lru_cache
from types import FrameType

from ...session import Session

_MOST_CALLS = 500


class FrameBoundaries:
    """A lap is whole when the game has done what it did in the last: read events, or kept time."""

    def __init__(self) -> None:
        self._last: set[str] = set()
        self._done: set[str] = set()
        self._count = self._calls = 0
        self._sites: dict[tuple[object, ...], int] = {}
        """For each call since the last lap ended, the count of things done before it."""

    def note(self, deed: str) -> None:
        self._done.add(deed)
        self._count += 1

    def has_done(self, deed: str) -> bool:
        """In the lap that has just ended."""
        return deed in self._last

    def ends_at(self, caller: FrameType) -> bool:
        back = caller.f_back or caller
        site = id(caller.f_code), caller.f_lasti, id(back.f_code), back.f_lasti
        self._calls += 1
        # Another loop, such as a menu's, may do less.
        has_come_round = self._sites.get(site, self._count) < self._count
        is_end = self._done >= self._last or has_come_round or self._calls > _MOST_CALLS
        if is_end:
            self._last, self._done, self._calls = self._done, set(), 0
            self._sites.clear()
        self._sites[site] = self._count
        return is_end


@lru_cache(maxsize=None)
def boundaries_of(session: Session) -> FrameBoundaries:
    return FrameBoundaries()
