"""What turns a velocity into the step of one frame: dt, other units, or frames of uneven length."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from carom.run.game_log import Flags, Floats, crosses, dots, lengths
from carom.tolerances import TOLERANCES

_FEWEST_STEPS = 8
_WINDOW = 7
_EVEN = 0.02
"""Steps that differ by less than this share are of one length."""


class Pace(NamedTuple):
    scales: Floats
    """By frame: the step that ends there, as a multiple of the one that was meant."""
    usual: float
    """The usual multiple. It is 1 if the units are right."""
    uneven: bool


def follows(moves: Floats, meant: Floats, error: float) -> Flags:
    """Does each step go the way that was meant, at whatever length?"""
    aside = np.abs(crosses(moves, meant))
    allowed = (error + TOLERANCES.pace * lengths(moves)) * lengths(meant)
    return (dots(moves, meant) > 0) & (aside <= allowed)


def measure_pace(moves: Floats, meant: Floats, straight: Flags, error: float, fitted: bool) -> Pace:
    """`straight` are the steps with no turn. A `fitted` velocity is only the mean of its run."""
    straight = straight & follows(moves, meant, error)
    frames = np.flatnonzero(straight.any(axis=1))
    if len(frames) < _FEWEST_STEPS:
        return Pace(np.ones(len(moves)), 1.0, False)
    first_ball = frames, straight[frames].argmax(axis=1)
    steps = lengths(meant)
    gone, step = lengths(moves[first_ball]), steps[first_ball]
    ratios = gone / step
    usual = float(np.median(ratios))
    if (np.abs(gone - step) <= error + TOLERANCES.pace * step).mean() > 0.5:
        usual = 1.0
    # A game that logs a direction may speed up, so the multiple is a running median.
    windows = sliding_window_view(np.pad(ratios, _WINDOW // 2, mode="reflect"), _WINDOW)
    running = np.sort(windows, axis=1)[:, _WINDOW // 2]
    stands_out = np.abs(gone - running * step) > error + _EVEN * gone
    uneven = bool(stands_out.mean() > 1 - TOLERANCES.most)
    if uneven and 1 / TOLERANCES.long_frame < usual < TOLERANCES.long_frame:
        usual = 1.0
    if usual == 1 and not (uneven or fitted):
        return Pace(np.ones(len(moves)), 1.0, False)
    running[np.abs(running - 1) * step <= error + _EVEN * step] = 1.0
    scales = np.interp(np.arange(len(moves)), frames, running)
    if uneven:
        # A bounce hides how long its frame was: it may have been one of the long ones.
        least = np.fmax.reduce(lengths(moves) / np.where(steps > 0, steps, np.nan), axis=1)
        long = np.fmax(
            np.where(least <= ratios.max(), least, 0), np.quantile(ratios, TOLERANCES.most)
        )
        scales = np.where(straight.any(axis=1), scales, long)
    scales[frames[stands_out]] = ratios[stands_out]
    return Pace(scales, usual, uneven)
