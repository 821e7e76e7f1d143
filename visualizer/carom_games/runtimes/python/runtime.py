"""The runtime for Python games."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from carom.errors import CaromError
from carom_games.game import Connection, Game, Inputs
from carom_games.patches import Editor
from carom_games.protocol import Job, SourceFile
from carom_games.runtimes.python import advice, source
from carom_games.runtimes.python.editing.editor import PythonEditor
from carom_games.runtimes.python.process import GameProcess
from carom_games.runtimes.python.source import SUPPORTED, GameSource


@dataclass(frozen=True)
class PythonRuntime:
    program: str
    overlay: Mapping[str, bytes] = field(default_factory=dict)

    def with_overlay(self, files: Mapping[str, bytes]) -> "PythonRuntime":
        return PythonRuntime(self.program, {**self.overlay, **files})

    def open_editor(self) -> Editor:
        return PythonEditor(self.overlay)

    def start(self, game: Game, job: Job) -> Connection:
        text = GameSource(game.file, self.overlay)
        if text.unsupported_library and not text.libraries:
            raise CaromError(f"{game.name} cannot be run. {self.explain_no_frames(game)}")
        return GameProcess(game, job, text)

    def list_files(self, game: Game) -> list[Path]:
        return source.list_files(game.file)

    def fingerprint(self, game: Game) -> str:
        return GameSource(game.file, self.overlay).fingerprint

    def find_inputs(self, game: Game) -> Inputs:
        return GameSource(game.file).inputs

    def read_source(self, file: str) -> SourceFile:
        return source.read_source(file, self.overlay)

    def advise_on_crash(self, game: Game, error: str, frames: int) -> str:
        return advice.advise_on_crash(game, error, frames)

    def explain_no_frames(self, game: Game) -> str:
        known = f"Carom watches games in {SUPPORTED}"
        if library := GameSource(game.file).unsupported_library:
            return (
                f"It uses {library}, which is not supported. {known}. "
                "Any other can write a log with carom.Recorder"
            )
        return known
