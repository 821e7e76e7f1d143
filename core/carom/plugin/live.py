"""A world whose solver is a user's file, for a game to step."""

import os

from carom.plugin import tasks
from carom.plugin.file_solver import FileSolver, Replay
from carom.plugin.jobs import Job
from carom.run import Hit, World
from carom.scene import Scene
from carom.solvers import Solver
from carom.trace import FullTrace

_TIMEOUT = 0.01


def make_world(scene: Scene, solver: Solver | FileSolver) -> World:
    return RemoteWorld(scene, solver) if isinstance(solver, FileSolver) else World(scene, solver)


class RemoteWorld(World):
    """`step` raises TimeoutError while the worker has yet to answer. Call it again later."""

    def __init__(self, scene: Scene, solver: FileSolver) -> None:
        self._replay = Replay()
        super().__init__(scene, Solver(solver.name, self._replay))
        self._source, self._name = solver, os.urandom(8).hex()
        self._job: Job | None = None
        self._answers: list[list[tasks.Outcome] | None] = []
        self._known = False

    def step(self, traces: list[FullTrace] | None = None) -> list[Hit]:
        if self._job is None:
            scene = None
            if not self._known:
                scene = self.scene.replace(
                    blocks=tuple(b for b in self.blocks if not b.wall), grid=None
                )
            paddles = [block for block in self.blocks if block.paddle]
            self._job = self._source.job(tasks.live_step, self._name, scene, self.balls, paddles)
        self._answers += self._job.take(_TIMEOUT)
        if not self._job.done:
            raise TimeoutError
        error, answers, self._job, self._answers = self._job.error, self._answers, None, []
        if error:
            raise error
        self._known = answers[0] is not None
        if answers[0] is None:  # another worker took the job, and has not been given the scene
            return self.step()
        self._replay.outcomes += answers[0]
        return super().step()
