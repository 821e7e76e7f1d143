"""What a repair comes to: why each fix works, the diff, the evidence, and what remains."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from carom.referee import judge
from carom.run.recording import last_played
from carom.wording import counted, listed
from carom_games.blame.grouping import group_by_line
from carom_games.game import Game
from carom_games.recording.watched_run import key_of, names_in, with_block_names
from carom_games.repair import diffs
from carom_games.repair.proof import Hunk, Repair
from carom_games.repair.search import Files
from carom_games.repair.trials import DRIFT, Fired
from carom_games.shots.judging import class_of


class Remaining(NamedTuple):
    kind: str
    surface: str
    message: str
    file: str | None
    line: int | None
    why: str

    @property
    def title(self) -> str:
        return f"Not fixed: {self.kind}" + f", {self.file}:{self.line}" * bool(self.file)


class Evidence(NamedTuple):
    words: str
    is_good: bool


class FixSummary:
    def __init__(self, game: Game, sources: Files, repair: Repair) -> None:
        """`sources` are the files that the repair began from."""
        self.game, self.sources, self.repair = game, sources, repair
        self._decode = game.runtime.open_editor().decode
        assert repair.after.judged
        self.after = repair.after.judged
        self.untested = self.after.run.measured.untested if self.after.run.measured else ""
        self.backups: list[Path] = []
        """Set once the patch has been written."""

    def name(self, file: str) -> str:
        """Name it as a diff does: from the current folder, or else from the game's."""
        for folder in (Path.cwd(), self.game.file.parent):
            if Path(file).is_relative_to(real := os.path.realpath(folder)):
                return Path(file).relative_to(real).as_posix()
        return Path(file).name

    def diff(self, file: str, source: bytes, hunks: Sequence[Hunk] = ()) -> str:
        alone = [self._decode(hunk.files[file]) for hunk in hunks if file in hunk.files]
        return diffs.unified(
            self.name(file), self._decode(self.sources[file]), self._decode(source), alone
        )

    @cached_property
    def remaining(self) -> list[Remaining]:
        return [*self._met_afresh(), *self._met_by_shots()]

    def _why_left(self, surface: str) -> str:
        refusals = self.repair.refusals
        return refusals.get(surface) or refusals.get("") or "Carom has no cure that clears it."

    def _met_afresh(self) -> Iterator[Remaining]:
        """Until the patch is written, a line has its number in the user's file."""
        (run, faults, recording, _), patched = self.after, self.repair.files
        drifts = [finding for finding in judge(recording) if finding.kind == "drift"]
        for fault in (*(group.clearest for group in group_by_line(faults, run.code)), *drifts):
            name, line, lines = None, None, run.code.get(key_of(fault), ())
            for code in lines[:1]:
                file = os.path.realpath(code.file)
                name, line = self.name(file), code.line
                if file in patched and not self.backups:
                    old, new = map(self._decode, (self.sources[file], patched[file]))
                    line = diffs.old_line(old, new, line)
            why = self._why_left(fault.surface)
            message = with_block_names(fault.message, names_in(lines))
            yield Remaining(fault.kind, fault.surface, message, name, line, why)

    def _met_by_shots(self) -> Iterator[Remaining]:
        repair, faults = self.repair, self.after.faults
        known = {DRIFT, *map(class_of, faults)}
        by_class: dict[str, list[Fired]] = {}
        for fired in repair.trial.failing_now:
            by_class.setdefault(fired.outcome.fault, []).append(fired)
        for name, shots in (pair for pair in by_class.items() if pair[0] not in known):
            kind, _, surface = name.partition(" ")
            message = f"Met by {counted(len(shots), 'test shot')}, as at {shots[0].shot.aim}."
            message += "".join(
                f" {found.message}" for found in shots[0].judge_alone().faults.values()
            )
            yield Remaining(kind, surface, message, None, None, self._why_left(surface))

    @property
    def remaining_by_line(self) -> list[Remaining]:
        return list({one[:2] + one[3:5]: one for one in self.remaining}.values())

    @property
    def evidence(self) -> list[Evidence]:
        trial, faults = self.repair.trial, len(self.after.faults)
        shots, good = counted(trial.total, "test shot"), trial.unchanged + trial.moved
        said = f"Failed {trial.failed:,} of {shots}; now {len(trial.failing):,}. "
        if trial.moved:
            said += (
                f"Of the other {good:,}, {trial.unchanged:,} are unchanged, and {trial.moved:,} "
            )
            said += "take another good path, with the same effect on the game."
        else:
            said += f"The other {good:,} are unchanged, in every number of the game."
        found = [Evidence(said, not trial.failing)]
        if played := trial.fixed_in_play:
            found.append(Evidence(f"It fixes {counted(played, 'fault')} that only play met.", True))
        frames = counted(last_played(self.after.recording), "frame")
        met = counted(faults, "fault") if faults else "no fault"
        met += ", but the ball still drifts" * any(one.kind == "drift" for one in self.remaining)
        said = f"A fresh play of {frames}, with test shots of its own, met {met}."
        return [*found, Evidence(said, met == "no fault")]

    @property
    def doubts(self) -> list[str]:
        """Say what keeps the patched game from an all-clear, besides its faults."""
        trouble = self.repair.after.trouble if self.repair.hunks else ""
        said = [trouble and f"With the patch and without it, {trouble}."]
        return list(filter(None, [*said, self.untested and f"Not tested: {self.untested}."]))

    @property
    def why_no_patch(self) -> str:
        if self.remaining:
            return "No patch passed, so none is offered."
        if self.untested or self.repair.after.trouble:
            return "Nothing was found to fix, but that is no all-clear."
        return "No fault was found, so there is nothing to fix."


def title_of(hunk: Hunk) -> str:
    first, *rest = (reason.title for reason in hunk.cure.reasons)
    return listed([first, *(title[0].lower() + title[1:] for title in rest)])


def explain(hunk: Hunk) -> str:
    """Give the main reason in full, and how the next one cures."""
    main, *others = hunk.cure.reasons
    return " ".join([main.why, *(other.why.rpartition(". ")[2] for other in others[:1])])
