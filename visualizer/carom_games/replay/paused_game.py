"""Ask the game's own code about one frame: the lines that it runs, or the path of a moved ball.

A replay is held a little before the frame. Where a fork is safe, a copy of it answers each time.
Elsewhere it answers once itself, and the next is started at once, so that it is ready in time.
"""

import contextlib
import itertools
import json
import time
from typing import Any, NamedTuple

from carom.errors import CaromError
from carom_games.capture import Capture, Play
from carom_games.exit_messages import trouble_with
from carom_games.replay.replayer import Replayer, Writes
from carom_games.runtimes.python.process import TIMEOUT, GameProcess

_HOLD_EVERY = 30
_LOOK_EVERY = 0.002


class Course(NamedTuple):
    """How a replay is to go."""

    led_until: int
    """Up to this frame, the ball is kept on its recorded path."""
    writes: Writes


class Probe:
    """Use it from one thread. `close` may be called from any."""

    def __init__(self, replayer: Replayer, forks: bool = True) -> None:
        self._replayer, self._forks = replayer, forks
        self._process: GameProcess | None = None
        self._held: tuple[Play, int] | None = None
        self._numbers = itertools.count()
        self._is_closed = False

    def ask(self, course: Course, last_frame: int, in_full: bool = False) -> Capture:
        """The frames from before `led_until` to `last_frame`, or to where the game ends."""
        replayer = self._replayer
        play = replayer.run.play_of(course.led_until)
        frame = max(play.first_frame, (course.led_until - 1) // _HOLD_EVERY * _HOLD_EVERY)
        writes = replayer.lead(range(frame, course.led_until + 1))
        for at, own in course.writes.items():
            writes[at] = writes.get(at, []) + own
        request = replayer.request(play, last_frame, writes, [last_frame] * in_full, in_full)
        process = self._ready_at(play, frame)
        try:
            return self._answer(process, request, frame)
        finally:
            if not process.capture.can_fork and not self._is_closed:
                self._start(play, frame)

    def close(self) -> None:
        self._is_closed = True
        self._stop()

    def _stop(self) -> None:
        process, self._process, self._held = self._process, None, None
        if process:
            process.close()

    def _start(self, play: Play, frame: int) -> None:
        self._stop()
        replayer = self._replayer
        job = replayer.job(play, frame, writes=replayer.lead(range(play.first_frame, frame)))
        job |= {"hold": frame - play.first_frame, "forks": self._forks}
        self._process, self._held = GameProcess(replayer.game, job), (play, frame)

    def _ready_at(self, play: Play, frame: int) -> GameProcess:
        if not (self._held and self._held[1] == frame):
            self._start(play, frame)
        process = self._process
        assert process
        while process.capture.can_fork is None:
            if not process.poll(_LOOK_EVERY) or process.seconds_without_frame > 3 * TIMEOUT:
                capture, game = process.capture, self._replayer.game
                self._stop()
                trouble = trouble_with(game, capture.ending, play.first_frame + capture.count)
                raise CaromError(trouble or f"{game.name} now ends before frame {frame}")
        return process

    def _answer(self, process: GameProcess, request: dict[str, Any], frame: int) -> Capture:
        stream, capture = process.folder / f"answer-{next(self._numbers)}", Capture()
        capture.skip_to(frame)
        capture.begin_play(stream)
        capture.window = process.capture.window
        with contextlib.suppress(OSError, ValueError):  # it has ended, and that is seen below
            assert process.process.stdin
            process.process.stdin.write(json.dumps(request | {"stream": str(stream)}).encode())
            process.process.stdin.write(b"\n")
            process.process.stdin.flush()
        deadline = time.monotonic() + TIMEOUT
        while capture.ending is None:
            is_running = process.poll(_LOOK_EVERY)
            capture.read_on()
            if capture.ending is None and (not is_running or time.monotonic() > deadline):
                self._stop()
                what = "hangs" if is_running else "ends"
                raise CaromError(f"{self._replayer.game.name} {what} in frame {capture.count}")
        with contextlib.suppress(OSError):
            stream.unlink()
        return capture
