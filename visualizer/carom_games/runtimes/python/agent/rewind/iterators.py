"""Stand-ins for `itertools.count`, `cycle` and `chain` whose state a snapshot can reach.

Games use these for ids, colours and animations.
"""

from __future__ import annotations

import itertools
import sys
from typing import Any

from ..own_code import is_own

_END = object()


class PlainIterator:
    def __iter__(self) -> Any:
        return self


class _Count(PlainIterator):
    def __init__(self, start: Any = 0, step: Any = 1) -> None:
        self._next, self._step = start, step

    def __next__(self) -> Any:
        value, self._next = self._next, self._next + self._step
        return value


class _Items(PlainIterator):
    """Goes through a list as Python does, so it too sees the list change."""

    def __init__(self, items: Any, at: int = 0, step: int = 1) -> None:
        self._items, self._at, self._step = items, at, step

    def __next__(self) -> Any:
        if not 0 <= self._at < len(self._items):
            self._items = ()
            raise StopIteration
        self._at += self._step
        return self._items[self._at - self._step]


def _iterate(items: Any) -> Any:
    if type(items) is type(reversed([])):
        state: Any = items.__reduce__()
        if len(state) == 3:  # a finished one has no place
            return _Items(state[1][0], state[2], -1)
    return _Items(items) if type(items) in (list, tuple, str, range) else iter(items)


class _Cycle(PlainIterator):
    def __init__(self, items: Any) -> None:
        self._first_lap = _iterate(items)
        self._seen: list[Any] = []
        self._again = 0

    def __next__(self) -> Any:
        item = _END if self._again else next(self._first_lap, _END)
        if item is not _END:
            self._seen.append(item)
            return item
        if not self._seen:
            raise StopIteration
        self._again += 1
        return self._seen[(self._again - 1) % len(self._seen)]


class _Chain(PlainIterator):
    def __init__(self, *parts: Any) -> None:
        # Others are begun only when their turn comes, since they may change before it.
        self._parts = [_iterate(p) if hasattr(p, "__next__") else p for p in parts]
        self._now: Any = _Items(())

    def __next__(self) -> Any:
        while (item := next(self._now, _END)) is _END:
            if not self._parts:
                raise StopIteration
            self._now = _iterate(self._parts.pop(0))
        return item


def use_plain_iterators() -> None:
    for name, plain in (("count", _Count), ("cycle", _Cycle), ("chain", _Chain)):
        setattr(itertools, name, _stand_in(getattr(itertools, name), plain))


def _stand_in(real: Any, plain: Any) -> type:
    def new(cls: type, *args: Any, **options: Any) -> Any:
        if cls is kind and is_own(sys._getframe(1).f_code.co_filename):
            return plain(*args, **options)
        return real.__new__(cls, *args, **options)

    kind = type(real.__name__, (real,), {"__new__": new, "__module__": "itertools"})
    return kind
