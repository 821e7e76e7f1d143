"""The ways into a user's game, and the tools for it, put together."""

import dataclasses
from functools import partial
from pathlib import Path

from carom import Finding, View
from carom.run.recording import last_played
from carom_games.game import Game
from carom_games.recording.watched_run import WatchedRun
from carom_games.runtimes import GAME_ENDINGS, find_game, find_game_with_its_environment
from carom_visualizer.controller.debugging import example
from carom_visualizer.controller.debugging.fixer import Fixer
from carom_visualizer.controller.debugging.game_hunter import GameHunter
from carom_visualizer.controller.debugging.jobs import Bar, Jobs
from carom_visualizer.controller.debugging.part_picker import PartPicker
from carom_visualizer.controller.debugging.recorder import Recorder
from carom_visualizer.controller.files import Files
from carom_visualizer.controller.panel_set import PanelSet
from carom_visualizer.controller.prompts import Action, FileRequest, Prompts, Question, nothing
from carom_visualizer.editors import open_in_editor
from carom_visualizer.sources import Source
from carom_visualizer.workbench import editing
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.game_views import GameViews
from carom_visualizer.workbench.own_game import OwnGame

_INTRODUCTION = (
    "Carom runs your game unchanged, finds its collision bugs, shows the lines at fault, and "
    "writes the fix. It knows pygame, Pygame Zero, turtle, tkinter, pyglet and arcade, and "
    "browser games in JavaScript or TypeScript.\n\n"
    "The example is a small Breakout with one bug. Carom will run it."
)
_FIRST_SECONDS = 120
"""Frames. With no ball to go by, a game has most likely begun by then."""


class Debugger:
    def __init__(
        self,
        bench: Workbench,
        own: OwnGame,
        views: GameViews,
        files: Files,
        prompts: Prompts,
        panels: PanelSet,
    ) -> None:
        self._bench, self.own, self.views = bench, own, views
        self._files, self._prompts, self._panels = files, prompts, panels
        self.jobs = jobs = Jobs(bench.messages)
        self.recorder = Recorder(bench, own, files, prompts, jobs, self._pick_ball)
        self.picker = PartPicker(jobs, self.recorder.play)
        self.fixer, self.hunter = (
            Fixer(bench, own, jobs, panels),
            GameHunter(own, files, jobs),
        )

    @property
    def is_free(self) -> bool:
        """The open game's code may run, and no long work is under way."""
        return self.own.is_live and self.jobs.current is None

    @property
    def bar(self) -> Bar | None:
        own = self.own
        stop = {"Stop": partial(own.check_again, checks=False)}
        checking = Bar(f"Checking {own.name}…", stop, -1.0) if own.is_checking else None
        return self.jobs.bar or self.picker.bar or checking

    # The ways in

    def introduce(self) -> None:
        answers = {"Choose my game…": self._choose, "Try the example": self._try_example}
        self._prompts.ask(Question("Debug my game", _INTRODUCTION, answers | {"Cancel": nothing}))

    def _choose(self) -> None:
        title, folder = "Choose the file that starts your game", self._files.folder
        self._prompts.ask(FileRequest(title, GAME_ENDINGS, self.open_game, folder))

    def open_game(self, file: Path) -> None:
        """Ask before it is run. It runs in its own folder, as after a double click."""
        with self._bench.messages.reporting():
            self.recorder.ask_to_run(_in_its_folder(find_game_with_its_environment(file)))

    def _try_example(self) -> None:
        with self._bench.messages.reporting():
            file = example.write_example()
            if game := example.with_pygame(file):
                self.recorder.play(_in_its_folder(game), by_hand=False)
                return
            words = (
                f"The example needs pygame, which is not installed. Download {example.LIBRARY} "
                f"with pip? It goes into {example.environment()}, and no other game gets it."
            )
            install = partial(
                self.jobs.start,
                find_game(file),
                f"Installing {example.LIBRARY}…",
                lambda job: example.install_pygame(job.game),
                lambda _: self._try_example(),
            )
            answers: dict[str, Action] = {"Install it": install, "Cancel": nothing}
            self._prompts.ask(Question("Install pygame?", words, answers))

    # Commands for the open game

    def play_again(self, by_hand: bool) -> None:
        if self.own.game:
            self.recorder.play(self.own.game, by_hand)

    def hunt(self) -> None:
        self._panels.reveal("Hunt")
        if self.is_free and (self.hunter.result is None or self.hunter.is_outdated):
            self.hunter.start()

    def show_fault(self, fault: Finding) -> None:
        if self.views.current == "shots":
            self.views.show("fault")
        self.own.show_fault(fault, as_recorded=not self.fixer.is_on_offer)

    def pick(self, role: str) -> None:
        own = self.own
        if own.run and own.game:
            is_played = own.is_recorded_on_show and self._bench.frame <= last_played(own.recorded)
            frame = self._bench.start_frame if is_played else _FIRST_SECONDS
            self.picker.start(role, own.run, own.game, frame)

    def _pick_ball(self, run: WatchedRun, game: Game) -> None:
        self.picker.start("ball", run, game, _FIRST_SECONDS)

    def copy_to_scene(self) -> None:
        """Open the frame on show under a built-in solver. Back returns to the game."""
        bench = self._bench
        with bench.messages.reporting():
            copied = editing.planned_fork(bench)
            scene = copied.scene.replace(view=View(frame=copied.frame))
            name = f"{Path(self.own.name).stem}-scene"
            self._files.replace(Source(name, scene), then=partial(bench.messages.say, str(copied)))

    def edit(self, file: str, line: int) -> None:
        with self._bench.messages.reporting():
            see = "" if open_in_editor(Path(file), line) else f": see line {line}"
            said = f"{Path(file).name} is opening in your editor{see}."
            self._bench.messages.say(f"{said} Save it, and Carom checks it again.")

    # Time

    def poll(self, may_interrupt: bool) -> bool:
        """True if the picture must be drawn again. A result waits until it `may_interrupt`."""
        self.views.poll()
        return (may_interrupt and self.jobs.poll()) | self.fixer.poll()

    def close(self) -> None:
        self.fixer.discard()
        self.jobs.close()


def _in_its_folder(game: Game) -> Game:
    return dataclasses.replace(game, folder=game.file.parent, typed_as=str(game.file))
