"""All that reaches the game from outside, kept so that it can be given again.

A frame maps each channel to [call, value] pairs: the value that the game got when it asked for that
time in the frame. So changed code, which may ask more or less often, stays in step with the frames.
"""

from __future__ import annotations

from typing import Any, Callable


class Tape:
    def __init__(self, frames: list[dict[str, Any]] | None) -> None:
        """It plays `frames`, or records if there are none."""
        self.plays = frames is not None
        self._rest = iter(frames or ())
        self._calls: dict[str, int] = {}
        self._held: dict[str, Any] = {}
        self.is_over = False
        self.frame: dict[str, list[Any]] = {}
        self._next_frame()

    def count(self, channel: str) -> int:
        """How often the game has asked in this frame."""
        return self._calls.get(channel, 0)

    def _call(self, channel: str) -> int:
        call = self._calls.get(channel, 0)
        self._calls[channel] = call + 1
        return call

    def state(self, channel: str, read: Callable[[], Any]) -> Any:
        """A value that holds until it changes, such as the mouse's position."""
        call, held = self._call(channel), self._held
        if self.plays:
            changes = self.frame.get(channel)
            while changes and (changes[0][0] <= call or channel not in held):
                held[channel] = changes.pop(0)[1]
            return held[channel] if channel in held else read()
        value = read()
        if channel not in held or held[channel] != value:
            held[channel] = value
            self.frame.setdefault(channel, []).append([call, value])
        return value

    def once(self, channel: str, read: Callable[[], list[Any]]) -> list[Any]:
        """Things that happen, such as events. Each is given one time."""
        call = self._call(channel)
        if self.plays:
            due, changes = [], self.frame.get(channel)
            while changes and changes[0][0] <= call:
                due += changes.pop(0)[1]
            return due
        things = read()
        if things:
            self.frame.setdefault(channel, []).append([call, things])
        return things

    def note_callback(self, depth: int, name: str, arguments: Any) -> None:
        """`depth` is the number of callbacks that it runs within."""
        if not self.plays:
            self.frame.setdefault("callbacks", []).append([depth, [name, arguments]])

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

    def _next_frame(self) -> None:
        frame = next(self._rest, None)
        self.is_over = self.plays and frame is None
        self.frame = frame or {}
