"""Events for a game with no window: Carom's keys and mouse, and those that the game generates.

An event goes where Tk would send it. If nothing there is bound to it, it goes to the first widget
or item that is, as a player would find out where to click.
"""

from __future__ import annotations

import re
from functools import partial
from typing import Any, Iterator, Sequence

from ...controls import Controls
from ...session import Session
from ...wrapping import as_method
from ..callbacks import callbacks_of
from . import events
from .bindings import Binding, Bindings, Place
from .desktop import desktop_of, exists, is_within
from .events import BUTTON, BUTTON_RELEASE, FIRST_BUTTON, KEY, KEY_RELEASE, MOTION, Values
from .windows import find_pointer, is_shown, measure

_LATER = "tk later"
_KEYSYMS = {
    **{key: key.title() for key in ("left", "right", "up", "down", "return", "escape", "tab")},
    **{"lshift": "Shift_L", "rshift": "Shift_R", "lctrl": "Control_L", "rctrl": "Control_R"},
    **{key: key.title() for key in ("insert", "delete", "home", "end")},
    **{"lalt": "Alt_L", "ralt": "Alt_R", "backspace": "BackSpace"},
    **{"pageup": "Prior", "pagedown": "Next", "quote": "apostrophe", "backquote": "grave"},
    **{"leftbracket": "bracketleft", "rightbracket": "bracketright", "equals": "equal"},
    **{f"kp{n}": f"KP_{n}" for n in range(10)},
    **{f"f{n}": f"F{n}" for n in range(1, 13)},
}
_STATES = {"lshift": 1, "rshift": 1, "lctrl": 4, "rctrl": 4}
_OPENING = {9: {}, 12: {}, 15: {"state": "VisibilityUnobscured"}, 19: {}, 22: {}}
"""FocusIn, Expose, Visibility, Map and Configure, which a window gets when it is first shown."""
_OPTIONS = {"button": "num", "rootx": "x_root", "rooty": "y_root", "sendevent": "send_event"}
_QUITS = re.compile(r"quit|exit|close", re.IGNORECASE)
_LONGEST_SEQUENCE = 12


class Player:
    def __init__(self, session: Session, tk: Any, bindings: Bindings) -> None:
        self._session, self._tk, self._bindings = session, tk, bindings
        self._callbacks, self._desktop = callbacks_of(session), desktop_of(session)
        self._presses: list[Values] = []
        self._serial = 0
        self._opened: set[str] = set()
        self._callbacks.handlers[_LATER] = lambda call: call()
        session.on_controls, bindings.on_bind = self._take_controls, self._open_window
        session.on_take_over.append(self._release_held)
        tk.Misc.event_generate = as_method(self.generate)
        self._desktop.parts.append(self)

    def _later(self, function: Any, *args: Any) -> None:
        """Queue a call for the event loop's next turn. A tape has its own events."""
        if not self._session.tape.has_frames_left:
            self._callbacks.inputs.append((_LATER, partial(function, *args)))

    def _take_controls(self, old: Controls, new: Controls) -> None:
        if new.keys or new != old:
            self._later(self._play, old, new)

    def _release_held(self) -> None:
        """Let go of what the tape left down."""
        held = self._bindings.held
        for press in held.values():
            release = KEY_RELEASE if press["type"] == KEY else BUTTON_RELEASE
            self._later(self._send, {**press, **self._stamp(release)})
        held.clear()

    def _play(self, old: Controls, new: Controls) -> None:
        keys = sorted(old.keys | new.keys)
        while keys:  # a binding may end a frame, and a rewind cannot put a `for` back
            key = keys.pop(0)
            values = events.describe_key(_KEYSYMS.get(key, key))
            # A held key repeats. A game that hears only of releases is sent those.
            repeats = key in new.keys and (key not in old.keys or key not in ("space", "return"))
            is_heard = repeats and self._send({**self._stamp(KEY), **values})
            if key not in new.keys or (repeats and not is_heard and key in old.keys):
                self._send({**self._stamp(KEY_RELEASE), **values})
        if new.mouse and new.mouse != old.mouse:
            state = FIRST_BUTTON * old.button
            # A game that hears only of drags is sent those.
            if not self._send({**self._stamp(MOTION), "state": state}):
                self._send({**self._stamp(MOTION), "state": FIRST_BUTTON})
        if new.mouse and new.button != old.button:
            kind, state = (BUTTON, 0) if new.button else (BUTTON_RELEASE, FIRST_BUTTON)
            self._send({**self._stamp(kind), "num": 1, "state": state})
        if new.button and not old.button:
            self._press_button()

    def _stamp(self, kind: int) -> Values:
        """Give the values that every event has."""
        session = self._session
        self._serial += 1
        x, y = find_pointer(session)
        return {
            **{"type": kind, "serial": self._serial, "time": round(session.clock.now * 1000)},
            **{"x": x, "y": y, "x_root": x, "y_root": y},
            "state": sum({_STATES.get(key, 0) for key in session.controls.keys}),
        }

    def _send(self, values: Values) -> bool:
        """Run the bindings for one of the player's events. Return whether there were any."""
        kind = values["type"]
        history = [*self._presses, values]
        if kind in (KEY, BUTTON):
            self._presses = history[-_LONGEST_SEQUENCE:]
        found, event = self._find_bindings(history)
        self._run(found, event, True)
        return bool(found)

    def _find_bindings(self, history: list[Values]) -> tuple[list[list[Binding]], Values]:
        for widget, places, moved in self._targets(history[-1]):
            found = self._bindings.match(places, history)
            if found:
                return found, {**history[-1], **moved, "widget": str(widget)}
        return [], {}

    def _run(self, found: list[list[Binding]], values: Values, is_taped: bool) -> None:
        pending = [binding for bound in found for binding in bound]
        while pending:
            call = partial(self._bindings.run, pending.pop(0), values, is_taped)
            if self._callbacks.guarded(call) == "break":
                return

    def _targets(self, values: Values) -> Iterator[tuple[Any, list[Place], Values]]:
        """Yield widgets to try, each with its places and with any change to the event."""
        desktop, is_key = self._desktop, values["type"] in (KEY, KEY_RELEASE)
        bound = {
            place: binding.widget
            for place, sequences in self._bindings.places.items()
            for binding, *_ in sequences.values()
            if self._can_reach(binding.widget)
        }
        first = desktop.focus if is_key else desktop.field
        items = {} if is_key else {p: w for p, w in bound.items() if p[0] != "bind"}
        boxes = {place: self._find_box(canvas, place[2]) for place, canvas in items.items()}
        if self._can_reach(first):
            under = [p for p in items if items[p] is first and _is_in(values, boxes[p])]
            yield first, under[-1:] + _places_of(first), _point_at(first, under)
        for place, canvas in items.items():
            box = boxes[place]
            if box:
                middle = {"x": round((box[0] + box[2]) / 2), "y": round((box[1] + box[3]) / 2)}
                moved = {} if values["type"] == MOTION else middle
                yield canvas, [place], {**moved, **_point_at(canvas, [place])}
        for place, widget in bound.items():
            if place[0] == "bind":
                yield widget, _places_of(widget), {}

    def _can_reach(self, widget: Any) -> bool:
        grab = self._desktop.grab
        return exists(widget) and (not exists(grab) or is_within(widget, grab))

    def _find_box(self, canvas: Any, tag: str) -> Sequence[float] | None:
        """Find the corners, in the window, of the top item with this tag."""
        items = canvas.find_withtag(tag) if isinstance(canvas, self._tk.Canvas) else ()
        if not items:
            return None
        is_turtles = canvas is self._desktop.field and self._desktop.turtle_scale
        return self._desktop.turtle_box(items[-1]) if is_turtles else canvas.bbox(items[-1])

    def _press_button(self) -> None:
        """Press the first button that a player could, unless it looks like the way out."""
        for name, button in self._desktop.buttons.items():
            is_on = self._can_reach(button) and str(button["state"]) != "disabled"
            if is_on and is_shown(button) and not _QUITS.search(str(button["text"])):
                self._callbacks.inputs.append((name, None))
                return

    def _open_window(self, place: Place, binding: Binding) -> None:
        kind = binding.patterns[-1].type
        if kind in _OPENING and place[0] == "bind" and binding.name not in self._opened:
            self._opened.add(binding.name)
            self._later(self._show, binding, kind)

    def _show(self, binding: Binding, kind: int) -> None:
        if exists(binding.widget):
            width, height = measure(self._desktop, binding.widget)
            values = {**self._stamp(kind), "x": 0, "y": 0, "width": width, "height": height}
            self._run([[binding]], {**values, **_OPENING[kind]}, True)

    def generate(self, widget: Any, sequence: str, when: str = "now", **options: Any) -> None:
        """Stand in for `event_generate`. An event that is put off comes from the loop, taped."""
        pattern = events.parse_sequence(self._tk, self._bindings.spell(widget, sequence))[-1]
        if self._desktop.is_first_edition and pattern.type != events.VIRTUAL:
            return  # it is on the tape
        values: Values = {"type": pattern.type, "state": pattern.modifiers}
        values.update(x=-1, y=-1, x_root=-1, y_root=-1, time=0, serial=0)
        if pattern.type in (KEY, KEY_RELEASE):
            values.update(events.describe_key(pattern.detail or options.get("keysym", "??")))
            focus = self._desktop.focus
            widget = focus if exists(focus) else widget
        elif pattern.type == events.VIRTUAL:
            values["name"] = pattern.detail
        elif pattern.detail:
            values["num"] = int(pattern.detail)
        for option, value in options.items():
            is_number = option != "keysym" and re.fullmatch(r"-?\d+(\.\d*)?", str(value))
            values[_OPTIONS.get(option, option)] = round(float(value)) if is_number else str(value)
        found = self._bindings.match(_places_of(widget), [values])
        if when == "now":
            self._run(found, {**values, "widget": str(widget)}, False)
        else:
            self._later(self._run, found, {**values, "widget": str(widget)}, True)


def _places_of(widget: Any) -> list[Place]:
    return [("bind", str(tag)) for tag in widget.bindtags()]


def _point_at(canvas: Any, places: list[Place]) -> Values:
    return {"current": canvas.find_withtag(places[-1][2])[-1]} if places else {}


def _is_in(values: Values, box: Sequence[float] | None) -> bool:
    return box is not None and box[0] <= values["x"] <= box[2] and box[1] <= values["y"] <= box[3]
