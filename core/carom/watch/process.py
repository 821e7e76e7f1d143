"""Start the game under the agent, and gather what it sends."""

import atexit
import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Self

from carom.errors import CaromError
from carom.plugin.process_group import ProcessGroup
from carom.watch.agent.own_code import is_own
from carom.watch.capture import Capture, Ending
from carom.watch.game import Game

TIMEOUT = 10.0
"""Seconds for which a game with no window may go without ending a frame."""
_START = Path(__file__).with_name("agent") / "start.py"
_LOOK_EVERY = 0.02
_PLACE = re.compile(r'File "(.*)", line (\d+)')
_screen_lock = threading.Lock()


class Output(NamedTuple):
    out: str = ""
    errors: str = ""

    def show(self, only_errors: bool = False) -> None:
        print("" if only_errors else self.out, end="", flush=True)
        print(self.errors, end="", file=sys.stderr, flush=True)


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
        self.folder = Path(tempfile.mkdtemp(prefix="carom-game-"))
        atexit.register(self.close)
        self._stream, self._outputs = self.folder / "stream", [self.folder / n for n in "12"]
        self.capture.begin_play(self._stream, job["seed"])
        job_file = self.folder / "job.json"
        job_file.write_text(json.dumps(self._defaults(game) | job), encoding="utf-8")
        command = [game.python, str(_START), str(job_file)]
        options: dict[str, Any] = {"cwd": game.folder, "env": environment}
        try:
            if is_by_hand:  # in our own group, so that it can read the terminal
                self.process = subprocess.Popen(command, **options)
            else:
                with self._outputs[0].open("wb") as out, self._outputs[1].open("wb") as errors:
                    options |= {"stdout": None} if is_heard else {"stdout": out, "stderr": errors}
                    self._group = ProcessGroup(command, **options)
                self.process = self._group.process
        except OSError as error:
            self.close()
            cause = (error.strerror or str(error)).lower()
            raise CaromError(f"cannot start {error.filename or game.python}: {cause}") from None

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
        before = capture.count
        capture.read_on()
        if capture.count != before:
            self._moved_at = time.monotonic()
        if status is not None:
            capture.ending = (capture.ending or self._silent_ending())._replace(status=status)
        return status is None

    def finish(self) -> Capture:
        while self.poll():
            # It has ended, and one of its threads has not; or it never came to run the agent.
            if self.seconds_without_frame > (1 if self.capture.ending else 3 * TIMEOUT):
                ending = self.capture.ending or Ending("hang")
                self.stop()
                self.capture.ending = ending
                break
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
        own = (f"{Path(file).name}:{line}" for file, line in places if is_own(file))
        return Ending("hang", next(own, ""))

    def interrupt(self) -> None:
        """End it at the user's wish, with all that it has sent."""
        if self.poll(0):
            self.stop()
            self.capture.read_on()
            self.capture.ending = Ending("interrupt", "", 130)

    def stop(self) -> None:
        if self._group:
            self._group.kill()
            with contextlib.suppress(OSError):
                assert self.process.stdin
                self.process.stdin.close()
        elif hasattr(self, "process"):
            self.process.kill()
            self.process.wait()

    def close(self) -> None:
        atexit.unregister(self.close)
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)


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
