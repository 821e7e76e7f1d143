"""What is known of each step of a run, beyond its states. `get_steps(run)` gives it.

Each array is by frame, from `first` to `last`, and all but `paces` are then by ball.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from carom.geometry import Vec
from carom.run.house_rules import Learnt
from carom.run.motion import Motion, find_turns
from carom.scene import Ball
from carom.tolerances import TOLERANCES


class Steps:
    """A solver's steps: all of one length, and with nothing done by a game."""

    def __init__(self, states: NDArray[np.float64], balls: Sequence[Ball], gravity: Vec) -> None:
        self._states, self._balls = states, balls
        self.gravity = gravity
        """This times a step's pace is added to the state's velocity as the step begins."""

    def falls(self, first: int, last: int) -> NDArray[np.float64]:
        """Return what gravity adds to the states' velocities in the steps that begin there."""
        return self.paces(first, last)[:, None, None] * np.array(self.gravity, dtype=np.float64)

    def paces(self, first: int, last: int) -> NDArray[np.float64]:
        """Return the factor from the states' velocities to pixels a frame."""
        return np.ones(last - first + 1)

    def pace(self, frame: int) -> float:
        return 1.0

    def sizes(self, first: int, last: int) -> NDArray[np.float64]:
        """Return the width and the height, in pixels."""
        sizes = np.array([(ball.width, ball.height) for ball in self._balls], dtype=np.float64)
        return np.broadcast_to(sizes, (last - first + 1, *sizes.shape))

    def placed(self, first: int, last: int) -> NDArray[np.bool_]:
        """Did the game put the ball there on purpose?"""
        return self._never(first, last)

    def skipped(self, first: int, last: int) -> NDArray[np.bool_]:
        """Is the ball near a shape that is not known?"""
        return self._never(first, last)

    def idle(self, first: int, last: int) -> NDArray[np.bool_]:
        """Did the game only log the ball's last state again?"""
        return self._never(first, last)

    def turned(self, first: int, last: int) -> NDArray[np.bool_]:
        """Did the ball turn, other than along a curve?"""
        velocities = self._states[first - 1 : last + 1, :, 2:]
        return find_turns(velocities[:-1], velocities[1:], np.array(self.gravity))

    def is_soft_turn(self, frame: int, number: int) -> bool:
        """Is the turn of ball `number` so small that it may be noise or a curve?"""
        return False

    def is_rough(self, frame: int, number: int) -> bool:
        """Were the velocities about this turn fitted to too few steps to be trusted?"""
        return False

    def is_marked(self, first: int, last: int, number: int) -> bool:
        """Does the log itself say that ball `number` was placed in one of these frames?"""
        return False

    def tick(self, frame: int, number: int) -> int:
        """Count the steps that ball `number` has taken by this frame, without its idle frames."""
        return frame

    def _never(self, first: int, last: int) -> NDArray[np.bool_]:
        return np.zeros((last - first + 1, self._states.shape[1]), dtype=np.bool_)


class LoggedSteps(Steps):
    """A game's steps, as they were fitted to its log and learnt from it."""

    def __init__(self, motion: Motion, learnt: Learnt) -> None:
        self._motion, self._learnt = motion, learnt
        self.gravity = motion.gravity
        self._idle = motion.still & ~motion.turns
        self._ticks = np.cumsum(~self._idle, axis=0)

    def paces(self, first: int, last: int) -> NDArray[np.float64]:
        return self._motion.paces[first : last + 1]

    def pace(self, frame: int) -> float:
        return float(self._motion.paces[frame])

    def sizes(self, first: int, last: int) -> NDArray[np.float64]:
        return self._learnt.log.sizes[first : last + 1]

    def placed(self, first: int, last: int) -> NDArray[np.bool_]:
        return self._learnt.placed[first : last + 1]

    def skipped(self, first: int, last: int) -> NDArray[np.bool_]:
        return self._learnt.skipped[first : last + 1]

    def turned(self, first: int, last: int) -> NDArray[np.bool_]:
        return self._motion.turns[first : last + 1]

    def is_soft_turn(self, frame: int, number: int) -> bool:
        return bool(self._motion.soft[frame, number])

    def is_rough(self, frame: int, number: int) -> bool:
        motion, reach = (
            self._motion,
            TOLERANCES.flight if self._motion.rounding else TOLERANCES.repeat,
        )
        if not motion.fitted:
            return False
        about = slice(max(0, frame - reach), frame + reach + 1), number
        is_cut = np.isnan(self._learnt.log.moves[about]).any() or frame + reach >= len(motion.turns)
        return bool(is_cut or (motion.turns[about] | motion.jumps[about]).sum() > 1)

    def idle(self, first: int, last: int) -> NDArray[np.bool_]:
        return self._idle[first : last + 1]

    def tick(self, frame: int, number: int) -> int:
        return int(self._ticks[frame, number])

    def is_marked(self, first: int, last: int, number: int) -> bool:
        return bool(self._learnt.log.marked[first : last + 1, number].any())
