"""What a learner has done. The same JSON is kept between starts and handed in."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from carom import CaromError
from carom.files import backups, disk
from carom.files.parsing import parse
from carom.scene import schema
from carom.wording import counted
from carom_visualizer.lessons.lesson import Exercise, Lesson

Result = Literal["solved", "shown"]
KIND = "carom-progress"
_LARGEST_FILE = 5_000_000


class Record(msgspec.Struct):
    """Of one lesson."""

    title: str
    tasks: Annotated[int, msgspec.Meta(ge=0, le=10_000)]
    """How many of its steps have a task, a question or an exercise."""
    results: dict[str, Result] = {}
    read: bool = False
    """Its last step has been reached."""

    @property
    def solved(self) -> int:
        return sum(result == "solved" for result in self.results.values())

    @property
    def shown(self) -> int:
        return len(self.results) - self.solved

    @property
    def is_finished(self) -> bool:
        return len(self.results) >= self.tasks if self.tasks else self.read

    @property
    def in_words(self) -> str:
        if not self.tasks:
            return "read" if self.read else ""
        return f"{self.solved} of {self.tasks} solved" + f", {self.shown} shown" * bool(self.shown)


def code_key(lesson: Lesson, exercise: Exercise) -> str:
    """Name an exercise by its lesson and its first code. Browsers keep code under this name too."""
    return f"{lesson.key}:{exercise.start.expandtabs(4)}\n"


class Progress(msgspec.Struct, kw_only=True):
    """A page has no Python to read this with, so `progress_file.js` follows the same rules."""

    kind: str = KIND
    format: int = schema.FORMAT
    name: str = ""
    lessons: dict[str, Record] = {}
    code: dict[str, str] = {}
    """The learner's own, by `code_key`."""

    @property
    def in_words(self) -> str:
        steps = sum(len(record.results) for record in self.lessons.values())
        code = f", and code for {counted(len(self.code), 'exercise')}" * bool(self.code)
        return f"{counted(steps, 'step')} done{code}" + f" ({self.name[:80]})" * bool(self.name)

    def holds_all(self, other: "Progress") -> bool:
        """Tell whether nothing of `other` would be lost if this took its place."""
        return other.name in ("", self.name) and other._pieces() <= self._pieces()

    def _pieces(self) -> set[tuple[str, ...]]:
        results = {(key, *one) for key, r in self.lessons.items() for one in r.results.items()}
        return results | {(key, text.rstrip()) for key, text in self.code.items()}

    def joined(self, other: "Progress") -> "Progress":
        """Add the work of `other`. Where the two differ, this one stays."""
        lessons = dict(other.lessons)
        for key, record in self.lessons.items():
            theirs = lessons.get(key, record)
            results, read = theirs.results | record.results, record.read or theirs.read
            lessons[key] = Record(record.title, max(record.tasks, len(results)), results, read)
        return Progress(name=self.name or other.name, lessons=lessons, code=other.code | self.code)

    def record_of(self, lesson: Lesson) -> Record:
        """For the lesson as it is now: results of steps that it no longer has do not count."""
        kept = self.lessons.get(lesson.key) or Record("", 0)
        keys = [lesson.key_of(n) for n, step in enumerate(lesson.steps) if step.has_work]
        results = {key: kept.results[key] for key in keys if key in kept.results}
        return Record(lesson.title, len(keys), results, kept.read)

    def to_json(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self), indent=1) + b"\n"


def read_progress(path: Path) -> Progress:
    with disk.naming(path):
        text = disk.decode(disk.read_bytes(path, _LARGEST_FILE, "progress file"))
        if KIND not in text:
            raise CaromError('this is not a file that "Save my progress" wrote')
        data = parse(text)
        schema.check_format(data)
        try:
            progress = msgspec.convert(data, Progress)
            progress.to_json()
        except (msgspec.ValidationError, UnicodeError) as error:
            raise CaromError(f"this progress file is damaged: {error}") from None
        if data.get("kind") != KIND or any(
            len(r.results) > r.tasks for r in progress.lessons.values()
        ):
            raise CaromError("this progress file is damaged")
        return progress


class ProgressStore:
    """With a `path`, it is read again before each change, since two windows may share it."""

    def __init__(self, path: Path | None = None, warn: Callable[[str], None] = print) -> None:
        self._path, self._warn = path, warn
        self._progress, self._stamp, self._is_damaged = Progress(), object(), False

    @property
    def progress(self) -> Progress:
        if self._path and (stamp := disk.stamp_of(self._path)) != self._stamp:
            self._stamp, self._is_damaged = stamp, False
            try:
                self._progress = read_progress(self._path) if stamp else self._progress
            except CaromError:
                self._is_damaged = True
        return self._progress

    def note(self, lesson: Lesson, number: int, result: Result | None) -> None:
        """A step's first result stays. With no result, it only notes a last step as read."""
        record = self.progress.record_of(lesson)
        if result:
            record.results.setdefault(lesson.key_of(number), result)
        record.read |= number == len(lesson.steps) - 1
        if (record.results or record.read) and record != self._progress.lessons.get(lesson.key):
            self._progress.lessons[lesson.key] = record
            self._save()

    def put(self, progress: Progress) -> None:
        """Replace all that is kept."""
        self._progress = progress
        self._save()

    def _save(self) -> None:
        if self._path is None:
            return
        try:
            with disk.naming(self._path):
                self._path.parent.mkdir(parents=True, exist_ok=True)
                if self._is_damaged:
                    backup = backups.back_up(self._path)
                    self._warn(f"Your earlier progress cannot be read. It is kept as {backup}")
            disk.write_bytes(self._path, self._progress.to_json())
        except CaromError as error:
            self._warn(f"Your progress could not be saved. {error}")
