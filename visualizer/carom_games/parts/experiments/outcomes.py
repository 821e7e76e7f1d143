"""Read how a shot ended."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

from carom_games.lab.ball import BallHandle
from carom_games.lab.results import State
from carom_games.parts.experiments.bench import Shot

_SHARP = 0.75
"""Of a step. A bounce takes this much speed away at once, which gravity does not."""
_STILL_FRAMES = 4


class Outcome(NamedTuple):
    kind: Literal["turned", "lost", "flew"]
    """A ball is lost if it is served again, stops, or is no more."""
    furthest: float
    """Its centre's place along the shot's axis."""
    frames: int
    """Those that it took to get there."""
    waited: int = 0
    """Frames from there to its first step back."""


def read_shot(ball: BallHandle, shot: Shot, step: float, frames: Sequence[State]) -> Outcome:
    """`step` is how far the ball goes in a frame of free flight."""
    axis, way, across = shot.axis, shot.way, 1 - shot.axis
    jump = 3 * max(step, shot.speed) + max(ball.size) + 2
    place, steps = shot.start[axis], [step, step]
    furthest, taken, still = place, 0, 0
    for count, centre in enumerate(map(ball.centre, frames), 1):
        moved, strayed = way * (centre[axis] - place), centre[across] - shot.start[across]
        still = 0 if moved or abs(strayed) >= 1 else still + 1
        if not math.hypot(moved, strayed) <= jump or still > _STILL_FRAMES:
            return Outcome("lost", furthest, taken)
        if moved < 0:
            after = [ball.centre(state)[axis] for state in frames[count:][:_STILL_FRAMES]]
            if after == [centre[axis]] * _STILL_FRAMES:  # that was a serve, from close by
                return Outcome("lost", furthest, taken)
            is_sharp = max(steps[-2:]) - moved >= _SHARP * step
            return Outcome("turned" if is_sharp else "flew", furthest, taken, count - taken)
        if moved:
            place, furthest, taken = centre[axis], centre[axis], count
            steps.append(moved)
    return Outcome("flew", furthest, taken)
