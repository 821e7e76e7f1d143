"""Undo and redo. A gesture, such as a drag, is one step however many changes it makes."""

from collections.abc import Hashable
from dataclasses import dataclass

from carom import Recording, Scene
from carom.plugin import FileSolver


@dataclass(frozen=True)
class Document:
    """All that an edit can change."""

    scene: Scene
    recording: Recording | None = None
    plugin: FileSolver | None = None


Entry = tuple[Document, int]
"""A document, and the frame that was on show."""


class History:
    def __init__(self) -> None:
        self.done: list[Entry] = []
        self.undone: list[Entry] = []
        self.gesture: Hashable | None = None

    def remember(self, before: Entry, gesture: Hashable | None) -> None:
        if gesture is None or gesture != self.gesture:
            self.done.append(before)
        self.gesture = gesture
        self.undone.clear()

    def undo(self, now: Entry) -> Entry | None:
        return self._move(self.done, self.undone, now)

    def redo(self, now: Entry) -> Entry | None:
        return self._move(self.undone, self.done, now)

    def _move(self, source: list[Entry], target: list[Entry], now: Entry) -> Entry | None:
        self.gesture = None
        if not source:
            return None
        target.append(now)
        return source.pop()
