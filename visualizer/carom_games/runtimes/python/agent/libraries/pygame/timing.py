"""`pygame.time`: real and taped by hand, and else counted."""

from __future__ import annotations

from typing import Any

from ...session import Session
from ...wrapping import Builtin
from .frame_boundaries import boundaries_of


def adapt_time(session: Session, pygame: Any) -> None:
    clock, time = session.clock, pygame.time
    real_clock, real_ticks = time.Clock, time.get_ticks

    class Clock:
        """Its names are private, and it needs no __init__, for the sake of a game's subclass."""

        __real: Any
        __last: int
        __ticked_at: float

        def __new__(cls, *args: Any, **options: Any) -> Any:
            self = super().__new__(cls)
            self.__real, self.__last, self.__ticked_at = real_clock(), 0, clock.now
            return self

        def __repr__(self) -> str:
            return f"<Clock(fps={self.get_fps():.2f})>"

        def tick(self, framerate: float = 0) -> int:
            return self.__tick(self.__real.tick, framerate)

        def tick_busy_loop(self, framerate: float = 0) -> int:
            return self.__tick(self.__real.tick_busy_loop, framerate)

        def __tick(self, real: Any, framerate: float) -> int:
            if session.frame and not clock.is_games_thread():
                return int(real(framerate))
            least = max(1, round(1000 / (framerate or 60)))
            counted = max(least, round(1000 * (clock.now - self.__ticked_at)))
            self.__last = int(clock.measure("tick", lambda: real(framerate), counted))
            clock.wait(self.__ticked_at + counted / 1000 - clock.now)
            self.__ticked_at, clock.seconds_in_tick = clock.now, self.__last / 1000
            boundaries_of(session).note("tick")
            return self.__last

        def get_time(self) -> int:
            return self.__last

        def get_rawtime(self) -> int:
            return int(clock.measure("raw time", self.__real.get_rawtime, self.__last))

        def get_fps(self) -> float:
            counted = 1000 / self.__last if self.__last else 0
            return float(clock.measure("fps", self.__real.get_fps, counted))

    def get_ticks() -> int:
        if not clock.is_games_thread():
            return int(real_ticks())
        return round(1000 * clock.read("ticks", lambda: real_ticks() / 1000))

    def wait(real: Any) -> Any:
        def waiting(milliseconds: int) -> int:
            if not clock.is_games_thread():
                return int(real(milliseconds))
            clock.wait(milliseconds / 1000)
            return int(clock.measure("wait", lambda: real(milliseconds), max(0, milliseconds)))

        return Builtin(waiting, real)

    time.Clock, time.wait, time.delay = Clock, wait(time.wait), wait(time.delay)
    time.get_ticks = Builtin(get_ticks, real_ticks)
    if hasattr(pygame, "Clock"):
        pygame.Clock = Clock
