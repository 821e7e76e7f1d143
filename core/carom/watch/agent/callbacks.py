"""For libraries that call the game: its timers and input handlers, in an order that is taped.

A frame ends when a timer's function returns, or when the game asks for the window to be updated.
With no window, the library's own loop never runs, and `loop` stands in for it.
"""

from __future__ import annotations

import contextlib
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Callable, Iterator

from .own_code import is_own_class
from .session import Session

_LONGEST_FRAME = 0.11
"""Seconds. A longer wait is passed in empty frames, so that the autopilot has its turns."""


@dataclass(eq=False)
class Timer:
    name: str
    call: Callable[[float], object]
    """It is given the seconds since it was set."""
    interval: float
    due: float
    repeats: bool = False
    ends_frame: bool = True


def name_of(function: Any) -> str:
    return "timer " + getattr(function, "__qualname__", type(function).__name__)


class Callbacks:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.timers: list[Timer] = []
        self.handlers: dict[str, Callable[[Any], object]] = {}
        self.inputs: list[tuple[str, Any]] = []
        """The autopilot's, as a handler's name and its arguments."""
        self.is_quitting = self.is_in_timer = False
        self._depth = 0
        self._is_updating = self._defers = False
        self._deferred: list[tuple[Any, ...]] = []

    def keep_owner(self, function: Any) -> None:
        """The game's object may be in no variable, as after `Game(root)`."""
        owner = getattr(function, "__self__", None)
        if owner is not None and is_own_class(type(owner)):
            self._session.variables.roots[type(owner).__name__] = owner

    def fire(self, name: str, arguments: Any, call: Callable[[], Any], ends_frame: bool) -> Any:
        if self._defers:
            self._deferred.append((name, arguments, call, ends_frame))
            return None
        session, was_in_timer = self._session, self.is_in_timer
        session.tape.note_callback(self._depth, name, arguments)
        frame, self.is_in_timer = session.frame, was_in_timer or ends_frame
        self._depth += 1
        try:
            result = call()
        finally:
            self._depth -= 1
            self.is_in_timer = was_in_timer
        if not self._is_updating:
            if ends_frame and session.frame == frame:
                session.end_frame()
            if not self._depth:
                self.fire_deferred()
        return result

    @contextlib.contextmanager
    def deferring(self) -> Iterator[None]:
        """A library is updating the window in mid-frame. Callbacks wait for the next frame."""
        before, self._defers = self._defers, True
        try:
            yield
        finally:
            self._defers = before

    def fire_deferred(self) -> None:
        while self._deferred:
            self.fire(*self._deferred.pop(0))

    def update(self, real: Callable[[], object]) -> None:
        """The game ends a frame itself, and lets the callbacks that are due run."""
        session = self._session
        session.end_frame()
        before, self._is_updating = self._is_updating, True
        try:
            if session.by_hand:
                self.fire_deferred()
                real()
            elif session.tape.plays and not session.tape.is_over:
                self._play()
            else:
                self._fire_inputs()
                for timer in sorted(self.timers, key=lambda t: t.due) if not self._depth else ():
                    if timer.due <= session.clock.now and timer in self.timers:
                        self._fire_timer(timer)
        finally:
            self._is_updating = before

    def loop(self) -> None:
        session, self.is_quitting = self._session, False
        while not self.is_quitting:
            frame = session.frame
            if session.tape.plays and not session.tape.is_over:
                self._play()
            else:
                self._fire_inputs()
                self._fire_timers_of_frame()
            if session.frame == frame and not self.is_quitting:
                session.end_frame()

    def _fire_timers_of_frame(self) -> None:
        session = self._session
        frame, until = session.frame, session.clock.now + _LONGEST_FRAME
        while self.timers and session.frame == frame and not self.is_quitting:
            timer = min(self.timers, key=lambda timer: timer.due)
            if timer.due > until:
                return
            self._fire_timer(timer)

    def _play(self) -> None:
        session = self._session
        frame = session.frame
        while session.frame == frame and (callback := session.tape.next_callback(self._depth)):
            name, arguments = callback
            if name in self.handlers:
                self.handlers[name](arguments)
            elif name.startswith("timer ") and self.timers:
                # Changed code may have given the function another name.
                named = [timer for timer in self.timers if timer.name == name] or self.timers
                self._fire_timer(min(named, key=lambda timer: timer.due), arguments)

    def _fire_inputs(self) -> None:
        while self.inputs:
            name, arguments = self.inputs.pop(0)
            if name in self.handlers:
                self.handlers[name](arguments)

    def _fire_timer(self, timer: Timer, seconds: float | None = None) -> None:
        clock = self._session.clock
        clock.wait(timer.due - clock.now)
        if timer.repeats:
            timer.due = clock.now + timer.interval
        else:
            self.timers.remove(timer)
        dt = timer.interval if seconds is None else seconds
        if timer.ends_frame:
            clock.seconds_in_tick = dt
        self.fire(timer.name, seconds, lambda: timer.call(dt), timer.ends_frame)


@lru_cache(maxsize=None)
def callbacks_of(session: Session) -> Callbacks:
    return Callbacks(session)
