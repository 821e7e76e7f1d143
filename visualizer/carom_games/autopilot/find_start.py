"""Get to know a game before it is played: start it, watch what flies, and find its parts."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from carom_games.autopilot.driving import LastStart, drive
from carom_games.autopilot.plan import PlayPlan, StartPlan, TrialPlan
from carom_games.autopilot.start_trial import StartTrial
from carom_games.capture import Capture
from carom_games.game import Game, Output
from carom_games.key_names import ARROWS
from carom_games.layout import Layout
from carom_games.parts import Parts, find_parts
from carom_games.protocol import Job
from carom_games.running_game import RunningGame, Stopped

_FRAMES = ((300, 1000), (1000, 1500), (1500, 1500), (2500, 2500), (2500, 2500))
"""Of each trial: those in which things move, and the most in all."""
_FEW_STARTERS, _MOST_STARTERS = 16, 24
_SOON = 8
"""A game that ends this few frames after a way to start it was ended by that."""


class Trial(NamedTuple):
    tried: TrialPlan
    capture: Capture
    last_start: LastStart
    output: Output
    parts: Parts | None

    @property
    def layout(self) -> Layout | None:
        return self.parts.layout if self.parts else None

    @property
    def has_begun(self) -> bool:
        """What flies with no paddle in sight may only decorate a menu."""
        return bool(self.layout and self.layout.paddles)

    @property
    def merit(self) -> tuple[bool, int, bool, int]:
        steered = len(self.layout.controls) if self.layout else 0
        return self.layout is not None, steered, self.has_begun, self.capture.count

    @property
    def plan(self) -> PlayPlan:
        assert self.layout
        return PlayPlan(self.tried.start, self.layout)


def find_start(game: Game, seed: int, typed: Sequence[str] = ()) -> Trial:
    """Start the game in several ways, until it has a ball and a paddle that can be moved."""
    every = dict.fromkeys((*game.keys, *game.inputs.keys, *ARROWS))
    starters = tuple(key for key in every if key not in ("q", "space", "return"))
    # P most often pauses, so it is tried only when nothing else starts the game.
    first = tuple(key for key in starters if key != "p")[:_FEW_STARTERS]
    plan: TrialPlan | None = TrialPlan(StartPlan(first, game.inputs.uses_mouse))
    trials: list[Trial] = []
    while plan and len(trials) < len(_FRAMES):
        trials.append(
            _try(game, Job("auto", seed + len(trials), typed), plan, *_FRAMES[len(trials)])
        )
        plan = _next_plan(trials[-1], len(trials), starters)
    return max(trials, key=lambda trial: trial.merit)


def _next_plan(last: Trial, count: int, starters: tuple[str, ...]) -> TrialPlan | None:
    plan, reason = last.tried, last.capture.ending.reason if last.capture.ending else "done"
    if (last.layout and last.layout.controls) or reason == "hang":
        return None
    frame, way = last.last_start
    was_ended = reason in ("exit", "crash") and way and last.capture.count - frame <= _SOON
    if was_ended and not last.has_begun:
        return replace(plan, start=replace(plan.start, banned=(*plan.start.banned, way)))
    if not last.layout and reason not in ("done", "over"):
        return plan if count == 1 and last.capture.count >= 3 and reason == "exit" else None
    if plan.serves or (last.layout and plan.insists):
        return None
    # Scenery that moves hides that the ball waits, so last the serve is tried all along.
    start = replace(plan.start, clicks=True, keys=starters[:_MOST_STARTERS])
    return TrialPlan(start, insists=not plan.insists, serves=plan.insists)


def _try(game: Game, job: Job, plan: TrialPlan, moving_frames: int, frames: int) -> Trial:
    with RunningGame(game, job) as running:
        capture = running.capture
        last_start = drive(running, StartTrial(plan, capture.tables, moving_frames), frames)
        output = running.output
    try:
        return Trial(plan, capture, last_start, output, find_parts(game, capture, False))
    except Stopped as stopped:  # it has an experiment's frames, which are no play
        capture.ending, stopped.capture = stopped.capture.ending, capture
        raise
