"""What a figure's page opens from: a scene to run, or the frames of a run that it cannot make."""

from dataclasses import replace

from carom import Recording, Run
from carom.names import SOLVERS
from carom.plugin.packing import PackedSolver
from carom.run.excerpt import unpack
from carom.run.recording import begin_at
from carom.run.run import blocks_in_motion, take_snapshot
from carom.scene.annotations import with_annotations
from carom.scene.model import replace_unchecked
from carom_visualizer.export.picture import Picture
from carom_visualizer.export.portable import portable_scene
from carom_visualizer.page.kept_run import pack_working
from carom_visualizer.page.spec import Opening

_MOST_STATES = 2000
"""Fewer than a picture has, since a page holds that excerpt too, to be opened again."""
_TRAIL, _PATH_AHEAD = 160, 300
"""Frames that are drawn about the one on show."""


def opening_of(picture: Picture, stored: range, own: PackedSolver | None = None) -> Opening:
    """`stored` are the frames that are to have stills."""
    run = take_snapshot(picture.run)
    if own or (run.can_rerun and run.solver in SOLVERS):
        scene = picture.runnable_scene
        return Opening(scene.to_dict(), picture.frame - (scene.view.frame or 0), solver=own)
    run.scene = replace_unchecked(run.scene, markup=picture.markup)
    stored = range(max(run.first_frame, stored[0]), min(run.last_frame, stored[-1]) + 1)
    findings = picture.findings(picture.run)
    view = replace(picture.scene.view, frame=picture.frame, stage=picture.stage, compare=())
    log = _as_a_log(run, stored) if run.has_solver else run
    scene = portable_scene(log, view, findings, (stored[0], stored[-1]), _MOST_STATES)
    excerpt = unpack(scene.excerpt)
    kept = range(excerpt.first_frame, excerpt.last_frame + 1)
    # An excerpt's first frame is drawn with no step into it.
    frames = stored if run.has_solver else kept[kept[0] > run.first_frame :] or kept
    return Opening(
        scene.to_dict(),
        frames=(frames[0], frames[-1]),
        working=pack_working(run, kept, stored, picture.ball) if run.has_solver else b"",
        leaves_faults_out=any(
            found.severity == "fault" and found.key_frame not in frames for found in findings
        ),
    )


def _as_a_log(run: Run, stored: range) -> Recording:
    """Write a solver's run down about these frames, as a game would."""
    first = max(run.first_frame, stored[0] - _TRAIL)
    settings = with_annotations(run.scene, run.scene, first - run.first_frame)
    log = Recording(replace_unchecked(settings, blocks=(), grid=None))
    log.learns = False
    begin_at(log, first)
    for frame in range(first, min(run.last_frame, stored[-1] + _PATH_AHEAD) + 1):
        blocks = [block for block in blocks_in_motion(run, frame) if not block.wall]
        log.add_frame(
            [(ball, False) for ball in run.balls_at(frame)],
            [block for block in blocks if not block.paddle],
            [block for block in blocks if block.paddle],
            event=run.events.get(frame) if isinstance(run, Recording) else None,
        )
    log.settle()
    return log
