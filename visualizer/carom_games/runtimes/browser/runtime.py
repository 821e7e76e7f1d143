"""The runtime for JavaScript and TypeScript games."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from carom.errors import CaromError
from carom_games.game import Connection, Game, Inputs
from carom_games.patches import Editor
from carom_games.protocol import Job, SourceFile
from carom_games.runtimes.browser.chromium import find_browser
from carom_games.runtimes.browser.editing.editor import ScriptEditor
from carom_games.runtimes.browser.project import Project, find_root
from carom_games.runtimes.browser.syntax.statements import statements_by_line
from carom_games.runtimes.browser.tab import Tab


@dataclass(frozen=True)
class BrowserRuntime:
    program: str
    """Empty for whichever browser is installed."""
    overlay: Mapping[str, bytes] = field(default_factory=dict)

    def with_overlay(self, files: Mapping[str, bytes]) -> "BrowserRuntime":
        return replace(self, overlay={**self.overlay, **files})

    def open_editor(self) -> Editor:
        """A compiled file is left out, since the next build would undo a patch to it."""
        typed = {Path(file).stem for file in self.overlay if file.endswith(".ts")}
        compiled = {f for f in self.overlay if f.endswith(".js") and Path(f).stem in typed}
        return ScriptEditor({f: text for f, text in self.overlay.items() if f not in compiled})

    def _project(self, game: Game) -> Project:
        is_served = game.address and game.file.is_relative_to(game.folder)
        root = game.folder if is_served else find_root(game.file, game.folder)
        return Project(game.file, root, self.overlay)

    def start(self, game: Game, job: Job) -> Connection:
        return Tab(game, job, self._project(game), self.program or find_browser())

    def list_files(self, game: Game) -> list[Path]:
        return self._project(game).files

    def fingerprint(self, game: Game) -> str:
        return self._project(game).fingerprint

    def find_inputs(self, game: Game) -> Inputs:
        return self._project(game).inputs

    def read_source(self, file: str) -> SourceFile:
        path = Path(os.path.realpath(file))
        try:
            source = Project(path, path.parent, self.overlay).source(path)
        except (OSError, CaromError):
            return SourceFile([], {})
        text = source.data.decode().replace("\r\n", "\n")
        return SourceFile(re.findall(r".*\n|.+", text), statements_by_line(source))

    def advise_on_crash(self, game: Game, error: str, frames: int) -> str:
        if "module specifier" in error and not game.address:
            return "It needs its bundler: name its dev server's address, or the page that is built"
        return ""

    def explain_no_frames(self, game: Game) -> str:
        return "Carom watches a page's own scripts, and none in a frame, a worker or WebAssembly"
