"""The game's time. By hand it is real, and taped. In an automatic game it is counted by frames."""

from __future__ import annotations

import sys
import threading
import time
from typing import Any, Callable

from .own_code import is_own
from .tape import Tape
from .wrapping import Builtin

FRAME = 1 / 60
_BUSY = 50
"""A game that reads the time more often than this in one frame is waiting in a loop."""
_EPOCH = 1_700_000_000.0
real_time = time.monotonic


class Clock:
    def __init__(self, tape: Tape, is_real: bool, is_taped: bool) -> None:
        self._tape, self.is_real, self._is_taped = tape, is_real, is_taped
        self.now = 0.0
        """Counted seconds."""
        self._frame_began = 0.0
        self._reads = 0
        self._offsets: dict[str, float] = {}
        self.seconds_in_tick = 0.0
        """What the game was last told that a frame took."""
        self.thread = threading.get_ident()
        """The one that ends the frames."""

    def is_games_thread(self) -> bool:
        return threading.get_ident() == self.thread

    def _is_the_game_asking(self) -> bool:
        """Libraries and other threads keep the real time."""
        return self.is_games_thread() and is_own(sys._getframe(3).f_code.co_filename)

    def read(self, channel: str, real: Callable[[], float], start: float = 0.0) -> float:
        """In seconds."""
        self._reads += 1
        if self.is_real:
            digits = 6 if self._reads < _BUSY else 3
            return float(self._tape.state(channel, lambda: round(real(), digits)))
        if self._reads > _BUSY:
            self.now += 0.001
        if self._is_taped and not self._tape.is_over:
            seconds = self._tape.state(channel, lambda: None)
            if seconds is not None:
                self._offsets[channel] = seconds - self.now
                return float(seconds)
        # No two readings are equal, since games divide by their difference.
        return self._offsets.get(channel, start) + self.now + 1e-6 * min(self._reads, _BUSY)

    def measure(self, channel: str, real: Callable[[], Any], counted: Any) -> Any:
        """A length of time, or a rate."""
        if self.is_real:
            return self._tape.state(channel, real)
        return self._tape.state(channel, lambda: counted) if self._is_taped else counted

    def wait(self, seconds: float) -> None:
        self.now += max(0.0, seconds)

    def end_frame(self, is_paced: bool) -> None:
        """A game that nothing paces runs at 60 frames a second."""
        if not is_paced and self.now - self._frame_began < 0.001:
            self.now += FRAME
        self._frame_began, self._reads = self.now, 0

    def install(self) -> None:
        for name, start in (("time", _EPOCH), ("monotonic", 1000.0), ("perf_counter", 1000.0)):
            real = getattr(time, name)
            setattr(time, name, self._reader(name, real, start, None))
            in_ns = getattr(time, f"{name}_ns")
            setattr(time, f"{name}_ns", self._reader(name, real, start, in_ns))
        if not self.is_real:
            real_sleep = time.sleep

            def sleep(seconds: float) -> None:
                is_counted = self._is_the_game_asking() and seconds >= 0
                (self.wait if is_counted else real_sleep)(seconds)

            time.sleep = Builtin(sleep, real_sleep)

    def _reader(
        self, name: str, real: Callable[[], float], start: float, in_ns: Callable[[], int] | None
    ) -> Builtin:
        def read() -> float:
            if not self._is_the_game_asking():
                return (in_ns or real)()
            seconds = self.read(name, real, start)
            return int(seconds * 1e9) if in_ns else seconds

        return Builtin(read, in_ns or real)
