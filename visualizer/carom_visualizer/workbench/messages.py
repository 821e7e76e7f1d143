"""The passing message at the foot of the canvas."""

import contextlib
import time
from collections.abc import Iterator
from typing import NamedTuple

from carom import CaromError


class Message(NamedTuple):
    text: str
    is_error: bool
    until: float


class Messages:
    def __init__(self) -> None:
        self._current: Message | None = None

    @property
    def current(self) -> Message | None:
        return self._current

    def say(self, text: str, is_error: bool = False) -> None:
        seconds = 4 + len(text) / 20 + 4 * is_error
        self._current = Message(text, is_error, time.monotonic() + seconds)

    def clear(self) -> None:
        self._current = None

    def expire(self) -> bool:
        """True if a message has just had its time."""
        is_over = self._current is not None and time.monotonic() > self._current.until
        if is_over:
            self.clear()
        return is_over

    @contextlib.contextmanager
    def reporting(self) -> Iterator[None]:
        """Bad input becomes a message, and the work stays as it was."""
        try:
            yield
        except CaromError as error:
            self.say(str(error), is_error=True)


def as_sentence(words: str) -> str:
    """End it with a full stop. Its first word may be a file's name, so that is left as it is."""
    first = words.partition(" ")[0]
    start = words[0].upper() if first.isalpha() else words[0]
    return f"{start}{words[1:].rstrip('.')}."
