"""`pygame.mixer`. What it says is taped by hand. Unattended, sounds play in counted time."""

from __future__ import annotations

import ctypes
from functools import partial, wraps
from typing import Any, Callable

from ...guard.replacing import real_class
from ...session import Session
from ...wrapping import replace_method
from .events import BUSY
from .silent_mixer import SilentMixer
from .taping import replace_function


def channel_number(channel: Any) -> int:
    """Read the first field of its C struct: only pygame-ce has `Channel.id`."""
    return ctypes.c_int.from_address(id(channel) + object.__basicsize__).value


class Sounds:
    def __init__(self, session: Session, pygame: Any, silent: SilentMixer | None) -> None:
        """`silent` is None by hand."""
        self._session, self._pygame, self._mixer = session, pygame, pygame.mixer
        self._silent = silent

    def install(self) -> None:
        mixer, music = self._mixer, self._mixer.music
        self._tape_device(self._pygame, self._pygame.init)
        self._tape_device(mixer, mixer.init)
        if self._silent:
            self._silent.install(channel_number)
        for owner, name, channel in (
            (mixer, "get_busy", "sound"),
            (music, "get_busy", "music"),
            (music, "get_pos", "music position"),
        ):
            replace_function(owner, name, partial(self._ask, channel, getattr(owner, name)))
        self._wrap(mixer.Channel, "get_busy", partial(self._ask, "channel"))
        self._wrap(
            real_class(mixer.Sound), "get_num_channels", partial(self._ask, "sound's channels")
        )
        self._wrap(mixer.Channel, "get_sound", partial(self._ask_for_sound, "channel's sound"))
        self._wrap(mixer.Channel, "get_queue", partial(self._ask_for_sound, "channel's queue"))
        self._wrap(real_class(mixer.Sound), "play", self._play)
        replace_function(mixer, "find_channel", partial(self._find_channel, mixer.find_channel))

    def _wrap(self, kind: type, name: str, call: Callable[..., Any]) -> None:
        real = getattr(kind, name)
        replace_method(kind, name, wraps(real)(lambda *args, **kw: call(real, *args, **kw)))

    def _tape_device(self, module: Any, real_init: Any) -> None:
        """A game that found no sound device must find none in its replay."""
        mixer, tape = self._mixer, self._session.tape

        def init(*args: Any, **options: Any) -> Any:
            if self._silent and module is mixer:  # the player's device is not there
                args, options = args[:4], {**options, "devicename": None}
            try:
                result = real_init(*args, **options)
            finally:
                is_mute = tape.state("no sound", lambda: mixer.get_init() is None)
            if is_mute and self._silent:
                mixer.quit()
                if module is mixer:
                    raise self._pygame.error("there was no sound device")
            return result

        replace_function(module, "init", init)

    def _ask(self, channel: str, real: Callable[..., Any], *args: Any) -> Any:
        session = self._session
        if session.frame and not session.clock.is_games_thread():
            return real(*args)
        answer = session.tape.state(channel, lambda: real(*args))
        if self._silent and answer and session.tape.count(channel) > BUSY:
            session.clock.wait(0.001)  # the game waits for the sound to end
        return answer

    def _ask_for_sound(self, channel: str, real: Any, asked: Any) -> Any:
        sound = real(asked)
        if not self._ask(channel, lambda: sound is not None):
            return None
        if sound is None and self._silent:  # the player's was a little slower
            return self._silent.last_sound(channel_number(asked))
        return sound

    def _tape_channel(self, number: int | None) -> int | None:
        """Return the channel that the player's game got."""
        session = self._session
        if not session.clock.is_games_thread():
            return number
        usual = 0 if number is None and session.tape.plays else number
        taped: int | None = session.tape.state("free channel", lambda: usual)
        return taped

    def _find_channel(self, real: Any, force: bool = False) -> Any:
        found = real(force)
        number = self._tape_channel(found and channel_number(found))
        return None if number is None else self._mixer.Channel(number)

    def _play(self, real: Any, sound: Any, *args: Any, **options: Any) -> Any:
        if not self._silent:
            channel = real(sound, *args, **options)
            self._tape_channel(channel and channel_number(channel))
            return channel
        number = self._tape_channel(self._silent.free_channel())
        if number is None:
            return None
        channel = self._mixer.Channel(number)
        channel.play(sound, *args, **options)
        return channel
