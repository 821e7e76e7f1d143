"""Stand-ins for `itertools.count` and `cycle` whose state a snapshot can reach.

Games use these two for ids, colours and animations.
"""

from __future__ import annotations

import itertools
import sys
from typing import Any, Iterable

from ..own_code import is_own


class _Count:
    def __init__(self, start: Any = 0, step: Any = 1) -> None:
        self._next, self._step = start, step

    def __iter__(self) -> _Count:
        return self

    def __next__(self) -> Any:
        value, self._next = self._next, self._next + self._step
        return value


class _Cycle:
    def __init__(self, items: Iterable[Any]) -> None:
        self._items, self._taken = list(items), 0

    def __iter__(self) -> _Cycle:
        return self

    def __next__(self) -> Any:
        if not self._items:
            raise StopIteration
        self._taken += 1
        return self._items[(self._taken - 1) % len(self._items)]


def use_plain_iterators() -> None:
    class count(itertools.count):  # type: ignore[type-arg]
        def __new__(cls, *args: Any, **options: Any) -> Any:
            if cls is count and _is_called_by_the_game():
                return _Count(*args, **options)
            return super().__new__(cls, *args, **options)

    class cycle(itertools.cycle):  # type: ignore[type-arg]
        def __new__(cls, items: Any) -> Any:
            # Another iterator may be endless.
            if cls is cycle and hasattr(items, "__len__") and _is_called_by_the_game():
                return _Cycle(items)
            return super().__new__(cls, items)

    vars(itertools).update(count=count, cycle=cycle)


def _is_called_by_the_game() -> bool:
    return is_own(sys._getframe(2).f_code.co_filename)
