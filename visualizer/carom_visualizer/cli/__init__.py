"""The command line. A GUI library is imported only by a command that opens a window."""

import contextlib
import difflib
import os
import sys
from collections.abc import Callable, Sequence
from typing import Annotated, NoReturn

import typer

import carom
from carom.errors import unknown
from carom_visualizer.cli import (
    checking,
    figures,
    fixing,
    hosting,
    hunting,
    learning,
    listings,
    recording,
    reports,
    windows,
)
from carom_visualizer.cli.output import print_error
from carom_visualizer.cli.pipes import ignoring_closed_pipes
from carom_visualizer.presets import presets

app = typer.Typer(
    help="See why a ball bounced the way it did.\n\n"
    "`carom debug GAME` finds the line at fault in your own game, and `carom fix GAME` "
    "writes the patch. `carom` alone opens the window, and `carom SOURCE` opens a scene, a level, "
    "a recording, an exported picture or a preset.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
COMMANDS: dict[str, Callable[..., None]] = {
    "view": windows.view,
    "debug": recording.debug,
    "fix": fixing.fix,
    "record": recording.record,
    "presets": listings.presets,
    "solvers": listings.solvers,
    "run": reports.run,
    "check": checking.check,
    "shot": figures.shot,
    "runtime": hosting.runtime,
    "hunt": hunting.hunt,
    "new": listings.new,
    "example": listings.example,
    "learn": learning.learn,
    "play": windows.play,
}
for _name, _command in COMMANDS.items():
    app.command(_name, context_settings={"allow_extra_args": _name == "hunt"})(_command)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"carom {carom.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    pass


def _is_a_mistyped_command(words: list[str]) -> bool:
    if (
        not words
        or words[0].startswith("-")
        or os.path.exists(words[0])
        or words[0].lower() in presets()
    ):
        return False
    return bool(difflib.get_close_matches(words[0].lower(), COMMANDS, cutoff=0.75))


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(AttributeError, ValueError):
            stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    with ignoring_closed_pipes():
        try:
            words = _with_command(sys.argv[1:] if arguments is None else arguments)
            app(words, prog_name="carom", obj=words)
        except carom.CaromError as error:
            print_error(str(error))
            sys.exit(2)
    sys.exit(0)


def _with_command(arguments: Sequence[str]) -> list[str]:
    """An optional argument at the root would match the commands too, so `view` is put in front."""
    words = list(arguments)
    if words and words[0] in (*COMMANDS, "-h", "--help", "--version"):
        return words
    if _is_a_mistyped_command(words):
        raise carom.CaromError(unknown("command", words[0], COMMANDS))
    return ["view", *words]
