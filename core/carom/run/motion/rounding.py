"""How finely does a log give its positions?"""

import numpy as np

from carom.run.game_log import Floats, either_axis, lengths
from carom.tolerances import TOLERANCES

_LEAST_SHARE = 0.02
"""Bounces alone change fewer steps than this."""


def measure_rounding(moves: Floats, meant: Floats, radius: float) -> float:
    """The unit to which positions are rounded, or 0 if rounding leaves no mark on the flight.

    Rounded steps are whole multiples of the unit. They differ by one unit from each other, or else
    by less than one from the steps that were `meant`.
    """
    slips = np.abs(moves - meant)[~np.isnan(moves + meant)]
    if len(slips) and (slips > TOLERANCES.straight * radius).mean() < _LEAST_SHARE:
        return 0.0
    steady = ~either_axis(~(moves[1:] * moves[:-1] >= 0))
    wobble = np.abs(moves[1:] - moves[:-1])[steady] / radius
    sizes, counts = np.unique(np.round(wobble[wobble > TOLERANCES.straight], 6), return_counts=True)
    if len(sizes) and counts.max() >= max(TOLERANCES.several, _LEAST_SHARE * len(wobble)):
        unit = float(sizes[counts.argmax()]) * radius
        if unit <= radius and _are_multiples(moves, unit):
            return float(f"{unit:.4g}")
    lost = (slips > TOLERANCES.straight * radius) & (slips < 1)
    is_whole = lost.any() and lost.mean() > 2 * _LEAST_SHARE and _are_multiples(moves, 1.0)
    return float(is_whole)


def is_smooth(moves: Floats, falls: Floats, radius: float) -> bool:
    """Tell whether most steps grow by just what gravity adds, which rounding would not allow."""
    misses = lengths(np.diff(moves, axis=0) - falls[1:])
    misses = misses[~np.isnan(misses)]
    return bool(len(misses) and np.median(misses) <= TOLERANCES.same_state * radius)


def _are_multiples(moves: Floats, unit: float) -> bool:
    units = moves[np.abs(moves) > 0] / unit
    return bool((np.abs(units - np.round(units)) < 0.01).mean() > TOLERANCES.most)
