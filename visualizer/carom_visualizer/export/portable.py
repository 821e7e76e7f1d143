"""A scene that shows a view of a run with no other file: for a picture, a file or the clipboard."""

import dataclasses
from collections.abc import Collection, Sequence
from typing import TypeVar

from carom import Drawing, Finding, Note, Recording, Run, Scene, View, limits
from carom.names import SOLVERS
from carom.referee.excerpting import cut_excerpt, frames_to_keep
from carom.referee.fork import fork
from carom.run.excerpt import pack
from carom.run.run import excerpt_of
from carom.scene.annotations import with_annotations
from carom.scene.model import replace_unchecked
from carom_visualizer.sources import finding_at

STATES_IN_A_PICTURE = 5000
"""Of balls and blocks, in an excerpt. Each takes up to 50 bytes, and a page has only 1 MB."""
STATES_IN_A_FILE = 200_000

_Scoped = TypeVar("_Scoped", Note, Drawing)


def portable_scene(
    run: Run,
    view: View,
    findings: Sequence[Finding],
    also_shown: Collection[int] = (),
    most_states: int = STATES_IN_A_PICTURE,
) -> Scene:
    """Give a game's recording as an excerpt, and any other run as the scene that makes it."""
    if not isinstance(run, Recording) or run.has_solver:
        return runnable_scene(run, view, findings)
    frame = run.first_frame if view.frame is None else view.frame
    frames, excerpt = range(run.first_frame, run.last_frame + 1), excerpt_of(run)
    # One that was opened stays whole, so that saving it again loses nothing.
    if not excerpt or len(frames) * run.states.shape[1] > most_states:
        shown = {frame, *also_shown}
        frames = frames_to_keep(run, findings, shown, _annotated_frames(run), most_states)
        excerpt = pack(cut_excerpt(run, findings, frames))
    start = run.scene_at(frames.start) if run.balls_at(frames.start) else run.scene
    own = range(frames.start - run.first_frame, frames.stop - run.first_frame)
    return with_annotations(start, _annotated_within(run.scene, own), own.start).replace(
        view=dataclasses.replace(view, frame=frame - frames.start, made_by="recording"),
        frames=len(frames) - 1,
        excerpt=excerpt,
    )


def _annotated_frames(run: Run) -> set[int]:
    scene, markup = run.scene, run.scene.markup
    frames = [*(one.frame for one in scene.notes), *(one.frame for one in markup.drawings)]
    return {run.first_frame + n for n in (*frames, *(markup.pause_at or ())) if n is not None}


def _annotated_within(scene: Scene, frames: range) -> Scene:
    """Leave out what belongs to other frames, which would else be shown in a wrong one."""

    def kept(items: tuple[_Scoped, ...]) -> tuple[_Scoped, ...]:
        return tuple(one for one in items if one.frame is None or one.frame in frames)

    markup = scene.markup
    pauses = markup.pause_at and tuple(frame for frame in markup.pause_at if frame in frames)
    markup = dataclasses.replace(markup, drawings=kept(markup.drawings), pause_at=pauses)
    return replace_unchecked(scene, notes=kept(scene.notes), markup=markup)


def runnable_scene(run: Run, view: View, findings: Sequence[Finding]) -> Scene:
    """Give a scene for a built-in solver. If that only stands in, `view.made_by` says for what."""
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
    return scene.replace(view=view, frames=frames, excerpt="")


def _fork(run: Run, view: View, finding: Finding | None) -> tuple[Scene, View]:
    """From the step that is shown, or from before its fault; under a solver that has that fault."""
    frame = view.frame or 0
    # With no ball in play there is no scene, so go back to the last step that had one.
    start = next((n for n in range(max(0, frame - 1), -1, -1) if run.balls_at(n)), None)
    if start is None:
        return run.scene, dataclasses.replace(view, frame=0, stage=None)
    forked = fork(run, min(frame, start + 1), finding)
    return forked.scene, dataclasses.replace(view, frame=forked.frame, stage=None)
