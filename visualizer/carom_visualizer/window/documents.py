"""Opening, saving and closing, with a question first wherever work could be lost."""

from __future__ import annotations

import os
import time
from pathlib import Path
from typing import TYPE_CHECKING

import carom
from carom import CaromError
from carom.files import disk
from carom.plugin import Picked, solver_file
from carom_visualizer import sources
from carom_visualizer.sources import Source, open_source
from carom_visualizer.window.dialogs import Action, FilePicker, Question, nothing
from carom_visualizer.workbench import recovery, saving

if TYPE_CHECKING:
    from carom_visualizer.window.app import App

_BLANK = {
    "title": "A new scene",
    "balls": [{"position": [70, 50], "velocity": [24, 32], "radius": 10}],
    "blocks": [{"id": "brick", "rect": [60, 100, 90, 36]}],
    "view": {"frame": 1, "area": [20, 20, 180, 140]},
}


class Documents:
    def __init__(self, app: App) -> None:
        self.app, self.bench = app, app.bench

    @property
    def folder(self) -> Path:
        path = self.bench.source.path
        return path.parent if path else Path(os.curdir)

    def unless_unsaved(self, then: Action) -> None:
        if not self.bench.unsaved:
            then()
            return
        source = self.bench.source
        words = f"The scene that you made from {source.name} is not saved. Save it first?"
        if source.saves_in_place:
            words = f"You have changed {source.name}. Save it first?"
        answers = {"Save": lambda: self.save(then), "Don't save": then, "Cancel": nothing}
        self.app.ask(Question("Unsaved changes", words, answers))

    def replace(self, source: Source, solver: Picked | None = None) -> None:
        """A solver file that is in use stays in use: trying it on other scenes is its purpose."""

        def then() -> None:
            self.app.leave_modes()
            self.bench.open(
                source, None if source.recording else solver or self.bench.document.plugin
            )
            if source.path:
                self.app.settings.note_recent(source.path)

        self.unless_unsaved(then)

    def open(self, what: str | Path) -> None:
        """It is read before anything is asked or replaced, so a bad file costs nothing."""
        with self.bench.reporting():
            self.replace(open_source(what))

    def new(self) -> None:
        self.replace(Source("untitled", carom.Scene.from_dict(_BLANK)))

    def pick_and_open(self) -> None:
        recordings = (*sources.RECORDING_ENDINGS, *sources.LOG_ENDINGS)
        endings = (*sources.SCENE_ENDINGS, *recordings, *sources.PICTURE_ENDINGS)
        self.app.ask(
            FilePicker("Open a scene, a recording or a picture", endings, self.open, self.folder)
        )

    def dropped(self, path: Path) -> None:
        if path.suffix.lower() != ".py":
            self.open(path)
            return
        words = f"Use {path.name} as the solver? That runs its code."
        self.app.ask(
            Question(
                "A solver file", words, {"Run it": lambda: self.use_file(path), "Cancel": nothing}
            )
        )

    def pick_solver_file(self) -> None:
        self.app.ask(
            FilePicker(
                "Use a solver file (this runs its code)", [".py"], self.use_file, self.folder
            )
        )

    def use_file(self, path: Path) -> None:
        with self.bench.reporting():
            self.bench.use_solver(solver_file(path))

    def save(self, then: Action = nothing) -> None:
        source = self.bench.source
        if source.saves_in_place and source.path:
            self._write(source.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Action = nothing) -> None:
        start = self.folder / f"{Path(self.bench.source.name).stem}.toml"
        self.app.ask(
            FilePicker(
                "Save the scene",
                sources.SCENE_ENDINGS,
                lambda path: self._write(path, then),
                start,
                saving=True,
            )
        )

    def _write(self, path: Path, then: Action) -> None:
        with self.bench.reporting():
            saving.save(self.bench, path)
            self.app.settings.note_recent(path.absolute())
            then()

    def copy(self) -> None:
        with self.bench.reporting():
            self.app.host.set_clipboard(carom.dumps(saving.scene_to_save(self.bench)))
            self.bench.say("The scene is on the clipboard, as text.")

    def paste(self) -> None:
        with self.bench.reporting():
            with disk.naming("the clipboard"):
                text = self.app.host.clipboard().strip()
                if not text:
                    raise CaromError("it holds no text")
                scene = carom.loads(text)
            self.replace(Source("pasted", scene))

    def offer_recovery(self) -> None:
        if (found := recovery.abandoned()) is None:
            return
        path, scene = found

        def restore() -> None:
            self.app.leave_modes()
            self.bench.open(Source("recovered", scene))
            self.bench.never_saved = True
            self.app.recovery.keep(self.bench)
            if self.app.recovery.holds_work:
                recovery.discard(path)

        when = time.strftime("%d %B at %H:%M", time.localtime(os.path.getmtime(path)))
        title = f" ({scene.title[:80]})" if scene.title else ""
        words = f"Carom stopped on {when} with changes to a scene{title} unsaved. Open it again?"
        answers = {
            "Open it": restore,
            "Discard it": lambda: recovery.discard(path),
            "Not now": nothing,
        }
        self.app.ask(Question("Unsaved work", words, answers))
