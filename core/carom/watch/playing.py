"""Play a game, by hand or with the autopilot, and gather its frames."""

import contextlib
import threading
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from carom.watch.capture import Capture
from carom.watch.discovery import discover
from carom.watch.discovery.flight import Flight
from carom.watch.game import Game
from carom.watch.layout import Layout
from carom.watch.process import TIMEOUT, GameProcess
from carom.watch.survey import Survey, survey

A_MINUTE = 3600
_MOST_BY_DEFAULT = 100_000
_SLOW = 2.0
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
        with contextlib.suppress(KeyboardInterrupt):
            while process.poll(0.1) and not (stop and stop.is_set()):
                if capture.key_presses > presses:
                    presses = capture.key_presses
                    on_key(capture)
                if process.seconds_without_frame > TIMEOUT and not has_warned:
                    has_warned = True
                    say(
                        f"{game.name} has shown no frame for {TIMEOUT:g} s. If it hangs, "
                        "press Ctrl+C here: what was recorded is kept"
                    )
        # The terminal sends Ctrl+C to the game too, which should have time for its traceback.
        with contextlib.suppress(KeyboardInterrupt):
            process.poll(_SECONDS_TO_END)
        process.interrupt()
        return capture


def frames_for(found: Survey) -> int:
    """About a minute's play."""
    assert found.layout
    speed = Flight(found.layout.balls[0].body.by_frame(found.capture)[:, 0]).speed
    return int(np.clip(A_MINUTE * round(_SLOW / (speed or _SLOW)), A_MINUTE, _MOST_BY_DEFAULT))


def play_automatically(
    game: Game,
    seed: int,
    frames: int | None,
    typed: Sequence[str],
    say: Callable[[str], None],
) -> Played:
    """The game's output is that of its first play."""
    found = survey(game, seed, typed)
    if found.layout is None:
        found.output.show()
        return Played(found.capture, None, False)
    if not found.controls and found.layout.paddles:
        say("the autopilot could not move a paddle. Name its keys, as in --keys left,right")
    job = {"mode": "auto", "seed": seed, "plan": found.plan, "typed": list(typed)}
    capture = play_on(game, job, frames or frames_for(found), shows_output=True)
    return Played(capture, discover(capture) or found.layout, False)


def play_on(game: Game, job: dict[str, Any], frames: int, shows_output: bool = False) -> Capture:
    """Start the game again each time that it ends well, until there are so many frames."""
    capture = Capture()
    for number in range(_MOST_PLAYS):
        before, seed = capture.count, job["seed"] + 1000 * number
        own = job | {"seed": seed, "last_frame": frames - before}
        with GameProcess(game, own, capture, shows_output and not number) as process:
            try:
                ending = process.finish().ending
            except KeyboardInterrupt:
                process.interrupt()
                break
            has_ended_well = ending and ending.reason in ("exit", "over") and not ending.status
            if number and not has_ended_well and shows_output:
                process.output.show(only_errors=True)
        if not has_ended_well or capture.count - before < 2 or frames - capture.count < 2:
            break
    return capture
