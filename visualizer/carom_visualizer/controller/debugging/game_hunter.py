"""Hunt in the user's game: many automatic plays, and the causes of the faults that they meet."""

import contextlib
import dataclasses
import threading
from functools import partial
from pathlib import Path
from typing import NamedTuple

from carom_games.game import Game
from carom_games.hunt.game_hunt import GAMES, Cause, GameHunt
from carom_games.judge_run import judge_run
from carom_games.recording.run_file import RunFile
from carom_games.repair.source_files import as_it_is_now
from carom_visualizer.controller.debugging.jobs import Job, Jobs
from carom_visualizer.controller.files import Files
from carom_visualizer.sources import open_fresh_run
from carom_visualizer.workbench.own_game import OwnGame
from carom_visualizer.workbench.saving import free_name


class Hunted(NamedTuple):
    game: Game
    hunt: GameHunt
    rate_before: float | None
    """That of this game's hunt before."""


class GameHunter:
    def __init__(self, own: OwnGame, files: Files, jobs: Jobs) -> None:
        self._own, self._files, self._jobs = own, files, jobs
        self._last: Hunted | None = None
        self._saved: dict[int, Path] = {}
        """By the id of each example that has been opened."""

    @property
    def result(self) -> Hunted | None:
        """The last hunt, if it was in the game that is open."""
        last, game = self._last, self._own.game
        return last if last and game and last.game.file == game.file else None

    @property
    def is_outdated(self) -> bool:
        result, game = self.result, self._own.game
        return bool(result and game and result.game.fingerprint != game.fingerprint)

    def start(self) -> None:
        if game := self._own.game:
            before = self.result.hunt.rate() if self.result else None
            self._jobs.start(game, f"Hunting in {game.name}…", partial(_hunt, before), self._take)

    def _take(self, hunted: Hunted) -> None:
        self._last, self._saved = hunted, {}

    def open(self, cause: Cause) -> None:
        """Save the play that has most of it, with its test shots and its lines, and open that."""
        game, hunted = self._own.game, self.result
        assert game
        assert hunted

        def show(path: Path) -> None:
            self._saved[id(cause.example)] = path
            source = open_fresh_run(path, game)
            self._files.replace(source, then=go_to_the_fault)

        def go_to_the_fault() -> None:
            self._own.poll()
            faults = self._own.analysis.faults
            if alike := [fault for fault in faults if fault.frame == cause.clearest.frame]:
                self._own.show_fault(alike[0])

        if (path := self._saved.get(id(cause.example))) and path.exists():
            show(path)
        else:
            self._jobs.start(
                hunted.game, "Finding the lines at fault…", partial(_save, cause), show
            )


def _hunt(rate_before: float | None, job: Job) -> Hunted:
    game = as_it_is_now(job.game)
    hunt = GameHunt(game, 0, None, (), lambda done: job.show(0.2 * done))
    job.finish = finish = threading.Event()
    with contextlib.closing(hunt.play(GAMES, None)) as games:
        for _ in games:
            job.show(0.2 + 0.8 * hunt.games / GAMES, f"Played {hunt.games} of {GAMES} games…")
            if finish.is_set():
                break
    hunt.add_shot_causes()
    return Hunted(game, hunt, rate_before)


def _save(cause: Cause, job: Job) -> Path:
    run = dataclasses.replace(cause.example.run, game=job.game)
    if run.measured is None:
        judge_run(run, None, cause.example.frames, job.said.append, on_progress=job.show)
    path = free_name(job.game.file.parent, "hunt", ".jsonl")
    with contextlib.closing(RunFile(path, job.said.append)) as file:
        file.save(run, cause.example.frames)
    return file.path
