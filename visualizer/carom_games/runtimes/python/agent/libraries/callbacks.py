"""For libraries that call the game: its timers and input handlers, in an order that is taped.

A frame ends when a timer's function returns, or when the game asks for the window to be updated.
With no window, the library's own loop never runs, and `loop` stands in for it.
"""

from __future__ import annotations

import contextlib
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, Callable, Iterator

from ..own_code import is_own_class
from ..session import Session
from ..tape import has_text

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
        self.guarded: Callable[[Callable[[], object]], object] = lambda call: call()
        """With no window: makes a call as the library would, which may catch its errors."""
        self._depth = 0
        """Of callbacks and updates that run within each other. It tells a replay where to call."""
        self._is_updating = self._defers = False
        self._deferred: list[Callable[[], object]] = []
        session.rewinder.keep(self)

    def keep_owner(self, function: Any) -> None:
        """The game's object may be in no variable, as after `Game(root)`."""
        owner = getattr(function, "__self__", None)
        if owner is not None and is_own_class(type(owner)):
            self._session.variables.roots[type(owner).__name__] = owner

    @property
    def can_go_on(self) -> bool:
        """Will anything but a key move the game?"""
        return bool(self.timers) or self._is_updating or self._session.tape.has_more()

    def forget(self) -> None:
        """The last window is gone."""
        self.is_quitting = True
        for pending in (self.timers, self.inputs, self._deferred):
            pending.clear()

    def fire(self, name: str, arguments: Any, call: Callable[[], Any], ends_frame: bool) -> Any:
        if self._defers:
            self._deferred.append(partial(self.fire, name, arguments, call, ends_frame))
            return None
        session, was_in_timer = self._session, self.is_in_timer
        session.tape.note_callback(self._depth, name, arguments, has_text(arguments))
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
            self.guarded(self._deferred.pop(0))

    def update(self, real: Callable[[], object]) -> None:
        """The game ends a frame itself, and lets the callbacks that are due run."""
        session = self._session
        session.end_frame()
        before, self._is_updating = self._is_updating, True
        self._depth += 1
        try:
            if session.by_hand:
                self.fire_deferred()
                real()
            elif session.tape.plays and not session.tape.is_over:
                self._play()
            else:
                self._fire_inputs()
                timers = sorted(self.timers, key=lambda t: t.due) if self._depth == 1 else []
                for timer in timers:
                    if timer.due <= session.clock.now:
                        self.guarded(partial(self.fire_timer, timer))
        finally:
            self._depth -= 1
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
        self.is_quitting = False  # it ends only the innermost loop

    def _fire_timers_of_frame(self) -> None:
        session = self._session
        frame, until = session.frame, session.clock.now + _LONGEST_FRAME
        while self.timers and session.frame == frame and not self.is_quitting:
            timer = min(self.timers, key=lambda timer: timer.due)
            if timer.due > until:
                return
            self.guarded(partial(self.fire_timer, timer))

    def _play(self) -> None:
        session = self._session
        frame = session.frame
        while session.frame == frame and (callback := session.tape.next_callback(self._depth)):
            name, arguments = callback
            if name in self.handlers:
                self.guarded(partial(self.handlers[name], arguments))
            elif name.startswith("timer ") and self.timers:
                name, _, rank = name.partition("#")
                # Changed code may have given the function another name.
                named = [timer for timer in self.timers if timer.name == name] or self.timers
                timer = named[min(int(rank) if rank.isdigit() else 0, len(named) - 1)]
                self.guarded(partial(self.fire_timer, timer, arguments))

    def _fire_inputs(self) -> None:
        while self.inputs:
            name, arguments = self.inputs.pop(0)
            if name in self.handlers:
                self.guarded(partial(self.handlers[name], arguments))

    def fire_timer(self, timer: Timer, seconds: float | None = None) -> None:
        """The tape tells timers of one name apart by the order in which they were set."""
        if self._defers:
            self._deferred.append(partial(self.fire_timer, timer, seconds))
            return
        if timer not in self.timers:  # it was cancelled
            return
        rank = [other for other in self.timers if other.name == timer.name].index(timer)
        clock, name = self._session.clock, timer.name + f"#{rank}" * bool(rank)
        clock.wait(timer.due - clock.now)
        if timer.repeats:
            timer.due = clock.now + timer.interval
        else:
            self.timers.remove(timer)
        dt = timer.interval if seconds is None else seconds
        if timer.ends_frame:
            clock.seconds_in_tick = dt
        self.fire(name, seconds, lambda: timer.call(dt), timer.ends_frame)


@lru_cache(maxsize=None)
def callbacks_of(session: Session) -> Callbacks:
    return Callbacks(session)
