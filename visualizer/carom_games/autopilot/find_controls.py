"""Get to know a game before it is played: start it, try its keys, and watch what moves."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from carom_games.autopilot.control_trial import ControlTrial
from carom_games.autopilot.driving import Drive, drive
from carom_games.autopilot.paddle_controls import match_controls, plays_itself
from carom_games.autopilot.plan import PlayPlan, StartPlan, TrialPlan
from carom_games.capture import Capture
from carom_games.game import Game, Output
from carom_games.key_names import ARROWS
from carom_games.layout import Layout, PaddleControl
from carom_games.parts import discover
from carom_games.protocol import Job
from carom_games.running_game import RunningGame

_FRAMES = (500, 1500, 1500, 2500, 2500)
"""Of each trial."""
_USUAL_KEYS = (*ARROWS, "a", "d", "w", "s")
_RISKY_KEYS = ("p", "r", "n", "y", "m")
_SERVES = ("space", "return")
_SOON = 8
"""A game that ends this few frames after a way to start it was ended by that."""


class Trial(NamedTuple):
    tried: TrialPlan
    capture: Capture
    drive: Drive
    output: Output
    layout: Layout | None
    controls: list[PaddleControl]

    @property
    def has_begun(self) -> bool:
        """What flies with no paddle in sight may only decorate a menu."""
        return bool(self.layout and self.layout.paddles)

    @property
    def merit(self) -> tuple[bool, int, bool, int]:
        return self.layout is not None, len(self.controls), self.has_begun, self.capture.count

    @property
    def plan(self) -> PlayPlan:
        assert self.layout
        return PlayPlan(self.tried.start, self.layout, tuple(self.controls))


class _Keys:
    """The keys that a game's source mentions, sorted by what they may be for."""

    def __init__(self, game: Game) -> None:
        named = game.inputs.keys
        self.given = game.keys
        self.usual = tuple(key for key in _USUAL_KEYS if key in named)
        self.unusual = tuple(k for k in named if k not in (*_USUAL_KEYS, *_SERVES, *_RISKY_KEYS))[
            :12
        ]
        self.risky = tuple(key for key in _RISKY_KEYS if key in named)
        every = dict.fromkeys((*game.keys, *named, *ARROWS))
        self.starters = tuple(key for key in every if key not in ("q", *_SERVES))


def find_controls(game: Game, seed: int, typed: Sequence[str] = ()) -> Trial:
    """Try the game in several ways, until it has a ball and a paddle that can be moved."""
    keys, trials = _Keys(game), list[Trial]()
    # P most often pauses, so it is tried only when nothing else starts the game.
    start = StartPlan(tuple(k for k in keys.starters if k != "p")[:16], game.inputs.uses_mouse)
    likely = keys.usual if keys.usual[1:] else keys.usual + keys.unusual
    plan: TrialPlan | None = TrialPlan(start, keys.given or likely or _USUAL_KEYS)
    while plan and len(trials) < len(_FRAMES):
        job = Job("auto", seed + len(trials), typed)
        trials.append(_try(game, job, plan, _FRAMES[len(trials)]))
        plan = _next_plan(trials[-1], len(trials), keys)
    return max(trials, key=lambda trial: trial.merit)


def _next_plan(last: Trial, count: int, keys: _Keys) -> TrialPlan | None:
    plan, reason = last.tried, last.capture.ending.reason if last.capture.ending else "done"
    if (last.layout and _has_all_controls(last, keys)) or reason == "hang":
        return None
    frame, way = last.drive.last_start
    was_ended = reason in ("exit", "crash") and way and last.capture.count - frame <= _SOON
    if was_ended and not last.has_begun:
        return replace(plan, start=replace(plan.start, banned=(*plan.start.banned, way)))
    if not last.layout and reason != "done":
        return plan if count == 1 and last.capture.count >= 3 and reason == "exit" else None
    if not last.layout or not (last.has_begun or plan.insists or keys.given):
        # Scenery that moves hides that the ball waits, so last the serve is tried all along.
        start = replace(plan.start, clicks=True, keys=keys.starters[:24])
        harder = replace(plan, start=start, insists=not plan.insists, serves=plan.insists)
        return None if plan.serves else harder
    if count > (1 if keys.given else 2):
        return None
    others = () if keys.given else keys.unusual + (keys.risky if count > 1 else ())
    ball = last.layout.balls[0].body if last.has_begun else None
    new = tuple(key for key in others if key not in plan.keys)
    return replace(plan, keys=new + plan.keys[::-1], ball=ball, insists=False)


def _has_all_controls(trial: Trial, keys: _Keys) -> bool:
    assert trial.layout
    named = {*keys.usual, *keys.unusual, *keys.given}
    if not trial.controls:
        return not named and not trial.tried.start.clicks and trial.capture.count > _FRAMES[0]
    moved = {control.paddle for control in trial.controls}
    others = (body for n, body in enumerate(trial.layout.paddles) if n not in moved)
    is_one_idle = not all(plays_itself(trial.capture, trial.drive.controls, b) for b in others)
    return not (is_one_idle and len(moved) == 1 and len(named) >= 3)


def _try(game: Game, job: Job, plan: TrialPlan, frames: int) -> Trial:
    with RunningGame(game, job) as running:
        capture = running.capture
        driven, output = drive(running, ControlTrial(plan, capture.tables), frames), running.output
    layout = discover(capture)
    controls = match_controls(capture, driven.controls, layout) if layout else []
    return Trial(plan, capture, driven, output, layout, controls)
