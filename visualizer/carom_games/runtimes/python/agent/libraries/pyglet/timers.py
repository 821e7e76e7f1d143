"""The functions that are scheduled on pyglet's clock, and which of them end a frame.

Under `app.run`, a frame ends with each function that the game has scheduled, or else with
`on_draw`. In arcade it ends with the window's update. A game's own loop ends it at `flip`.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, Callable

from ...clock import FRAME
from ...own_code import is_own, is_own_class
from ...session import Session
from ..callbacks import Timer, callbacks_of, name_of
from .loop import loop_of

_NEVER_REACH_THE_GAME = ("pyglet.app", "pyglet.input", "pyglet.media", "pyglet.text", "pyglet.libs")
_ARCADE_UPDATES = ("_dispatch_updates", "_dispatch_frame")
_SLOWEST_STEP = 0.11
"""Seconds. A slower timer does not move the ball."""
_ROUNDING = 1e-9


def is_own_function(function: Any) -> bool:
    while isinstance(function, partial):
        function = function.func
    code = getattr(function, "__code__", None)
    return is_own(code.co_filename) if code else is_own_class(type(function))


@dataclass(eq=False)
class _Scheduled:
    clock: Any
    function: Any
    seconds: float
    timer: Timer
    stand_in: Callable[[float], None]
    """What pyglet's own clock is given, by hand."""
    is_own: bool
    is_arcade_update: bool
    waited: float = 0.0
    """Seconds since its last call, on a clock that the game ticks."""


class Timers:
    def __init__(self, session: Session) -> None:
        self._session, self._callbacks = session, callbacks_of(session)
        self._loop = loop_of(session)
        self._scheduled: list[_Scheduled] = []
        self._has_repeated = False
        self.draw = Timer("timer on_draw", lambda dt: None, FRAME, 0.0, True)
        self.handles_updates: Callable[[], bool] = lambda: False
        """Says whether an arcade game has an `on_update`, or the like."""

    def install(self, module: Any) -> None:
        self._module, clock = module, module.Clock
        self._unschedule = clock.unschedule
        self._session.rewinder.keep(self, module.get_default())
        clock.schedule = self._scheduling(clock.schedule, has_time=False, repeats=True)
        clock.schedule_once = self._scheduling(clock.schedule_once, has_time=True, repeats=False)
        for name in ("schedule_interval", "schedule_interval_soft"):
            setattr(clock, name, self._scheduling(getattr(clock, name), True, True))
        clock.unschedule = lambda clock, func: self._cancel(clock, func)
        self._adapt_ticks(clock)
        for name, counted in (
            ("get_fps", 60.0),
            ("get_frequency", 60.0),
            ("get_sleep_time", FRAME),
        ):
            if hasattr(clock, name):
                setattr(clock, name, self.measuring(getattr(clock, name), counted))
        if not self._session.by_hand:
            wait = self._session.clock.wait
            clock.sleep = staticmethod(lambda microseconds: wait(microseconds / 1e6))

    def measuring(self, real: Any, counted: float) -> Any:
        """Wrap a function that gives a rate or a length of time."""

        def measure(*args: Any, **options: Any) -> Any:
            read = partial(real, *args, **options)
            clock = self._session.clock
            return read() if self._loop.is_idle else clock.measure(real.__name__, read, counted)

        return measure

    def _scheduling(self, real: Any, has_time: bool, repeats: bool) -> Any:
        by_hand = self._session.by_hand

        def schedule(clock: Any, func: Any, *args: Any, **options: Any) -> None:
            if str(getattr(func, "__module__", "")).startswith(_NEVER_REACH_THE_GAME):
                if by_hand:
                    real(clock, func, *args, **options)
                return
            times = [options.pop(n) for n in ("interval", "delay") if has_time and n in options]
            if has_time and not times:
                times, args = [args[0]], args[1:]
            seconds = times[0] if times else 0
            added = self._add(clock, func, seconds, repeats, lambda dt: func(dt, *args, **options))
            if by_hand:
                real(clock, added.stand_in, *times)

        return schedule

    def _add(
        self, clock: Any, function: Any, seconds: float, repeats: bool, call: Callable[..., Any]
    ) -> _Scheduled:
        callbacks, loop = self._callbacks, self._loop

        def call_game(dt: float) -> None:
            if not repeats:
                self._scheduled.remove(added)
            loop.call_game(call, dt)
            if added.is_arcade_update:  # the game may have shown another view
                self._choose_frame_ends()

        def stand_in(dt: float) -> None:
            if loop.is_running:
                callbacks.fire_timer(timer, dt)

        interval = seconds or FRAME
        due = self._session.clock.now + interval
        timer = Timer(name_of(function), call_game, interval, due, repeats, ends_frame=False)
        is_update = getattr(function, "__name__", "") in _ARCADE_UPDATES
        is_games = is_own_function(function) and not is_update
        added = _Scheduled(clock, function, seconds, timer, stand_in, is_games, is_update)
        self._scheduled.append(added)
        callbacks.keep_owner(function)
        if clock is self._module.get_default():
            callbacks.timers.append(timer)
            self._has_repeated |= repeats and is_games
        if is_games or is_update:
            self._choose_frame_ends()
        return added

    def _cancel(self, clock: Any, function: Any) -> None:
        self._unschedule(clock, function)
        for one in [s for s in self._scheduled if s.clock is clock and s.function == function]:
            self._scheduled.remove(one)
            self._unschedule(clock, one.stand_in)
            self._drop_timer(one.timer)

    def _drop_timer(self, timer: Timer) -> None:
        if timer in self._callbacks.timers:
            self._callbacks.timers.remove(timer)

    def _choose_frame_ends(self) -> None:
        updates = [one for one in self._scheduled if one.is_arcade_update]
        has_own_step = any(
            one.is_own and one.timer.repeats and one.seconds <= _SLOWEST_STEP
            for one in self._scheduled
        )
        update = updates[-1] if updates and (not has_own_step or self.handles_updates()) else None
        for one in self._scheduled:
            one.timer.ends_frame = one is update if update else one.is_own
        self.draw.ends_frame = not (updates or self._has_repeated)

    def _adapt_ticks(self, kind: Any) -> None:
        """`tick` is these two calls. The time between ticks is taped, and decides what is due."""
        session, loop = self._session, self._loop
        update_time, call_scheduled = kind.update_time, kind.call_scheduled_functions

        def updating(clock: Any) -> Any:
            if loop.is_idle:
                return update_time(clock)
            before = getattr(clock, "_counted_at", None)
            if before == session.clock.now and not loop.is_running:  # the game waits for time
                session.clock.wait(FRAME)
            clock._counted_at = now = session.clock.now
            counted = 0.0 if before is None else now - before
            dt = session.clock.measure("tick", lambda: round(update_time(clock), 6), counted)
            if not loop.is_running:
                session.clock.seconds_in_tick = dt
            return dt

        def calling(clock: Any, dt: float) -> Any:
            if loop.is_idle:
                return call_scheduled(clock, dt)
            with self._callbacks.deferring():
                call_scheduled(clock, dt)
            if not (loop.is_running and clock is self._module.get_default()):
                self._call_due(clock, dt)
            return True

        kind.update_time, kind.call_scheduled_functions = updating, calling

    def _call_due(self, clock: Any, dt: float) -> None:
        for one in [one for one in self._scheduled if one.clock is clock]:
            one.waited += dt
            if one.waited >= one.seconds - _ROUNDING and one in self._scheduled:
                waited, one.waited = one.waited, 0.0
                if not one.timer.repeats:
                    self._drop_timer(one.timer)
                one.timer.call(waited)


@lru_cache(maxsize=None)
def timers_of(session: Session) -> Timers:
    return Timers(session)
