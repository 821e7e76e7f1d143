"""Commands that change the scene, its solver, or a recording into a scene."""

import dataclasses
from collections.abc import Callable, Hashable

from carom import Scene, limits
from carom.plugin import FileSolver, Picked
from carom.referee.fork import Fork
from carom_visualizer.key_labels import key_label
from carom_visualizer.workbench import navigation
from carom_visualizer.workbench.bench import Workbench

Change = Callable[[Scene], Scene]

_LEAST_LEFT = 10


def _check(scene: Scene) -> None:
    """A run may reach numbers that no scene file could hold."""
    Scene.from_dict(scene.replace(blocks=scene.blocks[:50], grid=None).to_dict())


def planned_fork(bench: Workbench) -> Fork:
    """What `fork` would make of the frame on show."""
    return bench.derived.fork_at(bench.frame, bench.fault_on_show)


def scene_on_show(bench: Workbench) -> Scene:
    """The state that the step begins from. A game's log gets the solver that its fork would.

    It does not get the fork's earlier start, which would move the ball from under the pointer.
    """
    scene = bench.run.scene_at(bench.start_frame)
    if bench.run.has_solver:
        return scene
    like = planned_fork(bench).scene
    return scene.replace(solver=like.solver, rounding=like.rounding, tuning=like.tuning)


def edit(bench: Workbench, change: Change, gesture: Hashable | None = None) -> None:
    """Change the state that the step on show begins from. The run goes on from there."""
    with bench.messages.reporting():
        run, start, before = bench.run, bench.start_frame, scene_on_show(bench)
        scene = change(before)
        if scene == before and (run.can_rerun or gesture is not None):
            return
        if start > run.first_frame or not run.can_rerun:
            _check(scene)
            bench.messages.say(_new_start(bench))
        if run.can_rerun and (passed := start - run.first_frame):
            # The timeline keeps its end, unless that would leave too little to see.
            scene = scene.replace(frames=max(scene.frames - passed, min(scene.frames, _LEAST_LEFT)))
        limits.check_frames(start + 1, len(scene.balls))
        revision = bench.revision.continued(run, start, scene, bench.revision.plugin)
        bench.commit(revision, min(bench.playhead.frame, start + 1), gesture)


def _new_start(bench: Workbench) -> str:
    start, undo = bench.start_frame, key_label("Ctrl+Z")
    if bench.run.can_rerun:
        return f"The run now goes on from your edit at frame {start}. {undo} takes it back."
    words = f"The recording is now a scene from frame {start}"
    if not bench.run.has_solver:
        forked = planned_fork(bench)
        words += f", under {forked.solver}"
        words += "" if forked.reproduced or not forked.fault else f". {forked.verdict[:-1]}"
    return f"{words}. {undo} brings the recording back."


def amend(bench: Workbench, change: Change, gesture: Hashable | None = None) -> None:
    """A change that holds for the whole run, such as its rounding."""
    (annotate if bench.run.can_rerun else edit)(bench, change, gesture)


def annotate(bench: Workbench, change: Change, gesture: Hashable | None = None) -> None:
    """A change to notes or markup. A recording stays a recording."""
    with bench.messages.reporting():
        if (scene := change(bench.scene)) != bench.scene:
            revision = dataclasses.replace(bench.revision, scene=scene)
            bench.commit(revision, bench.playhead.frame, gesture)


def undo(bench: Workbench) -> None:
    _go_through_history(bench, bench.undo)


def redo(bench: Workbench) -> None:
    _go_through_history(bench, bench.redo)


def _go_through_history(bench: Workbench, move: Callable[[], None]) -> None:
    revision, frame = bench.revision, bench.frame
    move()
    if bench.revision is not revision:
        bench.messages.clear()  # it was about the step that has just been left
        if bench.frame != frame or not navigation.is_ball_in_view(bench):
            navigation.keep_ball_in_view(bench)


def use_solver(bench: Workbench, solver: Picked) -> None:
    plugin, run = solver if isinstance(solver, FileSolver) else None, bench.run
    with bench.messages.reporting():
        start = run.first_frame if run.can_rerun else bench.start_frame
        scene = bench.scene if run.can_rerun else scene_on_show(bench)
        scene = scene if plugin else scene.replace(solver=solver.name)
        if (revision := bench.revision.continued(run, start, scene, plugin)) != bench.revision:
            bench.commit(revision, bench.playhead.frame if run.can_rerun else bench.frame)


def fork(bench: Workbench, solver: str | None = None) -> None:
    """Make a scene of the fault on show, or else of the step; under `solver`, if given."""
    if bench.revision.plugin and not solver:
        edit(bench, lambda scene: scene)  # the file that played it goes on
        return
    with bench.messages.reporting():
        forked = planned_fork(bench)
        if solver:
            scene = forked.scene.replace(solver=solver)
            forked = Fork(scene, forked.start, forked.frame, forked.ball)
        _check(forked.scene)
        limits.check_frames(forked.start + 1, len(forked.scene.balls))
        revision = bench.revision.continued(bench.run, forked.start, forked.scene, None)
        bench.select(ball=forked.ball)
        bench.commit(dataclasses.replace(revision, fork=forked), forked.start + forked.frame)
        bench.set_playhead(stage=None, t=None)
        bench.messages.say(f"{forked} {key_label('Ctrl+Z')} brings the recording back.")
