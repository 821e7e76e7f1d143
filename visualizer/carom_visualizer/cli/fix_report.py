"""What `carom fix` prints: why each fix works, the diff, the evidence, and what remains."""

import os
import sys
from collections.abc import Sequence
from typing import Any

from carom.run.recording import last_played
from carom.wording import counted, listed
from carom_games.exit_messages import as_typed
from carom_games.repair.summary import FixSummary, explain, title_of
from carom_games.repair.trials import Trial
from carom_visualizer.cli import output

_STYLES = {"+": "green", "-": "red", "@": "cyan"}


class FixReport(FixSummary):
    @property
    def exit_status(self) -> int:
        if self.remaining:
            return 1
        return 2 if self.untested or self.repair.after.trouble else 0

    def as_json(self) -> dict[str, Any]:
        repair = self.repair
        fixes = [
            {
                "title": title_of(hunk),
                "file": self.name(hunk.cure.node.file),
                "line": hunk.cure.node.line,
                "why": explain(hunk),
                "lesson": hunk.cure.reasons[0].lesson,
                "diff": "".join(self.diff(*pair) for pair in hunk.files.items()),
                "evidence": _as_json(hunk.trial),
            }
            for hunk in repair.hunks
        ]
        fresh = {"frames": last_played(self.after.recording), "faults": len(self.after.faults)}
        return {
            "diff": "".join(self.diff(*pair, repair.hunks) for pair in repair.files.items()),
            "fixes": fixes,
            "evidence": _as_json(repair.trial) | {"fresh_play": fresh} if fixes else None,
            "remaining": [one._asdict() for one in self.remaining],
            "untested": self.untested or None,
            "written": [self.name(file) for file in repair.files if self.backups],
            "backups": [self.game.label(str(path)) for path in self.backups],
        }

    def print(self, words: Sequence[str]) -> None:
        """`words` are those of the command."""
        from carom_visualizer.lessons.reading import open_lesson

        repair = self.repair
        for number, hunk in enumerate(repair.hunks, 1):
            node, lesson = hunk.cure.node, hunk.cure.reasons[0].lesson
            output.say(
                f"Fix {number}, {self.name(node.file)}:{node.line}: {title_of(hunk)}", "bold"
            )
            output.say(f"  {explain(hunk)}")
            if len(repair.hunks) > 1:
                output.say(f"  Alone, it fixes {_fixed(hunk.trial)}, and harms none.", "dim")
            title = open_lesson(str(lesson)).title
            output.say(f'  Lesson {lesson} covers this: `carom learn {lesson}`, "{title}".', "dim")
            output.say("")
        for file, source in repair.files.items():
            self._print_diff(file, source)
        if repair.hunks:
            output.say("")
            for said, is_good in self.evidence:
                output.say(said, "green" * is_good)
        for one in self.remaining_by_line:
            output.say(one.title, "bold red")
            output.say(f"  {one.message}")
            output.say(f"  {one.why}", "dim")
        for doubt in self.doubts:
            output.say(doubt, "bold yellow")
        output.say(self._last_words(words), "bold")

    def _print_diff(self, file: str, source: bytes) -> None:
        diff = self.diff(file, source, self.repair.hunks)
        if sys.stdout.isatty():
            for line in diff.rstrip("\n").split("\n"):
                output.say(line.rstrip("\r").expandtabs(4), _STYLES.get(line[:1], ""))
        else:  # `git apply` needs the file's own bytes
            sys.stdout.flush()
            head, _, body = diff.partition("\n@@")
            sys.stdout.buffer.write(
                os.fsencode(head) + self.game.runtime.open_editor().encode(f"\n@@{body}", source)
            )
            sys.stdout.buffer.flush()

    def _last_words(self, words: Sequence[str]) -> str:
        repair = self.repair
        if self.backups:
            names, kept = (
                listed(list(map(self.name, map(str, files))))
                for files in (repair.files, self.backups)
            )
            return f"Changed {names}. The old code is kept as {kept}."
        if repair.hunks:
            at = words.index("--") if "--" in words else len(words)
            command = as_typed(["carom", *words[:at], "--write", *words[at:]])
            more = " Add `--only N` to take one fix." * (len(repair.hunks) > 1)
            return f"Nothing was changed. `{command}` applies this.{more}"
        return self.why_no_patch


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
