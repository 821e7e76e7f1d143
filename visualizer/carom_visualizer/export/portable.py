"""A scene that shows a view of a run with no other file: for a picture, a file or the clipboard."""

import dataclasses
from collections.abc import Sequence

from carom import Finding, Run, Scene, View, limits
from carom.names import SOLVERS
from carom.referee.fork import fork
from carom_visualizer.sources import finding_at


def portable_scene(run: Run, view: View, findings: Sequence[Finding]) -> Scene:
    """A solver file or a game cannot be included, so `view.made_by` says that one was left out."""
    scene = run.scene
    if not run.can_rerun:
        scene, view = _fork(run, view, finding_at(findings, view.frame or 0))
    elif run.first_frame and view.frame is not None:
        view = dataclasses.replace(view, frame=view.frame - run.first_frame)
    if run.solver in SOLVERS:
        scene = scene.replace(solver=run.solver)
    else:
        view = dataclasses.replace(view, made_by="solver-file" if run.has_solver else "recording")
    frames = max(min(scene.frames, limits.BALL_FRAMES // len(scene.balls)), view.frame or 0)
    return scene.replace(view=view, frames=frames)


def _fork(run: Run, view: View, finding: Finding | None) -> tuple[Scene, View]:
    """From the step that is shown, or from before its fault; under a solver that has that fault."""
    frame = view.frame or 0
    # With no ball in play there is no scene, so go back to the last step that had one.
    start = next((n for n in range(max(0, frame - 1), -1, -1) if run.balls_at(n)), None)
    if start is None:
        return run.scene, dataclasses.replace(view, frame=0, stage=None)
    forked = fork(run, min(frame, start + 1), finding)
    return forked.scene, dataclasses.replace(view, frame=forked.frame, stage=None)
