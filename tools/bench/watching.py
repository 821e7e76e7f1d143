"""`carom debug` on the example game."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir, closing
from functools import partial
from pathlib import Path

from carom import Vec
from carom_games.replay import moved_ball
from carom_games.replay.paused_game import Probe
from carom_games.replay.replayer import Replayer
from carom_visualizer.sources import open_source
from tools.bench.measuring import Row, in_turn

_EXAMPLE = Path(__file__).parents[2] / "examples/breakout.py"
_CAROM = (sys.executable, "-m", "carom_visualizer")
_FRAMES = 3600
_UNTIL_THE_LINE_SHOWS = """
from carom_visualizer.cli import main
from carom_visualizer.window.app import App

tick = App._tick
App._tick = lambda app: tick(app) and not app.controller.walk.at_fault
main(["debug", "breakout.py", "--auto"])
"""


def _output_of(*command: str, **environment: str) -> str:
    done = subprocess.run(
        command, env=os.environ | environment, capture_output=True, text=True, check=True
    )
    return done.stdout


def _cost_of_watching() -> float:
    """The game's own processor time in a frame, watched less unwatched. Nothing paces it."""
    source = _EXAMPLE.read_text("utf-8").replace("clock.tick(60)", "clock.tick(); count()")
    counter = f"""
import itertools, time
frames, began = itertools.count(), None
def count():
    global began
    began = began or time.process_time()
    if next(frames) == {_FRAMES}:
        print((time.process_time() - began) / {_FRAMES})
        raise SystemExit
"""
    Path("timed.py").write_text(counter + source, "utf-8")
    commands = (*_CAROM, "record", "timed.py", "-o", "timed.jsonl"), (sys.executable, "timed.py")
    times = [
        [float(_output_of(*command, SDL_VIDEODRIVER="dummy").split()[-1]) for command in commands]
        for _ in range(3)
    ]
    return statistics.median(watched - plain for watched, plain in times)


def watching() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        shutil.copy(_EXAMPLE, ".")
        yield Row(
            "Watching a game, a frame", _cost_of_watching(), "A 60 Hz frame", 1 / 60, 0.05, "µs"
        )
        debug = partial(_output_of, sys.executable, "-c", _UNTIL_THE_LINE_SHOWS)
        yield Row(
            "`carom debug --auto`, to the line", in_turn(debug, rounds=3)[0], "The limit", 10, 1
        )
        source = open_source("run.jsonl")
        run = source.watched(must=True)
        assert run
        replayer, play = Replayer(run, run.game_to_replay()), run.plays[0]
        replay = partial(replayer.replay, play, replayer.job(play, _FRAMES))
        yield Row("A replay of a minute's play", in_turn(replay)[0], "The limit", 1, 1)

        def answer(probe: Probe) -> None:
            assert source.recording
            move = moved_ball.Move(frame, 0, Vec(3, 0))
            moved = moved_ball.moved(course, move, before, replayer.layout)
            moved_ball.follow(probe, replayer, moved, frame, source.recording)

        frame = _FRAMES - moved_ball.FRAMES
        course = moved_ball.course_to(frame, None)
        for words, forks, limit in (("by a fork", True, 0.1), ("by a replay", False, 1.0)):
            with closing(Probe(replayer, forks)) as probe:
                before = probe.ask(course, frame)
                seconds = in_turn(partial(answer, probe))[0]
            yield Row(f"A drag's answer after a minute, {words}", seconds, "The limit", limit, 1)
