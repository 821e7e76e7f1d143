"""Save what was played, judge it, and name the lines at fault."""

from collections.abc import Callable
from typing import NamedTuple

from carom.errors import CaromError
from carom.referee import Finding, judge
from carom.watch import endings
from carom.watch.blame import blame
from carom.watch.frames import frames_of, recording_of, with_headers_of
from carom.watch.game import Game
from carom.watch.layout import Layout
from carom.watch.playing import Played
from carom.watch.replay import Replayer
from carom.watch.run_file import RunFile, WatchedRun


class Kept(NamedTuple):
    run: WatchedRun
    faults: list[Finding]


def keep(game: Game, played: Played, file: RunFile, say: Callable[[str], None]) -> Kept | None:
    """None if it has no ball. Its frames are saved all the same, with their input."""
    capture, layout, by_hand = played
    problem = endings.trouble_with(game, capture.ending, capture.count)
    caught = endings.caught_errors(game, capture)
    for text in (caught, problem, *endings.trouble_with_hints(game, capture, layout)):
        if text:
            say(text)
    run = WatchedRun.of(game, layout or Layout(()), capture, by_hand)
    frames = frames_of(capture, run.layout)
    if frames:
        file.save(run, frames)  # first, so that nothing which follows can lose it
    if layout is None:
        if not problem:
            say(endings.why_no_ball(game, capture, by_hand))
        return None
    say(endings.what_was_taken(layout, game.hints))
    try:
        recording = recording_of(with_headers_of(frames, capture, layout))
    except CaromError as error:
        say(f"{file.path} cannot be judged: {error}")
        return None
    faults = [finding for finding in judge(recording) if finding.severity == "fault"]
    if faults:
        run.code, problems = blame(Replayer(run, game), recording, faults)
        for text in problems:
            say(text)
        file.save(run, frames)
    return Kept(run, faults)
