"""Start a Python game under the agent, and carry the protocol's messages to and from it."""

import atexit
import contextlib
import json
import os
import re
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from carom.errors import CaromError
from carom.files import disk
from carom.plugin.process_group import ProcessGroup
from carom_games import game as games
from carom_games.game import Game, Output
from carom_games.protocol import Job, Report, Request
from carom_games.runtimes.python.agent.own_code import is_own
from carom_games.runtimes.python.report_readers import FileReader, PipeReader
from carom_games.runtimes.python.screen import find_screen
from carom_games.runtimes.python.source import GameSource
from carom_games.runtimes.scratch import Scratch

_START = Path(__file__).with_name("agent") / "start.py"
_REPORT = b'{"type":'
_PLACE = re.compile(r'File "(.*)", line (\d+)')
_ESCAPE = re.compile(r"\\x[89a-f][0-9a-f]|\\u[0-9a-f]{4}|\\U000[0-9a-f]{5}")
"""faulthandler writes only ASCII."""
_decode, _encode = msgspec.json.Decoder(Report).decode, msgspec.json.Encoder().encode


class GameProcess:
    """A `Connection`."""

    def __init__(self, game: Game, job: Job, source: GameSource) -> None:
        self.exit_status: int | None = None
        self._group: ProcessGroup | None = None
        self._reader: FileReader | PipeReader | None = None
        self._unended = bytearray()
        with disk.naming("cannot make a temporary folder"):
            self._scratch = Scratch()
        atexit.register(self.close)
        self._folder = self._scratch.folder
        try:
            with disk.naming("cannot write a temporary file"):
                job_file = self._write_job(game, job, source)
            command = [game.runtime.program, str(_START), str(job_file)]
            options = {"cwd": game.folder, "env": _environment(job, source)}
            (self._start_by_hand if job.mode == "hand" else self._start)(command, options)
        except OSError as error:
            self.close()
            program, cause = error.filename or game.runtime.program, error.strerror or str(error)
            raise CaromError(f"cannot start {program}: {cause.lower()}") from None

    def _write_job(self, game: Game, job: Job, source: GameSource) -> Path:
        """The agent reads the job's own fields, and these."""
        folder = self._folder
        (folder / "scratch").mkdir()
        with (folder / "tape").open("wb") as tape:
            tape.writelines(frame + b"\n" for frame in job.tape)
        fields = msgspec.to_builtins(msgspec.structs.replace(job, tape=())) | {
            "game": str(game.file),
            "argv": [game.typed_as, *game.args],
            "needs_pgzrun": source.needs_pgzrun,
            "overlay": msgspec.to_builtins(dict(source.overlay)),
            "hints": dict(game.hints),
            "timeout": job.timeout or games.TIMEOUT,
            "first_timeout": games.TIMEOUT,
            "scratch": str(folder / "scratch"),
            **{f"{name}_file": str(folder / name) for name in ("tape", "report", "output", "hang")},
        }
        (folder / "job.json").write_text(json.dumps(fields), encoding="utf-8")
        return folder / "job.json"

    def _start(self, command: list[str], options: dict[str, Any]) -> None:
        with (self._folder / "errors").open("wb") as errors:
            self._group = ProcessGroup(command, stderr=errors, **options)
        self._process = self._group.process
        assert self._process.stdout
        self._reader = PipeReader(self._process.stdout.fileno())

    def _start_by_hand(self, command: list[str], options: dict[str, Any]) -> None:
        if sys.platform == "win32":
            self._group = ProcessGroup(command, stdin=None, stdout=None, **options)
            self._process = self._group.process
        else:  # in our own group, so that it can read the terminal
            self._process = subprocess.Popen(command, **options)
            self._scratch.end_with_it(self._process)
        self._reader = FileReader(self._folder / "report", self._process)

    def send(self, requests: Sequence[Request]) -> None:
        assert self._process.stdin
        with contextlib.suppress(OSError, ValueError):
            self._process.stdin.write(_encode(requests) + b"\n")
            self._process.stdin.flush()

    def receive(self, seconds: float) -> list[Report]:
        data = self._reader.read(seconds) if self._reader else None
        if data is None:
            self._reader = None
            with contextlib.suppress(subprocess.TimeoutExpired):
                self.exit_status = self._process.wait(seconds)
            return []
        self._unended += data
        if b"\n" not in data:
            return []
        *lines, self._unended = self._unended.split(b"\n")
        # Python may print something as it starts, before the agent has taken its output over.
        starts = ((line, line.find(_REPORT)) for line in lines)
        return [_decode(line[start:]) for line, start in starts if start >= 0]

    @property
    def output(self) -> Output:
        return Output(self._read("output"), self._read("errors"))

    def _read(self, name: str) -> str:
        with contextlib.suppress(OSError):
            return (self._folder / name).read_text(errors="replace")
        return ""

    def find_hang(self) -> str:
        places = _PLACE.findall(self._read("hang").rpartition("Thread 0x")[2])  # the main one
        named = ((_ESCAPE.sub(lambda m: chr(int(m[0][2:], 16)), f), line) for f, line in places)
        return next((f"{Path(f).name}:{line}" for f, line in named if _is_the_games(f)), "")

    def ask_to_end(self, signal_number: int) -> None:
        # A terminal sends Ctrl+C to the game as well, and it must not get it twice.
        if not (sys.platform == "win32" or (signal_number == signal.SIGINT and _is_in_front())):
            self._process.send_signal(signal_number)

    def kill(self) -> None:
        if self._group:
            self._group.kill()
        elif hasattr(self, "_process"):
            self._process.kill()
            self._process.wait()

    def close(self) -> None:
        atexit.unregister(self.close)
        self.kill()
        self._reader = None
        for pipe in (self._process.stdin, self._process.stdout) if self._group else ():
            with contextlib.suppress(OSError):
                if pipe:
                    pipe.close()
        self._scratch.remove()


def _is_in_front() -> bool:
    with contextlib.suppress(OSError), open("/dev/tty", "rb", buffering=0) as terminal:
        return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    return False


def _is_the_games(file: str) -> bool:
    """The game's Python may not be ours, so its library is known by the look of its path."""
    return is_own(file) and not re.search(r"[/\\](lib[/\\]python[\d.]+t?|Lib)[/\\]", file)


def _environment(job: Job, source: GameSource) -> dict[str, str]:
    """Sets of strings must come in one order in the game and in its replays."""
    environment = {"PYTHONHASHSEED": "0", **os.environ}
    if job.mode == "hand":
        return environment
    environment |= {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
    return environment | (find_screen() if source.needs_screen else {})
