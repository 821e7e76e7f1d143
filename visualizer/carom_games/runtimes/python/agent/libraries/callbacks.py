"""For libraries that call the game: its timers and input handlers, in an order that is taped.

A frame ends when a timer's function returns, or when the game asks for the window to be updated.
With no window, the library's own loop never runs, and `loop` stands in for it.
"""

from __future__ import annotations

import contextlib
import math
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, Callable, Iterator

from ..own_code import is_own_class
from ..session import Session
from ..tape import has_text

_LONGEST_FRAME = 0.11
"""Seconds. A longer wait is passed in empty frames, so that the autopilot has its turns."""
_END_OF_WAIT = "end of wait"


@dataclass(eq=False)
class Timer:
    name: str
    call: Callable[[float], object]
    """It is given the seconds since it was set."""
    interval: float
    due: float
    """Infinite if only the tape may fire it."""
    repeats: bool = False
    ends_frame: bool = True


def name_of(function: Any) -> str:
    return "timer " + getattr(function, "__qualname__", type(function).__name__)


def _end_wait() -> None:
    """Stand for the tape's mark. Changed code may meet it outside any wait."""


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
        self._loop_depth: int | None = None
        """That of the innermost loop that stands in for the library's."""
        self._is_updating = self._defers = self._is_frame_due = False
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
        is_due = any(timer.due < math.inf for timer in self.timers)
        return is_due or self._is_updating or self._session.tape.has_more()

    def forget(self) -> None:
        """The last window is gone."""
        self.is_quitting = True
        for pending in (self.timers, self.inputs, self._deferred):
            pending.clear()

    def fire(
        self,
        name: str,
        arguments: Any,
        call: Callable[[], Any],
        ends_frame: bool,
        is_private: bool | None = None,
    ) -> Any:
        """Tape a callback and call it. By default, arguments with text in them are private."""
        if self._defers:
            self._deferred.append(partial(self.fire, name, arguments, call, ends_frame, is_private))
            return None
        session, was_in_timer = self._session, self.is_in_timer
        is_private = has_text(arguments) if is_private is None else is_private
        session.tape.note_callback(self._depth, name, arguments, is_private)
        frame, self.is_in_timer = session.frame, was_in_timer or ends_frame
        self._depth += 1
        try:
            result = call()
        finally:
            self._depth -= 1
            self.is_in_timer = was_in_timer
        if not self._is_updating:
            if ends_frame and session.frame == frame:
                if self._depth == self._loop_depth:
                    self._is_frame_due = True
                else:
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
            else:
                self._run_update()
        finally:
            self._depth -= 1
            self._is_updating = before

    def _run_update(self) -> None:
        session, is_taped = self._session, self._session.tape.has_frames_left
        frame = session.frame
        while (not is_taped or session.frame == frame) and (call := self._next_event()):
            self.guarded(call)
        if is_taped or self._depth > 1:
            return
        timers = sorted(self.timers, key=lambda timer: timer.due)
        while timers:  # a timer may end a frame, and a rewind cannot put a `for` back
            if (timer := timers.pop(0)).due <= session.clock.now:
                self.guarded(partial(self.fire_timer, timer))

    def loop(self) -> None:
        self.is_quitting = False
        while not self.is_quitting:
            self._run_frame(None)
        self.is_quitting = False  # it ends only the innermost loop

    def wait(self, real: Callable[[], object], is_over: Callable[[], bool]) -> None:
        """Run callbacks until `is_over`, as `real` does by hand. The tape marks where it ends."""
        if self._session.by_hand:
            self.fire_deferred()
            real()
        else:
            while not self._run_frame(is_over):
                pass
        self._session.tape.note_callback(self._depth, _END_OF_WAIT, None, False)

    def _run_frame(self, is_wait_over: Callable[[], bool] | None) -> bool:
        """Run callbacks until a frame ends. Return True if the loop or the wait ends first.

        A rewind needs the same stack at the end of each frame. So all callbacks are called from one
        line, and frames are ended from one other, whether or not the tape plays.
        """
        session = self._session
        frame, until = session.frame, session.clock.now + _LONGEST_FRAME
        outer, self._loop_depth = self._loop_depth, self._depth
        try:
            while session.frame == frame and not self._is_frame_due:
                call = self._next_event()
                if call is _end_wait and is_wait_over:
                    return True
                if call is None:
                    if is_wait_over is None and self.is_quitting:
                        return True
                    if session.tape.has_frames_left:
                        break
                    if is_wait_over and is_wait_over():
                        return True
                    timer = min(self.timers, key=lambda timer: timer.due, default=None)
                    if timer is None or timer.due > until:
                        break
                    call = partial(self.fire_timer, timer)
                self.guarded(call)
        finally:
            self._loop_depth = outer
        if session.frame == frame:
            self._is_frame_due = False
            session.end_frame()
        return False

    def _next_event(self) -> Callable[[], object] | None:
        """Take the tape's next call in this frame or, if no tape plays, the next input."""
        while True:
            if self._session.tape.has_frames_left:
                event = self._session.tape.next_callback(self._depth)
            else:
                event = list(self.inputs.pop(0)) if self.inputs else None
            if event is None:
                return None
            name, arguments = event
            if name == _END_OF_WAIT:
                return _end_wait
            if name in self.handlers:
                return partial(self.handlers[name], arguments)
            if name.startswith("timer ") and self.timers:
                return partial(self.fire_timer, self._find_timer(name), arguments)

    def _find_timer(self, taped: str) -> Timer:
        name, _, rank = taped.partition("#")
        named = [timer for timer in self.timers if timer.name == name]
        # Changed code may have moved the function, or given it another name.
        ending = "." + name.rpartition(".")[2]
        named = named or [timer for timer in self.timers if timer.name.endswith(ending)]
        named = named or self.timers
        return named[min(int(rank) if rank.isdigit() else 0, len(named) - 1)]

    def fire_timer(self, timer: Timer, seconds: float | None = None) -> None:
        """The tape tells timers of one name apart by the order in which they were set."""
        if self._defers:
            self._deferred.append(partial(self.fire_timer, timer, seconds))
            return
        if timer not in self.timers:  # it was cancelled
            return
        rank = [other for other in self.timers if other.name == timer.name].index(timer)
        clock, name = self._session.clock, timer.name + f"#{rank}" * bool(rank)
        clock.wait(timer.due - clock.now if timer.due < math.inf else 0)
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
