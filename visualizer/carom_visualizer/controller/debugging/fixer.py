"""Find a patch, show it beside the old code's path, apply it, and take that back."""

import dataclasses
from collections.abc import Iterator
from functools import partial
from typing import Literal, NamedTuple

from carom import Finding, Recording
from carom.wording import listed
from carom_games.moves import MovedRun
from carom_games.recording.watched_run import WatchedRun
from carom_games.repair.fix_game import Playing, fix_game, judge_if_current
from carom_games.repair.source_files import read_sources, write_patch
from carom_games.repair.summary import FixSummary
from carom_games.shots.judging import class_of
from carom_visualizer.controller.debugging.jobs import Job, Jobs
from carom_visualizer.controller.panel_set import PanelSet
from carom_visualizer.workbench.analysis import Analysis
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.game_link import GameLink
from carom_visualizer.workbench.messages import as_sentence
from carom_visualizer.workbench.own_game import OwnGame

_SECONDS_TO_JUDGE = 0.5


class DiffLine(NamedTuple):
    sign: Literal["+", "-", " ", "file"]
    number: int | None
    """In the file as it is. None for a line that is added."""
    text: str
    file: str = ""


class Fixer:
    def __init__(self, bench: Workbench, own: OwnGame, jobs: Jobs, panels: PanelSet) -> None:
        self._bench, self._own, self._jobs, self._panels = bench, own, jobs, panels
        self.summary: FixSummary | None = None
        self.diff: list[DiffLine] = []
        self._patched: GameLink | None = None
        self._made_for: GameLink | None = None
        """A save gives the game a new link, and the patch then no longer fits."""
        self._asked: Recording | None = None
        self._after: Analysis | None = None
        self._applied: FixSummary | None = None

    @property
    def is_on_offer(self) -> bool:
        return self._patched is not None

    @property
    def after(self) -> Analysis | None:
        """The path on show, under the patch."""
        after, run = self._after, self._bench.run
        is_of_it = after and self._own.paths.on_show and after.run.first_frame == run.first_frame
        return after if is_of_it else None

    @property
    def can_undo(self) -> bool:
        game = self._own.game
        return bool(self._applied and game and game.file == self._applied.game.file)

    def start(self) -> None:
        own = self._own
        if own.game and own.run:
            self.discard()
            # Testing a run changes it, and the window goes on using this one.
            work = partial(_find, dataclasses.replace(own.run), own.recorded)
            self._jobs.start(own.game, f"Looking for a fix for {own.name}…", work, self._take)

    def _take(self, found: FixSummary | str) -> None:
        own, say = self._own, self._bench.messages.say
        if isinstance(found, str):
            say(found, is_error=True)
            return
        if not (own.link and own.game and own.game.file == found.game.file):
            say(f"{found.game.name} is no longer open, so its fix is dropped.")
            return
        if read_sources(own.game) != found.sources:
            say("The code was saved while Carom looked for a fix. Click Fix again.", is_error=True)
            return
        self.summary, self._made_for, self.diff = found, own.link, list(_diff_lines(found))
        self._panels.reveal("Fix")
        if files := found.repair.files:
            on_error = partial(self._bench.messages.say, is_error=True)
            self._patched = own.link.with_patch(files, found.after.run.measured, on_error)
            self._show_example(found)

    def _show_example(self, found: FixSummary) -> None:
        own, cured = self._own, {old.outcome.fault for old, _ in found.repair.trial.fixed}

        def merit(fault: Finding) -> tuple[bool, bool]:
            return class_of(fault) in cured, fault == own.chosen

        drifts = [note for note in own.analysis.findings if note.kind == "drift"]
        if fault := max([*own.open_faults, *drifts], key=merit, default=None):
            own.show_fault(fault, as_recorded=False)

    def apply(self) -> None:
        summary = self.summary
        assert summary
        with self._bench.messages.reporting():
            backups = write_patch(summary.game, summary.sources, summary.repair.files)
            self.discard()
            self._applied, summary.backups = summary, backups
            self._own.check_again()
            self._bench.messages.say(
                f"Changed {listed(list(map(summary.name, summary.repair.files)))}. "
                f"The old code is kept as {listed([path.name for path in backups])}."
            )

    def undo(self) -> None:
        summary = self._applied
        assert summary
        patched, now = summary.repair.files, read_sources(summary.game)
        if edited := [summary.name(file) for file in patched if now.get(file) != patched[file]]:
            self._bench.messages.say(
                f"You have edited {listed(edited)} since the fix, and undoing it would lose that. "
                f"The old code is in {listed([path.name for path in summary.backups])}.",
                is_error=True,
            )
            return
        with self._bench.messages.reporting():
            old = {file: summary.sources[file] for file in patched}
            write_patch(summary.game, patched, old, backs_up=False)
            self._applied = None
            self._own.check_again()
            self._bench.messages.say("The code is as it was before the fix.")

    def discard(self) -> None:
        if self._patched:
            self._patched.close()
            if self._own.is_on_show:
                self._own.show_recorded()
        if self.summary:
            self._panels.close("Fix")
            self._panels.reveal("Code")
        self.summary = self._patched = self._made_for = self._asked = self._after = None

    def poll(self) -> bool:
        """True if something has changed."""
        own, run = self._own, self._bench.revision.recording
        if self.summary and (own.link is not self._made_for or "Fix" not in self._panels.open):
            if self.is_on_offer and own.is_on_show and own.link is not self._made_for:
                self._bench.messages.say(
                    "A file was saved, so that fix may not fit. Click Fix again."
                )
            self.discard()
            return True
        if self._patched is None:
            return False
        if run and run is not self._asked and (path := own.paths.on_show):
            self._asked = run
            self._patched.follow(path, run.first_frame, self._take_after)
        return self._patched.deliver()

    def _take_after(self, moved: MovedRun) -> None:
        last, self._after = moved.recording.last_frame, Analysis(moved.recording)
        self._after.work(last, last, _SECONDS_TO_JUDGE)
        if moved.trouble:
            self._bench.messages.say(f"With the fix, {moved.trouble}.", is_error=True)


def _find(run: WatchedRun, recording: Recording, job: Job) -> FixSummary | str:
    """Give the patch, or why the game could not be tested."""
    game, say = job.game, job.said.append
    sources = read_sources(game)
    judged = judge_if_current(run, recording, game, say)
    repair = fix_game(game, sources, judged, Playing(), say, job.show)
    if repair is None:
        return " ".join(map(as_sentence, job.said))
    summary = FixSummary(game, sources, repair)
    _ = summary.remaining  # which judges a whole run, and so is not for the window's thread
    return summary


def _diff_lines(summary: FixSummary) -> Iterator[DiffLine]:
    for file, source in summary.repair.files.items():
        number = 0
        for line in summary.diff(file, source, summary.repair.hunks).split("\n")[2:]:
            text = line[1:].rstrip("\r").expandtabs(4)
            if line.startswith("@@"):
                number = int(line[4:].partition(",")[0])
                yield DiffLine("file", number, summary.name(file))
            elif line.startswith("+"):
                yield DiffLine("+", None, text, file)
            elif line.startswith(("-", " ")):
                yield DiffLine("-" if line[0] == "-" else " ", number, text, file)
                number += 1
