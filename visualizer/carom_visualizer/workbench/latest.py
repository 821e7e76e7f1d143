"""A thread for questions of which only the latest matters, such as where the pointer is now."""

import queue
import threading
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from carom import CaromError
from carom_games.game import Cancelled

_T = TypeVar("_T")
_Task = tuple[Callable[[], Any], Callable[[Any], None]]


class Latest:
    """Answers are handed over in `deliver`, on the caller's thread."""

    def __init__(self, on_error: Callable[[str], None]) -> None:
        self._on_error = on_error
        self._waiting: dict[str, _Task] = {}
        self._answers: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._lock = threading.Lock()
        self.is_working = self._is_closed = False

    @property
    def is_busy(self) -> bool:
        return self.is_working or not self._answers.empty()

    def ask(self, topic: str, work: Callable[[], _T], take: Callable[[_T], None]) -> None:
        """In place of any question on this topic that has not been begun."""
        with self._lock:
            self._waiting[topic] = work, take
            if not self.is_working:
                self.is_working = True
                threading.Thread(target=self._work, daemon=True).start()

    def deliver(self) -> bool:
        """True if there was an answer."""
        has_answers = not self._answers.empty()
        while not self._answers.empty():
            answer = self._answers.get()
            if not self._is_closed:
                answer()
        return has_answers

    def close(self, last: Callable[[], None]) -> None:
        """No more is delivered. `last` runs after the work that is under way."""
        self._is_closed = True
        with self._lock:
            self._waiting.clear()
        self.ask("close", last, lambda _: None)

    def _work(self) -> None:
        while True:
            with self._lock:
                if not self._waiting:
                    self.is_working = False
                    return
                work, take = self._waiting.pop(next(iter(self._waiting)))
            try:
                self._answers.put(partial(take, work()))
            except Cancelled:
                continue
            except CaromError as error:
                self._answers.put(partial(self._on_error, str(error)))
            except Exception as error:  # a fault of ours, which must not end with this thread
                self._answers.put(partial(_raise, error))


def _raise(error: Exception) -> None:
    raise error
