"""A scene that can stand alone for a view of a run: in a picture, a file or the clipboard."""

import dataclasses
from collections.abc import Sequence

import carom
from carom import Finding, Run, Scene, View, limits
from carom.names import SOLVERS
from carom.referee.likeness import ranking
from carom_visualizer.sources import finding_at

_FRAMES_TO_SHOW_A_FAULT = 12


def portable_scene(run: Run, view: View, findings: Sequence[Finding]) -> Scene:
    """A solver file or a game cannot come along, so `view.made_by` says that one was left out."""
    scene = run.scene
    if run.recorded:
        scene, view = _fork(run, view, finding_at(findings, view.frame or 0))
    if run.solver in SOLVERS:
        scene = scene.replace(solver=run.solver)
    else:
        view = dataclasses.replace(
            view, made_by="recording" if run.solver == "recording" else "solver-file"
        )
    frames = max(min(scene.frames, limits.BALL_FRAMES // len(scene.balls)), view.frame or 0)
    return scene.replace(view=view, frames=frames)


def _fork(run: Run, view: View, finding: Finding | None) -> tuple[Scene, View]:
    """From the step on show, or from where its fault began; under a solver that has that fault."""
    frame = view.frame or 0
    fault = finding if finding and finding.severity == "fault" else None
    first = max(0, (fault.frame if fault else frame) - 1)
    start = next((f for f in range(first, -1, -1) if run.balls_at(f)), None)
    if start is None:
        return run.scene, dataclasses.replace(view, frame=0, stage=None)
    scene, view = run.scene_at(start), dataclasses.replace(view, frame=frame - start, stage=None)
    forks = [scene.replace(solver=like.solver, rounding=like.rounding) for like in ranking(run)]

    def has_the_fault(fork: Scene) -> bool:
        found = carom.judge(carom.simulate(fork, frames=frame - start + _FRAMES_TO_SHOW_A_FAULT))
        return fault is None or any(other.kind == fault.kind for other in found)

    return next(filter(has_the_fault, forks), forks[0] if forks else scene), view
