"""The code in a learner's exercise files, on its way to and from a progress file."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from carom.files import backups, disk
from carom.plugin.loading import read_source
from carom_visualizer.lessons.desk import Desk, own_part, whole_file
from carom_visualizer.lessons.lesson import Exercise, Lesson
from carom_visualizer.lessons.progress import code_key

_LABEL = ".key"
"""The ending of a hidden file beside an exercise, which names it while its lesson is not open."""


class LearnerCode:
    def __init__(self, folder: Path, lessons: Iterable[Lesson]) -> None:
        self._folder, self._desk = folder, Desk(folder)
        self._exercises: dict[str, tuple[Path, Exercise]] = {
            code_key(lesson, exercise): (self._desk.path(lesson.name, exercise), exercise)
            for lesson in lessons
            for step in lesson.steps
            if (exercise := step.exercise)
        }

    def label(self) -> None:
        for key, (path, _) in self._exercises.items():
            self._desk.write(path.with_name(f".{path.name}{_LABEL}"), key)

    def _paths(self) -> dict[str, Path]:
        with disk.naming(self._folder):
            labelled = {
                label.read_text("utf-8", "replace"): label.with_name(label.stem[1:])
                for label in self._folder.glob(f"*/.*.py{_LABEL}")
            }
        paths = labelled | {key: path for key, (path, _) in self._exercises.items()}
        return {key: path for key, path in paths.items() if path.is_file()}

    def read(self) -> dict[str, str]:
        """Give the learner's part of each file that they have changed."""
        code = {}
        for key, path in self._paths().items():
            with disk.naming(path):
                text = own_part(read_source(str(path))).expandtabs(4)
            if text and not key.rstrip().endswith(f":{text}"):
                code[key] = f"{text}\n"
        return code

    def write(self, code: Mapping[str, str], say: backups.Warn) -> dict[str, str]:
        """Write the code of these lessons to its files. Give that of all other lessons back."""
        for key, (path, exercise) in self._exercises.items():
            if key in code:
                if self._desk.read(path, exercise) != whole_file(exercise, exercise.start):
                    _back_up(path, say)
                self._desk.write(path, whole_file(exercise, code[key]))
        return {key: text for key, text in code.items() if key not in self._exercises}

    def remove(self, keys: Iterable[str], say: backups.Warn) -> None:
        """Put these exercises back to their start, and keep their files as backups."""
        paths = self._paths()
        for path in (paths[key] for key in keys if key in paths):
            _back_up(path, say)
            with disk.naming(path):
                path.unlink()

    def set_aside(self) -> Path | None:
        """Turn the whole folder into a backup, and give its new name."""
        with disk.naming(self._folder):
            has_files = any(self._folder.glob("*/*.py"))
            return self._folder.rename(backups.free_name(self._folder)) if has_files else None


def _back_up(path: Path, say: backups.Warn) -> None:
    with disk.naming(path):
        say(f"The code that was in {path.name} is kept as {backups.back_up(path)}")
