"""The progress files that a class hands in, as one table."""

import csv
import io
import re
from collections.abc import Sequence
from typing import NamedTuple

from carom_visualizer.lessons.progress import Progress, Record
from carom_visualizer.lessons.reading import built_in_lessons


class ClassTable(NamedTuple):
    titles: list[str]
    """Of each lesson that anyone has begun. Those of the course come first, in order."""
    headings: list[str]
    """Short: the number of a lesson of the course, and a letter for any other."""
    learners: list[tuple[str, list[Record | None]]]

    def as_csv(self) -> str:
        out = io.StringIO()
        writer = csv.writer(out)
        columns = (
            f"{title}: {what}" for title in self.titles for what in ("solved", "shown", "of")
        )
        writer.writerow(map(_as_text, ["Name", "Solved", "Shown", *columns]))
        for name, records in self.learners:
            counts = (
                n for r in records for n in ((r.solved, r.shown, r.tasks) if r else ("",) * 3)
            )
            writer.writerow([_as_text(name), *totals(records), *counts])
        return out.getvalue()


def class_table(files: Sequence[tuple[str, Progress]]) -> ClassTable:
    """Each with its file's name, which is used where a name is missing or stands twice."""
    titles = {key: record.title for _, one in files for key, record in one.lessons.items()}
    course = [key for key in built_in_lessons() if key in titles]
    keys, names = (
        [*course, *sorted(titles.keys() - course)],
        [" ".join(one.name.split()) for _, one in files],
    )
    learners = [
        (
            f"{name} ({file})" if name and names.count(name) > 1 else name or file,
            [one.lessons.get(key) for key in keys],
        )
        for name, (file, one) in zip(names, files, strict=True)
    ]
    headings = [str(list(built_in_lessons()).index(key) + 1) for key in course]
    headings += [chr(ord("A") + n % 26) * (1 + n // 26) for n in range(len(keys) - len(course))]
    return ClassTable(
        [titles[key] for key in keys], headings, sorted(learners, key=lambda row: row[0].lower())
    )


def totals(records: Sequence[Record | None]) -> tuple[int, int]:
    """Solved, and shown."""
    return sum(r.solved for r in records if r), sum(r.shown for r in records if r)


def _as_text(cell: str) -> str:
    """A spreadsheet would take some first characters for a formula."""
    return f"'{cell}" if re.match(r"\s*[-=+@]", cell) else cell
