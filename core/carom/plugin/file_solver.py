"""A solver in a user's file. It runs in a worker, and its results are replayed here."""

import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from carom import limits
from carom.errors import CaromError
from carom.files.disk import PathLike
from carom.plugin import tasks
from carom.plugin.connection import WorkerConnection
from carom.plugin.jobs import DEADLINE, Job
from carom.plugin.replay import Replay
from carom.run import Run, Simulation
from carom.run.simulation import StreamingSolver
from carom.run.stepping import SourceLine
from carom.scene import Ball, Scene
from carom.trace import FullTrace

FILE_SPEC = re.compile(r"(.+\.py)(?::(\w+))?", re.IGNORECASE | re.DOTALL)
_REPLAY_DIFFERS = (
    "the solver gave other results when it was run again, so the tests on show may not be those "
    "of this run. Does it use random numbers or the time?"
)


@dataclass(frozen=True)
class FileSolver(StreamingSolver):
    """What `solver_file` returns, for `simulate` or `World`: the `function` in a user's `file`.

    It is stopped if one frame takes more than `deadline` seconds, or loading 15 times as long.
    """

    file: str
    function: str = "step"
    deadline: float = DEADLINE

    @property
    def name(self) -> str:
        """The file's name, with the function's unless that is `step`."""
        return Path(self.file).name + ("" if self.function == "step" else f":{self.function}")

    def _begin(self, scene: Scene) -> Simulation:
        return RemoteRun(scene, self)

    def _connect(self, scene: Scene) -> WorkerConnection:
        return WorkerConnection(self.name, scene, self._make_job)

    def _make_job(self, task: Any, *arguments: Any) -> Job:
        """A web page has no processes, and overrides this."""
        return Job(task, (self.file, self.function, *arguments), self.file, self.deadline)


def make_job(solver: FileSolver, task: Any, *arguments: Any) -> Job:
    """Make a job that runs `task` in a worker, with the solver's file and function."""
    return solver._make_job(task, *arguments)


def solver_file(spec: PathLike) -> FileSolver:
    """The solver that `spec` names: "FILE.py" for its `step`, or "FILE.py:NAME".

    It runs in a process of its own. A file that cannot be opened raises `CaromError`.
    """
    match = FILE_SPEC.fullmatch(str(spec))
    if match is None:
        raise CaromError(f"{spec}: a solver file is given as FILE.py or FILE.py:NAME")
    path = Path(match[1]).expanduser()
    try:
        with path.open("rb"):
            return FileSolver(str(path.resolve()), match[2] or "step")
    except (OSError, ValueError) as error:
        raise CaromError(f"{path}: {str(getattr(error, 'strerror', error)).lower()}") from None


class RemoteRun(Simulation):
    def __init__(self, scene: Scene, solver: FileSolver) -> None:
        self._replay = Replay()
        super().__init__(scene, self._replay.as_solver(solver.name))
        self.source = solver
        self._job: Job | None = None
        self._asked = 0
        self._questions: dict[bool, tuple[tuple[int, int | None], Job, list[Any]]] = {}

    def _is_waiting(self) -> bool:
        # Nobody asks again once a question has its answer, so that job may never be seen to end.
        jobs = [self._job, *(job for _, job, answer in self._questions.values() if not answer)]
        return any(job and not job.done for job in jobs)

    def _snapshot(self) -> Self:
        snapshot = super()._snapshot()
        snapshot._job, snapshot._questions = None, {}
        return snapshot

    def extend(self, last_frame: int, until: float = math.inf) -> None:
        """`timeout` limits the wait."""
        limits.check_frames(last_frame, len(self.scene.balls))
        while not self.error and (
            self._job is None or not self._job.done or self._asked < last_frame
        ):
            if self._job is None or self._job.done:
                self._asked = last_frame
                known, last = self.last_frame - self.first_frame, last_frame - self.first_frame
                self._job = make_job(self.source, tasks.run_frames, self.scene, known, last)
            frames = list(filter(None, self._job.take(self.timeout)))
            for outcomes in frames:
                self._replay.outcomes += outcomes
            super().extend(self.last_frame + len(frames))
            self.error = self._job.error
            if self.timeout is not None:
                return

    def traces(self, frame: int) -> dict[int, FullTrace]:
        return dict(enumerate(self._ask(frame, None))) if frame > self.first_frame else {}

    def lines(self, frame: int, ball: int) -> list[SourceLine]:
        return self._ask(frame, ball) if frame > self.first_frame else []

    def _ask(self, frame: int, lines_of: int | None) -> list[Any]:
        slot, question = lines_of is None, (frame, lines_of)
        if slot not in self._questions or self._questions[slot][0] != question:
            job = make_job(
                self.source, tasks.inspect_frame, self.scene, frame - self.first_frame, lines_of
            )
            self._questions[slot] = question, job, []
        _, job, answer = self._questions[slot]
        for before, result in filter(None, job.take(self.timeout)):
            answer += result
            same = _same(before, self.balls_at(frame - 1))
            if lines_of is None and frame <= self.last_frame:
                same = same and _same([trace.end for trace in result], self.balls_at(frame))
            if not same:
                self.warnings = [_REPLAY_DIFFERS]
        return answer


def file_solver_of(run: Run) -> FileSolver | None:
    """Give the user's solver file that makes this run, if one does."""
    return run.source if isinstance(run, RemoteRun) else None


def _same(these: list[Ball], those: list[Ball]) -> bool:
    return len(these) == len(those) and all(
        math.dist((a.x, a.y, a.vx, a.vy), (b.x, b.y, b.vx, b.vy)) < 1e-9
        for a, b in zip(these, those, strict=True)
    )
