"""All that is worked out from one `RunKey`. A new key means a new `Derived`, with nothing kept."""

from collections.abc import Callable, Collection

from carom import Finding, Scene
from carom.referee.fork import Fork, fork
from carom.referee.solver_match import SolverMatch, rank_solvers
from carom.run.simulation import begin
from carom_visualizer.workbench.analysis import Analysis
from carom_visualizer.workbench.revision import RunKey

_GROWTH = 1.25
"""A log that is being followed is matched again when it is this many times as long."""


class Derived:
    def __init__(self, key: RunKey, scene: Scene) -> None:
        self.key, self._scene = key, scene
        self.analysis = Analysis(key.recording or begin(scene, key.plugin, key.first_frame))
        self._others: dict[str, Analysis] = {}
        self._wanted: set[str] = set()
        self._ranking: list[SolverMatch] = []
        self._ranked_at = -1
        self._fork_at_fault: Fork | None = None

    def relabel(self, scene: Scene) -> None:
        """The same physics, with another title, other notes or another length."""
        self._scene = scene
        for analysis in (self.analysis, *self._others.values()):
            analysis.run.scene = scene

    def other(self, solver: str) -> Analysis:
        """The same scene under another solver. It is worked on for as long as it is asked for."""
        if solver == self.analysis.run.solver:
            return self.analysis
        if solver not in self._others:
            self._others[solver] = Analysis(begin(self._scene, solver, self.key.first_frame))
        self._wanted.add(solver)
        return self._others[solver]

    def work_on_others(self, work: Callable[[Analysis], bool], drawn: Collection[str]) -> bool:
        """On all that are drawn, and on one more. True if there is more to do."""
        wanted, self._wanted, busy = self._wanted, set(), False
        for name in sorted(wanted, key=lambda name: (name not in drawn, name)):
            if work(self._others[name]):
                busy = True
                if name not in drawn:
                    break
        return busy

    @property
    def ranking(self) -> list[SolverMatch]:
        """The solvers that a game's log is most like."""
        run = self.analysis.run
        if not run.has_solver and run.last_frame > _GROWTH * self._ranked_at:
            self._ranking, self._ranked_at = rank_solvers(run), run.last_frame
            self._fork_at_fault = None
        return self._ranking

    def fork_at(self, frame: int, fault: Finding | None) -> Fork:
        ranking = self.ranking
        if self._fork_at_fault and self._fork_at_fault.fault == fault:
            return self._fork_at_fault
        forked = fork(self.analysis.run, frame, fault, ranking)
        if forked.fault:
            self._fork_at_fault = forked
        return forked
