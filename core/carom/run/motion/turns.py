"""Which changes of velocity are turns?"""

import numpy as np

from carom.run.game_log import Flags, Floats, crosses, dots, either_axis, lengths
from carom.tolerances import TOLERANCES


def changes_direction(before: Floats, after: Floats) -> Flags:
    """A component reverses, the ball starts or stops, or its course changes by a visible angle."""
    changed = either_axis(before != after) & ~np.isnan(before[..., 0] + after[..., 0])
    v0, v1 = before[changed], after[changed]
    changed[changed.copy()] = (
        either_axis(v0 * v1 < 0)
        | (either_axis(v0 != 0) != either_axis(v1 != 0))
        | (np.abs(crosses(v0, v1)) > TOLERANCES.turn * dots(v0, v1))
    )
    return changed


def find_turns(before: Floats, after: Floats, falls: Floats) -> Flags:
    """Find the changes of direction that are not the work of gravity, which adds `falls`.

    Nor is it a turn if a block only carries the ball's weight, as it lies or rolls there.
    """
    if not falls.any():
        return changes_direction(before, after)
    change = after - (before + falls)
    is_weight = dots(change, change) <= -TOLERANCES.weight * dots(change, falls)
    is_noise = lengths(change) <= TOLERANCES.soft * lengths(falls)
    return changes_direction(before + falls, after) & ~is_weight & ~is_noise


def is_gradual(changes: Floats, usual_speed: float) -> Flags:
    """By frame and ball: a small change, like the one just before or after it, as in a curve."""
    size = lengths(changes)
    alike = lengths(np.diff(changes, axis=0)) < np.fmin(size[1:], size[:-1]) / 2
    gradual = np.zeros(size.shape, dtype=np.bool_)
    gradual[1:] |= alike
    gradual[:-1] |= alike
    return gradual & (size < TOLERANCES.soft * usual_speed)
