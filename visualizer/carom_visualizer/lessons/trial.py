"""Check a learner's solver with shots. The same exercise always gets the same shots."""

import random
import time
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import carom
from carom import FileSolver, Run, Scene, SolverError, Vec
from carom.run.simulation import begin
from carom_visualizer.figure.notation import shown
from carom_visualizer.lessons.lesson import Exercise
from carom_visualizer.workbench.analysis import Analysis
from carom_visualizer.workbench.horizon import SLICE

SHOTS = 60
_TRIES = 50 * SHOTS
_MOST_FRAMES = 12
_TOLERANCE = 1e-3


class Failure(NamedTuple):
    shot: Scene
    """Its view is at the frame that went wrong."""
    words: str
    error: SolverError | None = None


def shots_for(scene: Scene, speeds: tuple[float, float]) -> list[Scene]:
    """The scene's own shot; then some from every side, that hit a block or just miss it."""
    scene, chance = scene.replace(frames=max(1, min(scene.frames, _MOST_FRAMES))), random.Random(0)
    blocks, ball = scene.all_blocks, scene.balls[0]
    targets, shots = [block for block in blocks if not block.wall], [scene]
    for _ in range(_TRIES):
        target = chance.choice(targets)
        x, y, width, height = target.rect.grown(ball.radius)
        aim = Vec(x + width * chance.random(), y + height * chance.random())
        if target.outline:  # most of a slant's bounding box is empty
            q = target.nearest(aim)
            aim = q + (aim - q).unit() * (1.4 * ball.radius * chance.random())
        v = Vec.polar(chance.uniform(*speeds), chance.uniform(0, 360))
        start = aim - v * chance.uniform(0.5, min(3.0, scene.frames))
        # Two decimals read well, and make it rare to land exactly on an edge.
        shot = ball.at([round(n, 2) for n in start]).going([round(n, 2) for n in v])  # type: ignore[arg-type]
        is_free = all(b.grown_by(shot).distance(shot.position) > 1 for b in blocks.near(shot, 1))
        if is_free and (scene.arena is None or scene.arena.rect.contains(shot.position)):
            shots.append(scene.replace(balls=(shot,)))
        if len(shots) == SHOTS:
            break
    return shots


class Trial:
    def __init__(self, exercise: Exercise, scene: Scene, solver: FileSolver) -> None:
        self.solver, self._like = solver, exercise.like
        self.shots = shots_for(scene, exercise.speeds)
        self.passed = 0
        self.failure: Failure | None = None
        self._work = self._shooting()

    @property
    def is_done(self) -> bool:
        return self.failure is not None or self.passed == len(self.shots)

    def work(self, seconds: float) -> None:
        until = time.perf_counter() + seconds
        while not self.is_done and time.perf_counter() < until:
            next(self._work)

    def _shooting(self) -> Iterator[None]:
        for shot in self.shots:
            analysis = Analysis(begin(shot, self.solver))
            while analysis.work(shot.frames, shot.frames, SLICE):
                yield
            self.failure = self._judge(shot, analysis)
            self.passed += self.failure is None
            yield

    def _judge(self, shot: Scene, analysis: Analysis) -> Failure | None:
        run = analysis.run
        if run.error:
            return Failure(_at(shot, run.last_frame), run.error.cause, run.error)
        wanted = carom.simulate(shot, self._like or "exact")
        # The referee allows a game many ways to move, so free flight is compared here.
        last = shot.frames if self._like else min(wanted.hits, default=shot.frames + 1) - 1
        fault = None if self._like else next(iter(analysis.faults), None)
        for frame in range(1, min(last, fault.frame - 1 if fault else last) + 1):
            if words := _difference(run, wanted, frame):
                return Failure(_at(shot, frame), f"In frame {frame}, {words}.")
        if fault:
            return Failure(
                _at(shot, fault.key_frame), f"The referee says {fault.kind}. {fault.message}"
            )
        return None


def _at(shot: Scene, frame: int) -> Scene:
    return shot.replace(view=replace(shot.view, frame=frame, area=None, stage=None, compare=()))


def _difference(run: Run, wanted: Run, frame: int) -> str:
    ball, right = run.ball_at(frame, 0), wanted.ball_at(frame, 0)
    if ball is None or right is None:
        return ""
    hit, to_hit = (
        " and ".join(f"“{name}”" for name in one.hits.get(frame, ())) or "nothing"
        for one in (run, wanted)
    )
    if hit != to_hit:
        return f"your ball hits {hit}, but it should hit {to_hit}"
    if (ball.velocity - right.velocity).length > _TOLERANCE:
        return f"your ball leaves with v = {shown(ball.velocity)}, not {shown(right.velocity)}"
    if (ball.position - right.position).length > _TOLERANCE:
        return f"your ball ends at {shown(ball.position)}, not at {shown(right.position)}"
    return ""
