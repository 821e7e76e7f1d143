"""Let the autopilot play a running game. It sees each frame, and then picks the next controls."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from msgspec.structs import replace

from carom_games.autopilot.aiming import Aim
from carom_games.autopilot.plan import PlayPlan
from carom_games.autopilot.player import Player
from carom_games.autopilot.starter import Starter
from carom_games.protocol import Advance, Controls, Stop, Write
from carom_games.running_game import RunningGame

_USUAL_WINDOW = (0.0, 0.0, 640.0, 480.0)


class Pilot(Protocol):
    starter: Starter

    @property
    def is_over(self) -> bool: ...

    def step(self, window: Sequence[float]) -> Controls: ...


class LastStart(NamedTuple):
    """The last way to start the game that was tried."""

    frame: int = 0
    way: str = ""


def play(game: RunningGame, plan: PlayPlan, seed: int, last_frame: int) -> None:
    player = Player(plan, game.capture.tables, seed)
    drive(
        game,
        player,
        last_frame,
        Aim(plan, game.capture.tables, player, seed) if plan.aims else None,
    )


def drive(game: RunningGame, pilot: Pilot, last_frame: int, aim: Aim | None = None) -> LastStart:
    """Play to the end of `last_frame`, or until the game or the pilot gives up."""
    capture, first = game.capture, game.capture.count
    last_start, old = LastStart(), Controls()
    moves: list[Write] = []
    paused = game.ask(Advance(0, pauses_when_idle=True))
    while paused and (frame := capture.count - first) <= last_frame and not pilot.is_over:
        window = capture.window.rect if capture.window else _USUAL_WINDOW
        new = pilot.step(window)
        old = new = new if new.mouse else replace(new, mouse=old.mouse)
        if pilot.starter.last != last_start.way:
            last_start = LastStart(frame, pilot.starter.last)
        if aim and not paused.is_idle:
            moves = aim.moves(window)
        if moves:
            capture.aimed.add(capture.count)
        paused = game.ask(Advance(frame, controls=new, moves=moves, pauses_when_idle=True))
    game.finish(Stop("done" if capture.count - first > last_frame else "over"))
    return last_start
