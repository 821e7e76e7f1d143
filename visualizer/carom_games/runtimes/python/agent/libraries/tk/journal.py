"""How to undo what a game has changed in Tk since each snapshot."""

from __future__ import annotations

from functools import partial
from typing import Any, Callable, Hashable

from ...rewind.savers import CannotRewind


class Mark:
    """A snapshot's place in the journal."""

    def __init__(self, at: int) -> None:
        self.at = at

    def __call__(self) -> None:
        """Undo nothing. A later mark is dropped on the way back to an earlier one."""


class Journal:
    def __init__(self) -> None:
        self.is_on = False
        """There is a snapshot, and all that has changed since can be undone."""
        self._steps: list[Callable[[], object]] = []
        self._noted: set[Hashable] = set()
        self._why_off = ""

    def is_new(self, part: Hashable) -> bool:
        """Say whether this part's old value is wanted: once after each mark is enough."""
        if not self.is_on or part in self._noted:
            return False
        self._noted.add(part)
        return True

    def add(self, undo: Callable[..., object], *args: Any) -> None:
        self._steps.append(partial(undo, *args))

    def give_up(self, change: str) -> None:
        """Note a change that cannot be undone. No snapshot before it is of any use."""
        if self.is_on:
            self.is_on, self._why_off = False, f"it has used {change}, which cannot be undone"
            self._steps.clear()

    def mark(self) -> Mark:
        mark = Mark(len(self._steps))
        self._steps.append(mark)
        self._noted.clear()
        self.is_on = True
        return mark

    def undo(self, mark: Mark) -> None:
        steps = self._steps
        if mark not in steps[mark.at : mark.at + 1]:
            raise CannotRewind(self._why_off or "its window is already further back")
        while steps[-1] is not mark:
            steps.pop()()
        self._noted.clear()
