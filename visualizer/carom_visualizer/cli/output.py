"""What the commands share: their arguments, and how they print."""

from __future__ import annotations

import contextlib
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from carom import Run, limits
from carom.plugin import Picked
from carom.run.solver_call import NotLoaded
from carom_visualizer.figure.text import printable
from carom_visualizer.sources import Source, open_source

if TYPE_CHECKING:
    from rich.console import Console

SOURCE_HELP = "A scene, a level, a recording, a picture from Carom, or a preset's name."
SourceArgument = Annotated[str, typer.Argument(metavar="SOURCE", help=SOURCE_HELP)]
OptionalSource = Annotated[str | None, typer.Argument(metavar="[SOURCE]", help=SOURCE_HELP)]
SolverOption = Annotated[
    str | None,
    typer.Option(
        "--solver", metavar="S", help="A built-in solver's name, FILE.py or FILE.py:NAME."
    ),
]
FramesOption = Annotated[
    int | None,
    typer.Option("--frames", metavar="N", help="The number of frames. Default: the scene's."),
]
RuntimeOption = Annotated[
    str | None,
    typer.Option(
        "--runtime",
        metavar="URL",
        help="The folder from which a page loads Python. Default: Pyodide's public address.",
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else.")]


def console(stderr: bool = False) -> Console:
    """Without markup, so that a user's text stays text."""
    from rich.console import Console

    piped = not (sys.stderr if stderr else sys.stdout).isatty()
    return Console(
        stderr=stderr, markup=False, highlight=False, emoji=False, width=10_000 if piped else None
    )


def say(text: str, style: str = "") -> None:
    console().print(printable(text), style=style, soft_wrap=True)


def print_error(text: str) -> None:
    print(f"carom: {printable(text)}", file=sys.stderr)


def print_warning(text: str) -> None:
    print_error(f"warning: {text}")


def print_warnings(run: Run) -> None:
    """A solver file that does not even load is bad input, not a fault."""
    if isinstance(run.error, NotLoaded):
        raise run.error
    for warning in run.warnings:
        print_warning(warning)


def open_and_report(source: str) -> Source:
    opened = open_source(source)
    if opened.assumed:
        print_error(f"{opened.name}: {opened.assumed}")
    return opened


def open_with_solver(source: str, solver: str | None) -> tuple[Source, Picked]:
    opened = open_and_report(source)
    if opened.caveat and solver is None:
        print_error(f"warning: {opened.caveat}")
    return opened, opened.solver(solver)


def run_of(source: str, solver: str | None, frames: int | None) -> Run:
    return source_and_run(source, solver, frames)[1]


def source_and_run(source: str, solver: str | None, frames: int | None) -> tuple[Source, Run]:
    opened, picked = open_with_solver(source, solver)
    if frames is not None:
        limits.check_frames(frames, 1)
    run = opened.run(picked, frames)
    print_warnings(run)
    return opened, run


def print_json(data: Any) -> None:
    print(json.dumps(data))


def print_table(
    headings: Sequence[str], rows: Iterable[Sequence[str]], styles: Sequence[str] = ("bold",)
) -> None:
    from rich.table import Table

    table = Table(box=None, pad_edge=False, header_style="dim")
    for count, heading in enumerate(headings):
        table.add_column(
            heading,
            style=styles[count] if count < len(styles) else "",
            no_wrap=count < len(headings) - 1,
        )
    for row in rows:
        table.add_row(*map(printable, row))
    out = console()
    with out.capture() as captured:
        out.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))


def work_through(work: Iterable[float], label: str) -> None:
    """`work` yields the fraction that is done."""
    with progress_bar(label) as show:
        for done in work:
            show(done)


@contextlib.contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """On standard error, if that is a terminal. Gives a function that takes the fraction done."""
    from rich.progress import (
        BarColumn,
        Progress,
        TaskProgressColumn,
        TextColumn,
        TimeRemainingColumn,
    )

    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(),
    )
    with Progress(
        *columns, console=console(stderr=True), transient=True, disable=not sys.stderr.isatty()
    ) as bar:
        task = bar.add_task(printable(label), total=1.0)
        yield lambda done: bar.update(task, completed=done)
