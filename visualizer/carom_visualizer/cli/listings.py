"""`carom presets`, `carom solvers`, `carom new` and `carom example`."""

import importlib.util
import os
from pathlib import Path
from typing import Annotated

import typer

from carom import CaromError
from carom.files import disk
from carom.plugin.template import template
from carom.solvers import BUILT_IN
from carom_games.exit_messages import as_typed
from carom_visualizer import presets as gallery
from carom_visualizer.cli.output import JsonOption, print_json, print_table, say


def presets(json: JsonOption = False) -> None:
    """List the scenes that come with Carom."""
    listed = [
        {
            "name": p.name,
            "group": p.group,
            "solver": p.scene.solver,
            "title": p.scene.title,
            "description": p.scene.description,
        }
        for p in gallery.presets().values()
    ]
    if json:
        print_json(listed)
    else:
        print_table(
            ("Preset", "Group", "Solver", "Shows"),
            (list(row.values())[:4] for row in listed),
            ("bold", "dim"),
        )


def solvers(json: JsonOption = False) -> None:
    """List the built-in solvers."""
    if json:
        print_json(
            [{"name": solver.name, "summary": solver.summary} for solver in BUILT_IN.values()]
        )
    else:
        print_table(
            ("Solver", "Method"), ((solver.name, solver.summary) for solver in BUILT_IN.values())
        )


def new(
    file: Annotated[Path, typer.Argument(metavar="FILE.py", help="The file to write.")],
    start: Annotated[
        str | None, typer.Option("--from", metavar="SOLVER", help="Copy a built-in solver.")
    ] = None,
) -> None:
    """Write a working solver file for you to edit."""
    _check_new(file)
    disk.write_text(file, template(start))
    say(f"Wrote {file}. Open it with: carom --solver {file}")


def example(
    file: Annotated[Path, typer.Argument(metavar="[FILE]", help="A .py or an .html file.")] = Path(
        "breakout.py"
    ),
) -> None:
    """Write a small Breakout with a bug in it, for pygame or a browser, to try Carom on."""
    ending = ".html" if file.suffix.lower() == ".html" else ".py"
    _check_new(file, ending)
    disk.write_bytes(file, gallery.example_game(ending))
    name = as_typed([str(file)])
    say(f"Wrote {file}. `carom debug {name}` finds its bug, and `carom fix {name}` cures it.")
    if ending == ".py" and importlib.util.find_spec("pygame") is None:
        say("It needs pygame: pip install pygame-ce")


def _check_new(file: Path, ending: str = ".py") -> None:
    if file.suffix.lower() != ending:
        raise CaromError(f"{file}: a Python file's name must end in .py")
    if os.path.lexists(file):
        raise CaromError(f"{file}: it already exists, and was not changed")
