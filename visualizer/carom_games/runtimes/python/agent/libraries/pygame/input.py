"""pygame's events, keys and mouse: taped by hand, made by the autopilot, or replayed."""

from __future__ import annotations

from functools import partial
from typing import Any, Callable, Iterable, Iterator

from ...controls import Controls
from ...session import Session
from ...wrapping import Builtin, ignore
from .frame_boundaries import boundaries_of

_BUSY = 30
"""A game that asks more often than this in one frame is waiting in a loop."""
_PLAIN = (int, float, str, bool, type(None))


class _Keys:
    def __init__(self, held: Iterable[int]) -> None:
        self._held = frozenset(held)

    def __getitem__(self, key: int) -> bool:
        return key in self._held

    def __len__(self) -> int:
        return 512

    def __iter__(self) -> Iterator[bool]:
        return (n < len(self._held) for n in range(len(self)))


def _as_data(event: Any) -> list[Any]:
    return [
        event.type,
        {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in event.dict.items()
            if all(type(v) in _PLAIN for v in (value if isinstance(value, tuple) else (value,)))
        },
    ]


def _kinds(given: Any) -> Any:
    return given if given is None or hasattr(given, "__len__") else (given,)


class Input:
    def __init__(self, session: Session, pygame: Any) -> None:
        self._session, self._tape, self._pygame = session, session.tape, pygame
        self._codes = {n[2:].lower(): v for n, v in vars(pygame).items() if n.startswith("K_")}
        self._queue: list[Any] = []
        """The autopilot's events, and those of timers."""
        self._posted: list[Any] = []
        self._posted_counts: dict[int, int] = {}
        """By hand: of each kind, how many of the game's own events are on their way."""
        self._pumps = 0, 0
        self._real_keys = getattr(pygame.key, "get_just_pressed", pygame.key.get_pressed)
        self.resize: Callable[[Any], object] = ignore
        self._timers: dict[int, list[Any]] = {}
        self._before = Controls()
        self._rel_from: tuple[float, float] | None = None

    def install(self) -> None:
        pygame, session = self._pygame, self._session
        event, key, mouse = pygame.event, pygame.key, pygame.mouse
        if session.by_hand:
            self._tape_events(event)
        else:
            session.on_controls = self._make_events
            event.get, event.poll, event.wait = self._get, self._poll, self._wait
            event.peek, event.clear, event.post = self._peek, self._clear, self._post
            pygame.time.set_timer = self._set_timer
        event.pump = Builtin(partial(self._pump, event.pump), event.pump)
        for name, held in (
            ("get_pressed", lambda: session.controls.keys),
            ("get_just_pressed", lambda: session.controls.keys - self._before.keys),
            ("get_just_released", lambda: self._before.keys - session.controls.keys),
        ):
            if hasattr(key, name):
                setattr(key, name, self._keys(name[4:], getattr(key, name), held))
        self._state(key, "get_mods", "modifiers", int)
        self._state(key, "get_focused", "key focus", lambda: True)
        self._state(mouse, "get_focused", "mouse focus", lambda: True)
        self._state(mouse, "get_pos", "mouse", self._mouse)
        self._state(mouse, "get_rel", "mouse motion", self._mouse_motion)
        self._state(
            mouse, "get_pressed", "buttons", lambda: (session.controls.button, False, False)
        )
        for name in ("get_just_pressed", "get_just_released"):
            if hasattr(mouse, name):
                self._state(mouse, name, f"buttons {name[4:]}", partial(self._clicks, name))

    def _pump(self, real: Any) -> None:
        session = self._session
        boundaries_of(session).note("events")
        real()
        frame, count = self._pumps
        self._pumps = session.frame, count + 1 if frame == session.frame else 0
        if self._pumps[1] > _BUSY and not session.by_hand:
            session.wait_for_input()

    def _clicks(self, name: str) -> tuple[bool, ...]:
        now, before = self._session.controls.button, self._before.button
        return now != before and now == name.endswith("pressed"), False, False, False, False

    def _state(self, owner: Any, name: str, channel: str, automatic: Any) -> None:
        real, by_hand = getattr(owner, name), self._session.by_hand

        def get(*args: Any, **options: Any) -> Any:
            read = (lambda: real(*args, **options)) if by_hand else automatic
            value = self._tape.state(channel, read)
            return tuple(value) if isinstance(value, list) else value

        setattr(owner, name, Builtin(get, real))

    def _mouse(self) -> tuple[float, float]:
        _, _, width, height = self._session.window
        return self._session.controls.mouse or (int(width) // 2, int(height) // 2)

    def _mouse_motion(self) -> tuple[float, float]:
        (x, y), self._rel_from = self._rel_from or self._mouse(), self._mouse()
        return self._rel_from[0] - x, self._rel_from[1] - y

    def _keys(self, channel: str, real: Any, held: Any) -> Any:
        last: list[Any] = [(), []]

        def by_hand() -> Any:
            keys = real()
            if tuple.__ne__(keys, last[0]):
                last[:] = keys, sorted({code for code in self._codes.values() if keys[code]})
            self._tape.state(channel, lambda: last[1])
            return keys

        def automatic() -> list[int]:
            return sorted(self._codes[name] for name in held() if name in self._codes)

        if self._session.by_hand:
            return Builtin(by_hand, real)
        return Builtin(lambda: _Keys(self._tape.state(channel, automatic)), real)

    # By hand

    def look_for_f9(self) -> None:
        """For a game that never asks for the events of keys."""
        if self._real_keys()[self._pygame.K_F9]:
            self._session.note_f9()

    def _tape_events(self, module: Any) -> None:
        get, poll, wait, peek, post = module.get, module.poll, module.wait, module.peek, module.post
        pygame, clear, counts = self._pygame, module.clear, self._posted_counts

        def is_outer(event: Any) -> bool:
            """What the game posts, it will post again in a replay."""
            if not counts.get(event.type):
                return bool(event.type)
            counts[event.type] -= 1
            return False

        def note(events: list[Any]) -> list[Any]:
            boundaries_of(self._session).note("events")
            outer = list(filter(is_outer, events))
            self._tape.once("events", lambda: [_as_data(event) for event in outer])
            if any(e.type == pygame.KEYDOWN and e.key == pygame.K_F9 for e in outer):
                self._session.note_f9()
            return events

        def posting(event: Any) -> Any:
            is_posted = post(event)
            is_own = event.type >= pygame.USEREVENT and self._session.clock.is_games_thread()
            if is_own and is_posted is not False:
                counts[event.type] = counts.get(event.type, 0) + 1
            return is_posted

        def clearing(eventtype: Any = None, *args: Any, **options: Any) -> None:
            clear(eventtype, *args, **options)
            for kind in list(counts) if eventtype is None else _kinds(eventtype):
                counts.pop(kind, None)

        def peeking(*args: Any, **options: Any) -> Any:
            found = peek(*args, **options)
            self._tape.state("peek", lambda: bool(found))
            return found

        module.get = Builtin(lambda *args, **options: note(get(*args, **options)), get)
        module.poll = Builtin(lambda: note([poll()])[0], poll)
        module.wait = Builtin(lambda *args, **options: note([wait(*args, **options)])[0], wait)
        module.peek, module.post, module.clear = peeking, posting, clearing

    # With no window

    def _post(self, event: Any) -> bool:
        if event.type >= self._pygame.USEREVENT and self._session.clock.is_games_thread():
            self._posted.append(event)
        elif not self._tape.plays:  # the tape has it, among the player's own
            self._queue.append(event)
        return True

    def _set_timer(self, event: Any, millis: int, loops: int = 0, once: bool = False) -> None:
        event = self._pygame.event.Event(event) if isinstance(event, int) else event
        self._timers.pop(event.type, None)
        if millis > 0 and not self._tape.plays:
            due = self._session.clock.now + millis / 1000
            self._timers[event.type] = [event, due, millis / 1000, 1 if once else int(loops)]

    def _run_timers(self) -> None:
        for kind, timer in list(self._timers.items()):
            event, due, interval, loops = timer
            if due <= self._session.clock.now:
                self._queue.append(event)
                timer[1], timer[3] = max(due + interval, self._session.clock.now), loops - 1
                if loops == 1:
                    del self._timers[kind]

    def _take(self, wanted: Any, most: int | None = None) -> list[Any]:
        def from_queue() -> list[Any]:
            self._run_timers()
            return [_as_data(event) for event in _remove(self._queue, wanted, most)]

        boundaries_of(self._session).note("events")
        if self._tape.count("events") > _BUSY:
            self._session.wait_for_input()
        make = self._pygame.event.Event
        events = [
            make(kind, {n: tuple(v) if isinstance(v, list) else v for n, v in values.items()})
            for kind, values in self._tape.once("events", from_queue)
        ]
        for event in events:
            if event.type == self._pygame.VIDEORESIZE:
                self.resize(event.size)
        return events if events and most else _remove(self._posted, wanted, most) + events

    def _get(self, eventtype: Any = None, pump: bool = True, exclude: Any = None) -> list[Any]:
        kinds, excluded = _kinds(eventtype), _kinds(exclude) or ()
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

    def _peek(self, eventtype: Any = None, pump: bool = True) -> bool:
        kinds = _kinds(eventtype)
        waiting = (*self._queue, *self._posted)
        return bool(
            self._tape.state("peek", lambda: any(not kinds or e.type in kinds for e in waiting))
        )

    def _clear(self, eventtype: Any = None, pump: bool = True) -> None:
        kinds = _kinds(eventtype)
        for events in (self._queue, self._posted):
            _remove(events, lambda kind: kinds is None or kind in kinds, None)

    def _make_events(self, old: Controls, new: Controls) -> None:
        self._before = old
        if new == old:
            return
        pygame, make, queue = self._pygame, self._pygame.event.Event, self._queue
        for kind, names in (
            (pygame.KEYUP, old.keys - new.keys),
            (pygame.KEYDOWN, new.keys - old.keys),
        ):
            for name in sorted(names & self._codes.keys()):
                text = {"space": " ", "return": "\r"}.get(name, name if len(name) == 1 else "")
                queue.append(make(kind, key=self._codes[name], mod=0, unicode=text, scancode=0))
        if new.mouse and new.mouse != old.mouse:
            (x, y), (old_x, old_y) = new.mouse, old.mouse or new.mouse
            buttons = int(old.button), 0, 0
            queue.append(
                make(pygame.MOUSEMOTION, pos=(x, y), rel=(x - old_x, y - old_y), buttons=buttons)
            )
        if new.button != old.button:
            kind = pygame.MOUSEBUTTONDOWN if new.button else pygame.MOUSEBUTTONUP
            queue.append(make(kind, pos=self._mouse(), button=1))
        del queue[:-128]  # a game may never ask for some kinds


def _remove(events: list[Any], wanted: Any, most: int | None) -> list[Any]:
    taken = [event for event in events if wanted(event.type)][:most]
    if taken:
        events[:] = [event for event in events if not any(event is t for t in taken)]
    return taken
