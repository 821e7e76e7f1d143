"""Running a user's game: watching, replaying and rewinding it, and the memory that it takes."""

import dataclasses
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import chdir, closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from unittest.mock import patch

from carom import Vec, judge
from carom_games import moves
from carom_games.capture import Capture
from carom_games.protocol import RunOn
from carom_games.replay.paused_game import PausedGame
from carom_games.replay.replayer import Replayer
from carom_games.replay.shooter import Shooter
from carom_games.verify.recheck import recheck
from carom_visualizer.sources import open_source
from carom_visualizer.workbench import navigation
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.document import Document
from carom_visualizer.workbench.game_drag import begin_drag
from carom_visualizer.workbench.handles import Handle
from carom_visualizer.workbench.own_game import OwnGame
from tools.bench import games
from tools.bench.measuring import Row, in_turn

_CAROM = (sys.executable, "-m", "carom_visualizer")
_RECORD = (*_CAROM, "record", "--no-shots")
_MINUTE = 3600
_SHOTS, _MOVES = 1000, 90
_UNTIL_THE_LINE_SHOWS = """
from carom_visualizer.cli import main
from carom_visualizer.window.app import App

tick = App._tick
App._tick = lambda app: tick(app) and not app.controller.walk.at_fault
main(["debug", "game.py", "--auto"])
"""
_COUNTER = """
import itertools, os, time
laps, began = itertools.count(), None
def count():
    global began
    lap = next(laps)
    began = time.process_time() if lap == 60 else began
    if lap == 60 + {frames}:
        print((time.process_time() - began) / {frames}, flush=True)
        os._exit(0)
"""
_LOOK_EVERY = 0.05


@contextmanager
def _in_folder_with(game: str) -> Iterator[None]:
    with (
        tempfile.TemporaryDirectory() as folder,
        chdir(folder),
        patch.dict(os.environ, CAROM_HOME=os.path.join(folder, "home")),
    ):
        Path("game.py").write_text(game, "utf-8")
        yield


def _last_number(*command: str, **environment: str) -> float:
    done = subprocess.run(
        command, env=os.environ | environment, capture_output=True, text=True, check=True
    )
    return float(done.stdout.split()[-1])


def _run(*command: str) -> None:
    subprocess.run(command, capture_output=True, check=True)


def _frame_times(game: str, frames: int) -> list[float]:
    """Give the game's processor time for a frame, watched and unwatched. Nothing paces it."""
    unpaced = game.replace("clock.tick(60)", "clock.tick(); count()")
    unpaced = unpaced.replace("    screen.update()", "    screen.update(); count()")
    Path("timed.py").write_text(_COUNTER.format(frames=frames) + unpaced, "utf-8")
    commands = (*_RECORD, "timed.py", "-o", "timed.jsonl"), (sys.executable, "timed.py")
    rounds = [[_last_number(*one, SDL_VIDEODRIVER="dummy") for one in commands] for _ in range(3)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def _replayer() -> Replayer:
    run = open_source("run.jsonl").watched(must=True)
    assert run
    return Replayer(run, run.game_to_replay())


def _replay_time(replayer: Replayer, rounds: int) -> float:
    def replay() -> None:
        for play in replayer.run.plays:
            replayer.replay(play, replayer.advance(play, replayer.run.end_of(play)), Capture())

    return in_turn(replay, rounds=rounds)[0]


def _shot_time(replayer: Replayer, count: int) -> float:
    """Each shot puts the ball somewhere else, plays a frame, and is rewound."""
    with Shooter(replayer, 100) as shooter:
        ball, lab = shooter.ball, shooter.lab
        centre = ball.centre(lab.state())
        shots = [[RunOn(ball.put(centre - (n % 97, n % 97)))] for n in range(count)]
        seconds = in_turn(partial(lab.run, shots), rounds=5)[0]
        assert lab.starts == 1, lab.why_slow
    return seconds / count


def _recheck_time(frames: int) -> float:
    """Time what the window does when the example is saved with its fix."""
    _run(*_CAROM, "record", "game.py", "--auto", "--frames", str(frames), "-o", "old.jsonl")
    Path("fixed.py").write_text(games.FIXED_EXAMPLE, encoding="utf-8")
    source = open_source("old.jsonl")
    run, recording = source.watched(must=True), source.recording
    assert run
    assert recording

    def check() -> None:
        faults = [finding for finding in judge(recording) if finding.severity == "fault"]
        result = recheck(Replayer(run, run.game_to_replay("fixed.py")), recording, faults)
        assert result.count("mended") == len(faults)

    return in_turn(check)[0]


def _drag_time(replayer: Replayer, rewinds: bool) -> float:
    frame, recording = _MINUTE - moves.FRAMES, open_source("run.jsonl").recording
    assert recording
    path, move = moves.path_to(frame, None), moves.BallMove(frame, 0, Vec(3, 0))
    with closing(PausedGame(replayer, rewinds)) as game:
        moved = moves.add_move(path, move, game.ask(path, frame), replayer)
        return in_turn(partial(moves.play_from, game, replayer, moved, frame, recording))[0]


def watching() -> Iterator[Row]:
    """Time the example for 3,600 frames, with no limit on its frame rate.

    Watching is the game's processor time for a frame, less its time without Carom. `debug` is the
    whole command, until the Code panel shows the line, and `check --game` is whole too. A shot is
    timed in a batch of 1,000. A whole path is the next 90 frames after a drag.
    """
    with _in_folder_with(games.EXAMPLE):
        watched, plain = _frame_times(games.EXAMPLE, _MINUTE)
        yield Row(
            "Watching the example, a frame", watched - plain, "A 60 Hz frame", 1 / 60, 0.05, "µs"
        )
        debug = in_turn(partial(_run, sys.executable, "-c", _UNTIL_THE_LINE_SHOWS), rounds=3)[0]
        yield Row("`carom debug --auto`, to the line", debug, "The limit", 10, 1)
        command = partial(
            subprocess.run, (*_CAROM, "check", "--game", "game.py"), capture_output=True
        )
        yield Row("`carom check --game`", in_turn(command, rounds=3)[0], "The limit", 5, 1)
        for words, frames in (("ten seconds'", 600), ("a minute's", _MINUTE)):
            yield Row(f"A recheck of {words} play", _recheck_time(frames), "The limit", 1, 1)
        replayer = _replayer()
        yield Row("A replay of a minute's play", _replay_time(replayer, 7), "The limit", 1, 1)
        shot = _shot_time(replayer, _SHOTS)
        yield Row("A one-frame shot, with its rewind", shot, "The limit", 0.0005, 1, "µs")
        for words, rewinds, limit in (("by a rewind", True, 0.1), ("by a replay", False, 1.0)):
            seconds = _drag_time(replayer, rewinds)
            yield Row(f"A whole path after a minute, {words}", seconds, "The limit", limit, 1)


def _answer_times(bench: Workbench, own: OwnGame, frame: int, block: str) -> list[float]:
    """Drag at 60 Hz. Time each move until its answer has been judged, and can be drawn."""
    bench.go(frame)
    navigation.zoom_to_contact(bench)
    thing = bench.run.blocks_at(bench.start_frame).get(block) or bench.chosen_ball
    assert thing
    at, times = bench.camera.to_screen(thing.rect.centre), []
    drag = begin_drag(bench, own, Handle("block" if block else "ball", 0, block), bench.camera, at)
    for count in range(_MOVES):
        began = time.perf_counter()
        drag.move(at + Vec(-1 - count % 9, count % 5) * bench.camera.zoom, snap=False)
        while own.paths.dragged:
            time.sleep(0.0002)
            own.poll()
        times.append(time.perf_counter() - began)
        time.sleep(max(0.0, 1 / 60 - times[-1]))
    drag.cancel()
    return times[1:]  # the first waits for the game to reach the frame


def dragging() -> Iterator[Row]:
    """Time drags at the example's first and last fault in a minute's play, with no window.

    There is a move every 1/60 s. An answer lasts until the game's next 24 frames are logged and
    judged. The first move, which waits for the game to reach the frame, is left out.
    """
    with _in_folder_with(games.EXAMPLE):
        _run(*_CAROM, "record", "game.py", "--auto")
        source = open_source("run.jsonl").with_game("game.py", None)
        bench = Workbench(Document(dataclasses.replace(source, checks_game=False)))
        with closing(OwnGame(bench)) as own:
            own.poll()
            faults = [fault for fault in bench.analysis.faults if fault.frame < _MINUTE]
            for words, block in (("the ball", ""), ("a brick", None), ("the paddle", "paddle")):
                times = [
                    seconds
                    for fault in (faults[0], faults[-1])
                    for seconds in _answer_times(
                        bench, own, fault.frame, fault.blocks[0] if block is None else block
                    )
                ]
                work = f"A drag of {words}, answered by the example"
                yield Row(work, statistics.median(times), "A 60 Hz frame", 1 / 60, 1)
                slow = statistics.quantiles(times, n=10)[-1]
                yield Row("… its slowest tenth", slow, "A 60 Hz frame", 1 / 60, None)


def fixing() -> Iterator[Row]:
    """Time the whole command on the example, with both of its plays."""
    with _in_folder_with(games.EXAMPLE):
        seconds = in_turn(partial(_run, *_CAROM, "fix", "game.py"), rounds=3)[0]
        yield Row("`carom fix` of the example", seconds, "The limit", 15, 1)


def heavy_games() -> Iterator[Row]:
    """Time the example with 5,000 moving, drawn particles, and a turtle game.

    A frame is the game's processor time, with its drawing. `record --auto` is one run of the whole
    command, for 3,600 frames, with `--no-shots`. Shots are timed in a batch of 50.
    """
    for name, game, most in (
        ("5,000 particles", games.PARTICLES, 2),
        ("turtle", games.TURTLE, None),
    ):
        with _in_folder_with(game):
            watched, plain = _frame_times(game, 300)
            yield Row(f"A frame of {name}, watched", watched, "Unwatched", plain, most)
            record = partial(_run, *_RECORD, "game.py", "--auto", "--frames", str(_MINUTE))
            seconds = in_turn(record, rounds=1)[0]
            yield Row(
                f"`record --auto` of {name}", seconds, "Its frames alone", _MINUTE * plain, most
            )
            shot = _shot_time(_replayer(), 50)
            yield Row(f"A one-frame shot of {name}", shot, "An unwatched frame", plain, None)


def _peak_memory(*command: str) -> int:
    """Add the peak of Carom's process to that of its largest child. This needs Linux."""
    peaks: dict[str, int] = {}
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as carom:
        own = str(carom.pid)
        while carom.poll() is None:
            with suppress(OSError, IndexError):
                for number in (own, *Path(f"/proc/{own}/task/{own}/children").read_text().split()):
                    status = Path(f"/proc/{number}/status").read_text()
                    if number == own or "carom_visualizer" not in _command_of(number):
                        peaks[number] = 1024 * int(status.partition("VmHWM:")[2].split()[0])
            time.sleep(_LOOK_EVERY)
    assert carom.returncode == 0
    return peaks.pop(own) + max(peaks.values())


def _command_of(number: str) -> str:
    """A child that has not yet begun its own program counts its parent's memory."""
    return Path(f"/proc/{number}/cmdline").read_text()


def game_memory() -> Iterator[Row]:
    """Measure one run of `record --auto --no-shots`, at 60 frames a second."""
    for words, game, frames, limit in (
        ("a minute of 2,000 bricks", games.MANY_BRICKS, _MINUTE, 300e6),
        ("ten minutes of 2,000 bricks", games.MANY_BRICKS, 10 * _MINUTE, 500e6),
        ("360,000 frames of the example", games.EXAMPLE, 100 * _MINUTE, 600e6),
    ):
        with _in_folder_with(game):
            peak = _peak_memory(*_RECORD, "game.py", "--auto", "--frames", str(frames))
            yield Row(f"Memory for {words}", peak, "The limit", limit, 1, "MB")
            if frames == _MINUTE:
                size = os.path.getsize("run.jsonl")
                yield Row(f"The file of {words}", size, "The limit", 3e6, 1, "MB")
