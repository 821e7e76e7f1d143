"""Play a game from the window, by hand or with the autopilot, and open its run."""

import contextlib
import dataclasses
import random
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from carom_games import exit_messages
from carom_games.game import Game
from carom_games.judge_run import JudgedRun
from carom_games.layout import Layout
from carom_games.playing import Played, play_automatically
from carom_games.recording.run_file import RunFile
from carom_games.recording.watched_run import WatchedRun
from carom_games.repair.source_files import as_it_is_now
from carom_games.runtimes import find_game, is_browser_game
from carom_games.save_run import save_run, watch_by_hand
from carom_visualizer.controller.debugging.jobs import Job, Jobs
from carom_visualizer.controller.files import Files
from carom_visualizer.controller.prompts import Action, FileRequest, Prompts, Question, nothing
from carom_visualizer.sources import open_fresh_run
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.messages import as_sentence
from carom_visualizer.workbench.own_game import OwnGame
from carom_visualizer.workbench.saving import free_name

BY_HAND, AUTOMATICALLY = "Play it myself", "Let Carom play"
_NO_BALL = (
    "Carom found nothing that flies like a ball. Click it in the game's picture. "
    "Or, if the game never began, play it yourself until the ball flies"
)


class _Outcome(NamedTuple):
    played: Played
    saved: JudgedRun | None
    path: Path
    said: list[str]


class Recorder:
    def __init__(
        self,
        bench: Workbench,
        own: OwnGame,
        files: Files,
        prompts: Prompts,
        jobs: Jobs,
        pick_ball: Callable[[WatchedRun, Game], None],
    ) -> None:
        self._bench, self._own, self._files, self._prompts = bench, own, files, prompts
        self._jobs, self._pick_ball = jobs, pick_ball
        self._plays: dict[Path, int] = {}
        """How often each game has been played. The autopilot's next seed follows from it."""

    def ask_to_run(self, game: Game) -> None:
        is_beside = Path(game.runtime.program).is_relative_to(game.file.parent)
        under = f" under {game.runtime.program}" * is_beside
        words = (
            f"This runs {game.file}{under}, so go on only if you trust it.\n\n"
            "Carom can play it for about a minute, with no window, and changes none of its files. "
            "Or play it yourself until it goes wrong. Then Carom fires test shots at it."
        )
        answers: dict[str, Action] = {
            AUTOMATICALLY: partial(self.play, game, by_hand=False),
            BY_HAND: partial(self.play, game, by_hand=True),
            "Cancel": nothing,
        }
        self._prompts.ask(Question("Run this game?", words, answers))

    def play(self, game: Game, by_hand: bool) -> None:
        """Each play gets a new file beside the game, so that no earlier run is replaced."""
        words = f"Playing {game.name}…"
        if by_hand:
            words = f"Play {game.name} until it goes wrong. Then close it, or press F9 in it."
        count = self._plays[game.file] = self._plays.get(game.file, -1) + 1
        work = partial(self._record, game, random.randrange(2**31) if by_hand else count, by_hand)
        self._jobs.start(game, words, work, partial(self._take, game))

    def _record(self, on_disk: Game, seed: int, by_hand: bool, job: Job) -> _Outcome:
        game, say, saved = as_it_is_now(job.game), job.said.append, None
        path = free_name(game.file.parent, "run", ".jsonl")
        try:
            with contextlib.closing(RunFile(path, say)) as file:
                if by_hand:
                    job.finish, job.progress = threading.Event(), None
                    show = partial(self._open, on_disk, path)
                    played = watch_by_hand(
                        game, seed, file, say, lambda _: job.news.put(show), job.finish
                    )
                    job.finish = None
                    job.said.clear()  # each F9 has said the same
                else:
                    played = play_automatically(game, seed, None, (), None, say)
                job.show(0.0, f"Firing test shots at {game.name}…")
                saved = save_run(game, played, file, say, on_progress=job.show)
        finally:
            if saved is None and not by_hand:  # nobody's play is lost, and it would not open
                path.unlink(missing_ok=True)
        return _Outcome(played, saved, file.path, job.said)

    def _take(self, game: Game, outcome: _Outcome) -> None:
        (capture, layout, by_hand), saved, path, said = outcome
        if saved is None:
            answers: dict[str, Action] = {}
            if layout is None and capture.window and capture.count > 2:
                run = WatchedRun.of(game, Layout(()), capture, by_hand)
                no_ball = exit_messages.why_no_ball(game, capture, by_hand)
                said = [_NO_BALL if words == no_ball else words for words in said]
                answers["Click the ball"] = partial(self._pick_ball, run, game)
            if not (capture.count or is_browser_game(game.file)):
                answers["Choose its Python…"] = partial(self._ask_for_python, game)
            answers |= {BY_HAND: partial(self.play, game, True), "Close": nothing}
            words = "\n\n".join(map(as_sentence, said))
            self._prompts.ask(Question("Carom cannot debug this game yet", words, answers))
            return
        trouble = exit_messages.trouble_in(game, capture)
        known = trouble, exit_messages.what_was_taken(layout or saved.run.layout, game.hints)
        remarks = [as_sentence(words) for words in said if words not in known]

        def then() -> None:
            self._own.poll()
            self._own.note_trouble(trouble)
            self._bench.messages.say(" ".join([f"Saved {path.name} beside the game.", *remarks]))

        self._open(game, path, then)

    def _ask_for_python(self, game: Game) -> None:
        def use(program: Path) -> None:
            with self._bench.messages.reporting():
                runtime = find_game(game.file, program=str(program)).runtime
                self.ask_to_run(dataclasses.replace(game, runtime=runtime, has_run=False))

        title = "Choose the Python program that runs your game"
        self._prompts.ask(FileRequest(title, [""], use, game.file.parent))

    def _open(self, game: Game, path: Path, then: Action = nothing) -> None:
        """A run that is open already follows its file."""
        source = self._bench.document.source
        if source.path == path.absolute() and source.reader:
            if recording := source.reader.poll():
                self._own.show_recorded()
                self._bench.follow(recording)
            then()
        else:
            opened = open_fresh_run(path, game)
            self._files.replace(opened, then=then)
