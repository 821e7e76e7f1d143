"""What `carom fix` prints: why each fix works, the diff, the evidence, and what remains."""

import os
import sys
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from carom import judge
from carom.run.recording import last_played
from carom.wording import counted, listed
from carom_games.blame.grouping import group_by_line
from carom_games.exit_messages import as_typed
from carom_games.game import Game
from carom_games.recording.watched_run import key_of
from carom_games.repair import diffs
from carom_games.repair.proof import Hunk, Repair
from carom_games.repair.search import Files
from carom_games.repair.trials import DRIFT, Fired, Trial
from carom_games.shots.judging import class_of
from carom_visualizer.cli import output

_STYLES = {"+": "green", "-": "red", "@": "cyan"}


class _Remaining(NamedTuple):
    kind: str
    surface: str
    message: str
    file: str | None
    line: int | None
    why: str


class FixReport:
    def __init__(self, game: Game, sources: Files, repair: Repair) -> None:
        self._game, self._sources, self._repair = game, sources, repair
        self._decode = game.runtime.open_editor().decode
        assert repair.after.judged
        self._after = repair.after.judged
        self._untested = self._after.run.measured.untested if self._after.run.measured else ""
        self.backups: list[Path] = []
        """Set once the patch has been written."""

    @property
    def exit_status(self) -> int:
        if self._remaining:
            return 1
        return 2 if self._untested or self._repair.after.trouble else 0

    def _name(self, file: str) -> str:
        """Name it as a diff does: from the current folder, or else from the game's."""
        for folder in (Path.cwd(), self._game.file.parent):
            if Path(file).is_relative_to(real := os.path.realpath(folder)):
                return Path(file).relative_to(real).as_posix()
        return Path(file).name

    def _diff(self, file: str, source: bytes, hunks: Sequence[Hunk] = ()) -> str:
        alone = [self._decode(hunk.files[file]) for hunk in hunks if file in hunk.files]
        return diffs.unified(
            self._name(file), self._decode(self._sources[file]), self._decode(source), alone
        )

    @cached_property
    def _remaining(self) -> list[_Remaining]:
        return [*self._met_afresh(), *self._met_by_shots()]

    def _why_left(self, surface: str) -> str:
        refusals = self._repair.refusals
        return refusals.get(surface) or refusals.get("") or "Carom has no cure that clears it."

    def _met_afresh(self) -> Iterator[_Remaining]:
        """Until the patch is written, a line has its number in the user's file."""
        (run, faults, recording, _), patched = self._after, self._repair.files
        drifts = [finding for finding in judge(recording) if finding.kind == "drift"]
        for fault in (*(group.clearest for group in group_by_line(faults, run.code)), *drifts):
            name, line = None, None
            for code in run.code.get(key_of(fault), ())[:1]:
                file = os.path.realpath(code.file)
                name, line = self._name(file), code.line
                if file in patched and not self.backups:
                    old, new = map(self._decode, (self._sources[file], patched[file]))
                    line = diffs.old_line(old, new, line)
            why = self._why_left(fault.surface)
            yield _Remaining(fault.kind, fault.surface, fault.message, name, line, why)

    def _met_by_shots(self) -> Iterator[_Remaining]:
        repair, faults = self._repair, self._after.faults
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
            yield _Remaining(kind, surface, message, None, None, self._why_left(surface))

    def as_json(self) -> dict[str, Any]:
        repair = self._repair
        fixes = [
            {
                "title": _title(hunk),
                "file": self._name(hunk.cure.node.file),
                "line": hunk.cure.node.line,
                "why": _why(hunk),
                "lesson": hunk.cure.reasons[0].lesson,
                "diff": "".join(self._diff(*pair) for pair in hunk.files.items()),
                "evidence": _as_json(hunk.trial),
            }
            for hunk in repair.hunks
        ]
        fresh = {"frames": last_played(self._after.recording), "faults": len(self._after.faults)}
        return {
            "diff": "".join(self._diff(*pair, repair.hunks) for pair in repair.files.items()),
            "fixes": fixes,
            "evidence": _as_json(repair.trial) | {"fresh_play": fresh} if fixes else None,
            "remaining": [one._asdict() for one in self._remaining],
            "untested": self._untested or None,
            "written": [self._name(file) for file in repair.files if self.backups],
            "backups": [self._game.label(str(path)) for path in self.backups],
        }

    def print(self, words: Sequence[str]) -> None:
        """`words` are those of the command."""
        from carom_visualizer.lessons.reading import open_lesson

        repair = self._repair
        for number, hunk in enumerate(repair.hunks, 1):
            node, lesson = hunk.cure.node, hunk.cure.reasons[0].lesson
            output.say(f"Fix {number}, {self._name(node.file)}:{node.line}: {_title(hunk)}", "bold")
            output.say(f"  {_why(hunk)}")
            if len(repair.hunks) > 1:
                output.say(f"  Alone, it fixes {_fixed(hunk.trial)}, and harms none.", "dim")
            title = open_lesson(str(lesson)).title
            output.say(f'  Lesson {lesson} covers this: `carom learn {lesson}`, "{title}".', "dim")
            output.say("")
        for file, source in repair.files.items():
            self._print_diff(file, source)
        if repair.hunks:
            output.say("")
            self._print_evidence()
        for one in {one[:2] + one[3:5]: one for one in self._remaining}.values():
            place = f", {one.file}:{one.line}" * bool(one.file)
            output.say(f"Not fixed: {one.kind}{place}", "bold red")
            output.say(f"  {one.message}")
            output.say(f"  {one.why}", "dim")
        if repair.hunks and repair.after.trouble:
            output.say(f"With the patch and without it, {repair.after.trouble}.", "bold yellow")
        if self._untested:
            output.say(f"Not tested: {self._untested}.", "bold yellow")
        output.say(self._last_words(words), "bold")

    def _print_diff(self, file: str, source: bytes) -> None:
        diff = self._diff(file, source, self._repair.hunks)
        if sys.stdout.isatty():
            for line in diff.rstrip("\n").split("\n"):
                output.say(line.rstrip("\r").expandtabs(4), _STYLES.get(line[:1], ""))
        else:  # `git apply` needs the file's own bytes
            sys.stdout.flush()
            head, _, body = diff.partition("\n@@")
            sys.stdout.buffer.write(
                os.fsencode(head) + self._game.runtime.open_editor().encode(f"\n@@{body}", source)
            )
            sys.stdout.buffer.flush()

    def _print_evidence(self) -> None:
        trial, faults = self._repair.trial, len(self._after.faults)
        shots, good = counted(trial.total, "test shot"), trial.unchanged + trial.moved
        said = f"Failed {trial.failed:,} of {shots}; now {len(trial.failing):,}. "
        if trial.moved:
            said += (
                f"Of the other {good:,}, {trial.unchanged:,} are unchanged, and {trial.moved:,} "
            )
            said += "take another good path, with the same effect on the game."
        else:
            said += f"The other {good:,} are unchanged, in every number of the game."
        output.say(said, "" if trial.failing else "green")
        if played := trial.fixed_in_play:
            output.say(f"It fixes {counted(played, 'fault')} that only play met.", "green")
        frames = counted(last_played(self._after.recording), "frame")
        met = counted(faults, "fault") if faults else "no fault"
        output.say(
            f"A fresh play of {frames}, with test shots of its own, met {met}.",
            "" if faults else "green",
        )

    def _last_words(self, words: Sequence[str]) -> str:
        repair = self._repair
        if self.backups:
            names, kept = (
                listed(list(map(self._name, map(str, files))))
                for files in (repair.files, self.backups)
            )
            return f"Changed {names}. The old code is kept as {kept}."
        if repair.hunks:
            at = words.index("--") if "--" in words else len(words)
            command = as_typed(["carom", *words[:at], "--write", *words[at:]])
            more = " Add `--only N` to take one fix." * (len(repair.hunks) > 1)
            return f"Nothing was changed. `{command}` applies this.{more}"
        if self._remaining:
            return "No patch passed, so none is offered."
        if self.exit_status:
            return "Nothing was found to fix, but that is no all-clear."
        return "No fault was found, so there is nothing to fix."


def _title(hunk: Hunk) -> str:
    first, *rest = (reason.title for reason in hunk.cure.reasons)
    return listed([first, *(title[0].lower() + title[1:] for title in rest)])


def _why(hunk: Hunk) -> str:
    """Give the main reason in full, and how the next one cures."""
    main, *others = hunk.cure.reasons
    return " ".join([main.why, *(other.why.rpartition(". ")[2] for other in others[:1])])


def _fixed(trial: Trial) -> str:
    played = trial.fixed_in_play
    return (
        f"{counted(played, 'fault')} that play met"
        if played
        else counted(len(trial.fixed), "test shot")
    )


def _as_json(trial: Trial) -> dict[str, int]:
    return {
        "shots": trial.total,
        "failed_before": trial.failed,
        "failed_after": len(trial.failing),
        "unchanged": trial.unchanged,
        "other_good_path": trial.moved,
        "fixed_in_play": trial.fixed_in_play,
    }
