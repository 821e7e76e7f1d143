"""A pyglet window's events: taped by hand, and made from Carom's controls when unattended."""

from __future__ import annotations

import sys
from functools import partial
from typing import Any, Callable, List, Tuple

from ...clock import FRAME
from ...controls import Controls
from ...session import Session
from ..callbacks import callbacks_of
from .loop import loop_of
from .timers import timers_of
from .window import set_hidden_size

Event = Tuple[str, List[Any]]
"""Its name, with a number after it if it is for an older window; and its arguments."""

_KEY_EVENTS = ("on_key_press", "on_key_release", "on_text_motion", "on_text_motion_select")
_TAPED_IF_HANDLED = ("on_refresh", "on_expose", "on_move")
_TAPED = frozenset(
    (
        *_KEY_EVENTS,
        *_TAPED_IF_HANDLED,
        *(f"on_mouse_{n}" for n in ("motion", "drag", "press", "release", "scroll")),
        *("on_mouse_enter", "on_mouse_leave", "on_text", "on_file_drop", "on_close", "on_resize"),
        *("on_activate", "on_deactivate", "on_show", "on_hide", "on_draw"),
    )
)
_ARROWS = ("left", "right", "up", "down")
_PUBLIC_KEYS = (
    *map(str.upper, _ARROWS),
    *("SPACE", "RETURN", "NUM_ENTER", "ESCAPE", "PAUSE"),
    *(side + name for side in "LR" for name in ("SHIFT", "CTRL", "ALT")),
    *(f"F{n}" for n in range(1, 17)),
)
_TEXTS = {"space": " ", "return": "\r", "comma": ",", "period": ".", "slash": "/", "semicolon": ";"}
_SYMBOLS = {
    **{"leftbracket": "BRACKETLEFT", "rightbracket": "BRACKETRIGHT", "equals": "EQUAL"},
    **{"quote": "APOSTROPHE", "backquote": "GRAVE"},
}
_POLLS_IN_A_FRAME = 3
"""A game that calls `dispatch_events` more often, and draws nothing, is waiting for input."""


def _is_handled(window: Any, event: str) -> bool:
    return hasattr(window, event) or any(event in handlers for handlers in window._event_stack)


class Events:
    def __init__(self, session: Session) -> None:
        self._session, self._callbacks = session, callbacks_of(session)
        self._loop, self._draw = loop_of(session), timers_of(session).draw
        self._collected: list[Event] | None = None
        self._releases: dict[int, Event] = {}
        """The event that lets go of each key and mouse button that is down."""

    def install(self, module: Any) -> None:
        self._module, self._key = module, module.key
        self._public_keys = {getattr(module.key, name) for name in _PUBLIC_KEYS}
        dispatcher = sys.modules["pyglet.event"].EventDispatcher
        self._dispatch, self._poll = dispatcher.dispatch_event, module.Window.dispatch_events

        def dispatch_event(target: Any, event_type: str, *args: Any) -> Any:
            if event_type in _TAPED and target in self._loop.windows:
                return self._on_event(target, event_type, list(args))
            return self._dispatch(target, event_type, *args)

        dispatcher.dispatch_event = dispatch_event
        module.Window.dispatch_events = lambda window: self._dispatch_events(window)
        self._session.on_controls = self._make_inputs
        self._session.on_take_over.append(self._release_all)
        self._session.rewinder.keep(self)

    def _release_all(self) -> None:
        self._callbacks.inputs += self._releases.values()

    def _on_event(self, window: Any, event: str, args: list[Any]) -> Any:
        session, age = self._session, self._loop.windows.index(window)
        call = partial(self._deliver, window, event, args)
        if event == "on_draw":
            if self._loop.is_idle and not age:
                return self._callbacks.fire(self._draw.name, None, call, self._draw.ends_frame)
            return call()
        if event in _TAPED_IF_HANDLED and not _is_handled(window, event):
            return None
        if event == "on_key_press" and args[0] == self._key.F9 and session.by_hand:
            session.note_f9()
        name = f"{event} {age}" if age else event
        if self._collected is not None:
            self._collected.append((name, args))
            return None
        if not self._loop.is_idle:  # the game has caused it, and will again in a replay
            return call()
        return self._callbacks.fire(name, args, call, False, self._is_private([(name, args)]))

    def _deliver(self, window: Any, event: str, args: list[Any]) -> Any:
        if event == "on_resize":
            if not self._session.by_hand:
                set_hidden_size(window, *args)
            self._loop.report_window()
        elif event in ("on_key_press", "on_mouse_press"):
            self._releases[args[-2]] = event.replace("press", "release"), args
        elif event in ("on_key_release", "on_mouse_release"):
            self._releases.pop(args[-2], None)
        return self._loop.call_game(self._dispatch, window, event, *args)

    def _is_private(self, events: list[Event]) -> bool:
        """Tell whether the player may have typed something in these events."""
        named = ((name.partition(" ")[0], args) for name, args in events)
        return self._session.by_hand and any(
            (event in _KEY_EVENTS and args[0] not in self._public_keys)
            or (event == "on_text" and args[0] not in (" ", "\r"))
            or event == "on_file_drop"
            for event, args in named
        )

    def _send(self, name: str, args: list[Any]) -> None:
        event, _, age = name.partition(" ")
        windows = self._loop.windows[int(age or 0) :]
        if windows:
            send = self._on_event if self._loop.is_idle else self._deliver
            send(windows[0], event, args)

    def _collect(self, dispatch: Callable[[], object]) -> list[Event]:
        """Give the events that this call dispatches, and keep them from the game."""
        events: list[Event] = []
        before, self._collected = self._collected, events
        try:
            dispatch()
        finally:
            self._collected = before
        return events

    def _queue_pending(self, window: Any) -> None:
        """Take the events that an unattended window has queued. A tape has its own."""
        pending = self._collect(window.dispatch_pending_events)
        if not self._session.tape.has_frames_left:
            self._callbacks.inputs[:0] = pending

    def _dispatch_events(self, window: Any) -> None:
        """Give the events to a game that asks for them itself."""
        session, inputs = self._session, self._callbacks.inputs
        if session.by_hand:
            events = self._collect(partial(self._poll, window))
        else:
            if session.tape.count("events") >= _POLLS_IN_A_FRAME:
                session.wait_for_input()
            self._queue_pending(window)
            events, inputs[:] = inputs[:], []
        taped = session.tape.once("events", lambda: list(map(list, events)), self._is_private)
        for name, args in taped if self._session.tape.has_frames_left else events:
            self._send(name, args)

    def begin_unattended(self, draws: bool) -> None:
        """Do what `app.run` does before its loop."""
        callbacks, windows = self._callbacks, self._loop.windows
        if windows:
            self._module.Window._enable_event_queue = False
        for window in windows:
            self._queue_pending(window)
        for suffix in ("", *(f" {age}" for age in range(1, len(windows) + 2))):
            callbacks.handlers.update({e + suffix: partial(self._send, e + suffix) for e in _TAPED})
        self._draw.call, self._draw.due = self._draw_windows, self._session.clock.now + FRAME
        if not draws:
            callbacks.handlers[self._draw.name] = lambda _: self._draw_windows(FRAME)
        elif self._draw not in callbacks.timers:
            callbacks.timers.append(self._draw)

    def _draw_windows(self, dt: float) -> None:
        windows = self._loop.windows
        for window in windows[:]:
            self._loop.call_game(self._dispatch, window, "on_draw")
        can_refresh = windows and "on_refresh" in windows[0].event_types
        if (
            can_refresh
            and _is_handled(windows[0], "on_refresh")
            and not self._session.tape.has_frames_left
        ):
            self._callbacks.inputs.append(("on_refresh", [dt]))

    def _symbol(self, key: str) -> int:
        name = f"_{key}" if key.isdigit() else key.upper().replace("KP", "NUM_")
        return int(getattr(self._key, _SYMBOLS.get(key, name), 0))

    def _make_inputs(self, old: Controls, new: Controls) -> None:
        inputs, left = self._callbacks.inputs, self._module.mouse.LEFT
        for event, keys in (("release", old.keys - new.keys), ("press", new.keys - old.keys)):
            inputs += [(f"on_key_{event}", [s, 0]) for s in map(self._symbol, sorted(keys)) if s]
        # A key that is held repeats about 30 times a second.
        for key in sorted(new.keys - old.keys if self._session.frame % 2 else new.keys):
            self._type(key)
        if new.mouse and new.mouse != old.mouse:
            moved = [*new.mouse, *(a - b for a, b in zip(new.mouse, old.mouse or new.mouse))]
            is_drag = old.button and new.button
            inputs.append(
                ("on_mouse_drag", [*moved, left, 0]) if is_drag else ("on_mouse_motion", moved)
            )
        if new.mouse and new.button != old.button:
            event = "on_mouse_press" if new.button else "on_mouse_release"
            inputs.append((event, [*new.mouse, left, 0]))

    def _type(self, key: str) -> None:
        value: Any = self._symbol(key) if key in _ARROWS else _TEXTS.get(key, key)
        event = "on_text_motion" if key in _ARROWS else "on_text"
        is_typed = key in _ARROWS or len(value) == 1
        if is_typed and any(_is_handled(window, event) for window in self._loop.windows[:1]):
            self._callbacks.inputs.append((event, [value]))
