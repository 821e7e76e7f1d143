"""pyglet's media players. Unattended they are silent, and a sound lasts its counted length."""

from __future__ import annotations

import sys
from types import SimpleNamespace
from typing import Any

from ...clock import FRAME
from ...own_code import is_own
from ...session import Session
from ...wrapping import ignore
from ..callbacks import Timer, callbacks_of
from .loop import loop_of


class _OneSound:
    """Stands in for pyglet's generator of one source, which a rewind could not put back."""

    def __init__(self, source: Any) -> None:
        self._left = [source]

    def __next__(self) -> Any:
        if not self._left:
            raise StopIteration
        return self._left.pop()


def adapt(session: Session, module: Any) -> None:
    """Make the end of each sound a timer, so that the tape holds when it came."""
    callbacks, loop, clock, kind = (
        callbacks_of(session),
        loop_of(session),
        session.clock,
        module.Player,
    )
    set_playing, read_time = kind._set_playing, kind.time.fget

    def setting(player: Any, playing: bool) -> None:
        set_playing(player, playing)
        end = vars(player).pop("_end", None)
        if end in callbacks.timers:
            callbacks.timers.remove(end)
        if playing and player.source and player.source.duration is not None:
            session.report_sound(f"a sound of {player.source.duration:.2f} s")
            left = max(player.source.duration - read_time(player), FRAME)
            player._end = Timer(
                "timer end of sound",
                lambda _: loop.call_game(player.dispatch_event, "on_eos"),
                left,
                clock.now + left,
                ends_frame=False,
            )
            callbacks.timers.append(player._end)

    def dispatching(player: Any, event: str, *args: Any) -> Any:
        end = vars(player).get("_end")
        if event == "on_eos" and loop.is_idle and end in callbacks.timers:
            return callbacks.fire_timer(end)
        return super(kind, player).dispatch_event(event, *args)

    def timing(player: Any) -> Any:
        caller = sys._getframe(1)
        if is_own(caller.f_code.co_filename) or caller.f_globals["__name__"] == "arcade.sound":
            return clock.measure("sound", lambda: round(read_time(player), 3), read_time(player))
        return read_time(player)

    kind._set_playing, kind.dispatch_event, kind.time = setting, dispatching, property(timing)
    if not session.by_hand:
        kind._create_audio_player = ignore
        module._one_item_playlist = _OneSound
        session.rewinder.keep(module.Source._players)
        module.time = SimpleNamespace(time=lambda: clock.now, perf_counter=lambda: clock.now)
