"""The keyboard: taped by hand, and else replayed, or pressed by Carom."""

from __future__ import annotations

from functools import lru_cache
from operator import index
from typing import Any, Callable, Iterable

from ...controls import Controls
from ...session import Session
from ...tape import never
from .events import EventQueue
from .privacy import PrivacyRule
from .taping import constant, replace_function, tape_function

_STATES = ("pressed", "just_pressed", "just_released")
_SCANCODES = 512
_MODIFIERS = ("lshift", "rshift", "lctrl", "rctrl", "lalt", "ralt")


@lru_cache(maxsize=None)
def _key_codes(pygame: Any) -> dict[str, int]:
    return {name[2:].lower(): code for name, code in vars(pygame).items() if name[:2] == "K_"}


class RealKeyboard:
    def __init__(self, session: Session, pygame: Any) -> None:
        self._session, self._pygame, self._rule = session, pygame, PrivacyRule(pygame)
        self._codes = set(_key_codes(pygame).values())
        self._real_keys = getattr(pygame.key, "get_just_pressed", pygame.key.get_pressed)

    def install(self) -> None:
        session, key = self._session, self._pygame.key
        for state in _STATES:
            if hasattr(key, f"get_{state}"):
                taping = self._taping(state, getattr(key, f"get_{state}"))
                replace_function(key, f"get_{state}", taping)
        tape_function(
            session, key, "get_mods", "modifiers", private=self._rule.has_private_modifier
        )
        tape_function(session, key, "get_focused", "key focus")

    def note_key(self, code: int) -> None:
        self._codes.add(code)  # pygame has no constant for a key such as é
        if code == self._pygame.K_F9:
            self._session.note_f9()

    def look_for_f9(self) -> None:
        """Notice F9 in a game that never asks for the events of keys."""
        if self._real_keys()[self._pygame.K_F9]:
            self._session.note_f9()

    def _taping(self, channel: str, real: Callable[[], Any]) -> Callable[[], Any]:
        last_keys: Any = ()
        held: list[int] = []

        def get() -> Any:
            nonlocal last_keys, held
            keys, before = real(), held
            if tuple.__ne__(keys, last_keys):
                last_keys, held = keys, sorted(code for code in self._codes if keys[code])
            # A release is private too.
            self._session.tape.state(
                channel, lambda: held, lambda now: self._rule.has_private_key(now + before)
            )
            return keys

        return get


class Keyboard:
    """The keyboard of an unattended game."""

    def __init__(self, session: Session, pygame: Any, queue: EventQueue) -> None:
        self._session, self._pygame, self._queue = session, pygame, queue
        self._before: frozenset[str] = frozenset()
        self._set_modifiers = 0
        self._takes_text = True
        self._repeat = 0, 0
        """The delay and the interval, in milliseconds."""
        self._repeating: tuple[int, float] | None = None
        """The last key that was pressed, and when it is next repeated."""

    def install(self) -> None:
        session, key = self._session, self._pygame.key
        self._wrapper = key.ScancodeWrapper
        self._scancodes = self._wrapper(range(_SCANCODES))
        for state, names in zip(
            _STATES,
            (
                lambda: session.controls.keys,
                lambda: session.controls.keys - self._before,
                lambda: self._before - session.controls.keys,
            ),
        ):
            replace_function(key, f"get_{state}", self._state_reader(state, names))
        tape_function(session, key, "get_mods", "modifiers", self._modifiers)
        tape_function(session, key, "get_focused", "key focus", constant(True))
        replace_function(key, "set_mods", lambda bits: setattr(self, "_set_modifiers", bits))
        replace_function(key, "start_text_input", lambda: setattr(self, "_takes_text", True))
        replace_function(key, "stop_text_input", lambda: setattr(self, "_takes_text", False))
        replace_function(key, "set_repeat", self._set_repeat)
        replace_function(key, "get_repeat", lambda: self._repeat)
        self._queue.sources.append(self._repeat_key)

    def _codes_of(self, names: Iterable[str]) -> list[int]:
        codes = _key_codes(self._pygame)
        return [codes[name] for name in sorted(names) if name in codes]

    def _state_reader(self, channel: str, names: Callable[[], frozenset[str]]) -> Callable[[], Any]:
        def get() -> Any:
            held = self._session.tape.state(channel, lambda: sorted(self._codes_of(names())), never)
            return self._as_key_states(held)

        return get

    def _as_key_states(self, held: list[int]) -> Any:
        states = [False] * _SCANCODES
        for code in held:
            states[self._scancodes[code]] = True
        if not states[0]:
            return self._wrapper(states)
        # A key of the player's own layout, such as é, has no scancode here.
        methods = {"__getitem__": lambda _, code: code in held}
        return type(self._wrapper.__name__, (self._wrapper,), methods)(states)

    def _modifiers(self) -> int:
        held = self._session.controls.keys.intersection(_MODIFIERS)
        bits: int = sum(getattr(self._pygame, f"KMOD_{name.upper()}") for name in held)
        return self._set_modifiers | bits

    def _set_repeat(self, delay: int = 0, interval: int = 0) -> None:
        if index(delay) < 0 or index(interval) < 0:  # pygame refuses a float too
            raise ValueError("delay and interval parameters must be positive")
        self._repeat = delay, interval or delay

    def change_controls(self, old: Controls, new: Controls) -> None:
        self._before = old.keys
        if new.keys == old.keys:
            return
        for code in self._codes_of(old.keys - new.keys):
            self._add_event(self._pygame.KEYUP, code)
            if self._repeating and self._repeating[0] == code:
                self._repeating = None
        for code in self._codes_of(new.keys - old.keys):
            self._press(code, self._repeat[0])

    def _press(self, code: int, milliseconds_to_repeat: int) -> None:
        self._add_event(self._pygame.KEYDOWN, code)
        text = self._text_of(code)
        if text and text.isprintable() and self._takes_text:
            self._queue.add_input(self._pygame.TEXTINPUT, text=text)
        due = self._session.clock.now + milliseconds_to_repeat / 1000
        self._repeating = (code, due) if self._repeat[0] else None

    def _repeat_key(self) -> None:
        if self._repeating and self._repeat[0] and self._repeating[1] <= self._session.clock.now:
            self._press(self._repeating[0], self._repeat[1])

    def _add_event(self, kind: int, code: int) -> None:
        text, scancode = self._text_of(code), self._scancodes[code]
        self._queue.add_input(
            kind, unicode=text, key=code, mod=self._modifiers(), scancode=scancode
        )

    def _text_of(self, code: int) -> str:
        if code >= 128:
            codes = _key_codes(self._pygame)
            return next((digit for digit in "0123456789" if codes[f"kp{digit}"] == code), "")
        return chr(code).upper() if self._modifiers() & self._pygame.KMOD_SHIFT else chr(code)
