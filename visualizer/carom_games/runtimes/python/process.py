"""Start the game under the agent, and gather what it sends."""

import atexit
import contextlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import threading
import time
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Self

from carom.errors import CaromError
from carom.files import disk
from carom.plugin.process_group import ProcessGroup
from carom_games import interrupts
from carom_games.capture import Capture, Ending
from carom_games.game import Game
from carom_games.runtimes.python.agent.own_code import is_own
from carom_games.runtimes.python.scratch import Scratch

TIMEOUT = 10.0
"""Seconds for which a game with no window may go without ending a frame."""
_START = Path(__file__).with_name("agent") / "start.py"
_LOOK_EVERY = 0.02
_SECONDS_TO_EXIT = 3.0
"""For its traceback and its atexit functions."""
_PLACE = re.compile(r'File "(.*)", line (\d+)')
_ESCAPE = re.compile(r"\\x[89a-f][0-9a-f]|\\u[0-9a-f]{4}|\\U000[0-9a-f]{5}")
"""faulthandler writes only ASCII."""
_screen_lock = threading.Lock()


class Output(NamedTuple):
    out: str = ""
    errors: str = ""

    def show(self, only_errors: bool = False) -> None:
        print("" if only_errors else self.out, end="", flush=True)
        print(self.errors, end="", file=sys.stderr, flush=True)


class Stopped(interrupts.Interrupted):
    """With what the game had sent by then."""

    def __init__(self, number: int, capture: Capture) -> None:
        super().__init__(number)
        self.capture = capture


class GameProcess:
    """The job's keys are those of `agent/session.py`. Use it in a `with`."""

    def __init__(
        self,
        game: Game,
        job: dict[str, Any],
        capture: Capture | None = None,
        is_heard: bool = False,
    ) -> None:
        """With no window, its output is kept in `output`, unless it `is_heard`."""
        self.capture = capture or Capture()
        self._group: ProcessGroup | None = None
        self._moved_at = time.monotonic()
        is_by_hand = job["mode"] == "hand"
        environment = _environment(game, is_by_hand)
        with disk.naming("cannot make a temporary folder"):
            self._scratch = Scratch()
        self.folder = self._scratch.folder
        atexit.register(self.close)
        self._stream, self._outputs = self.folder / "stream", [self.folder / n for n in "12"]
        self.capture.begin_play(self._stream, job["seed"])
        job_file = self.folder / "job.json"
        job_file.write_text(json.dumps(self._defaults(game) | job), encoding="utf-8")
        command = [game.python, str(_START), str(job_file)]
        options: dict[str, Any] = {"cwd": game.folder, "env": environment}
        try:
            if is_by_hand:
                self._start_by_hand(command, options)
            else:
                with self._outputs[0].open("wb") as out, self._outputs[1].open("wb") as errors:
                    options |= {"stdout": None} if is_heard else {"stdout": out, "stderr": errors}
                    self._group = ProcessGroup(command, **options)
                self.process = self._group.process
        except OSError as error:
            self.close()
            cause = (error.strerror or str(error)).lower()
            raise CaromError(f"cannot start {error.filename or game.python}: {cause}") from None

    def _start_by_hand(self, command: list[str], options: dict[str, Any]) -> None:
        if sys.platform == "win32":
            self._group = ProcessGroup(command, stdin=None, stdout=None, **options)
            self.process = self._group.process
        else:  # in our own group, so that it can read the terminal
            self.process = subprocess.Popen(command, **options)
            self._scratch.end_with_it(self.process)

    def _defaults(self, game: Game) -> dict[str, Any]:
        (self.folder / "scratch").mkdir()
        return {
            "game": str(game.file),
            "argv": [game.typed_as, *game.args],
            "needs_pgzrun": game.needs_pgzrun,
            "stream": str(self._stream),
            "scratch": str(self.folder / "scratch"),
            "hints": dict(game.hints),
            "typed": [],
            "timeout": TIMEOUT,
            "writes": {},
            "trace": {"frames": []},
        }

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def output(self) -> Output:
        with contextlib.suppress(OSError):
            return Output(*(file.read_text(errors="replace") for file in self._outputs))
        return Output()

    @property
    def seconds_without_frame(self) -> float:
        return time.monotonic() - self._moved_at

    def poll(self, seconds: float = _LOOK_EVERY) -> bool:
        """Wait a little, and read on. True while it runs."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(seconds)
        status, capture = self.process.poll(), self.capture
        before = capture.count, capture.ending
        capture.read_on()
        if (capture.count, capture.ending) != before:
            self._moved_at = time.monotonic()
        if status is not None:
            capture.ending = (capture.ending or self._silent_ending())._replace(status=status)
        return status is None

    def finish(self) -> Capture:
        """At Ctrl+C it raises `Stopped`."""
        try:
            while self.poll():
                interrupts.check()
                # It has ended, and one of its threads has not; or it never came to run the agent.
                most = _SECONDS_TO_EXIT if self.capture.ending else 3 * TIMEOUT
                if self.seconds_without_frame > most:
                    ending = self.capture.ending or Ending("hang")
                    self.stop()
                    self.capture.ending = ending._replace(status=int(ending.reason == "crash"))
                    break
            interrupts.check()
        except KeyboardInterrupt as interrupt:
            self.interrupt(interrupts.number_of(interrupt))
            raise Stopped(interrupts.number_of(interrupt), self.capture) from None
        return self.capture

    def _silent_ending(self) -> Ending:
        """The agent said nothing: faulthandler ended it, or a signal, or `os._exit`."""
        dump = ""
        with contextlib.suppress(OSError):
            dump = Path(f"{self._stream}.hang").read_text(encoding="utf-8", errors="replace")
        if not dump:
            return Ending("killed" if self.process.returncode else "exit")
        # The main thread is listed last.
        places = _PLACE.findall(dump.rpartition("Thread 0x")[2])
        named = ((_ESCAPE.sub(lambda m: chr(int(m[0][2:], 16)), f), line) for f, line in places)
        own = (f"{Path(file).name}:{line}" for file, line in named if _is_the_games(file))
        return Ending("hang", next(own, ""))

    def interrupt(self, number: int = signal.SIGINT) -> None:
        """End it at the user's wish, with all that it has sent."""
        self.stop()
        self.capture.read_on()
        self.capture.ending = Ending("interrupt", "", 128 + number)

    def stop(self) -> None:
        if self._group:
            self._group.kill()
            with contextlib.suppress(OSError):
                if self.process.stdin:
                    self.process.stdin.close()
        elif hasattr(self, "process"):
            self.process.kill()
            self.process.wait()

    def close(self) -> None:
        atexit.unregister(self.close)
        self.stop()
        self._scratch.remove()


def _is_the_games(file: str) -> bool:
    """The game's Python may not be ours, so its library is known by the look of its path."""
    return is_own(file) and not re.search(r"[/\\](lib[/\\]python[\d.]+t?|Lib)[/\\]", file)


def _environment(game: Game, is_by_hand: bool) -> dict[str, str]:
    """Sets of strings must come in one order in the game and in its replays."""
    environment = {"PYTHONHASHSEED": "0", **os.environ}
    if is_by_hand:
        return environment
    environment |= {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
    if game.needs_screen and sys.platform not in ("win32", "darwin") and not os.getenv("DISPLAY"):
        with _screen_lock:
            environment |= _private_screen()
    return environment


@cache
def _private_screen() -> dict[str, str]:
    """It ends with this process. With no Xvfb there is none, and the game's library says so."""
    if not shutil.which("Xvfb"):
        return {}
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1920x1080x24", "-nolisten", "tcp"]
    server = ProcessGroup([*command, "-noreset"], stderr=subprocess.DEVNULL)
    atexit.register(_stop_screen, server)
    assert server.process.stdout
    number = server.process.stdout.readline().decode().strip()
    return {"DISPLAY": f":{number}"} if number else {}


def _stop_screen(server: ProcessGroup) -> None:
    server.process.terminate()  # so that it removes its lock file
    server.process.communicate()
    server.kill()
