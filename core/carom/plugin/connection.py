"""Step a `World` whose solver is a user's file."""

from collections.abc import Callable
from typing import Any

from carom.plugin import tasks
from carom.plugin.jobs import Job, Reservation
from carom.plugin.replay import Replay
from carom.scene import Ball, Block, Blocks, Scene
from carom.scene.model import replace_unchecked
from carom.trace import FullTrace


class WorkerConnection:
    """It keeps one worker to itself, so that the file's globals last from frame to frame."""

    def __init__(self, name: str, scene: Scene, make_job: Callable[..., Job]) -> None:
        self._scene = scene
        self._replay = Replay()
        self.solver = self._replay.as_solver(name)
        self._make_job = make_job
        self._reservation = Reservation()
        self._job: Job | None = None
        self._answers: list[Any] = []
        self._has_copy = False
        self._edits: list[Block | str] = []
        self._edited_late: dict[str, None] = {}
        """The ids of blocks that were edited while the worker was already taking the step."""

    def note_edit(self, edit: Block | str) -> None:
        if self._job is None:
            self._edits.append(edit)
        else:
            self._edited_late[edit.id if isinstance(edit, Block) else edit] = None

    def fetch_step(
        self,
        balls: list[Ball],
        blocks: Blocks,
        traces: list[FullTrace] | None,
        timeout: float | None,
    ) -> None:
        self._job = self._job or self._start_step(balls, blocks, traces is not None)
        self._answers += self._job.take(timeout)
        if not self._job.done:
            raise TimeoutError
        error, answers, self._job, self._answers = self._job.error, self._answers, None, []
        self._has_copy = error is None
        if error:
            raise error
        outcomes, their_traces = answers[-1]
        self._replay.outcomes += outcomes
        if traces is not None:
            traces += their_traces

    def _start_step(self, balls: list[Ball], blocks: Blocks, traced: bool) -> Job:
        scene = None
        edits = [*(blocks.get(name) or name for name in self._edited_late), *self._edits]
        self._edits, self._edited_late = [], {}
        if not self._has_copy:
            edits = []
            scene = replace_unchecked(self._scene, blocks=tuple(blocks), grid=None, arena=None)
        job = self._make_job(tasks.live_step, scene, edits, balls, traced)
        job.reservation = self._reservation
        return job
