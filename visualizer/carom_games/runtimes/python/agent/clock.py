"""The game's time. By hand it is real, and taped. In an automatic game it is counted by frames."""

from __future__ import annotations

import sys
import threading
import time
from types import FrameType
from typing import Any, Callable

from .own_code import is_own
from .tape import Tape
from .time_zone import TimeZone
from .wrapping import Builtin

FRAME = 1 / 60
_BUSY = 50
"""A game that reads the time more often than this in one frame is waiting in a loop."""
EPOCH = 1_700_000_000.0
"""The date at which counted time begins."""
_MAIN = {"time": EPOCH, "monotonic": 1000.0, "perf_counter": 1000.0}
_STARTS = {**_MAIN, "process_time": 1.0, "thread_time": 1.0, "clock_gettime": 1000.0}
_GENERATED = "<string>"
"""The file of a dataclass's __init__, which calls each `default_factory`."""
real_time = time.monotonic


class Clock:
    def __init__(self, tape: Tape, is_real: bool, is_taped: bool) -> None:
        self._tape, self.is_real, self._is_taped = tape, is_real, is_taped
        self.now = 0.0
        """Counted seconds."""
        self._frame_began = 0.0
        self._reads = self._side_reads = 0
        self._offsets: dict[str, float] = {}
        self._zone = TimeZone(tape, is_real)
        self.seconds_in_tick = 0.0
        """What the game was last told that a frame took."""
        self.thread = threading.get_ident()
        """The one that ends the frames."""

    def is_games_thread(self) -> bool:
        return threading.get_ident() == self.thread

    def is_game_calling(self, caller: FrameType) -> bool:
        """Tell the game's own code from libraries and other threads, which keep the real time."""
        if caller.f_code.co_filename == _GENERATED and caller.f_back:
            caller = caller.f_back
        return self.is_games_thread() and is_own(caller.f_code.co_filename)

    def read(self, channel: str, real: Callable[[], float], start: float = 0.0) -> float:
        """Read one of the main clocks, in seconds."""
        self._reads += 1
        return self._read(channel, real, start, self._reads)

    def read_aside(self, channel: str, real: Callable[[], float], start: float = 0.0) -> float:
        """Read another clock, such as the date. The main clocks' readings do not depend on it."""
        self._side_reads += 1
        return self._read(channel, real, start, self._side_reads)

    def _read(self, channel: str, real: Callable[[], float], start: float, reads: int) -> float:
        if start == EPOCH:
            self._zone.follow_tape()
        if self.is_real:
            digits = 6 if reads < _BUSY else 3
            return float(self._tape.state(channel, lambda: round(real(), digits)))
        if reads > _BUSY:
            self.now += 0.001
        if self._is_taped and not self._tape.is_over:
            seconds = self._tape.state(channel, lambda: None)
            if seconds is not None:
                self._offsets[channel] = seconds - self.now
                return float(seconds)
        # No two readings are equal, since games divide by their difference.
        return self._offsets.get(channel, start) + self.now + 1e-6 * min(reads, _BUSY)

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
        self._frame_began, self._reads, self._side_reads = self.now, 0, 0

    def install(self) -> None:
        if not self.is_real:
            self._zone.follow_tape()
            self._count_sleep()
        for name, start in _STARTS.items():
            if hasattr(time, name):
                real, in_ns = getattr(time, name), getattr(time, f"{name}_ns")
                setattr(time, name, self._reader(name, real, start, None))
                setattr(time, f"{name}_ns", self._reader(name, real, start, in_ns))

    def _count_sleep(self) -> None:
        real_sleep = time.sleep

        def sleep(seconds: float) -> None:
            is_counted = self.is_game_calling(sys._getframe(2)) and seconds >= 0
            (self.wait if is_counted else real_sleep)(seconds)

        time.sleep = Builtin(sleep, real_sleep)

    def _reader(
        self, name: str, real: Callable[..., float], start: float, in_ns: Callable[..., int] | None
    ) -> Builtin:
        def read(*clock_id: int) -> float:
            caller = sys._getframe(2)
            if not self.is_game_calling(caller):
                return (in_ns or real)(*clock_id)
            if name in _MAIN and caller.f_code.co_filename != _GENERATED:
                seconds = self.read(name, real, start)
            else:
                is_date = clock_id and clock_id[0] == time.CLOCK_REALTIME
                channel = " ".join(map(str, ("clock", name, *clock_id)))
                seconds = self.read_aside(
                    channel, lambda: real(*clock_id), EPOCH if is_date else start
                )
            return int(seconds * 1e9) if in_ns else seconds

        return Builtin(read, in_ns or real)
