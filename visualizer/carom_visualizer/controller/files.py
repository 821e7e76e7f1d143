"""Opening, saving and closing, with a question first wherever work could be lost."""

import os
import re
import time
from functools import partial
from pathlib import Path
from typing import Protocol

import carom
from carom import CaromError, Scene
from carom.files import disk
from carom.files.kinds import PICTURE_ENDINGS, RECORDING_ENDINGS
from carom.files.scenes import open_text
from carom.plugin import Picked, solver_file
from carom_games.runtimes import GAME_ENDINGS, is_source_file
from carom_visualizer import sources
from carom_visualizer.controller.prompts import Action, FileRequest, Prompts, Question, nothing
from carom_visualizer.controller.shell import Shell
from carom_visualizer.presets import presets
from carom_visualizer.sources import Source, open_source
from carom_visualizer.workbench import editing, recovery, saving
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.document import Document
from carom_visualizer.workbench.history import History
from carom_visualizer.workbench.messages import Message
from carom_visualizer.workbench.settings import Settings

_LARGEST_CODE = 5_000_000
_BLANK = {
    "title": "A new scene",
    "balls": [{"position": [70, 50], "velocity": [24, 32], "radius": 10}],
    "blocks": [{"id": "brick", "rect": [60, 100, 90, 36]}],
    "view": {"frame": 1, "area": [20, 20, 180, 140]},
}


class Window(Protocol):
    """What opening a file needs of the rest of the window."""

    def leave_modes(self) -> None: ...

    def name_place(self) -> str:
        """Name what is open, to come back to. Empty in a lesson or a game, which are left."""

    def open_game(self, file: Path) -> None: ...


class Files:
    def __init__(
        self, bench: Workbench, prompts: Prompts, settings: Settings, shell: Shell, window: Window
    ) -> None:
        self._bench, self._prompts, self._settings = bench, prompts, settings
        self._shell, self._window, self.history = shell, window, History(bench)
        self._asked_about: Scene | CaromError | None = None
        self._warning: Message | None = None
        self.recovery = recovery.Recovery()

    @property
    def source(self) -> Source:
        return self._bench.document.source

    @property
    def folder(self) -> Path:
        return self.source.path.parent if self.source.path else Path(os.curdir)

    def unless_unsaved(self, then: Action) -> None:
        if not self._bench.unsaved:
            then()
            return
        words = f"The scene that you made from {self.source.name} is not saved. Save it first?"
        if self.source.saves_in_place:
            words = f"You have changed {self.source.name}. Save it first?"
        answers = {"Save": lambda: self.save(then), "Don't save": then, "Cancel": nothing}
        self._prompts.ask(Question("Unsaved changes", words, answers))

    def leave_for(self, then: Action, keeps_place: bool = True) -> None:
        """Turn to something else, and keep the way back."""

        def leave() -> None:
            if keeps_place and (name := self._window.name_place()):
                self.history.remember(name)
            then()

        self.unless_unsaved(leave)

    def go_back(self) -> None:
        def back() -> None:
            self._window.leave_modes()
            self.history.go_back()

        self.unless_unsaved(back)

    # Opening

    def replace(self, source: Source, solver: Picked | None = None, then: Action = nothing) -> None:
        """A solver file that is in use stays in use: trying it on other scenes is its purpose."""
        solver = None if source.recording else solver or self._bench.revision.plugin
        # Leafing through the presets would bury the place that it began from.
        is_leafing = _is_preset(source) and _is_preset(self.source) and not self._bench.unsaved
        self.leave_for(partial(self._open, Document(source, solver), then), not is_leafing)

    def _open(self, document: Document, then: Action = nothing) -> None:
        self._window.leave_modes()
        self._bench.open(document)
        if document.source.path:
            self._settings.note_recent(document.source.path)
        then()

    def open(self, what: str | Path) -> None:
        """It is read before anything is asked or replaced, so a bad file costs nothing."""
        with self._bench.messages.reporting():
            if not is_source_file(path := Path(what)) or sources.is_page_with_picture(path):
                self.replace(open_source(what))
            elif _is_solver(path):
                words = f"Use {path.name} as the solver? That runs its code."
                answers = {"Run it": lambda: self.use_solver_file(path), "Cancel": nothing}
                self._prompts.ask(Question("A solver file", words, answers))
            else:
                self._window.open_game(path)

    def new(self) -> None:
        self.replace(Source("untitled", Scene.from_dict(_BLANK)))

    def pick_and_open(self) -> None:
        recordings = (*RECORDING_ENDINGS, *sources.LOG_ENDINGS)
        scenes = (*sources.SCENE_ENDINGS, *sources.LEVEL_ENDINGS)
        endings = (*scenes, *recordings, *PICTURE_ENDINGS, *GAME_ENDINGS)
        title = "Open a game, a scene, a level, a recording or a picture"
        self._prompts.ask(FileRequest(title, endings, self.open, self.folder))

    def pick_solver_file(self) -> None:
        title = "Use a solver file (this runs its code)"
        self._prompts.ask(FileRequest(title, [".py"], self.use_solver_file, self.folder))

    def use_solver_file(self, path: Path) -> None:
        with self._bench.messages.reporting():
            editing.use_solver(self._bench, solver_file(path))

    # Saving

    def save(self, then: Action = nothing) -> None:
        if self.source.saves_in_place and self.source.path:
            self._save_to(self.source.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Action = nothing, start: Path | None = None) -> None:
        start = start or self.folder / f"{Path(self.source.name).stem}.toml"
        chosen = partial(self._save_to, then=then)
        self._prompts.ask(FileRequest("Save the scene", sources.SCENE_ENDINGS, chosen, start, True))

    def _save_to(self, path: Path, then: Action) -> None:
        try:
            theirs = saving.is_own_file(self._bench, path) and saving.changed_on_disk(self._bench)
        except CaromError as error:
            self._ask_which_to_keep(error, then)
            return
        if not theirs:
            self._write(path, then)
        elif self._bench.document.is_edited:
            self._ask_which_to_keep(theirs, then)
        else:
            saving.reload(self._bench, theirs)
            then()

    def _write(self, path: Path, then: Action, needs_backup: bool = False) -> None:
        with self._bench.messages.reporting():
            saving.save(self._bench, path, needs_backup)
            self.recovery.keep(self._bench)
            self._settings.note_recent(path.absolute())
            then()

    # A file that another program changes

    def notice_change(self) -> bool:
        """False if it must wait, since the user is in the middle of something."""
        bench, path = self._bench, self.source.path
        if self._prompts.current or bench.gesture:
            return False
        if not (path and self.source.saves_in_place):
            return True
        if bench.messages.current is self._warning:
            bench.messages.clear()
        bench.document.note_file(exists := os.path.isfile(path))
        if not exists:
            self._warn(f"{path.name} is no longer on disk. Save to write it again.")
            return True
        try:
            theirs = saving.changed_on_disk(bench)
        except CaromError as error:
            self._warn(f"{error}. The scene on show is kept.")
            return True
        if theirs and bench.document.is_edited:
            if theirs != self._asked_about:
                self._ask_which_to_keep(theirs, nothing)
        elif theirs:
            saving.reload(bench, theirs)
        return True

    def _warn(self, words: str) -> None:
        """It is taken back when the file changes again."""
        self._bench.messages.say(words, is_error=True)
        self._warning = self._bench.messages.current

    def _ask_which_to_keep(self, theirs: Scene | CaromError, then: Action) -> None:
        path, self._asked_about = self.source.path, theirs
        assert path
        spare = saving.free_name(path.parent, path.stem, path.suffix)
        answers: dict[str, Action] = {"Save mine as…": lambda: self.save_as(then, spare)}
        if isinstance(theirs, CaromError):
            words = f"{path.name} was changed by another program, and cannot be read: {theirs}"
        else:
            words = (
                f"{path.name} was changed by another program, and you have changed it here too. "
                "If you load it, Undo brings yours back."
            )
            answers["Load the file"] = self._load_again
        answers |= {
            "Overwrite it": lambda: self._write(path, then, needs_backup=True),
            "Not now": nothing,
        }
        self._prompts.ask(Question("The file has changed", words, answers))

    def _load_again(self) -> None:
        self._asked_about = None
        with self._bench.messages.reporting():
            if theirs := saving.changed_on_disk(self._bench):
                saving.reload(self._bench, theirs)

    # The clipboard

    def copy(self) -> None:
        with self._bench.messages.reporting():
            self._shell.set_clipboard(carom.dumps(saving.scene_to_save(self._bench)))
            self._bench.messages.say("The scene is on the clipboard, as text.")

    def paste(self) -> None:
        with self._bench.messages.reporting():
            with disk.naming("the clipboard"):
                text = self._shell.clipboard()
                if not text.strip():
                    raise CaromError("it holds no text")
                scene, assumed = open_text(text)
            self.replace(Source("pasted", scene, assumed=assumed))

    # After a crash

    def offer_recovery(self) -> None:
        if (found := recovery.abandoned()) is None:
            return
        path, scene = found

        def restore() -> None:
            self._open(Document(Source("recovered", scene)))
            self._bench.document.mark_unsaved()
            self.recovery.keep(self._bench)
            if self.recovery.holds_work:
                recovery.discard(path)

        when = time.strftime("%d %B at %H:%M", time.localtime(os.path.getmtime(path)))
        title = f" ({scene.title[:80]})" if scene.title else ""
        words = f"Carom stopped on {when} with changes to a scene{title} unsaved. Open it again?"
        answers = {
            "Open it": restore,
            "Discard it": lambda: recovery.discard(path),
            "Not now": nothing,
        }
        self._prompts.ask(Question("Unsaved work", words, answers))


def _is_preset(source: Source) -> bool:
    return source.path is None and source.name in presets()


def _is_solver(path: Path) -> bool:
    """It has `step(ball, blocks)`, as `carom new` writes it, and names no game library."""
    with disk.naming(path):
        text = disk.read_bytes(path, _LARGEST_CODE, "file")
    has_step = re.search(rb"^def step\(\s*\w+[^,()]*,\s*\w", text, re.M)
    return bool(has_step and not re.search(rb"pygame|pgzrun|turtle|tkinter|pyglet|arcade", text))
