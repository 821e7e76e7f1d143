"""Check a learner's solver with shots, a slice at a time."""

import time
from collections.abc import Generator, Iterator

from carom import FileSolver, Scene
from carom.run.simulation import begin
from carom_visualizer.lessons.lesson import Exercise
from carom_visualizer.lessons.mistakes import Failure, failure_in
from carom_visualizer.lessons.shots import Shot, shots_for
from carom_visualizer.workbench.analysis import Analysis
from carom_visualizer.workbench.horizon import SLICE

_SECOND_LOOKS = 20
"""How many more shots are tried, for one that shows a small mistake better."""


class Trial:
    def __init__(
        self, exercise: Exercise, scene: Scene, solver: FileSolver, answer: FileSolver
    ) -> None:
        """An unusual shot counts against the learner only if the author's `answer` passes it."""
        self.solver, self._answer, self._like = solver, answer, exercise.like
        self.shots = shots_for(exercise, scene)
        self.tried = self.passed = 0
        self.left_out: list[Shot] = []
        self.failure: Failure | None = None
        self.is_done = False
        self._work = self._shooting()

    def work(self, seconds: float) -> None:
        until = time.perf_counter() + seconds
        while not self.is_done and time.perf_counter() < until:
            self.is_done = next(self._work, True) is not None

    def _shooting(self) -> Iterator[None]:
        for shot in self.shots:
            failure = yield from self._fire(shot.scene, self.solver)
            self.tried += 1
            if failure is None:
                self.passed += 1
            elif shot.kind and (yield from self._fire(shot.scene, self._answer)):
                self.left_out.append(shot)
            else:
                self.failure = yield from self._plainest(failure)
                return
            yield

    def _plainest(self, first: Failure) -> Generator[None, None, Failure]:
        later = [shot for shot in self.shots[self.tried :] if not shot.kind]
        for shot in [] if first.is_plain else later[:_SECOND_LOOKS]:
            failure = yield from self._fire(shot.scene, self.solver)
            if failure and failure.is_plain:
                return failure
            yield
        return first

    def _fire(self, shot: Scene, solver: FileSolver) -> Generator[None, None, Failure | None]:
        analysis = Analysis(begin(shot, solver))
        judged = 0 if self._like else shot.frames
        while analysis.work(shot.frames, judged, SLICE):
            yield
        return failure_in(shot, analysis, self._like)
