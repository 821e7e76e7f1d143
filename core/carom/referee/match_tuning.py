"""Estimate a game's own threshold or distance, from where its ball did and did not turn."""

import itertools
import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from carom.geometry import Vec, rect_hits_rect
from carom.referee.match_trials import Trial, paddle_shifts
from carom.scene import Ball, Block, Tuning
from carom.solvers import Solver
from carom.solvers.distance import gap_to_line
from carom.solvers.threshold import edge_gaps


class _Frame(NamedTuple):
    ball: Ball
    """Its velocity is the step that brought it here."""
    blocks: list[Block]
    turned_x: bool
    turned_y: bool


_Sample = tuple[float, bool]
"""A length that the game may have tested, and whether the ball turned."""


def tunings(solver: Solver, trials: list[Trial]) -> list[Tuning]:
    """Those under which this solver is worth trying."""
    found = [Tuning(flip=axis) for axis in ("yx" if "flip" in solver.reads else "y")]
    if "threshold" in solver.reads:
        return [Tuning(threshold=_best_limit(trials, found[0], _gaps, found[0].threshold))]
    if "distance" in solver.reads:
        return [
            Tuning(
                distance=_best_limit(trials, tuning, _distances, tuning.distance), flip=tuning.flip
            )
            for tuning in found
        ]
    return found


def _frames(trial: Trial, shift: int) -> Iterator[_Frame]:
    """Turns are read from positions, which these two methods never correct."""
    steps = [b.position - a.position for a, b in itertools.pairwise(trial.path)]
    standing = trial.blocks(shift)
    for n, (into, out) in enumerate(itertools.pairwise([*steps, trial.path[-1].velocity])):
        blocks = [b for b in standing[n].blocks if not b.wall and trial.gone_at.get(b.id, n) >= n]
        turned = [into[axis] * out[axis] < 0 for axis in (0, 1)]
        if trial.steered_axis is not None and turned[1 - trial.steered_axis]:
            turned[trial.steered_axis] = False
        yield _Frame(trial.path[n + 1].going(into), blocks, *turned)


def _gaps(frame: _Frame, tuning: Tuning) -> Iterator[_Sample]:
    ball = frame.ball
    gaps: list[Vec] = []
    for block in frame.blocks:
        if rect_hits_rect(ball.rect, block.end_rect):
            gaps += edge_gaps(ball.rect, ball.velocity, block.end_rect).values()
    for axis, turned in enumerate((frame.turned_x, frame.turned_y)):
        if lengths := [gap.length for gap in gaps if gap[axis]]:
            yield min(lengths), turned


def _distances(frame: _Frame, tuning: Tuning) -> Iterator[_Sample]:
    ball = frame.ball
    distances = [
        math.dist(ball.position, block.end_rect.centre)
        for block in frame.blocks
        if not block.paddle or gap_to_line(ball.rect, block.end_rect, tuning.flip) <= 0
    ]
    if distances:
        yield min(distances), frame.turned_x or frame.turned_y


def _best_limit(
    trials: list[Trial],
    tuning: Tuning,
    measure: Callable[[_Frame, Tuning], Iterator[_Sample]],
    default: float,
) -> float:
    """The limit that best parts the lengths at which the ball turned from those at which not."""
    cuts: list[tuple[int, float, float]] = []
    for shift in paddle_shifts(trials):
        frames = (frame for trial in trials for frame in _frames(trial, shift))
        cuts += _cuts([sample for frame in frames for sample in measure(frame, tuning)])
    if not cuts:
        return default
    _, low, high = min(cuts, key=lambda cut: cut[0])
    return default if low < default <= high else _roundest(low, high)


def _cuts(samples: list[_Sample]) -> Iterator[tuple[int, float, float]]:
    """For each range of limits, low < limit ≤ high: how many samples it gets wrong."""
    samples = sorted(samples)
    wrong = sum(turned for _, turned in samples)
    for (low, turned), (high, _) in itertools.pairwise([*samples, (math.inf, False)]):
        wrong += -1 if turned else 1
        if high > low + 1e-6:
            yield wrong, low, high


def _roundest(low: float, high: float) -> float:
    """The number that a person would have typed, above `low` and no more than `high`."""
    top = math.floor(math.log10(max(low, 1e-3))) + 1
    for power in range(top, top - 10, -1):
        for unit in (10.0**power, 10.0**power / 2):
            value = round((math.floor(low / unit + 1e-9) + 1) * unit, 9)
            if value <= min(high, 2 * low + 1):
                return value
    return high
