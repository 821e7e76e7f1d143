"""The event queue of an unattended game. It gives the tape's events, or else Carom's own."""

from __future__ import annotations

from typing import Any, Callable, NamedTuple

from ...session import Session
from ...tape import has_text, never
from .event_data import EventData, types_in
from .frame_boundaries import boundaries_of
from .taping import replace_function

BUSY = 30
"""A game that asks more often than this in one frame is waiting in a loop."""
_LONGEST_QUEUE = 128
"""A game may never ask for some types."""
Wanted = Callable[[int], bool]


class _Timer(NamedTuple):
    event: Any
    due: float
    interval: float
    loops: int
    """0 is for ever."""


class EventQueue:
    def __init__(self, session: Session, pygame: Any, data: EventData) -> None:
        self._session, self._tape, self._pygame, self._data = session, session.tape, pygame, data
        self._waiting: list[Any] = []
        """The events of the autopilot, of timers and of sounds."""
        self._posted: list[Any] = []
        """The game's own, which are not taped."""
        self._timers: dict[int, _Timer] = {}
        self._blocks_all = False
        self._exceptions: set[int] = set()
        """The types that are blocked, or, if all are, those that are allowed."""
        self._pumps = 0, 0
        self._first_type = self._types_made = 0
        self.sources: list[Callable[[], None]] = [self._run_timers]
        """Each is called to add the events that have come due."""
        self.listeners: list[Callable[[list[Any]], None]] = []
        """Each is called with the events from outside, whenever the game has asked for some."""

    def install(self) -> None:
        module = self._pygame.event
        self._real_peek, self._real_pump = module.peek, module.pump
        for name in ("get", "poll", "wait", "peek", "clear", "post", "pump", "get_blocked"):
            replace_function(module, name, getattr(self, f"_{name}"))
        replace_function(module, "set_blocked", lambda types: self._set_blocked(types, True))
        replace_function(module, "set_allowed", lambda types: self._set_blocked(types, False))
        replace_function(self._pygame.time, "set_timer", self._set_timer)
        self._first_type = module.custom_type()
        replace_function(module, "custom_type", self._custom_type)

    def add(self, kind: int, /, **values: Any) -> None:
        """Add an event from outside, unless the tape gives those."""
        self._add(self._pygame.event.Event(kind, values))

    def add_input(self, kind: int, **values: Any) -> None:
        """Add an event of the keyboard or the mouse, which names the window that has the focus."""
        self.add(kind, **values, window=next(iter(self._data.open_windows()), None))

    def _add(self, event: Any) -> None:
        if not (self._tape.plays or self._is_blocked(event.type)):
            self._waiting.append(event)
            del self._waiting[:-_LONGEST_QUEUE]

    def reset(self) -> None:
        """Forget everything, as `pygame.quit` does."""
        self._timers.clear()
        self._types_made = 0
        self._clear()
        self._set_blocked(None, False)

    def _post(self, event: Any) -> bool:
        if self._is_blocked(event.type):
            return False
        if event.type >= self._pygame.USEREVENT and self._session.clock.is_games_thread():
            self._posted.append(event)
        else:
            self._add(event)
        return True

    def _custom_type(self) -> int:
        """Count them here, where a rewind can put the count back."""
        self._types_made += 1
        return self._first_type + self._types_made - 1

    def _is_blocked(self, kind: int) -> bool:
        return self._blocks_all != (kind in self._exceptions)

    def _get_blocked(self, types: Any) -> bool:
        return any(map(self._is_blocked, types_in(types)))

    def _set_blocked(self, types: Any, is_blocked: bool) -> None:
        if types is None:
            self._blocks_all, self._exceptions = is_blocked, set()
        elif is_blocked == self._blocks_all:
            self._exceptions.difference_update(types_in(types))
        else:
            self._exceptions.update(types_in(types))
        _remove(self._waiting, self._is_blocked)

    def _set_timer(self, event: Any, millis: int, loops: int = 0, once: bool = False) -> None:
        if isinstance(event, int):
            event = self._pygame.event.Event(event)
        else:
            self._data.of_timers[event.type] = event.dict
        self._timers.pop(event.type, None)
        if millis > 0:
            due = self._session.clock.now + millis / 1000
            self._timers[event.type] = _Timer(event, due, millis / 1000, 1 if once else int(loops))

    def _run_timers(self) -> None:
        """They also run while the tape plays, so that they are in step if Carom takes over."""
        now = self._session.clock.now
        for kind, timer in list(self._timers.items()):
            if timer.due <= now:
                self._add(timer.event)
                due = max(timer.due + timer.interval, now)
                self._timers[kind] = timer._replace(due=due, loops=timer.loops - 1)
                if timer.loops == 1:
                    del self._timers[kind]

    def _gather(self) -> None:
        for source in self.sources:
            source()

    def _tell_listeners(self, events: list[Any]) -> None:
        for listener in self.listeners:
            listener(events)

    def _pump(self) -> None:
        session = self._session
        boundaries_of(session).note("events")
        self._real_pump()
        frame, count = self._pumps
        self._pumps = session.frame, count + 1 if frame == session.frame else 0
        if self._pumps[1] > BUSY:
            session.wait_for_input()
        self._tell_listeners([])

    def _take(self, wanted: Wanted, most: int | None = None) -> list[Any]:
        def from_queue() -> list[Any]:
            return list(map(self._data.pack, _remove(self._waiting, wanted, most)))

        boundaries_of(self._session).note("events")
        if self._tape.count("events") > BUSY:
            self._session.wait_for_input()
        self._gather()
        taped = self._tape.once("events", from_queue, self._has_games_text)
        events = [self._data.unpack(kind, values) for kind, values in taped]
        self._tell_listeners(events)
        return events if events and most else _remove(self._posted, wanted, most) + events

    def _has_games_text(self, events: list[Any]) -> bool:
        """Look for text that one of the game's threads has posted. The autopilot has no secrets."""
        return any(kind >= self._pygame.USEREVENT and has_text(values) for kind, values in events)

    def _get(self, eventtype: Any = None, pump: bool = True, exclude: Any = None) -> list[Any]:
        kinds, excluded = types_in(eventtype), types_in(exclude) or ()
        return self._take(lambda kind: (kinds is None or kind in kinds) and kind not in excluded)

    def _poll(self) -> Any:
        events = self._take(bool, 1)
        self._posted[:0] = events[1:]
        return events[0] if events else self._pygame.event.Event(0)

    def _wait(self, timeout: int = 0) -> Any:
        while True:
            event = self._poll()
            if event.type or timeout:
                self._session.clock.wait(0 if event.type else timeout / 1000)
                return event

    def _peek(self, eventtype: Any = None, pump: bool = True) -> Any:
        if self._tape.count("peek") > BUSY:
            self._session.wait_for_input()
        self._gather()
        kinds = types_in(eventtype)
        found = [e for e in (*self._posted, *self._waiting) if kinds is None or e.type in kinds]
        is_found = bool(self._tape.state("peek", lambda: bool(found)))
        if kinds is not None or isinstance(self._real_peek(), int):
            return is_found
        # With no types, pygame gives the event itself, and pygame-ce does not.
        blank = self._pygame.event.Event(self._pygame.USEREVENT if is_found else 0)
        first = found[0] if found else blank
        [taped] = self._tape.state("next event", lambda: [self._data.pack(first)], never)
        return self._data.unpack(*taped)

    def _clear(self, eventtype: Any = None, pump: bool = True) -> None:
        kinds = types_in(eventtype)
        self._gather()
        for events in (self._waiting, self._posted):
            _remove(events, lambda kind: kinds is None or kind in kinds)


def _remove(events: list[Any], wanted: Wanted, most: int | None = None) -> list[Any]:
    if not events:
        return []
    places = [place for place, event in enumerate(events) if wanted(event.type)][:most]
    return [events.pop(place - removed) for removed, place in enumerate(places)]
