"""Play a game, by hand or with the autopilot, and gather its frames."""

import contextlib
import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from carom_games import exit_messages, interrupts
from carom_games.autopilot.find_controls import Survey, survey
from carom_games.capture import Capture, Ending
from carom_games.game import Game
from carom_games.layout import Layout
from carom_games.parts import discover
from carom_games.parts.flight import Flight
from carom_games.runtimes.python.process import TIMEOUT, GameProcess, Stopped

A_MINUTE = 3600
_MOST_BY_DEFAULT = 100_000
_SLOW = 4.0
"""Pixels a frame. A slower ball is in a game that nothing paces, and gets more frames."""
_MOST_PLAYS = 50
_SECONDS_TO_END = 1.5


class Played(NamedTuple):
    capture: Capture
    layout: Layout | None
    by_hand: bool


def play_by_hand(
    game: Game,
    seed: int,
    say: Callable[[str], None],
    on_key: Callable[[Capture], None],
    stop: threading.Event | None = None,
) -> Capture:
    """Until the game ends, Ctrl+C, or `stop`. `on_key` is called at each press of F9 in it."""
    with GameProcess(game, {"mode": "hand", "seed": seed}) as process:
        capture, presses, has_warned = process.capture, 0, False
        try:
            while process.poll(0.1):
                interrupts.check()
                if stop and stop.is_set():
                    raise KeyboardInterrupt
                if capture.key_presses > presses:
                    presses = capture.key_presses
                    on_key(capture)
                if process.seconds_without_frame > TIMEOUT and not has_warned:
                    has_warned = True
                    say(exit_messages.shows_no_frame(game, capture))
        except KeyboardInterrupt as interrupt:
            _end_gently(process, interrupts.number_of(interrupt))
        with contextlib.suppress(KeyboardInterrupt):  # the game had it too, and has ended
            interrupts.check()
        return capture


def _end_gently(process: GameProcess, number: int) -> None:
    """The game gets the signal, and time for its traceback or to save its high score."""
    is_windows = sys.platform == "win32"
    with contextlib.suppress(KeyboardInterrupt):
        # A terminal sends Ctrl+C to the game as well, and it must not get it twice.
        has_had_it = is_windows or (number == signal.SIGINT and _is_in_foreground())
        if not has_had_it:
            process.process.send_signal(number)
        if not process.poll(_SECONDS_TO_END):
            ending = process.capture.ending
            if ending and ending.status == -number:
                process.capture.ending = Ending("interrupt", "", 128 + number)
            return
    process.interrupt(number)


def _is_in_foreground() -> bool:
    with contextlib.suppress(OSError), open("/dev/tty", "rb", buffering=0) as terminal:
        return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    return False


def frames_for(found: Survey) -> int:
    """About a minute's play."""
    assert found.layout
    speed = Flight(found.layout.balls[0].body.by_frame(found.capture)[:, 0]).speed
    return int(np.clip(A_MINUTE * int(_SLOW / (speed or _SLOW)), A_MINUTE, _MOST_BY_DEFAULT))


def play_automatically(
    game: Game,
    seed: int,
    frames: int | None,
    typed: Sequence[str],
    say: Callable[[str], None],
) -> Played:
    """The game's output is that of its first play. At Ctrl+C it gives what there is so far."""
    try:
        found = survey(game, seed, typed)
    except Stopped as stopped:
        return Played(stopped.capture, discover(stopped.capture), False)
    if found.layout is None:
        found.output.show()
        return Played(found.capture, None, False)
    if not found.controls and found.layout.paddles:
        say("the autopilot could not move a paddle. Name its keys, as in --keys left,right")
    job = {"mode": "auto", "seed": seed, "plan": found.plan, "typed": list(typed)}
    try:
        capture = play_on(game, job, frames or frames_for(found), shows_output=True)
    except Stopped as stopped:
        capture = stopped.capture
        if capture.count < 2:
            found.capture.ending = capture.ending
            return Played(found.capture, found.layout, False)
    return Played(capture, discover(capture) or found.layout, False)


def play_on(game: Game, job: dict[str, Any], frames: int, shows_output: bool = False) -> Capture:
    """Start the game again each time that it ends well, until there are so many frames."""
    capture = Capture()
    for number in range(_MOST_PLAYS):
        before, seed = capture.count, job["seed"] + 1000 * number
        own = job | {"seed": seed, "last_frame": frames - before}
        with GameProcess(game, own, capture, shows_output and not number) as process:
            reason, _, status = process.finish().ending or Ending("exit")
            has_ended_well = reason == "closed" or (reason in ("exit", "over") and not status)
            if number and not has_ended_well and shows_output:
                process.output.show(only_errors=True)
        if not has_ended_well or capture.count - before < 2 or frames - capture.count < 2:
            break
    return capture
