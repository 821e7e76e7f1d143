"""The game to run, and the interface of the runtime that runs it."""

import sys
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Protocol

from carom_games.patches import Editor
from carom_games.protocol import Job, Report, Request, SourceFile

TIMEOUT = 10.0
"""Seconds for which an unattended game may go without ending a frame."""


class Cancelled(BaseException):
    """Nobody waits for this work any more. It is no error, so no `except` on its way takes it."""


class Output(NamedTuple):
    out: str = ""
    errors: str = ""

    def show(self, only_errors: bool = False) -> None:
        print("" if only_errors else self.out, end="", flush=True)
        print(self.errors, end="", file=sys.stderr, flush=True)


class Inputs(NamedTuple):
    """What a game's source suggests that it reads."""

    keys: list[str]
    """The likeliest first."""
    uses_mouse: bool
    reads_typed_lines: bool


class Connection(Protocol):
    """One process of a game."""

    def send(self, requests: Sequence[Request]) -> None:
        """Send one line of requests. It does nothing if the game has gone."""

    def receive(self, seconds: float) -> list[Report]:
        """Wait up to so long for reports."""

    @property
    def exit_status(self) -> int | None:
        """None until it has exited, and all its reports have been received."""

    @property
    def output(self) -> Output:
        """What an unattended game has printed."""

    def find_hang(self) -> str:
        """Say where it has been stuck for `TIMEOUT`, as in "game.py:12", if that is known."""

    def ask_to_end(self, signal_number: int) -> None:
        """Pass on the user's wish to end a game that is played by hand."""

    def kill(self) -> None: ...

    def close(self) -> None:
        """Kill it, and remove its temporary files."""


class Runtime(Protocol):
    """All that Carom knows of one language and its libraries."""

    @property
    def program(self) -> str:
        """The interpreter or the browser that runs the game."""

    def with_overlay(self, files: Mapping[str, bytes]) -> "Runtime":
        """Give a runtime that reads these sources in place of the files at their real paths."""

    def open_editor(self) -> Editor:
        """Give an editor of the overlay's files."""

    def start(self, game: "Game", job: Job) -> Connection: ...

    def list_files(self, game: "Game") -> list[Path]:
        """List the source files that may be the game's."""

    def fingerprint(self, game: "Game") -> str:
        """Give a checksum of its code, which comments do not change."""

    def find_inputs(self, game: "Game") -> Inputs: ...

    def read_source(self, file: str) -> SourceFile:
        """Read a file as it is now. One that cannot be read has no lines."""

    def advise_on_crash(self, game: "Game", error: str, frames: int) -> str:
        """Say in a sentence what may help, if anything is known to."""

    def explain_no_frames(self, game: "Game") -> str:
        """Say which libraries are supported, and name any other that the game uses."""


@dataclass(frozen=True)
class Game:
    file: Path
    folder: Path
    """Where it is run from."""
    typed_as: str
    """Its file, as the user wrote it."""
    runtime: Runtime
    args: tuple[str, ...] = ()
    hints: Mapping[str, str] = field(default_factory=dict)
    """Expressions for "ball", "blocks" and "paddles"."""
    keys: tuple[str, ...] = ()
    address: str = ""
    """That of the dev server which makes its page from `file`, if one does."""
    has_run: bool = False
    """It is known to run under its runtime, so a crash is the fault of its code."""
    cancel: threading.Event = field(default_factory=threading.Event, compare=False)
    """Once it is set, every wait for this game or a copy of it raises `Cancelled`."""

    @property
    def name(self) -> str:
        return self.file.name

    @property
    def has_no_bricks(self) -> bool:
        """The user says so."""
        return self.hints.get("blocks") == "[]"

    @property
    def entry(self) -> str:
        """What names it to `find_game`, from any folder."""
        return self.address or str(self.file)

    @cached_property
    def inputs(self) -> Inputs:
        return self.runtime.find_inputs(self)

    @cached_property
    def fingerprint(self) -> str:
        """A checksum of its code, as that is when this is first asked for."""
        return self.runtime.fingerprint(self)

    def afresh(self) -> "Game":
        """Give a copy that reads its files again, and that is cancelled by itself."""
        return replace(self, cancel=threading.Event())

    def stop_if_cancelled(self) -> None:
        if self.cancel.is_set():
            raise Cancelled

    def with_sources(self, files: Mapping[str, bytes]) -> "Game":
        """Give the game with this code in place of its files, which are given by real path."""
        return replace(self, runtime=self.runtime.with_overlay(files))

    def label(self, file: str) -> str:
        """Name one of its files as the user would from here."""
        try:
            return str(Path(file).relative_to(Path.cwd()))
        except (ValueError, OSError):
            return file
