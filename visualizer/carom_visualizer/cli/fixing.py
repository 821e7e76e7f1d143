"""`carom fix`."""

import dataclasses
from pathlib import Path
from typing import Annotated

import typer

from carom import CaromError
from carom.run.recording import Recording
from carom_games.game import Game
from carom_games.interrupts import interruptible, number_of
from carom_games.judge_run import JudgedRun
from carom_games.repair.fix_game import Playing, fix_game, judge_if_current
from carom_games.repair.proof import Repair
from carom_games.repair.source_files import read_sources, write_patch
from carom_visualizer.cli import game_options as options
from carom_visualizer.cli import output
from carom_visualizer.cli.fix_report import FixReport

_PICTURES = (".svg", ".png", ".gif")


def fix(
    context: typer.Context,
    source: Annotated[
        str | None,
        typer.Argument(metavar="GAME", help=f"{options.GAME_HELP} With --game, a run."),
    ] = None,
    args: options.Args = None,
    write: Annotated[
        bool, typer.Option("--write", help="Apply the patch. The old file is kept as a backup.")
    ] = False,
    only: Annotated[
        list[int] | None,
        typer.Option(metavar="N", min=1, help="Take only this fix. It may be repeated."),
    ] = None,
    picture: Annotated[
        Path | None,
        typer.Option(
            "-o",
            "--out",
            metavar="FILE",
            help="Draw one shot before and after: .svg, .png or .gif.",
        ),
    ] = None,
    json: output.JsonOption = False,
    game: Annotated[
        str | None,
        typer.Option("--game", metavar="GAME", help="The game, if a run is given to start from."),
    ] = None,
    auto: Annotated[
        bool, typer.Option("--auto", help="Let an autopilot play, as it always does.")
    ] = True,
    frames: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=1_000_000, help="Of each play. Default: a minute's."),
    ] = None,
    seed: options.Seed = None,
    ball: options.Ball = None,
    blocks: options.Blocks = None,
    paddles: options.Paddles = None,
    keys: options.Keys = None,
    python: options.Python = None,
    browser: options.Browser = None,
) -> None:
    """Write a patch for your game's faults, and prove it. Exit with 1 if a fault remains."""
    source, args = options.split_source(source, args, context.obj)
    if not (file := game or source):
        raise CaromError("name the game, as in `carom fix breakout.py`")
    if picture and picture.suffix.lower() not in _PICTURES:
        raise CaromError(f"{picture}: -o draws a shot; use .svg, .png or .gif")
    if not game and Path(file).suffix.lower() == ".jsonl":
        raise CaromError(f"{file} is a run. Name its game too: `carom fix {file} --game GAME`")
    program = options.program_for(file, python, browser)
    found = options.game_of(file, args, program, ball, blocks, paddles, keys)
    sources, playing = read_sources(found), Playing(seed or 0, frames, options.typed_lines(found))
    try:
        with interruptible(is_put_off=True), output.progress_bar("Trying patches") as show:
            found, judged = _open_run(source, found, program) if game and source else (found, None)
            repair = fix_game(found, sources, judged, playing, output.print_error, show, only or ())
    except KeyboardInterrupt as interrupt:
        output.print_error("stopped. Nothing was changed")
        raise typer.Exit(128 + number_of(interrupt)) from None
    if repair is None:
        raise typer.Exit(2)
    report = FixReport(found, sources, repair)
    if write and repair.files:
        report.backups = write_patch(found, sources, repair.files)
    if json:
        output.print_json(report.as_json())
    else:
        report.print(context.obj)
    if picture:
        _draw(repair, picture)
    raise typer.Exit(report.exit_status)


def _open_run(source: str, typed: Game, program: str | None) -> tuple[Game, JudgedRun | None]:
    """Give the game with the run's options, and the run, unless it is of other code."""
    opened, recording = output.source_and_run(source, None, None)
    run = opened.watched(True, output.print_warning)
    assert run
    assert isinstance(recording, Recording)
    game = run.game_to_replay(typed.entry, program, typed.args)
    game = dataclasses.replace(
        game, hints={**game.hints, **typed.hints}, keys=typed.keys or game.keys
    )
    judged = judge_if_current(run, recording, game, output.print_error)
    if judged is None:
        why = run.describe_lack(game) or f"the code has changed since {source} was recorded"
        output.print_error(f"{why}. So the game is played afresh")
    return game, judged


def _draw(repair: Repair, file: Path) -> None:
    """Pick a plain hit, of the commonest fault that is fixed."""
    from carom_visualizer.export.before_after import BeforeAndAfter

    kinds = [old.outcome.fault for old, _ in repair.trial.fixed]
    ranked = sorted(
        repair.trial.fixed,
        key=lambda p: (-kinds.count(p[0].outcome.fault), not p[0].shot.is_square_on),
    )
    for old, new in ranked:
        before, after = old.judge_alone(), new.judge_alone()
        if before.recording and after.recording and not after.faults:
            drawn = BeforeAndAfter(
                before.recording,
                before.faults.get(0),
                after.recording,
                f"One shot at {old.shot.aim}",
            )
            output.work_through(drawn.saving(file, output.print_error), file.name)
            output.print_error(f"wrote {file}")
            return
    output.print_error(f"{file} was not written, since no test shot is fixed")
