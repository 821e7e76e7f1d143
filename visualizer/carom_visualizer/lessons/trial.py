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
        """Keep the first shot that fails, unless a later one shows the mistake better."""
        for shot in self.shots:
            failure = yield from self._fire(shot.scene, self.solver)
            self.tried += 1
            if failure is None:
                self.passed += 1
            elif shot.kind and (yield from self._fire(shot.scene, self._answer)):
                self.left_out.append(shot)
            elif failure.is_plain:
                self.failure = failure
                return
            else:
                self.failure = self.failure or failure
            yield

    def _fire(self, shot: Scene, solver: FileSolver) -> Generator[None, None, Failure | None]:
        analysis = Analysis(begin(shot, solver))
        judged = 0 if self._like else shot.frames
        while analysis.work(shot.frames, judged, SLICE):
            yield
        return failure_in(shot, analysis, self._like)
