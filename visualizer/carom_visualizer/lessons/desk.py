"""Where a learner's code is kept, and how it becomes a solver. Nothing here runs it."""

import re
import shutil
import zlib
from pathlib import Path

from carom import FileSolver
from carom.files import disk
from carom.plugin.loading import read_source
from carom_visualizer.lessons.lesson import Exercise

DIVIDER = "# ---- The code below calls yours. You do not need to change it. ----"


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

    def solver(self, path: Path, text: str) -> FileSolver:
        """From a copy, so that saving the file again does not run it."""
        copies = path.parent / ".last-run"
        shutil.rmtree(copies, ignore_errors=True)
        self.write(copy := copies / _checksum(text) / path.name, text)
        return self._solver_type(str(copy.resolve()))


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode('utf-8', 'replace')):08x}"
