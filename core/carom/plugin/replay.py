"""Repeat in this process what a solver did in a worker."""

from collections import deque

from carom.plugin.tasks import Outcome
from carom.scene import Block, Blocks, MovingBall
from carom.solvers import Solver
from carom.trace import Trace


class Replay:
    """A solver that takes its results from `outcomes`, in order."""

    def __init__(self) -> None:
        self.outcomes: deque[Outcome] = deque()

    def as_solver(self, name: str) -> Solver:
        # The outcomes already hold the bounces between balls.
        return Solver(name, self, collide=lambda balls, traces: None)

    def __call__(self, ball: MovingBall, blocks: Blocks, trace: Trace) -> list[Block]:
        after, struck, bends = self.outcomes.popleft()
        ball.position, ball.velocity = after.position, after.velocity
        trace.bends += bends
        return list(filter(None, map(blocks.get, struck)))
