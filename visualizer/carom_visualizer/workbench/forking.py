"""A recording's match and forks, kept so that a panel can ask for them in every frame."""

from carom import Finding, Run
from carom.referee.fork import Fork, fork
from carom.referee.solver_match import SolverMatch, rank_solvers

_GROWTH = 1.25
"""A log that is being followed is matched again when it is this many times as long."""


class Forks:
    def __init__(self, run: Run) -> None:
        self.run = run
        self._ranking: list[SolverMatch] = []
        self._ranked_at = -1
        self._at_fault: Fork | None = None

    @property
    def ranking(self) -> list[SolverMatch]:
        if self.run.solver == "recording" and self.run.last_frame > _GROWTH * self._ranked_at:
            self._ranking, self._ranked_at = rank_solvers(self.run), self.run.last_frame
            self._at_fault = None
        return self._ranking

    def at(self, frame: int, finding: Finding | None) -> Fork:
        ranking = self.ranking
        if self._at_fault and self._at_fault.fault == finding:
            return self._at_fault
        forked = fork(self.run, frame, finding, ranking)
        if forked.fault:
            self._at_fault = forked
        return forked
