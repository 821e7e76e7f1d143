"""Play a game, unless a run of its present code is at hand, and find the patch for it."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from carom.referee import judge
from carom.run.recording import Recording
from carom_games.capture import Capture
from carom_games.exit_messages import trouble_with
from carom_games.game import Game
from carom_games.interrupts import Interrupted
from carom_games.judge_run import JudgedRun, Say, judge_run
from carom_games.lab.lab import NotReached
from carom_games.playing import play_automatically
from carom_games.recording.log_lines import frames_of
from carom_games.recording.watched_run import WatchedRun
from carom_games.repair.play_checks import Tested
from carom_games.repair.proof import Repair, find_repair, needs_repair
from carom_games.repair.search import Files
from carom_games.replay.replayer import Replayer
from carom_games.replay.shooter import CannotShoot
from carom_games.save_run import save_run
from carom_games.shots.testing import Progress


class Playing(NamedTuple):
    """How the autopilot plays."""

    seed: int = 0
    frames: int | None = None
    typed: Sequence[str] = ()


def judge_if_current(
    run: WatchedRun, recording: Recording, game: Game, say: Say
) -> JudgedRun | None:
    """Make a stored run ready for `fix_game`. Give None if it is of other code, or lacks input."""
    if run.fingerprint != game.fingerprint or run.lacking_for(game):
        return None
    run.game = game
    if run.measured:
        return JudgedRun(run, [f for f in judge(recording) if f.severity == "fault"], recording, [])
    replayer, capture = Replayer(run, game), Capture()
    for play in run.plays:
        replayer.replay(play, replayer.advance(play, run.end_of(play)), capture)
    return judge_run(run, capture, frames_of(capture, run.layout), say)


def fix_game(
    game: Game,
    sources: Files,
    judged: JudgedRun | None,
    playing: Playing,
    say: Say,
    on_progress: Progress,
    only: Sequence[int] = (),
) -> Repair | None:
    """Give None if the game cannot be played or judged. `say` has then been told why."""
    game = game.with_sources(sources)
    before = Tested(judged, "") if judged else _play(playing, say, game)
    if before.judged is None:
        return None
    if not needs_repair(before.judged):
        return Repair(before)
    again = partial(_play, playing._replace(seed=playing.seed + 1), lambda text: None)
    try:
        return find_repair(game, sources, before, again, only, on_progress)
    except (CannotShoot, NotReached) as why:
        return Repair(before, refusals={"": f"No patch can be proven, since {why}."})


def _play(playing: Playing, say: Say, game: Game) -> Tested:
    played = play_automatically(game, playing.seed, playing.frames, playing.typed, None, say)
    ending = played.capture.ending
    if ending and ending.reason == "interrupt":
        raise Interrupted(ending.status - 128)
    trouble = trouble_with(game, ending, played.capture.count)
    return Tested(save_run(game, played, None, say), trouble or "".join(played.capture.errors[:1]))
