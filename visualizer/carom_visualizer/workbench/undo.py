"""Undo and redo. A gesture, such as a drag, is one step however many changes it makes."""

from collections.abc import Hashable
from typing import Generic, TypeVar

_Entry = TypeVar("_Entry")


class UndoStack(Generic[_Entry]):
    def __init__(self) -> None:
        self.done: list[_Entry] = []
        self.undone: list[_Entry] = []
        self.gesture: Hashable | None = None
        self._undone_before_gesture: list[_Entry] = []

    def push(self, before: _Entry, gesture: Hashable | None) -> None:
        if gesture is None or gesture != self.gesture:
            self.done.append(before)
            self._undone_before_gesture, self.undone = self.undone, []
        self.gesture = gesture

    def end_gesture(self) -> None:
        self.gesture = None

    def cancel_gesture(self) -> _Entry | None:
        """As if it had not begun: what could be redone before it can be redone again."""
        if self.gesture is None:
            return None
        self.gesture, self.undone = None, self._undone_before_gesture
        return self.done.pop()

    def undo(self, now: _Entry) -> _Entry | None:
        return self._move(self.done, self.undone, now)

    def redo(self, now: _Entry) -> _Entry | None:
        return self._move(self.undone, self.done, now)

    def _move(self, source: list[_Entry], target: list[_Entry], now: _Entry) -> _Entry | None:
        self.gesture = None
        if not source:
            return None
        target.append(now)
        return source.pop()
