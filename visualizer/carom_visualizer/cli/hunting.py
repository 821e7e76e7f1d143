"""`carom hunt`."""

from __future__ import annotations

import contextlib
import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from carom import CaromError
from carom.files import disk
from carom.plugin import pick_solver
from carom_visualizer.cli import game_options, output
from carom_visualizer.cli.hunt_report import HuntReport
from carom_visualizer.cli.output import JsonOption, OptionalSource, SolverOption

if TYPE_CHECKING:
    from carom.hunt.search import Hunt

_NUMBER = r"(\d+\.?\d*|\.\d+)"
_SPEEDS = re.compile(rf"{_NUMBER}(?:\s*(?:[-\u2013]|\.\.|to)\s*{_NUMBER})?", re.ASCII)
_SLOWEST, _FASTEST = 0.001, 10_000


def hunt(
    context: typer.Context,
    source: OptionalSource = None,
    solver: SolverOption = None,
    against: Annotated[
        str | None,
        typer.Option(
            metavar="OLD",
            help="Also fire the shots at this solver, and count what is mended and what is new.",
        ),
    ] = None,
    speed: Annotated[
        str | None,
        typer.Option(metavar="A-B", help="The ball's speeds, in pixels a frame. Default: play's."),
    ] = None,
    long_frames: Annotated[
        bool, typer.Option("--long-frames", help="Also try frames up to 6 times as long.")
    ] = False,
    anywhere: Annotated[
        bool, typer.Option("--anywhere", help="Shoot from every side, not only as play would.")
    ] = False,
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
        typer.Option(metavar="GAME", help="Hunt in your own game. Its arguments go after --."),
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
    browser: game_options.Browser = None,
) -> None:
    """Find an example of each fault in a solver, or in your game. Exit with 1 at a fault."""
    if os.path.lexists(out) and not out.is_dir():
        raise CaromError(f"{out}: --out must be a folder, and this is a file")
    if game:
        from carom_visualizer.cli.game_hunting import hunt_game

        if solver:
            raise CaromError("give --game or --solver, and not both")
        if against or speed or long_frames or anywhere:
            raise CaromError(
                "--against, --speed, --long-frames and --anywhere are for a solver. "
                "With --game, the game makes the shots, and each hunt is compared with the last"
            )
        args = [] if source is None else [source, *context.args]
        program = game_options.program_for(game, python, browser)
        found = game_options.game_of(game, args, program, ball, blocks, paddles, keys)
        hunt_game(found, seed, shots, frames, out, cores, json, python)
    if context.args:
        raise CaromError(f"{context.args[0]}: give only one source")
    if any((frames, ball, blocks, paddles, keys, python, browser)):
        raise CaromError(
            "--frames, --ball, --blocks, --paddles, --keys, --python and --browser need --game"
        )
    speeds = _speeds(speed) if speed is not None else None
    search, remarks = _prepare(source, solver, against, seed, shots, speeds, anywhere, long_frames)
    stopped = False
    try:
        with (
            output.progress_bar("Searching") as show,
            contextlib.closing(search.fire(cores)) as batches,
        ):
            for _ in batches:
                show(search.fired / search.count)
        output.work_through(search.shrink(), "Simplifying")
    except KeyboardInterrupt:
        stopped = True
        output.print_error("stopped; what was found is kept")
    report = HuntReport(search, remarks, out, solver, against)
    report.warn_of_hangs()
    if json:
        output.print_json(report.as_json() | ({"stopped": True} if stopped else {}))
    else:
        report.print()
    raise typer.Exit(1 if search.counts else 130 if stopped else 0)


def _speeds(text: str) -> tuple[float, float]:
    found = _SPEEDS.fullmatch(text.strip())
    if not found:
        raise CaromError(f"--speed {text}: give pixels a frame, as in --speed 4-12 or --speed 7.5")
    low, high = float(found[1]), float(found[2] or found[1])
    if low > high:
        raise CaromError(f"--speed {text}: the lower speed comes first")
    if low < _SLOWEST or high > _FASTEST:
        raise CaromError(f"--speed {text}: speeds go from {_SLOWEST} to {_FASTEST:,} px a frame")
    return low, high


def _prepare(
    source: str | None,
    solver: str | None,
    against: str | None,
    seed: int,
    count: int | None,
    speeds: tuple[float, float] | None,
    anywhere: bool,
    long_frames: bool,
) -> tuple[Hunt, list[str]]:
    from carom.hunt.plan import plan_hunt
    from carom.hunt.search import DEFAULT_SHOTS, Hunt

    opened = None if source is None else output.open_and_report(source)
    if solver is None and (opened is None or opened.recording):
        raise CaromError(
            (f"{source} is a recording, which holds no code to test: " if opened else "")
            + "name a solver with --solver NAME or --solver FILE.py, "
            "or your game with --game GAME"
        )
    if opened and opened.caveat and solver is None:
        output.print_error(f"warning: {opened.caveat}")
    picked = opened.solver(None) if opened and solver is None else pick_solver(solver or "")
    with disk.naming(source) if source else contextlib.nullcontext():
        level = (opened.recording or opened.scene) if opened else None
        shots, remarks = plan_hunt(level, seed, speeds, anywhere, long_frames)
    count = count or DEFAULT_SHOTS
    before = None if against is None else Hunt(shots, pick_solver(against), count)
    return Hunt(shots, picked, count, before), remarks
