"""`carom hunt`."""

from __future__ import annotations

import contextlib
import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import carom
from carom import CaromError
from carom.files import disk
from carom.plugin import FileSolver, pick_solver
from carom.watch.endings import as_typed
from carom_visualizer.cli import game_options, output
from carom_visualizer.cli.output import JsonOption, OptionalSource, SolverOption

if TYPE_CHECKING:
    from carom.hunt.search import FoundFault, Hunt


def hunt(
    context: typer.Context,
    source: OptionalSource = None,
    solver: SolverOption = None,
    seed: Annotated[
        int, typer.Option(metavar="N", help="The same seed gives the same result.")
    ] = 0,
    shots: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            max=100_000_000,
            help="How many. Default: 10,000. With --game: bounces; default: those of 12 games.",
        ),
    ] = None,
    out: Annotated[
        Path,
        typer.Option(
            metavar="DIR",
            help="The folder for scenes, figures and tests. Files that you edited get a backup.",
        ),
    ] = Path("carom-hunt"),
    cores: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=256, help="The CPU cores to use. Default: all."),
    ] = None,
    json: JsonOption = False,
    game: Annotated[
        str | None,
        typer.Option(metavar="GAME.py", help="Hunt in your own game. Its arguments go after --."),
    ] = None,
    frames: Annotated[
        int | None,
        typer.Option(metavar="N", min=2, max=1_000_000, help="With --game: each game's frames."),
    ] = None,
    ball: game_options.Ball = None,
    blocks: game_options.Blocks = None,
    paddles: game_options.Paddles = None,
    keys: game_options.Keys = None,
    python: game_options.Python = None,
) -> None:
    """Find an example of each fault in a solver, or in your game. Exit with 1 at a fault."""
    if os.path.lexists(out) and not out.is_dir():
        raise CaromError(f"{out}: --out must be a folder, and this is a file")
    if game:
        from carom_visualizer.cli.game_hunting import hunt_game

        if solver:
            raise CaromError("give --game or --solver, and not both")
        args = [] if source is None else [source, *context.args]
        found = game_options.game_of(game, args, python, ball, blocks, paddles, keys)
        hunt_game(found, seed, shots, frames, out, cores, json)
    if context.args:
        raise CaromError(f"{context.args[0]}: give only one source")
    if any((frames, ball, blocks, paddles, keys, python)):
        raise CaromError("--frames, --ball, --blocks, --paddles, --keys and --python need --game")
    search = _prepare(source, solver, seed, shots)
    stopped = False
    try:
        with (
            output.progress_bar("Searching") as show,
            contextlib.closing(search.fire(cores)) as batches,
        ):
            for _ in batches:
                show(search.fired / search.count)
        with output.progress_bar("Simplifying") as show:
            for kind in search.shrink():
                show(list(search.counts).index(kind) / len(search.counts))
    except KeyboardInterrupt:
        stopped = True
        output.print_error("stopped; what was found is kept")
    if search.hangs and search.fired < search.count:
        output.print_error("the solver hung or crashed, so not every shot was fired")
    faults = [_write(found, search, out, solver) for found in search.found_faults()]
    if json:
        output.print_json(
            {"shots": search.fired, "faults": faults} | ({"stopped": True} if stopped else {})
        )
    elif faults:
        rows = (
            (f["kind"], f"{f['count']:,}", f"{f['count'] / search.fired:.1%}", f["command"])
            for f in faults
        )
        output.print_table(("Fault", "Shots", "Share", "Smallest example"), rows, ("bold red",))
        output.say(
            f"{search.fired:,} aimed shots at {search.solver.name}. "
            f"Each fault has a scene, a figure and a pytest file in {out}."
        )
    else:
        output.say(f"No fault in {search.fired:,} aimed shots at {search.solver.name}.", "green")
    raise typer.Exit(1 if faults else 130 if stopped else 0)


def _prepare(source: str | None, solver: str | None, seed: int, count: int | None) -> Hunt:
    from carom.hunt.search import DEFAULT_SHOTS, Hunt
    from carom.hunt.shots import AimedShots

    if source is None:
        if solver is None:
            raise CaromError(
                "name a solver with --solver NAME or --solver FILE.py, "
                "or your game with --game GAME.py"
            )
        return Hunt(AimedShots(seed), pick_solver(solver), count or DEFAULT_SHOTS)
    opened, picked = output.open_with_solver(source, solver)
    with disk.naming(source):
        if opened.recording:
            raise CaromError(
                "a recording has no solver to test. "
                "In the window, fork a frame and save it; then run `carom hunt` on that scene"
            )
        return Hunt(AimedShots.into(opened.scene, seed), picked, count or DEFAULT_SHOTS)


def _write(found: FoundFault, search: Hunt, folder: Path, spec: str | None) -> dict[str, Any]:
    from carom.hunt.regression import regression_test
    from carom_visualizer.export.generated import write_generated
    from carom_visualizer.export.shots import shot

    scene, figure = folder / f"{found.kind}.toml", folder / f"{found.kind}.png"
    test = folder / f"test_{found.kind.replace('-', '_')}.py"
    with disk.naming(f"cannot write {folder}"):
        folder.mkdir(parents=True, exist_ok=True)
    for path, text in (
        (scene, carom.dumps(found.scene)),
        (test, regression_test(found, search.solver, folder)),
    ):
        write_generated(path, text.encode("utf-8", "replace"), output.report_backup)
    # A solver that fails has nothing to draw but the start, and a hang would cost seconds.
    frames = max(0, found.finding.frame - 1) if found.kind == "error" else None
    run = carom.simulate(found.scene, search.solver, frames)
    picture = shot(
        run,
        frame=min(found.scene.view.frame or 0, run.last_frame),
        crop="contact",
        caption=found.finding.message,
    )
    write_generated(figure, picture.png(), output.report_backup)
    words = [
        "carom",
        "view",
        str(scene),
        *(["--solver", spec] if spec and isinstance(search.solver, FileSolver) else []),
    ]
    return {
        "kind": found.kind,
        "count": found.count,
        "scene": str(scene),
        "command": as_typed(words),
        "figure": str(figure),
        "test": str(test),
        "message": found.finding.message,
    }
