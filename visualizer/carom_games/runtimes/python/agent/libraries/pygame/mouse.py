"""The mouse and its cursor: taped by hand, and else replayed, or moved by Carom."""

from __future__ import annotations

from functools import partial
from typing import Any, Tuple

from ...controls import Controls
from ...session import Session
from .events import EventQueue
from .taping import constant, replace_function, tape_function

Point = Tuple[int, int]
_CHANNELS = {
    "get_pos": "mouse",
    "get_rel": "mouse motion",
    "get_pressed": "buttons",
    "get_just_pressed": "buttons just_pressed",
    "get_just_released": "buttons just_released",
    "get_focused": "mouse focus",
}
_GRAB = "grab"


def tape_mouse(session: Session, pygame: Any) -> None:
    for name, channel in _CHANNELS.items():
        tape_function(session, pygame.mouse, name, channel)
    tape_function(session, pygame.event, "get_grab", _GRAB)


class Mouse:
    """The mouse of an unattended game."""

    def __init__(self, session: Session, pygame: Any, queue: EventQueue) -> None:
        self._session, self._pygame, self._queue = session, pygame, queue
        self._place: Point | None = None
        """Where Carom, the tape or the game last put it."""
        self._rel_from: Point | None = None
        self._was_pressed = False
        self._is_visible, self._is_grabbed, self._is_relative = True, False, False
        self._cursor: Any = None

    def install(self) -> None:
        session, mouse, event = self._session, self._pygame.mouse, self._pygame.event
        for name, automatic in (
            ("get_rel", self._get_rel),
            ("get_just_pressed", partial(self._clicks, True)),
            ("get_just_released", partial(self._clicks, False)),
            ("get_focused", constant(True)),
        ):
            tape_function(session, mouse, name, _CHANNELS[name], automatic)
        tape_function(session, event, "get_grab", _GRAB, lambda: self._is_grabbed)
        replace_function(event, "set_grab", partial(self._switch, "_is_grabbed"))
        for name, function in (
            ("get_pos", self._get_pos),
            ("set_pos", self._set_pos),
            ("get_pressed", self._get_pressed),
            ("get_visible", self._get_visible),
            ("set_visible", self._set_visible),
            ("get_relative_mode", lambda: self._is_relative),
            ("set_relative_mode", partial(self._switch, "_is_relative")),
            ("get_cursor", lambda: self._cursor or self._pygame.cursors.Cursor()),
            ("set_cursor", self._set_cursor),
            ("set_system_cursor", self._set_cursor),
        ):
            replace_function(mouse, name, function)
        self._queue.listeners.append(self._note_events)

    def _switch(self, name: str, is_on: object) -> None:
        setattr(self, name, bool(is_on))

    def _position(self) -> Point:
        _, _, width, height = self._session.window
        return self._place or (int(width) // 2, int(height) // 2)

    def _get_pos(self, desktop: bool = False) -> Point:
        x, y = self._session.tape.state(_CHANNELS["get_pos"], lambda: list(self._position()))
        if self._session.tape.plays and not desktop:
            self._place = x, y
        return x, y

    def _set_pos(self, *place: Any) -> None:
        x, y = place if len(place) == 2 else place[0]
        self._place = self._rel_from = int(x), int(y)
        self._add_motion((0, 0), self._session.controls.button)

    def _get_rel(self) -> Point:
        (x, y), self._rel_from = self._rel_from or self._position(), self._position()
        return self._rel_from[0] - x, self._rel_from[1] - y

    def _get_pressed(self, num_buttons: int = 3, desktop: bool = False) -> tuple[bool, ...]:
        if num_buttons not in (3, 5):
            raise ValueError("Number of buttons needs to be 3 or 5.")
        session = self._session
        taped = session.tape.state(
            _CHANNELS["get_pressed"], lambda: [session.controls.button, False, False]
        )
        return (*taped, False, False)[:num_buttons]

    def _clicks(self, is_press: bool) -> tuple[bool, ...]:
        now = self._session.controls.button
        return now != self._was_pressed and now == is_press, False, False, False, False

    def _get_visible(self) -> bool:
        return self._is_visible and not self._is_relative

    def _set_visible(self, is_visible: object) -> bool:
        before, self._is_visible = self._is_visible, bool(is_visible)
        return before

    def _set_cursor(self, *args: Any) -> None:
        self._cursor = self._pygame.cursors.Cursor(*args)

    def change_controls(self, old: Controls, new: Controls) -> None:
        self._was_pressed = old.button
        if new.mouse and new.mouse != old.mouse:
            x, y = round(new.mouse[0]), round(new.mouse[1])
            # A game that puts the mouse back in each frame still sees how far Carom has moved it.
            old_x, old_y = old.mouse or (x, y)
            self._place = x, y
            self._add_motion((x - round(old_x), y - round(old_y)), old.button)
        if new.button != old.button:
            pygame = self._pygame
            self._add_click(pygame.MOUSEBUTTONDOWN if new.button else pygame.MOUSEBUTTONUP)

    def forget_motion(self) -> None:
        self._rel_from = None

    def _note_events(self, events: list[Any]) -> None:
        """Follow the taped mouse, so that it stays where it is if Carom takes over."""
        for event in events if self._session.tape.plays else ():
            if event.type == self._pygame.MOUSEMOTION:
                self._place = getattr(event, "pos", self._place)

    def _add_motion(self, rel: Point, is_pressed: bool) -> None:
        values = {"pos": self._position(), "rel": rel, "buttons": (int(is_pressed), 0, 0)}
        self._queue.add_input(self._pygame.MOUSEMOTION, **values, touch=False)

    def _add_click(self, kind: int) -> None:
        clicks = {"clicks": 1} if hasattr(self._pygame, "IS_CE") else {}
        self._queue.add_input(kind, pos=self._position(), button=1, touch=False, **clicks)
