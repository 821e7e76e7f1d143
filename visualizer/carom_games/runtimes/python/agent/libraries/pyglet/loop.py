"""What the parts of the pyglet adapter share: the open windows, and who is calling whom."""

from __future__ import annotations

import contextlib
from functools import lru_cache
from typing import Any, Callable, Iterator

from ...session import Session


class Loop:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.windows: list[Any] = []
        """The newest is first."""
        self.is_running = False
        """`app.run` is on the stack. Without it, the game has a loop of its own."""
        self.is_idle = False
        """`app.run` is between two callbacks, so what happens comes from outside the game."""
        self._reported_size: tuple[int, int] | None = None
        session.rewinder.keep(self)

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        before = self.is_running, self.is_idle
        self.is_running = self.is_idle = True
        try:
            yield
        finally:
            self.is_running, self.is_idle = before

    def call_game(self, function: Callable[..., Any], *args: Any) -> Any:
        was_idle, self.is_idle = self.is_idle, False
        try:
            return function(*args)
        finally:
            self.is_idle = was_idle

    def report_window(self) -> None:
        """Tell the session the size of the newest window, if that has changed."""
        size = self.windows[0].get_size() if self.windows else self._reported_size
        if size and size != self._reported_size:
            self._reported_size = size
            self._session.open_window([0, 0, *size], True)


@lru_cache(maxsize=None)
def loop_of(session: Session) -> Loop:
    return Loop(session)
