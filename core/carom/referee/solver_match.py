"""Which built-in solver, if any, bounces as a recorded game does?

Each solver tries the game's contacts again, from the game's own states, so that no error adds up.
"""

import math
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from carom import names
from carom.geometry import Vec
from carom.referee.match_baseline import BASELINE
from carom.referee.match_trials import SURFACES, Trial, cut_trials, paddle_shifts, spread
from carom.referee.match_tuning import tunings
from carom.referee.screening import eventful_steps, judged_steps
from carom.run import Run
from carom.run.run import get_steps
from carom.run.solver_call import call_solver
from carom.scene import Ball, Block, Blocks, MovingBall, Scene, Tuning
from carom.solvers import BUILT_IN, Solver
from carom.trace import Trace

LEAST_EVIDENCE = 0.75
"""One bounce that rules out three solvers in four is enough, or more that rule out fewer."""
SAME_TURN_TO_FIT = 0.9
SAME_PLACE_TO_FIT = 0.9
_TEST_THE_CENTRE = ("segment", "segment-joggle", "segment-backoff", "center-point", "distance")
"""These differ from the rest even at a plain face hit, so they do not make a bounce decisive."""
_SAME_PLACE = 0.05
_FLIGHTS, _FLIGHT_STEPS = 30, 6


@dataclass(frozen=True)
class SolverMatch:
    """How like a game one solver is. The shares are of the bounces that were tried."""

    solver: str
    rounding: str
    tuning: Tuning
    surface: str
    """What the bounces were off: "brick", or in a game with none "paddle", or else "wall"."""
    steps: int
    bounces: int
    decisive: int
    """How many of the bounces tell the solvers apart."""
    evidence: float
    """The sum, over those, of the share of solvers that turn unlike the game."""
    same_decisive: int
    """In how many of those it turned the ball as the game did."""
    same_turn: float
    same_place: float
    same_as: tuple[str, ...] = ()
    """The other solvers that did just the same in this log."""
    beats_baseline: bool = True
    """False if a method that is not built in does as well."""

    @property
    def fits(self) -> bool:
        return (
            self.evidence >= LEAST_EVIDENCE
            and min(self.same_turn, self.same_decisive / self.decisive) >= SAME_TURN_TO_FIT
            and self.same_place >= SAME_PLACE_TO_FIT
            and self.beats_baseline
        )

    def applied_to(self, scene: Scene) -> Scene:
        return scene.replace(solver=self.solver, rounding=self.rounding, tuning=self.tuning)

    def to_dict(self) -> dict[str, Any]:
        """`like` in the JSON of `carom check`."""
        keys = ("solver", "rounding", "steps", "same_turn", "same_place", "fits")
        tuning = {key: getattr(self.tuning, key) for key in BUILT_IN[self.solver].reads}
        return {key: getattr(self, key) for key in keys} | {
            "telling": self.decisive,
            "tuning": tuning,
        }

    @property
    def in_short(self) -> str:
        if self.fits:
            return (
                f"Most like {', '.join([self.solver, *tuning_in_words(self.solver, self.tuning)])}."
            )
        if self.evidence < LEAST_EVIDENCE:
            return "Too few bounces to tell the solvers apart."
        return "No built-in solver fits."

    def __str__(self) -> str:
        if self.fits:
            settings = [*tuning_in_words(self.solver, self.tuning), f"rounding {self.rounding}"]
            others = f" So does {' or '.join(self.same_as)}." if self.same_as else ""
            return (
                f"Most like {self.solver}, with {', '.join(settings)}: it turns as the game does "
                f"in {self._count}.{others}"
            )
        if self.evidence < LEAST_EVIDENCE:
            return (
                "Too few bounces in this log tell the solvers apart. "
                "Record some more, on the sides and corners of blocks."
            )
        if not self.beats_baseline and self.same_turn >= SAME_TURN_TO_FIT:
            return (
                "No built-in solver fits better than a test that the ball's centre is between "
                "the paddle's ends."
            )
        return (
            f"No built-in solver fits. The nearest turns as the game does in {self._count}, "
            f"and ends in the same place in {self.same_place:.0%} of all."
        )

    @property
    def _count(self) -> str:
        bounces = "bounce that tells" if self.decisive == 1 else "bounces that tell"
        return f"{self.same_decisive} of {self.decisive} {self.surface} {bounces} solvers apart"


def tuning_in_words(solver: str, tuning: Tuning) -> list[str]:
    """
    >>> tuning_in_words("distance", Tuning(distance=50, flip="x"))
    ['limit 50', 'flip x']
    """
    words = {
        "threshold": f"k {tuning.threshold:g}",
        "distance": f"limit {tuning.distance:g}",
        "flip": "flip x" if tuning.flip == "x" else "",
    }
    return [words[key] for key in BUILT_IN[solver].reads if words[key]]


class _Result(NamedTuple):
    """One solver in one trial. Each is a closer agreement with the game than the one before."""

    same_turn: bool
    same_place: bool
    identical: bool


class _Replay(NamedTuple):
    end: Ball
    flips: list[int]
    steps_since_turn: int
    struck: Counter[str]


class _Flight(NamedTuple):
    rounding: str
    noise: float
    """How far from the logged place free flight under that rounding may end."""


def best_match(run: Run) -> SolverMatch | None:
    """The nearest solver, whether or not it `fits`. None if the ball never meets a block."""
    return next(iter(rank_solvers(run)), None)


def rank_solvers(run: Run) -> list[SolverMatch]:
    """Every built-in solver under each tuning that was tried, the most alike first."""
    trials = cut_trials(run) if run.last_frame else []
    if not trials:
        return []
    flight = _learn_flight(run)
    # Bricks show the method best. Walls and paddles often have code of their own: they break ties.
    surface = trials[0].surface
    main = [trial for trial in trials if trial.surface == surface]
    candidates = [
        (solver, tuning) for solver in BUILT_IN.values() for tuning in tunings(solver, main)
    ]
    by_shift = {
        shift: {
            (solver.name, tuning): [_try(solver, tuning, flight, trial, shift) for trial in trials]
            for solver, tuning in candidates
        }
        for shift in paddle_shifts(main)
    }
    shift = max(by_shift, key=lambda n: max(_score(trials, r) for r in by_shift[n].values()))
    results = by_shift[shift]
    scores = {key: _score(trials, outcome) for key, outcome in results.items()}
    order = sorted(results, key=lambda key: scores[key], reverse=True)
    decisive = {} if surface == "wall" else _decisive({key: results[key] for key in order}, main)
    baseline = [-1]
    if surface == "paddle":
        baseline = _score(main, [_try(BASELINE, Tuning(), flight, trial, shift) for trial in main])[
            :2
        ]
    matches = [
        SolverMatch(
            name,
            flight.rounding,
            tuning,
            surface,
            steps=sum(trial.steps for trial in main),
            bounces=len(main),
            decisive=len(decisive),
            evidence=sum(decisive.values()),
            same_decisive=sum(results[name, tuning][n].same_turn for n in decisive),
            same_turn=scores[name, tuning][0] / len(main),
            same_place=scores[name, tuning][1] / len(main),
            beats_baseline=scores[name, tuning][:2] > baseline,
        )
        for name, tuning in order
    ]
    best = order[0]
    equals = (key[0] for key in order if key[0] != best[0] and results[key] == results[best])
    return [replace(matches[0], same_as=tuple(dict.fromkeys(equals))), *matches[1:]]


def _decisive(
    ranked: dict[tuple[str, Tuning], list[_Result]], main: list[Trial]
) -> dict[int, float]:
    """The trials that tell solvers apart, each with the share that turn unlike the game."""
    best = {name: results for (name, _), results in reversed(ranked.items())}
    judges = [results for name, results in best.items() if name not in _TEST_THE_CENTRE]
    shares = {}
    for n, trial in enumerate(main):
        # What both the best method and the crudest get right is a plain face hit.
        plain = (
            any(trial.flips) and best["exact"][n].same_turn and best["overlap-flip"][n].same_turn
        )
        if not plain and (wrong := sum(not results[n].same_turn for results in judges)):
            shares[n] = wrong / len(judges)
    return shares


def _score(trials: list[Trial], results: list[_Result]) -> list[int]:
    """The counts of each kind of agreement, surface by surface: to be compared in that order."""
    pairs = list(zip(trials, results, strict=True))
    by_surface = ([r for trial, r in pairs if trial.surface == surface] for surface in SURFACES)
    return [sum(column) for group in by_surface for column in zip(*group, strict=True)]


def _learn_flight(run: Run) -> _Flight:
    """From stretches of free flight, since one step cannot tell a rounded log from a rect."""
    free = judged_steps(run, 1, run.last_frame) & ~eventful_steps(run, 1, run.last_frame)
    length = max(1, min(_FLIGHT_STEPS, len(free) // 4))
    stretches = np.lib.stride_tricks.sliding_window_view(free, length, axis=0).all(axis=2)
    starts = spread(np.argwhere(stretches).tolist(), _FLIGHTS)

    def miss(rounding: str, frame: int, number: int) -> float:
        start, end = run.ball_at(frame, number), run.ball_at(frame + length, number)
        assert start and end  # noqa: PT018
        ball = MovingBall(start, rounding)
        velocity = Vec(*run.states[frame, number, 2:].tolist())
        for pace in get_steps(run).paces(frame, frame + length - 1).tolist():
            velocity += get_steps(run).gravity * pace
            ball.velocity = velocity * pace
            ball.move()
        return round(max(abs(ball.x - end.x), abs(ball.y - end.y)), 3)

    misses = {name: [miss(name, *start) for start in starts] or [0.0] for name in names.ROUNDINGS}
    rounding = min(misses, key=lambda name: sum(misses[name]))
    return _Flight(rounding, _SAME_PLACE + 1.5 * float(np.quantile(misses[rounding], 0.9)))


def _try(solver: Solver, tuning: Tuning, flight: _Flight, trial: Trial, shift: int) -> _Result:
    replay = _replay(solver, tuning, flight.rounding, trial, shift, delay=0)
    result = _compare(replay, trial, flight)
    if not result.same_turn and any(replay.struck[name] > 1 for name in trial.gone_at):
        # A game that bounces before it moves takes a broken block away a step later.
        replay = _replay(solver, tuning, flight.rounding, trial, shift, delay=1)
        result = _compare(replay, trial, flight)
    return result


def _replay(
    solver: Solver, tuning: Tuning, rounding: str, trial: Trial, shift: int, delay: int
) -> _Replay:
    """A log need not give health, so a hit breaks a block if the game did, `delay` steps later."""
    state, flips, since_turn = trial.path[0], [0, 0], 0
    struck: Counter[str] = Counter()
    broken: dict[str, Block | None] = {}
    for step, index in enumerate(trial.blocks(shift)):
        gravity = trial.gravity * trial.paces[step] ** 2
        state = state.going(state.velocity + gravity)
        ball = MovingBall(state, rounding, tuning, gravity)
        for block in call_solver(solver, ball, Blocks([index], broken), Trace(ball)):
            struck[block.id] += 1
            if trial.gone_at.get(block.id, math.inf) <= step + delay:
                broken[block.id] = None
        flips[0] += ball.vx * state.vx < 0
        flips[1] += ball.vy * state.vy < 0
        since_turn = since_turn + 1 if ball.velocity == state.velocity else 0
        longer = trial.paces[step + 1] / (trial.paces[step] or 1.0)
        state = ball.frozen().going(ball.velocity * longer)
    return _Replay(state, flips, since_turn, struck)


def _compare(replay: _Replay, trial: Trial, flight: _Flight) -> _Result:
    (state, flips, since_turn, struck), end = replay, trial.path[-1]
    axes = [0, 1]
    if trial.steered_axis is not None and trial.flips[1 - trial.steered_axis]:
        axes.remove(trial.steered_axis)
    # Three turns or more are a jitter, whose length hangs on details.
    same_turn = all(min(flips[axis], 3) == min(trial.flips[axis], 3) for axis in axes) and (
        not trial.damaged or not trial.damaged.isdisjoint(struck)
    )
    # The game may speed up or steer as it bounces. That is no part of its method.
    change, miss = end.velocity - state.velocity, end.position - state.position
    rounded = since_turn * (flight.rounding != "none" and change.length > _SAME_PLACE)
    same_place = same_turn and all(
        abs(miss[axis] - change[axis] * since_turn) <= flight.noise + abs(change[axis]) + rounded
        for axis in axes
    )
    identical = same_place and miss.length + change.length <= _SAME_PLACE
    return _Result(same_turn, same_place, identical and trial.damaged.issubset(struck))
