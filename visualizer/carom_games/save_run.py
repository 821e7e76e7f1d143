"""Save what was played, test the game, judge it all, and name the lines at fault."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import NamedTuple

from carom.errors import CaromError
from carom.referee import Finding, judge
from carom.run.measured import Measured
from carom.run.recording import Recording
from carom_games import exit_messages
from carom_games.blame import blame
from carom_games.blame.tracing import Changed
from carom_games.capture import Capture
from carom_games.game import Game
from carom_games.lab.lab import NotReached
from carom_games.layout import Layout
from carom_games.playing import Played
from carom_games.recording.log_lines import frames_of, recording_of
from carom_games.recording.run_file import RunFile
from carom_games.recording.watched_run import WatchedRun
from carom_games.replay.replayer import Replayer
from carom_games.replay.shooter import CannotShoot
from carom_games.shots.testing import Progress, Tester, set_up

Say = Callable[[str], None]


class SavedRun(NamedTuple):
    run: WatchedRun
    faults: list[Finding]
    recording: Recording
    frames: list[bytes]


def save_run(
    game: Game,
    played: Played,
    file: RunFile | None,
    say: Say,
    is_final: bool = True,
    on_progress: Progress = lambda done: None,
) -> SavedRun | None:
    """Save and judge it. Give None if it has no ball; its frames are saved all the same.

    Only a final save has test shots, since until then more frames of play may follow.
    """
    capture, layout, by_hand = played
    problem = exit_messages.trouble_with(game, capture.ending, capture.count)
    caught = exit_messages.caught_errors(game, capture)
    held_back = exit_messages.what_was_held_back(game, capture.held_back)
    on_hints = exit_messages.trouble_with_hints(game, capture, layout)
    for text in filter(None, (held_back, caught, problem, *on_hints)):
        say(text)
    run = WatchedRun.of(game, layout or Layout(()), capture, by_hand)
    frames = frames_of(capture, run.layout)
    if frames and file:
        file.save(run, frames)  # first, so that nothing which follows can lose it
    if layout is None:
        if not problem:
            say(exit_messages.why_no_ball(game, capture, by_hand))
        return None
    say(exit_messages.what_was_taken(layout, game.hints))
    try:
        saved = judge_run(run, capture, frames, say, is_final, on_progress)
    except CaromError as error:
        say(f"{file.path if file else 'the play'} cannot be judged: {error}")
        return None
    if file and (run.code or run.measured):
        file.save(run, saved.frames)
    return saved


def judge_run(
    run: WatchedRun,
    capture: Capture,
    frames: list[bytes],
    say: Say,
    fires_shots: bool = True,
    on_progress: Progress = lambda done: None,
) -> SavedRun:
    """Give `run` its solid map, its test shots and its lines. With shots, `capture` is emptied."""
    replayer, shooter, tested = Replayer(run, run.game), None, None
    with ExitStack() as stack:
        if fires_shots:
            try:
                rig = set_up(replayer)
                shooter, tester = stack.enter_context(rig.shooter), Tester(rig, on_progress)
                if replayer.layout != run.layout:  # the ball has another shape
                    run.layout, frames = replayer.layout, frames_of(capture, replayer.layout)
                capture.tables.clear()  # a long run needs the room
                tested = tester.fire(frames)
            except (CannotShoot, NotReached) as why:
                advice = "If the ball is wrong, name it with --ball"
                run.measured = Measured(untested=f"no test shot could be fired: {why}. {advice}")
        if tested:
            run.measured, run.shots, run.shot_lines, recording, findings, said = tested
        else:
            recording = recording_of(run.layout, frames, run.plays, measured=run.measured)
            findings, said = judge(recording), []
        changed = Changed({}, shooter=shooter) if shooter else None
        run.code, problems = blame(replayer, recording, findings, changed=changed)
    if run.by_hand and replayer.held_back:
        problems.append(exit_messages.what_was_held_back(run.game, replayer.held_back, True))
    for text in (*said, *problems):
        say(text)
    return SavedRun(run, [f for f in findings if f.severity == "fault"], recording, frames)
