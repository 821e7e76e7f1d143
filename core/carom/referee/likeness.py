"""Which built-in solver does a recorded game behave most like?

Each solver takes single steps from the game's own states, so that no error adds up.
"""

from typing import NamedTuple

import numpy as np

from carom import names
from carom.referee.screening import eventful_steps, judged_steps
from carom.referee.steps import BallStep as Step, read_step
from carom.run import Run
from carom.scene import MovingBall
from carom.solvers import BUILT_IN, Solver
from carom.trace import Trace

_MOST_STEPS = 240
_SAME_PLACE = 0.05


class Likeness(NamedTuple):
    solver: str
    rounding: str
    steps: int
    """How many steps beside a block were tried."""
    same_turn: float
    """The share of them in which the solver turned the ball, or did not, as the game did."""
    same_place: float

    def __str__(self) -> str:
        return (
            f"Most like {self.solver}, with rounding {self.rounding}: of {self.steps} steps beside "
            f"a block, it turns the same way in {self.same_turn:.0%}, and ends in the same place "
            f"in {self.same_place:.0%}."
        )


def likeness(run: Run) -> Likeness | None:
    """None if the ball never meets a block."""
    return next(iter(ranking(run)), None)


def ranking(run: Run) -> list[Likeness]:
    """Every built-in solver, the most alike first."""
    if run.last_frame == 0:
        return []
    judged, eventful = (test(run, 1, run.last_frame) for test in (judged_steps, eventful_steps))
    free, near = (_sample(run, judged & chosen) for chosen in (~eventful, eventful))
    if not near:
        return []
    rounding = min(names.ROUNDINGS, key=lambda rounding: _slip(free, rounding))
    scores = [_score(solver, rounding, near) for solver in BUILT_IN.values()]
    # How it turns is what makes a game's bugs; where it ends mostly breaks ties.
    return sorted(scores, key=lambda score: -8 * score.same_turn - score.same_place)


def _sample(run: Run, chosen: np.ndarray) -> list[Step]:
    steps = np.argwhere(chosen)
    spread = np.unique(np.linspace(0, len(steps) - 1, min(len(steps), _MOST_STEPS)).astype(int))
    return [
        read_step(run, row + 1, ball, False, False, run.blocks_in_motion(row))
        for row, ball in steps[spread].tolist()
    ]


def _slip(free: list[Step], rounding: str) -> float:
    total = 0.0
    for step in free:
        ball = MovingBall(step.ball, rounding)
        ball.move()
        total += round((ball.position - step.p1).length, 3)
    return total


def _score(solver: Solver, rounding: str, steps: list[Step]) -> Likeness:
    turns = places = 0
    for step in steps:
        ball = MovingBall(step.ball, rounding)
        solver.step(ball, step.blocks, Trace(ball))
        turns += bool((np.sign(ball.velocity) == np.sign(step.v1)).all())
        places += (ball.position - step.p1).length <= _SAME_PLACE
    return Likeness(solver.name, rounding, len(steps), turns / len(steps), places / len(steps))
