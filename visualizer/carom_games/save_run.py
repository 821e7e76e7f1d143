"""Save what was played, and save it again once it has been tested and judged."""

import threading
from collections.abc import Callable

from carom.errors import CaromError
from carom_games import exit_messages
from carom_games.capture import Capture
from carom_games.game import Game
from carom_games.judge_run import JudgedRun, Say, judge_run
from carom_games.layout import Layout
from carom_games.playing import Played, play_by_hand, with_parts
from carom_games.recording.journal import Journal
from carom_games.recording.log_lines import frames_of
from carom_games.recording.run_file import RunFile
from carom_games.recording.watched_run import WatchedRun
from carom_games.shots.testing import Progress

_MOST_REMARKS = 5


def save_run(
    game: Game,
    played: Played,
    file: RunFile | None,
    say: Say,
    fires_shots: bool = True,
    on_progress: Progress = lambda done: None,
) -> JudgedRun | None:
    """Save and judge it. Give None if it has no ball; its frames are saved all the same."""
    capture, layout, by_hand = played
    problem = exit_messages.trouble_with(game, capture.ending, capture.count)
    caught = exit_messages.caught_errors(game, capture)
    held_back = exit_messages.what_was_held_back(game, capture.held_back)
    on_hints = exit_messages.trouble_with_hints(game, capture, layout)
    for text in filter(
        None, (*capture.remarks[:_MOST_REMARKS], held_back, caught, problem, *on_hints)
    ):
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
    if not fires_shots and (capture.ending or not by_hand):  # after F9, the play goes on
        capture.tables.clear()  # a long run needs the room
    try:
        saved = judge_run(run, capture, frames, say, fires_shots, on_progress)
    except CaromError as error:
        say(f"{file.path if file else 'the play'} cannot be judged: {error}")
        return None
    if file and (run.code or run.measured):
        file.save(run, saved.frames)
    return saved


def watch_by_hand(
    game: Game,
    seed: int,
    file: RunFile,
    say: Say,
    on_saved: Callable[[JudgedRun], None],
    stop: threading.Event | None = None,
) -> Played:
    """Watch a person play, to the end. Each F9 saves the run so far, and calls `on_saved`."""
    journal = Journal(game, file, True, say)

    def on_key(capture: Capture) -> None:
        try:
            # Test shots follow the play in the file, and the play is not over.
            saved = save_run(game, with_parts(game, capture, True), file, say, fires_shots=False)
        except CaromError as error:  # the game must go on
            say(str(error))
            saved = None
        if saved:
            journal.go_on_from(saved.run, capture)
            on_saved(saved)
        else:
            journal.begin_again()

    return with_parts(game, play_by_hand(game, seed, journal, say, on_key, stop), True)
