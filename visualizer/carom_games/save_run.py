"""Save what was played, judge it, and name the lines at fault."""

from collections.abc import Callable
from typing import NamedTuple

from carom.errors import CaromError
from carom.referee import Finding, judge
from carom_games import exit_messages
from carom_games.blame import blame
from carom_games.game import Game
from carom_games.layout import Layout
from carom_games.playing import Played
from carom_games.recording.log_lines import frames_of, recording_of
from carom_games.recording.run_file import RunFile
from carom_games.recording.watched_run import WatchedRun
from carom_games.replay.replayer import Replayer


class SavedRun(NamedTuple):
    run: WatchedRun
    faults: list[Finding]


def save_run(
    game: Game, played: Played, file: RunFile, say: Callable[[str], None], is_final: bool = True
) -> SavedRun | None:
    """Save and judge it. Give None if it has no ball; its frames are saved all the same."""
    capture, layout, by_hand = played
    problem = exit_messages.trouble_with(game, capture.ending, capture.count)
    caught = exit_messages.caught_errors(game, capture)
    held_back = exit_messages.what_was_held_back(game, capture.held_back)
    for text in (
        held_back,
        caught,
        problem,
        *exit_messages.trouble_with_hints(game, capture, layout),
    ):
        if text:
            say(text)
    run = WatchedRun.of(game, layout or Layout(()), capture, by_hand)
    frames = frames_of(capture, run.layout)
    if layout and is_final:
        capture.tables.clear()  # a long run needs the room
    if frames:
        file.save(run, frames)  # first, so that nothing which follows can lose it
    if layout is None:
        if not problem:
            say(exit_messages.why_no_ball(game, capture, by_hand))
        return None
    say(exit_messages.what_was_taken(layout, game.hints))
    try:
        recording = recording_of(layout, frames, run.plays)
    except CaromError as error:
        say(f"{file.path} cannot be judged: {error}")
        return None
    faults = [finding for finding in judge(recording) if finding.severity == "fault"]
    if faults:
        replayer = Replayer(run, game)
        run.code, problems = blame(replayer, recording, faults)
        if by_hand and replayer.held_back:
            problems.append(
                exit_messages.what_was_held_back(game, replayer.held_back, is_replay=True)
            )
        for text in problems:
            say(text)
        del recording
        file.save(run, frames)
    return SavedRun(run, faults)
