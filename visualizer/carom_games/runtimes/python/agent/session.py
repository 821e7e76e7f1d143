"""One run of the game: what happens at the end of each frame, and how Carom's requests are met."""

from __future__ import annotations

import base64
import contextlib
import os
import sys
import threading
from functools import partial
from typing import Any, Callable, NoReturn

from .channel import Channel
from .clock import FRAME, Clock, real_time
from .controls import Controls
from .guard.files import FileGuard
from .hang_timer import HangTimer
from .own_code import current_line
from .rewind.rewinder import Rewinder
from .rewind.savers import CannotRewind, LeftLoop
from .seeds import reseed
from .tape import Tape, always, never
from .tracing import Tracer
from .values.changes import Changes
from .values.tables import Given
from .values.variables import Variables

_MOST_WAITS = 3000
"""A game that asks for input so often, and draws nothing, will not be started."""
_KEY_REPEATS_WITHIN = 0.7
_PROGRESS_EVERY = 0.5
_MOST_FRAMES_ON = 3
"""A loop may end frames at several places, as when it updates the window twice in a lap."""


class Session:
    def __init__(self, job: dict[str, Any]) -> None:
        self.job, self.channel = job, Channel(job)
        self.by_hand = job["mode"] == "hand"
        self.may_rewind: bool = job.get("may_rewind", False)
        self.wanted_tables: list[str] | None = job.get("tables")
        self.tape = Tape(job["tape_file"] if job["mode"] == "replay" else None)
        was_by_hand = job.get("has_real_time", False)
        self.clock = clock = Clock(self.tape, self.by_hand, was_by_hand)
        # A replay must find each variable in the frame in which the play did.
        self.variables = Variables(job["game"], job["hints"], self.by_hand or was_by_hand)
        self.variables.tables["clock"] = Given(
            "clock", "", "clock", ["dt"], lambda: [(clock.seconds_in_tick,)]
        )
        self.guard = FileGuard(job["scratch"])
        self.frame = 0
        """The number of the frame that is being made."""
        self.window: list[float] = [0, 0, 640, 480]
        self.controls = Controls()
        self.on_controls: Callable[[Controls, Controls], None] = lambda old, new: None
        self.on_take_over: list[Callable[[], None]] = []
        """Called when Carom's controls replace the tape of a replay."""
        self.take_picture: Callable[[], tuple[int, int, bytes] | None] = lambda: None
        self._changes = Changes(self.channel, self.variables, self.wanted_tables)
        self._advance: dict[str, Any] = {}
        """The request that is being met."""
        self._requests: list[dict[str, Any]] = []
        self._tracer: Tracer | None = None
        self._ended_in: int | None = None
        self._answers: set[str] = set()
        self._waits = 0
        self._timeout = job["first_timeout"]
        self._frames_on = 0
        """Those that were run unasked, to reach the place on the stack that a rewind needs."""
        self._key_at = self._progress_at = 0.0
        self.rewinder = Rewinder()
        self.rewinder.skip(Session, Channel, Variables, FileGuard)
        self.rewinder.keep(self.tape, clock, self.variables.roots)
        self.rewinder.add_parts(self._save_place, self._changes.save)

    def begin(self) -> None:
        """Wait for the first request, unless a person plays."""
        if not self.by_hand:
            self._hang_timer = HangTimer(self.job["hang_file"], self._timeout)
            self._serve()
            self._report_progress()

    # Frames

    @property
    def wants_picture(self) -> bool:
        """Is this frame's picture needed? The one before it is too, if only changes are drawn."""
        return self._advance.get("picture") in (self.frame, self.frame + 1)

    def end_frame(self, is_paced: bool = False) -> None:
        if not self.frame:
            self.clock.thread = threading.get_ident()
        elif not self.clock.is_games_thread():
            return
        self._end_trace()
        self.variables.look(self.frame)
        self._make_moves()
        is_private = self.tape.is_private
        self._finish(self.frame, self.tape.end_frame(), is_private)
        self.clock.end_frame(is_paced)
        self._waits = 0
        self.frame += 1
        if self.frame > self._advance.get("until", self.frame) or self._is_out_of_bounds():
            if not self._frames_on:
                self.channel.add("Paused")
            self._timeout = self.job["timeout"]
            self._serve()
        self.channel.flush()
        if not self.by_hand:
            self._begin_frame()

    def _make_moves(self) -> None:
        moves = self._advance.pop("moves", ())
        fields = "table", "row", "column", "value"
        taped = self.tape.once("aim", lambda: [[m[f] for f in fields] for m in moves], never)
        for move in taped if self.frame < self.job.get("moves_until", self.frame + 1) else ():
            self.variables.write(*move)

    def _finish(self, frame: int, taped: dict[str, Any], is_private: bool) -> None:
        """Do what was asked for the end of this frame."""
        advance = self._advance
        for write in advance["writes"].get(str(frame), ()) if "writes" in advance else ():
            self.variables.write(**write)
        if frame == advance.get("picture") and (picture := self.take_picture()):
            width, height, rgb = picture
            self.channel.add(
                "Picture", width=width, height=height, rgb=base64.b64encode(rgb).decode()
            )
        if frame >= advance.get("reports_from", self.frame):
            fields = {"input": taped, "is_private": is_private} if taped else {}
            self.channel.add("Frame", number=frame, edits=self._changes.edits(), **fields)

    def _begin_frame(self) -> None:
        self._report_progress()
        self._steer()
        tracing = self._advance.get("tracing")
        if tracing and self.frame in tracing["frames"]:
            self._tracer = Tracer(self.variables, tracing, self._answers)
            self._tracer.start()

    def _end_trace(self) -> None:
        tracer, self._tracer = self._tracer, None
        if tracer:
            self.channel.add("Trace", frame=self.frame, **tracer.stop())

    def _report_progress(self) -> None:
        if real_time() > self._progress_at + _PROGRESS_EVERY:
            self._progress_at = real_time()
            self._hang_timer.restart(self._timeout)
            self.channel.send("Progress", frames=self.frame)

    # Requests

    def _serve(self) -> None:
        """Meet requests until one lets the game run."""
        while True:
            self._requests = self._requests or self.channel.receive()[::-1] or [{"type": "Stop"}]
            request = self._requests.pop()
            if request["type"] == "Stop":
                self.stop(request.get("reason", "done"))
            try:
                if request["type"] == "Snapshot":
                    self.rewinder.take_snapshot(request["number"], "is_loose" in request)
                elif request["type"] == "Rewind":
                    self.rewinder.rewind(request["number"])
                    self._frames_on = 0
                    self.variables.refresh()
                elif self._accept(
                    self._as_advance(request) if request["type"] == "RunOn" else request
                ):
                    return
                self.channel.add("Paused")
            except CannotRewind as why:
                has_left = isinstance(why, LeftLoop)
                if has_left and self._frames_on < _MOST_FRAMES_ON:
                    self._frames_on += 1
                    self._requests.append(request)
                    self._advance = {"until": self.frame, "reports_from": self.frame + 1}
                    return
                self._requests, self._frames_on = [], 0
                self.channel.add("Paused", refusal=str(why), has_left_loop=has_left)

    def _as_advance(self, request: dict[str, Any]) -> dict[str, Any]:
        """Begin a `RunOn`, and number its frames as the process does."""
        frame, frames = self.frame, request.get("frames", 1)
        written = range(frame - 1, frame - 1 + (frames if "repeats_writes" in request else 1))
        request.setdefault("controls", {})
        request["writes"] = dict.fromkeys(map(str, written), request.get("writes", ()))
        if "tracing" in request:
            request["tracing"]["frames"] = [frame + n for n in request["tracing"]["frames"]]
        if "picture" in request:
            request["picture"] += frame
        if "seed" in request:
            reseed(request["seed"])
        self.clock.wait(request.get("delay", 0.0))
        if not frames:
            request["reports_from"] = frame - 1
        return {**request, "until": frame + frames - 1}

    def _is_out_of_bounds(self) -> bool:
        return any(
            not bound["low"] <= self.variables.read(bound) <= bound["high"]
            for bound in self._advance.get("bounds", ())
        )

    def _accept(self, advance: dict[str, Any]) -> bool:
        """Begin to meet a request to advance. False if it asks for no further frame."""
        self._advance = advance
        if "tracing" in advance:
            advance["tracing"]["frames"] = set(advance["tracing"]["frames"])
        if "controls" in advance and self.tape.plays:
            self.tape.stop_playing()
            for call in self.on_take_over:
                call()
        if self.frame:
            self._finish(self.frame - 1, {}, False)
        return bool(self.frame <= advance.get("until", self.frame))

    def _save_place(self) -> Callable[[], None]:
        place = {name: vars(self)[name] for name in ("frame", "window", "controls")}
        return partial(vars(self).update, place)

    # Input

    def _steer(self) -> None:
        held, old = self._advance.get("controls"), self.controls
        if held is not None:
            mouse = tuple(held["mouse"]) if "mouse" in held else old.mouse
            self.controls = Controls(frozenset(held.get("keys", ())), mouse, "button" in held)
            self.on_controls(old, self.controls)

    def wait_for_input(self) -> None:
        """Let time pass for a game that asks for input again and again, and draws nothing."""
        self._waits += not self.tape.has_more()
        if self._waits > _MOST_WAITS:
            self.stop("waits", current_line())
        self.clock.wait(FRAME)
        if self._advance.get("pauses_when_idle"):
            self.channel.send("Paused", is_idle=True)
            self._serve()
        self._steer()

    def ask(self, question: Callable[[], Any], automatic: Callable[[], Any]) -> Any:
        """Put a question to the player, and tape the answer."""
        read = question if self.by_hand else automatic
        answers = self.tape.once("answers", lambda: [read()], always)
        self._answers.update(str(answer).strip() for answer in answers)
        return answers[0] if answers else automatic()

    # Reports

    def open_window(self, rect: list[float], y_up: bool) -> None:
        self.window = rect
        self.channel.send("Window", rect=rect, y_up=y_up)

    def report_error(self, error: str) -> None:
        """Report an error that the library has caught. The game goes on."""
        if not self._frames_on:
            self.channel.send("CaughtError", text=error)

    def report_held_back(self, what: str) -> None:
        """Report a thing that an unattended game was kept from, such as "starting afplay"."""
        self.channel.send("HeldBack", what=what)

    def report_sound(self, name: str) -> None:
        """Leave out another thread's, such as Pygame Zero's tones. They come in any frame."""
        if "reports_sounds" in self.job and not self._frames_on and self.clock.is_games_thread():
            self.channel.add("Sound", name=name)

    def report_saved_file(self, name: str, text: str | None) -> None:
        self.channel.send("SavedFile", name=name, text=text)

    def note_f9(self) -> None:
        """Report F9 once for a press, though the key may repeat, or be seen in two ways."""
        now, before = real_time(), self._key_at
        self._key_at = now
        if now - before > _KEY_REPEATS_WITHIN:
            self.channel.send("DebugKey")

    def report_end(self, reason: str, detail: str = "") -> None:
        self._end_trace()
        if self._frames_on:  # this end is no part of the answer that went before
            self.channel.send("Paused", refusal="it has ended", has_left_loop=True)
        errors = {role: error for role, error in self.variables.hint_errors.items() if error}
        tape = self.tape
        fields = {"input": tape.frame, "is_private": tape.is_private}
        self.channel.send(
            "Ended",
            reason=reason,
            frames=self.frame,
            detail=detail,
            hint_errors=errors,
            **fields if tape.frame and not tape.plays else {},
        )
        self._ended_in = self.frame

    def report_late_end(self) -> None:
        """Report the end again if the game's loop is in a thread that outlived its main one."""
        if self._ended_in != self.frame:
            self.report_end("exit")

    def stop(self, reason: str, detail: str = "", status: int = 0) -> NoReturn:
        """End the game at once. Its own `except` and `finally` must not keep it going."""
        self.report_end(reason, detail)
        for stream in (sys.stdout, sys.stderr):
            with contextlib.suppress(Exception):
                stream.flush()
        os._exit(status)
