"""`carom learn`: take a lesson, check one, publish it, or read a class's progress."""

from __future__ import annotations

import glob
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from carom import CaromError
from carom.files import backups
from carom.files.home import home
from carom.wording import counted
from carom_visualizer.cli import output, windows

if TYPE_CHECKING:
    from carom_visualizer.lessons.lesson import Lesson

Option = typer.Option


def learn(
    lessons: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[LESSON]",
            help="A number, a name, or a lesson file. Default: where you stopped. "
            "--check and --site take several, or a folder; their default is the whole course.",
        ),
    ] = None,
    list_them: Annotated[bool, Option("--list", help="List the lessons.")] = False,
    export: Annotated[
        Path | None,
        Option(
            "-o",
            "--export",
            metavar="FILE",
            help="Write it as a post: .html with live figures, or .md with pictures. "
            "Files that you edited get a backup.",
        ),
    ] = None,
    site: Annotated[
        Path | None, Option(metavar="DIR", help="Write the lessons as a static web site.")
    ] = None,
    runtime: output.RuntimeOption = None,
    check: Annotated[
        bool, Option("--check", help="Check the lesson, and that each answer meets its task.")
    ] = False,
    run_code: Annotated[
        bool, Option("--run-code", help="With --check, also run the code of its exercises.")
    ] = False,
    progress: Annotated[
        bool,
        Option(
            "--progress",
            help="Make a table of the progress files that follow; with -o FILE.csv, write it.",
        ),
    ] = False,
    present: windows.PresentOption = False,
) -> None:
    """Take a guided lesson, from vectors to a correct bounce."""
    from carom_visualizer.lessons.reading import open_lesson

    named = lessons or []
    if run_code and not check:
        raise CaromError("--run-code is for --check")
    if runtime and not (site or (export and export.suffix.lower() == ".html")):
        raise CaromError("--runtime is for --site, or for -o FILE.html")
    if (site and export) or (progress and (site or check)):
        raise CaromError("give only one of --site, --progress and -o FILE, or --progress with -o")
    if list_them:
        _list_lessons()
    elif progress:
        _show_class(named, export)
    elif site or (check and not export):
        opened = _open_all(named)
        if check:
            _check(opened, run_code)
        if site:
            _write_site(opened, site, runtime)
    elif len(named) > 1:
        raise CaromError(f"name one lesson, not {len(named)}; --site and --check take several")
    elif export:
        _write_post(open_lesson(named[0] if named else "1"), export, runtime)
    else:
        for name in named:
            open_lesson(name)  # so that a mistake is reported here, and not in the window
        windows.open_lesson_window(named[0] if named else None, present)


def _files(names: Sequence[str], ending: str) -> Iterator[str]:
    """A folder stands for its files. Windows leaves a pattern such as *.json to the program."""
    for name in names:
        if os.path.isdir(name):
            found = glob.glob(os.path.join(glob.escape(name), f"*{ending}"))
            if not found:
                raise CaromError(f"{name}: this folder has no {ending} files")
        else:
            found = [] if os.path.exists(name) else glob.glob(name)
        yield from sorted(found, key=_in_numbered_order) or [name]


def _in_numbered_order(path: str) -> tuple[int, str]:
    digits = os.path.basename(path).partition("-")[0]
    return int(digits) if digits.isdecimal() else 0, path


def _open_all(names: Sequence[str]) -> list[Lesson]:
    from carom_visualizer.lessons.reading import built_in_lessons, is_a_scene_file, open_lesson

    course, opened = built_in_lessons(), []
    mistakes = []
    for name in names or course:
        files = [name] if name in course else list(_files([name], ".toml"))
        # A lesson's scenes lie beside it.
        for file in (f for f in files if f == name or not is_a_scene_file(Path(f))):
            try:
                opened.append(open_lesson(file))
            except CaromError as error:
                mistakes.append(error)
    for earlier in mistakes[:-1]:
        output.print_error(str(earlier))
    if mistakes:
        raise mistakes[-1]
    if not opened:
        raise CaromError(f"{' '.join(names)}: there are only scenes here, and no lesson")
    return opened


def _list_lessons() -> None:
    from carom_visualizer.lessons.progress import ProgressStore

    progress = ProgressStore(home() / "progress.json").progress
    records = [(lesson, progress.record_of(lesson)) for lesson in _open_all([])]
    rows = (
        (str(number), lesson.name, lesson.title, record.in_words if record.results else "")
        for number, (lesson, record) in enumerate(records, start=1)
    )
    has_begun = any(record.results for _, record in records)
    output.print_table(("", "Lesson", "Title", "Progress" * has_begun), rows, ("dim", "bold"))


def _check(lessons: Sequence[Lesson], runs_code: bool) -> None:
    from carom_visualizer.lessons.checking import check_step

    mistakes = []
    for lesson in lessons:
        rows = []
        for number, step in enumerate(lesson.steps, start=1):
            found, result = check_step(lesson, number - 1, runs_code)
            rows.append((str(number), step.title, "FAILS" if found else result))
            place = f"{lesson.name}: step {number}" + f" ({step.title[:40]})" * bool(step.title)
            mistakes += [f"{place}: {mistake}" for mistake in found]
        output.print_table(("", lesson.title, "Checked"), rows, ("dim", "bold"))
    for mistake in mistakes:
        output.print_error(mistake)
    if mistakes:
        raise typer.Exit(1)


def _write_post(lesson: Lesson, path: Path, runtime: str | None) -> None:
    from carom_visualizer.lessons.markdown import export_lesson
    from carom_visualizer.page.course_pages import write_article

    if path.suffix.lower() == ".md":
        work = export_lesson(lesson, path, output.print_error)
        words = f"and {counted(len(lesson.steps), 'figure')} beside it"
    elif path.suffix.lower() == ".html":
        work = write_article(lesson, path, runtime, output.print_error)
        words = f"with {counted(len(lesson.steps), 'live figure')} in it"
    else:
        raise CaromError(f"{path}: a lesson is exported to a file that ends in .html or .md")
    output.work_through(work, path.name)
    output.say(f"Wrote {path}, {words}.")


def _write_site(lessons: Sequence[Lesson], folder: Path, runtime: str | None) -> None:
    from carom_visualizer.page.course_pages import write_site

    output.work_through(write_site(lessons, folder, runtime, output.print_error), folder.name)
    output.say(f"Wrote {counted(len(lessons), 'lesson')}. Open {folder / 'index.html'}")


def _show_class(names: Sequence[str], export: Path | None) -> None:
    """A file that cannot be read is named, and the rest of the class is still shown."""
    from carom_visualizer.lessons.class_table import class_table, totals
    from carom_visualizer.lessons.progress import read_progress

    if not names:
        raise CaromError("--progress needs the files that were handed in, or their folder")
    if export and export.suffix.lower() != ".csv":
        raise CaromError(f"{export}: the table is written to a file that ends in .csv")
    read, has_failed = [], False
    for file in dict.fromkeys(_files(names, ".json")):
        try:
            read.append((Path(file).name, read_progress(Path(file))))
        except CaromError as error:
            output.print_error(str(error))
            has_failed = True
    table = class_table(read)
    if read and export:
        csv = table.as_csv().encode("utf-8-sig")  # Excel needs the mark
        backups.write(export, csv, output.print_error)
        output.say(f"Wrote {export}, with {counted(len(read), 'learner')}.")
    elif read:
        rows = (
            (
                name,
                *map(str, totals(records)),
                *(f"{r.solved}+{r.shown}/{r.tasks}" if r else "-" for r in records),
            )
            for name, records in table.learners
        )
        output.print_table(("Name", "Solved", "Shown", *table.headings), rows)
        output.say("\nEach lesson's cell is solved + shown / tasks.", "dim")
        for heading, title in zip(table.headings, table.titles, strict=True):
            output.say(f"{heading}  {title}", "dim")
    if has_failed:
        raise typer.Exit(2)
