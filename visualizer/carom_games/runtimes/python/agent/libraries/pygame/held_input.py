"""Release what the tape has left held down, when Carom takes over from it."""

from __future__ import annotations

from typing import Any

from .events import EventQueue

_PAIRS = ("KEY", "MOUSEBUTTON", "JOYBUTTON", "CONTROLLERBUTTON")
_AT_REST = {"JOYAXISMOTION": 0.0, "JOYHATMOTION": (0, 0), "CONTROLLERAXISMOTION": 0}
_NAMING = ("instance_id", "key", "button", "axis", "hat")
"""The attributes that say which control an event is of."""


class HeldInput:
    def __init__(self, pygame: Any, queue: EventQueue) -> None:
        self._queue = queue
        self._ups = {getattr(pygame, f"{n}DOWN"): getattr(pygame, f"{n}UP") for n in _PAIRS}
        self._at_rest = {getattr(pygame, name): value for name, value in _AT_REST.items()}
        self._releases: dict[tuple[Any, ...], dict[str, Any]] = {}
        """By an event's type and its control, the attributes of the event that would release it."""

    def note_events(self, events: list[Any]) -> None:
        for event in events:
            kind, values = event.type, event.dict
            control = tuple(map(values.get, _NAMING))
            if kind in self._ups:
                self._releases[(self._ups[kind], *control)] = dict(values)
            elif kind in self._at_rest:
                self._releases[(kind, *control)] = {**values, "value": self._at_rest[kind]}
            elif kind in self._ups.values():
                self._releases.pop((kind, *control), None)

    def release_all(self) -> None:
        for (kind, *_), values in self._releases.items():
            self._queue.add(kind, **values)
