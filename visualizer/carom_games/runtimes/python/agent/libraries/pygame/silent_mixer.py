"""The mixer of an unattended game. It plays nothing, and keeps track of what would be playing."""

from __future__ import annotations

import contextlib
import io
import math
from functools import lru_cache, partial
from typing import Any, Callable

from ...guard.replacing import real_class
from ...session import Session
from ...wrapping import replace_method
from .events import EventQueue
from .taping import constant, replace_function


class _Track:
    """A channel, or the music."""

    def __init__(self, mixer: SilentMixer, number: int | None) -> None:
        self._mixer, self._number = mixer, number
        self.sound: Any = None
        """The last that was played."""
        self.is_busy = False
        self.queued: tuple[Any, float] | None = None
        """The next sound, and its length."""
        self.end_event = 0
        self.began = self._ends = 0.0
        self.paused_at: float | None = None

    def play(self, sound: Any, seconds: float) -> None:
        self.sound, self.is_busy, self.paused_at, self.queued = sound, True, None, None
        self.began = self._mixer.now
        self._ends = self.began + seconds
        self._mixer.report_sound(f"a sound of {seconds:.2f} s")

    def update(self) -> _Track:
        if self.is_busy and self.paused_at is None and self._ends <= self._mixer.now:
            queued = self.queued
            self.stop()
            if queued:
                self.play(*queued)
        return self

    def stop(self) -> None:
        if self.is_busy and self.end_event:
            code = {} if self._number is None else {"code": self._number}
            self._mixer.events.add(self.end_event, **code)
        self.is_busy, self.queued, self.paused_at = False, None, None

    def fadeout(self, milliseconds: int) -> None:
        self._ends = min(self._ends, self._mixer.now + milliseconds / 1000)

    def pause(self) -> None:
        if self.is_busy and self.paused_at is None:
            self.paused_at = self._mixer.now

    def unpause(self) -> None:
        if self.paused_at is not None:
            lost, self.paused_at = self._mixer.now - self.paused_at, None
            self.began, self._ends = self.began + lost, self._ends + lost

    def set_endevent(self, kind: int = 0) -> None:
        self.end_event = kind

    def get_endevent(self) -> int:
        return self.end_event


_COMMANDS = ("stop", "fadeout", "pause", "unpause")
_TRACK_CALLS = (*_COMMANDS, "set_endevent", "get_endevent")


class SilentMixer:
    def __init__(self, session: Session, pygame: Any, events: EventQueue) -> None:
        self.report_sound = session.report_sound
        self._session, self._pygame, self._mixer = session, pygame, pygame.mixer
        self.events = events
        self._channels: dict[int, _Track] = {}
        self._reserved = 0
        self._music = _Track(self, None)
        self._loaded: Any = None
        """The music's path, or its bytes."""

    @property
    def now(self) -> float:
        return self._session.clock.now

    def install(self, number_of: Callable[[Any], int]) -> None:
        self._install_channels(number_of)
        self._install_music(self._mixer.music)
        self.events.sources.append(self._update)

    def _update(self) -> None:
        for track in (self._music, *self._channels.values()):
            track.update()

    def _channel(self, number: int) -> _Track:
        if not self._session.clock.is_games_thread():  # what it plays comes at no fixed time
            return _Track(self, number)
        if number not in self._channels:
            self._channels[number] = _Track(self, number)
        return self._channels[number].update()

    def _busy(self, sound: Any = None) -> list[_Track]:
        tracks = map(self._channel, list(self._channels))
        return [t for t in tracks if t.is_busy and (sound is None or t.sound is sound)]

    def free_channel(self) -> int | None:
        numbers = range(self._reserved, self._mixer.get_num_channels())
        return next((number for number in numbers if not self._channel(number).is_busy), None)

    def last_sound(self, number: int) -> Any:
        return self._channel(number).sound

    def _install_channels(self, number_of: Callable[[Any], int]) -> None:
        mixer = self._mixer

        def on_track(call: Callable[..., Any]) -> Any:
            return lambda channel, *args, **kw: call(self._channel(number_of(channel)), *args, **kw)

        def on_busy(name: str) -> Any:
            def command(sound: Any, *args: Any) -> None:
                for track in self._busy(sound):
                    getattr(track, name)(*args)

            return command

        for name, call in (
            *((name, getattr(_Track, name)) for name in _TRACK_CALLS),
            ("play", _play_sound),
            ("queue", _queue_sound),
            ("get_busy", lambda track: track.is_busy),
            ("get_sound", lambda track: track.sound if track.is_busy else None),
            ("get_queue", lambda track: track.queued and track.queued[0]),
        ):
            replace_method(mixer.Channel, name, on_track(call))
        for name in _COMMANDS:
            replace_function(mixer, name, partial(on_busy(name), None))
        for name in ("stop", "fadeout"):
            replace_method(real_class(mixer.Sound), name, on_busy(name))
        replace_method(
            real_class(mixer.Sound), "get_num_channels", lambda sound: len(self._busy(sound))
        )
        replace_function(mixer, "get_busy", lambda: bool(self._busy()))
        replace_function(mixer, "find_channel", self._find_channel)
        replace_function(mixer, "set_reserved", self._set_reserved)

    def _set_reserved(self, count: int) -> int:
        self._reserved = min(count, self._mixer.get_num_channels())
        return self._reserved

    def _find_channel(self, force: bool = False) -> Any:
        number = self.free_channel()
        if number is None and force:
            numbers = range(self._mixer.get_num_channels())
            number = min(numbers, key=lambda number: self._channel(number).began)
        return None if number is None else self._mixer.Channel(number)

    def _install_music(self, music: Any) -> None:
        track, real_load = self._music, music.load

        def load(filename: Any, *args: Any, **options: Any) -> None:
            source = _source_of(filename)
            real_load(filename, *args, **options)
            self._loaded, track.is_busy = source, False

        def unload() -> None:
            self._loaded, track.is_busy = None, False

        def queue(filename: Any, namehint: str = "", loops: int = 0) -> None:
            source = _source_of(filename)
            track.queued = source, self._music_seconds(source, loops)

        def play(loops: int = 0, start: float = 0.0, fade_ms: int = 0) -> None:
            if self._loaded is None:
                raise self._pygame.error("music not loaded")
            queued = track.queued
            track.play(self._loaded, self._music_seconds(self._loaded, loops) - start)
            track.queued = queued

        def get_pos() -> int:
            if not track.update().is_busy:
                return -1
            until = self.now if track.paused_at is None else track.paused_at
            return round(1000 * (until - track.began))

        for function in (load, unload, queue, play, get_pos):
            replace_function(music, function.__name__, function)
        for name in _TRACK_CALLS:
            replace_function(music, name, getattr(track, name))
        for name in ("rewind", "set_pos"):
            replace_function(music, name, constant(None))
        replace_function(
            music, "get_busy", lambda: track.update().is_busy and track.paused_at is None
        )

    def _music_seconds(self, source: Any, loops: int) -> float:
        return math.inf if loops < 0 else (loops + 1) * _length_of(self._pygame, source)


def _play_sound(
    track: _Track, sound: Any, loops: int = 0, maxtime: int = 0, fade_ms: int = 0
) -> None:
    seconds = math.inf if loops < 0 else (loops + 1) * sound.get_length()
    track.stop()
    track.play(sound, min(seconds, maxtime / 1000) if maxtime > 0 else seconds)


def _queue_sound(track: _Track, sound: Any) -> None:
    if track.is_busy:
        track.queued = sound, sound.get_length()
    else:
        track.play(sound, sound.get_length())


def _source_of(file: Any) -> Any:
    """Return a path as it is, and the bytes of an open file."""
    if not hasattr(file, "read"):
        return file
    start = file.tell()
    data = file.read()
    file.seek(start)
    return data


@lru_cache(maxsize=32)
def _length_of(pygame: Any, source: Any) -> float:
    with contextlib.suppress(pygame.error):
        file = io.BytesIO(source) if isinstance(source, bytes) else source
        return float(pygame.mixer.Sound(file=file).get_length())
    return math.inf  # a format that only the music player reads
