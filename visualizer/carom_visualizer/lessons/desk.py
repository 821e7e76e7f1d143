"""Where a learner's code is kept, and how it becomes a solver. Nothing here runs it."""

import re
import shutil
import zlib
from pathlib import Path

from carom import FileSolver
from carom.files import backups, disk
from carom.plugin.loading import read_source
from carom_visualizer.lessons.lesson import Exercise

DIVIDER = "# ---- The code below calls yours. You do not need to change it. ----"
_RUN_GIVEN = """
_given = dict(globals())
exec(compile(__import__("pathlib").Path({0!a}).read_text("utf-8"), {0!a}, "exec"), _given)
if globals().get("step", _given.get("step")) is not _given.get("step"):
    raise NameError("the code that calls yours uses the name step, so choose another for yours")
globals().update(_given | globals())
"""
"""Each side sees the other's names, but keeps its own: a learner may write their own `reflect`."""


def whole_file(exercise: Exercise, own: str) -> str:
    given = f"\n\n{DIVIDER}\n{exercise.given}\n" if exercise.given else ""
    return f"{own.rstrip()}\n{given}"


def own_part(text: str) -> str:
    return text.partition(DIVIDER)[0].rstrip()


class Desk:
    """A folder of exercises, with one file for each."""

    def __init__(self, folder: Path, solver_type: type[FileSolver] = FileSolver) -> None:
        self._folder, self._solver_type = folder, solver_type

    def path(self, lesson: str, exercise: Exercise) -> Path:
        """Another start is another exercise, even with the same file name."""
        name = re.sub(r"[^\w-]+", "-", lesson)[:40]
        return self._folder / f"{name}-{_checksum(exercise.start)[:4]}" / exercise.file

    def read(self, path: Path, exercise: Exercise) -> str:
        with disk.naming(path):
            return read_source(str(path)) if path.exists() else whole_file(exercise, exercise.start)

    def write(self, path: Path, text: str) -> None:
        with disk.naming(path):
            path.parent.mkdir(parents=True, exist_ok=True)
        disk.write_bytes(path, text.encode("utf-8", "replace"))

    def restore(self, path: Path, exercise: Exercise, say: backups.Warn) -> None:
        """Write the exercise's first code again, and keep the learner's as a backup."""
        start = whole_file(exercise, exercise.start)
        if path.exists():
            with disk.naming(path):
                backup = None if path.read_bytes() == start.encode() else backups.back_up(path)
            self.write(path, start)
            if backup:
                say(f"The code is back at its start. Yours is kept as {backup}")

    def solvers(self, path: Path, exercise: Exercise, text: str) -> tuple[FileSolver, FileSolver]:
        """Make the learner's solver, and the author's. Each is a copy, which no save can change."""
        folder = path.parent / ".last-run"
        shutil.rmtree(folder, ignore_errors=True)
        own, answer = (
            self._solver(folder / _checksum(code + exercise.given) / path.name, exercise, code)
            for code in (text, exercise.answer)
        )
        return own, answer

    def _solver(self, copy: Path, exercise: Exercise, text: str) -> FileSolver:
        own, _, rest = text.partition(DIVIDER)
        own = own.replace(exercise.given.strip(), "")  # the divider may have been deleted
        if rest.strip() != exercise.given.strip():  # the file's is older, or has been changed
            rest += f"\n{exercise.given}"
        if rest:  # in a file apart, so that an error in it is put at the line that called it
            self.write(apart := copy.resolve().with_name(f"given-{copy.name}"), rest)
            own += "\n" + _RUN_GIVEN.format(str(apart))
        self.write(copy, own)
        return self._solver_type(str(copy.resolve()))


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode('utf-8', 'replace')):08x}"
