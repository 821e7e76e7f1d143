"""Events as plain data for the tape, and back."""

from __future__ import annotations

from typing import Any

_PLAIN = (int, float, str, bool, type(None))


class EventData:
    def __init__(self, pygame: Any) -> None:
        self._pygame = pygame
        self.of_timers: dict[int, dict[str, Any]] = {}
        """By type, the attributes that the game gave to a timer's event. They are not taped."""
        self.windows: list[Any] = []
        """Weak references to the game's `Window` objects. The tape has a place in this list."""

    def open_windows(self) -> list[Any]:
        return [window for window in (one() for one in self.windows) if window is not None]

    def pack(self, event: Any) -> list[Any]:
        given, values = self.of_timers.get(event.type, {}), {}
        for name, value in event.dict.items():
            if name in given and given[name] is value:
                continue
            if type(value) in _PLAIN:
                values[name] = value
            elif isinstance(value, tuple) and all(type(item) in _PLAIN for item in value):
                values[name] = list(value)
            elif name == "window":
                places = (n for n, window in enumerate(self.windows) if window() is value)
                values[name] = next(places, None)
        return [event.type, values]

    def unpack(self, kind: int, values: dict[str, Any]) -> Any:
        values = {n: tuple(v) if isinstance(v, list) else v for n, v in values.items()}
        if kind < self._pygame.USEREVENT and values.get("window") in range(len(self.windows)):
            values["window"] = self.windows[values["window"]]()
        return self._pygame.event.Event(kind, {**self.of_timers.get(kind, {}), **values})


def types_in(given: Any) -> Any:
    """Turn one event type or several into several. None stays None."""
    return given if given is None or hasattr(given, "__len__") else (given,)
