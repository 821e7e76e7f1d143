"""The date and time of day that `datetime` and `time` give. They follow the game's clock."""

from __future__ import annotations

import sys
import time
from datetime import date, datetime, timezone
from functools import wraps
from typing import Any, Callable

from .clock import EPOCH, Clock
from .wrapping import Builtin, replace_method

_real_seconds, _local_time = time.time, time.localtime


def tape_dates(clock: Clock) -> None:
    def seconds() -> float:
        return clock.read_aside("date", _real_seconds, EPOCH)

    def now(kind: Any, tz: Any = None) -> Any:
        return kind.fromtimestamp(seconds(), tz)

    def utcnow(kind: Any) -> Any:
        return kind.fromtimestamp(seconds(), timezone.utc).replace(tzinfo=None)

    def today(kind: Any) -> Any:
        return kind.fromtimestamp(clock.read("time", _real_seconds, EPOCH))

    # In the classes themselves: a subclass would show in `type`, `repr` and pickles.
    for owner, counted in ((datetime, now), (datetime, utcnow), (date, today)):
        _replace_class_method(clock, owner, counted)
    for name in ("localtime", "gmtime", "ctime"):
        _default_to_now(clock, name, 0, seconds)
    _default_to_now(clock, "asctime", 0, lambda: _local_time(seconds()))
    _default_to_now(clock, "strftime", 1, lambda: _local_time(seconds()))


def _replace_class_method(clock: Clock, owner: type, counted: Callable[..., Any]) -> None:
    real = vars(owner)[counted.__name__]

    @wraps(real)
    def method(kind: type, *args: Any, **options: Any) -> Any:
        is_games = clock.is_game_calling(sys._getframe(1))
        return (counted if is_games else real)(kind, *args, **options)

    replace_method(owner, counted.__name__, classmethod(method))


def _default_to_now(clock: Clock, name: str, place: int, now: Callable[[], Any]) -> None:
    """Fill in the argument at `place`, where the game leaves it out."""
    real = getattr(time, name)

    def call(*args: Any) -> Any:
        is_left_out = len(args) >= place and args[place:] in ((), (None,))
        if is_left_out and clock.is_game_calling(sys._getframe(2)):
            return real(*args[:place], now())
        return real(*args)

    setattr(time, name, Builtin(call, real))
