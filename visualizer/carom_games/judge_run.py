"""Test a recorded game, judge its play and its test shots, and name the lines at fault."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import NamedTuple

from msgspec.structs import replace

from carom.referee import Finding, judge
from carom.run.measured import Measured
from carom.run.recording import Recording
from carom_games import exit_messages
from carom_games.blame import blame
from carom_games.blame.tracing import Changed
from carom_games.capture import Capture
from carom_games.lab.lab import NotReached
from carom_games.recording.log_lines import frames_of, recording_of
from carom_games.recording.watched_run import WatchedRun
from carom_games.replay.replayer import Replayer
from carom_games.replay.shooter import CannotShoot
from carom_games.shots.testing import Progress, Tester, set_up

Say = Callable[[str], None]


class JudgedRun(NamedTuple):
    run: WatchedRun
    faults: list[Finding]
    recording: Recording
    frames: list[bytes]
    """Those of the play."""


def judge_run(
    run: WatchedRun,
    capture: Capture | None,
    frames: list[bytes],
    say: Say,
    fires_shots: bool = True,
    on_progress: Progress = lambda done: None,
) -> JudgedRun:
    """Give `run` its solid map, its test shots and its lines.

    `capture` is for logging the play again, if the ball has another shape. Shots empty it.
    """
    replayer, shooter, tested = Replayer(run, run.game), None, None
    with ExitStack() as stack:
        if fires_shots:
            try:
                rig = set_up(replayer)
                shooter, tester = stack.enter_context(rig.shooter), Tester(rig, on_progress)
                if capture and replayer.layout != run.layout:
                    run.layout, frames = replayer.layout, frames_of(capture, replayer.layout)
                tested = tester.fire(frames, capture)
            except (CannotShoot, NotReached) as why:
                run.measured = Measured(untested=f"no test shot could be fired: {why}")
        if tested:
            run.measured, run.shots, run.shot_lines, recording, findings, said = tested
        else:
            recording = recording_of(run.layout, frames, run.plays, measured=run.measured)
            findings, said = judge(recording), []
        changed = Changed({}, shooter=shooter) if shooter else None
        run.code, problems = blame(replayer, recording, findings, changed=changed)
    names = {str(lines[0].frame): lines[0].blocks for lines in run.code.values() if lines}
    if run.measured and any(names.values()):
        run.measured = replace(run.measured, names=names)
    if run.by_hand and replayer.held_back:
        problems.append(exit_messages.what_was_held_back(run.game, replayer.held_back, True))
    for text in (*said, *problems):
        say(text)
    return JudgedRun(run, [f for f in findings if f.severity == "fault"], recording, frames)
