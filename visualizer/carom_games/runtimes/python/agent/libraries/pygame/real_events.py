"""Tape the events that a person's play gives."""

from __future__ import annotations

from typing import Any, Callable

from ...session import Session
from .event_data import EventData, types_in
from .frame_boundaries import boundaries_of
from .privacy import PrivacyRule
from .taping import replace_function


def tape_events(
    session: Session,
    pygame: Any,
    data: EventData,
    note_key: Callable[[int], None],
    after_pump: Callable[[], None],
) -> None:
    module, tape, private = pygame.event, session.tape, PrivacyRule(pygame).has_private_event
    get, poll, wait, peek = module.get, module.poll, module.wait, module.peek
    post, clear, pump, set_timer = module.post, module.clear, module.pump, pygame.time.set_timer
    posted: dict[int, int] = {}  # of each type, how many of the game's own events are on their way

    def is_from_outside(event: Any) -> bool:
        """What the game posts, it will post again in a replay."""
        if not posted.get(event.type):
            return bool(event.type)
        posted[event.type] -= 1
        return False

    def note(events: list[Any]) -> list[Any]:
        boundaries_of(session).note("events")
        outer = list(filter(is_from_outside, events))
        tape.once("events", lambda: list(map(data.pack, outer)), private)
        for event in outer:
            if event.type == pygame.KEYDOWN and hasattr(event, "key"):
                note_key(event.key)
        after_pump()
        return events

    def pumping() -> None:
        boundaries_of(session).note("events")
        pump()
        after_pump()

    def posting(event: Any) -> Any:
        is_posted = post(event)
        is_own = event.type >= pygame.USEREVENT and session.clock.is_games_thread()
        if is_own and is_posted is not False:
            posted[event.type] = posted.get(event.type, 0) + 1
        return is_posted

    def clearing(eventtype: Any = None, *args: Any, **options: Any) -> None:
        clear(eventtype, *args, **options)
        for kind in list(posted) if eventtype is None else types_in(eventtype):
            posted.pop(kind, None)

    def peeking(*args: Any, **options: Any) -> Any:
        found = peek(*args, **options)
        tape.state("peek", lambda: bool(found))
        if not isinstance(found, int):
            tape.state("next event", lambda: [data.pack(found)], private)
        return found

    def setting_timer(event: Any, *args: Any, **options: Any) -> None:
        set_timer(event, *args, **options)
        if not isinstance(event, int):
            data.of_timers[event.type] = event.dict

    replace_function(module, "get", lambda *args, **options: note(get(*args, **options)))
    replace_function(module, "poll", lambda: note([poll()])[0])
    replace_function(module, "wait", lambda *args, **options: note([wait(*args, **options)])[0])
    replace_function(module, "pump", pumping)
    replace_function(module, "post", posting)
    replace_function(module, "clear", clearing)
    replace_function(module, "peek", peeking)
    replace_function(pygame.time, "set_timer", setting_timer)
