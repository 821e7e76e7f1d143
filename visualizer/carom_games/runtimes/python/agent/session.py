"""One run of the game: what happens at the end of each frame, and how the run is stopped."""

from __future__ import annotations

import contextlib
import faulthandler
import json
import os
import sys
import threading
import warnings
from typing import Any, Callable, NoReturn

from .aiming import Aim
from .autopilot import Player, Survey
from .clock import FRAME, Clock, real_time
from .controls import Controls
from .guard.files import FileGuard
from .own_code import current_line
from .stream import Stream
from .tape import Tape, always
from .tracing import Tracer
from .values.tables import Given
from .values.variables import Variables

_MOST_WAITS = 3000
"""A game that asks for input so often, and draws nothing, will not be started."""
_KEY_REPEATS_WITHIN = 0.7


class Session:
    """The job's "mode" is "hand", "auto" or "replay"."""

    def __init__(self, job: dict[str, Any]) -> None:
        self.job, self.stream = job, Stream(job["stream"])
        self.by_hand = job["mode"] == "hand"
        self.tape = Tape(job.get("tape"))
        was_by_hand = job.get("has_real_time", False)
        self.clock = Clock(self.tape, self.by_hand, was_by_hand)
        # A replay must find each variable in the frame in which the play did.
        self.variables = Variables(job["game"], job["hints"], self.by_hand or was_by_hand)
        self.guard = FileGuard(job["scratch"])
        self.frame = 0
        """The number of the frame that is being made."""
        self.window: list[float] = [0, 0, 640, 480]
        self.controls = Controls()
        self.on_controls: Callable[[Controls, Controls], None] = lambda old, new: None
        self.take_picture: Callable[[], tuple[int, int, bytes] | None] = lambda: None
        self.may_fork = hasattr(os, "fork") and sys.platform != "darwin"
        self._key_at = 0.0
        self._ended_in: int | None = None
        self._tracer: Tracer | None = None
        self._waits = 0
        self._armed_at = 0.0
        self._pilot: Survey | Player | None = None
        self._aim: Aim | None = None
        self._last_start = ""
        plan, tables = job.get("plan"), self.variables.tables
        if plan:
            is_survey = "balls" not in plan
            self._pilot = Survey(plan, tables) if is_survey else Player(plan, tables, job["seed"])
            self._aim = Aim(plan, tables, job["seed"]) if "position" in plan else None
        clock = self.clock
        tables["clock"] = Given(
            "clock", "", "clock", "", ["dt"], lambda: [(clock.seconds_in_tick,)]
        )
        if not self.by_hand:
            self._hang_file = os.open(job["stream"] + ".hang", os.O_WRONLY | os.O_CREAT)
            self._requests = os.fdopen(os.dup(0), "rb")
            os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
            self._watch_for_hang()

    def open_window(self, library: str, rect: list[float], y_up: bool) -> None:
        self.window = rect
        self.stream.send("window", library, rect, y_up)

    @property
    def wants_picture(self) -> bool:
        """The frame before it is drawn too, for a game that draws only what has changed."""
        return "picture" in self.job and 0 <= self.job["picture"] - self.frame <= 1

    def end_frame(self, is_paced: bool = False) -> None:
        if not self.frame:
            self.clock.thread = threading.get_ident()
        elif not self.clock.is_games_thread():
            return
        self._end_trace()
        variables = self.variables
        variables.look(self.frame)
        if self.frame == self.job.get("hold"):
            self._serve_requests()
        job = self.job
        for write in self.tape.once("aim", self._aimed) + job["writes"].get(str(self.frame), []):
            variables.write(*write)
        if self.frame == job.get("picture"):
            self.stream.send("picture", self.take_picture())
        self._send_frame()
        self.clock.end_frame(is_paced)
        self._waits = 0
        if self.frame == job.get("last_frame"):
            self.stop("done")
        self.frame += 1
        if not self.by_hand:
            self._watch_for_hang()
            self._steer()
        if self.frame in job["trace"]["frames"]:
            self._tracer = Tracer(variables, job["trace"])
            self._tracer.start()

    def _aimed(self) -> list[Any]:
        if not (self._aim and isinstance(self._pilot, Player)):
            return []
        return self._aim.writes(self._pilot, self.window)

    def _send_frame(self) -> None:
        changed = self.variables.changes(self.job.get("tables"))
        for table in changed:
            if not table.is_announced:
                table.is_announced = True
                self.stream.send(
                    "table", table.key, table.name, table.kind, table.of, table.columns
                )
        rows = {table.key: table.rows for table in changed}
        self.stream.send("frame", self.frame, rows, self.tape.end_frame())

    def _end_trace(self) -> None:
        tracer, self._tracer = self._tracer, None
        if tracer:
            self.stream.send("trace", tracer.stop())

    def _steer(self) -> None:
        pilot = self._pilot
        if pilot is None:
            return
        if pilot.is_over:
            self.stop("over")
        old, new = self.controls, pilot.step(self.window)
        self.controls = new = new._replace(mouse=new.mouse or old.mouse)
        if new != old and isinstance(pilot, Survey):
            self.stream.send("controls", self.frame, sorted(new.keys), new.mouse)
        if pilot.starter.last != self._last_start:
            self._last_start = pilot.starter.last
            self.stream.send("start", self.frame, self._last_start)
        self.on_controls(old, new)

    def wait_for_input(self) -> None:
        """The game asks for input again and again, and draws nothing."""
        self._waits += not self.tape.has_more()
        if self._waits > _MOST_WAITS:
            self.stop("waits", current_line())
        self.clock.wait(FRAME)
        self._steer()

    def report_error(self, error: str) -> None:
        """Report an error that the library has caught. The game goes on."""
        self.stream.send("error", error)

    def report_held_back(self, what: str) -> None:
        """Report a thing that an unattended game was kept from, such as "starting afplay"."""
        self.stream.send("held back", what)

    def note_f9(self) -> None:
        """Once for a press, though the key may repeat, or be seen in two ways."""
        now, before = real_time(), self._key_at
        self._key_at = now
        if now - before > _KEY_REPEATS_WITHIN:
            self.stream.send("key")

    def ask(self, question: Callable[[], Any], automatic: Callable[[], Any]) -> Any:
        """A question to the player. The answer is taped."""
        answers = self.tape.once(
            "answers", lambda: [(question if self.by_hand else automatic)()], always
        )
        return answers[0] if answers else automatic()

    def _watch_for_hang(self) -> None:
        """faulthandler's timer ends even a loop in C, and tells the line."""
        if real_time() > self._armed_at + 0.5:
            self._armed_at = real_time()
            faulthandler.dump_traceback_later(self.job["timeout"], file=self._hang_file, exit=True)

    def _serve_requests(self) -> None:
        """Wait in this frame. Each request is run by a copy of the process, or else by this one."""
        faulthandler.cancel_dump_traceback_later()
        forks = self.may_fork and self.job["forks"] and threading.active_count() == 1
        self.stream.send("held", forks)
        for line in self._requests:
            child = _fork() if forks else 0
            if not child:
                if forks:
                    self.guard.after_fork()
                self.job.pop("picture", None)
                self.job.update(json.loads(line))
                self.stream = Stream(self.job["stream"])
                for table in self.variables.tables.values():
                    table.is_announced = False
                self._armed_at = float("inf")  # its thread is not in the copy; Carom keeps the time
                return
            os.waitpid(child, 0)
        os._exit(0)

    def report_end(self, reason: str, detail: str = "") -> None:
        self._end_trace()
        errors = {role: error for role, error in self.variables.hint_errors.items() if error}
        self.stream.send("end", reason, detail, {} if self.tape.plays else self.tape.frame, errors)
        self._ended_in = self.frame

    def report_late_end(self) -> None:
        """The game's loop may be in a thread that outlives its main one."""
        if self._ended_in != self.frame:
            self.report_end("exit")

    def stop(self, reason: str, detail: str = "", status: int = 0) -> NoReturn:
        """At once: the game's own `except` and `finally` must not keep it going."""
        self.report_end(reason, detail)
        for stream in (sys.stdout, sys.stderr):
            with contextlib.suppress(Exception):
                stream.flush()
        os._exit(status)


def _fork() -> int:
    """Python warns of the libraries' threads, which a game with no window does not wait for."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return os.fork()
