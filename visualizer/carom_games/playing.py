"""Play a game, by hand or with the autopilot, and gather its frames."""

import contextlib
import threading
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from carom_games import exit_messages, interrupts
from carom_games.autopilot import driving
from carom_games.autopilot.find_start import Trial, find_start
from carom_games.autopilot.plan import PlayPlan
from carom_games.capture import Capture, Ending
from carom_games.game import TIMEOUT, Game
from carom_games.layout import Layout
from carom_games.parts import Parts, discover, find_parts
from carom_games.parts.flight import Flight
from carom_games.protocol import Job
from carom_games.recording.journal import Journal
from carom_games.running_game import RunningGame, Stopped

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
    journal: Journal,
    say: Callable[[str], None],
    on_key: Callable[[Capture], None],
    stop: threading.Event | None = None,
) -> Capture:
    """Watch until the game ends, Ctrl+C, or `stop`. `on_key` is called at each press of F9."""
    with RunningGame(game, Job("hand", seed)) as running:
        capture, presses, has_warned = running.capture, 0, False
        try:
            while running.poll(0.1):
                interrupts.check()
                if stop and stop.is_set():
                    raise KeyboardInterrupt
                journal.update(capture)
                if capture.key_presses > presses:
                    presses = capture.key_presses
                    on_key(capture)
                if running.silent_seconds > TIMEOUT and not has_warned:
                    has_warned = True
                    say(exit_messages.shows_no_frame(game, capture))
        except KeyboardInterrupt as interrupt:
            try:
                running.ask_to_end(interrupts.number_of(interrupt), _SECONDS_TO_END)
            except KeyboardInterrupt:
                running.interrupt(interrupts.number_of(interrupt))
        with contextlib.suppress(KeyboardInterrupt):  # the game had it too, and has ended
            interrupts.check()
        return capture


def frames_for(trial: Trial) -> int:
    """Count the frames of about a minute's play."""
    assert trial.layout
    speed = Flight(trial.layout.balls[0].body.by_frame(trial.capture)[:, 0]).speed
    return int(np.clip(A_MINUTE * int(_SLOW / (speed or _SLOW)), A_MINUTE, _MOST_BY_DEFAULT))


def play_automatically(
    game: Game,
    seed: int,
    frames: int | None,
    typed: Sequence[str],
    journal: Journal | None,
    say: Callable[[str], None],
) -> Played:
    """Find the controls, and play. At Ctrl+C, give what there is so far."""
    try:
        trial = find_start(game, seed, typed)
    except Stopped as stopped:
        return Played(stopped.capture, discover(stopped.capture), False)
    if trial.layout is None:
        trial.output.show()
        return Played(trial.capture, None, False)
    if not trial.layout.controls and trial.layout.paddles:
        say("the autopilot could not move a paddle. Name its keys, as in --keys left,right")
    if journal:
        journal.use_layout(trial.layout)
    try:
        capture = play_on(game, trial.plan, seed, frames or frames_for(trial), typed, journal)
    except Stopped as stopped:
        capture = stopped.capture
        if capture.count < 2:
            trial.capture.ending = capture.ending
            return Played(trial.capture, trial.layout, False)
    capture.held_back += trial.capture.held_back
    return with_parts(game, capture, False, trial.parts)


def with_parts(game: Game, capture: Capture, by_hand: bool, earlier: Parts | None = None) -> Played:
    """Find the parts in a play. Ctrl+C ends the experiments, and the play is kept."""
    try:
        parts = find_parts(game, capture, by_hand, earlier)
    except Stopped as stopped:
        capture.ending = stopped.capture.ending
        return Played(capture, discover(capture), by_hand)
    return Played(capture, parts.layout if parts else None, by_hand)


def play_on(
    game: Game,
    plan: PlayPlan,
    seed: int,
    frames: int,
    typed: Sequence[str] = (),
    journal: Journal | None = None,
) -> Capture:
    """Start the game again each time that it ends well, until there are so many frames.

    A game that has a `journal` is the user's own run, so its first play's output is shown.
    """
    capture = Capture()
    capture.needed = plan.layout.tables
    for number in range(_MOST_PLAYS):
        before, job = capture.count, Job("auto", seed + 1000 * number, typed)
        with RunningGame(game, job, capture) as running:
            if journal:
                running.on_wait = lambda: journal.update(capture)
            try:
                driving.play(running, plan, job.seed, frames - before)
            finally:
                reason, _, status = capture.ending or Ending("exit")
                has_ended_well = reason == "closed" or (reason in ("exit", "over") and not status)
                if journal and not (number and has_ended_well):
                    running.output.show(only_errors=number > 0)
        if not has_ended_well or capture.count - before < 2 or frames - capture.count < 2:
            break
    return capture
