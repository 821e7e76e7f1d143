"""All that reaches the game from outside, kept so that it can be given again.

A frame maps each channel to [call, value] pairs: the value that the game got when it asked for that
time in the frame. So changed code, which may ask more or less often, stays in step with the frames.
"""

from __future__ import annotations

import json
from typing import Any, Callable

Privacy = Callable[[Any], bool]
"""Says whether a value must be kept out of a recording that may be shared."""


def has_text(value: Any) -> bool:
    """Look for a string in nested lists, and in the values of dicts."""
    if isinstance(value, (list, tuple, dict)):
        return any(map(has_text, value.values() if isinstance(value, dict) else value))
    return isinstance(value, str) and bool(value)


def always(value: Any) -> bool:
    return True


def never(value: Any) -> bool:
    return False


class Tape:
    def __init__(self, file: str | None) -> None:
        """Play a file that has a line for each frame; or with no file, record."""
        self.plays = file is not None
        self._file = open(file, "rb") if file else None  # noqa: SIM115
        self._offset = 0
        """The file's place is kept here, so that a rewind puts it back."""
        self._calls: dict[str, int] = {}
        self._held: dict[str, Any] = {}
        self.is_over = False
        self.frame: dict[str, list[Any]] = {}
        self.is_private = False
        """This frame has something that a player may have typed, so it stays on their machine."""
        self._next_frame()

    def count(self, channel: str) -> int:
        """How often the game has asked in this frame."""
        return self._calls.get(channel, 0)

    def _call(self, channel: str) -> int:
        call = self._calls.get(channel, 0)
        self._calls[channel] = call + 1
        return call

    def state(self, channel: str, read: Callable[[], Any], private: Privacy = has_text) -> Any:
        """Tape a value that holds until it changes, such as the mouse's position."""
        call, held = self._call(channel), self._held
        if self.plays:
            changes = self.frame.get(channel)
            while changes and (changes[0][0] <= call or channel not in held):
                held[channel] = changes.pop(0)[1]
            return held[channel] if channel in held else read()
        value = read()
        if channel not in held or held[channel] != value:
            held[channel] = value
            self._record(channel, call, value, private(value))
        return value

    def once(
        self, channel: str, read: Callable[[], list[Any]], private: Privacy = has_text
    ) -> list[Any]:
        """Tape things that happen, such as events. Each is given one time."""
        call = self._call(channel)
        if self.plays:
            due, changes = [], self.frame.get(channel)
            while changes and changes[0][0] <= call:
                due += changes.pop(0)[1]
            return due
        things = read()
        if things:
            self._record(channel, call, things, private(things))
        return things

    def note_callback(self, depth: int, name: str, arguments: Any, is_private: bool) -> None:
        """Tape a call of the game's function, within `depth` other callbacks."""
        if not self.plays:
            self._record("callbacks", depth, [name, arguments], is_private)

    def _record(self, channel: str, call: int, value: Any, is_private: bool) -> None:
        self.frame.setdefault(channel, []).append([call, value])
        self.is_private |= is_private

    def next_callback(self, depth: int) -> list[Any] | None:
        """Its name and arguments."""
        callbacks = self.frame.get("callbacks")
        return callbacks.pop(0)[1] if callbacks and callbacks[0][0] >= depth else None

    def has_more(self) -> bool:
        """Is some of this frame still to be played?"""
        return self.plays and any(self.frame.values())

    def end_frame(self) -> dict[str, Any]:
        """Gives what was recorded."""
        ended = self.frame
        self._calls.clear()
        self._next_frame()
        if not self.plays:
            return ended
        for channel, unasked in ended.items():
            if unasked and channel in self._held:
                self._held[channel] = unasked[-1][1]
            elif unasked and channel == "events":
                late = [[0, things] for _, things in unasked]
                self.frame[channel] = late + self.frame.get(channel, [])
        return {}

    @property
    def has_frames_left(self) -> bool:
        return self.plays and not self.is_over

    def stop_playing(self) -> None:
        self.plays, self.is_over, self.frame = False, True, {}

    def _next_frame(self) -> None:
        self.frame, self.is_private = {}, False
        if self._file and self.plays:
            self._file.seek(self._offset)
            line = self._file.readline()
            self._offset, self.is_over = self._offset + len(line), not line
            self.frame = json.loads(line) if line.strip() else {}
