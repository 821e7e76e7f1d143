"""`carom fix`."""

import dataclasses
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from carom import CaromError, judge
from carom.run.recording import Recording
from carom_games.capture import Capture
from carom_games.exit_messages import trouble_with
from carom_games.game import Game
from carom_games.interrupts import interruptible, number_of
from carom_games.judge_run import JudgedRun, judge_run
from carom_games.lab.lab import NotReached
from carom_games.playing import play_automatically
from carom_games.recording.log_lines import frames_of
from carom_games.repair.play_checks import Tested
from carom_games.repair.proof import Repair, find_repair, needs_repair
from carom_games.repair.source_files import read_sources, write_patch
from carom_games.replay.replayer import Replayer
from carom_games.replay.shooter import CannotShoot
from carom_games.save_run import save_run
from carom_visualizer.cli import game_options as options
from carom_visualizer.cli import output
from carom_visualizer.cli.fix_report import FixReport

_PICTURES = (".svg", ".png", ".gif")


def fix(
    context: typer.Context,
    source: Annotated[
        str | None,
        typer.Argument(metavar="GAME.py", help="The file that you run; or with --game, a run."),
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
        typer.Option(
            "--game", metavar="GAME.py", help="The game, if a run is given to start from."
        ),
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
) -> None:
    """Write a patch for your game's faults, and prove it. Exit with 1 if a fault remains."""
    source, args = options.split_source(source, args, context.obj)
    if not (file := game or source):
        raise CaromError("name the game, as in `carom fix breakout.py`")
    if picture and picture.suffix.lower() not in _PICTURES:
        raise CaromError(f"{picture}: -o draws a shot; use .svg, .png or .gif")
    if not game and Path(file).suffix.lower() == ".jsonl":
        raise CaromError(f"{file} is a run. Name its game too: `carom fix {file} --game GAME.py`")
    found = options.game_of(file, args, python, ball, blocks, paddles, keys)
    sources, typed = read_sources(found), options.typed_lines(found)

    def play(game: Game, seed: int, say: Callable[[str], None] = lambda text: None) -> Tested:
        played = play_automatically(game, seed, frames, typed, None, say)
        if played.capture.ending and played.capture.ending.reason == "interrupt":
            raise typer.Exit(played.capture.ending.status)
        trouble = trouble_with(game, played.capture.ending, played.capture.count)
        return Tested(
            save_run(game, played, None, say), trouble or "".join(played.capture.errors[:1])
        )

    try:
        with interruptible(is_put_off=True), output.progress_bar("Trying patches") as show:
            found, judged = _open_run(source, found, python) if game and source else (found, None)
            found = found.with_sources(sources)
            before = Tested(judged, "") if judged else play(found, seed or 0, output.print_error)
            if before.judged is None:
                raise typer.Exit(2)
            repair = Repair(before)
            try:
                if needs_repair(before.judged):
                    again = partial(play, seed=(seed or 0) + 1)
                    repair = find_repair(found, sources, before, again, only or (), show)
            except (CannotShoot, NotReached) as why:
                repair.refusals[""] = f"No patch can be proven, since {why}."
    except KeyboardInterrupt as interrupt:
        output.print_error("stopped. Nothing was changed")
        raise typer.Exit(128 + number_of(interrupt)) from None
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


def _open_run(source: str, typed: Game, python: str | None) -> tuple[Game, JudgedRun | None]:
    """Give the game with the run's options, and the run, unless it is of other code."""
    opened, recording = output.source_and_run(source, None, None)
    run = opened.watched(True, output.print_warning)
    assert run
    assert isinstance(recording, Recording)
    game = run.game_to_replay(typed.file, python, typed.args)
    game = dataclasses.replace(
        game, hints={**game.hints, **typed.hints}, keys=typed.keys or game.keys
    )
    if run.fingerprint != game.fingerprint or run.lacking_for(game):
        why = run.describe_lack(game) or f"the code has changed since {source} was recorded"
        output.print_error(f"{why}. So the game is played afresh")
        return game, None
    run.game = game
    if run.measured:
        return game, JudgedRun(
            run, [f for f in judge(recording) if f.severity == "fault"], recording, []
        )
    replayer, capture = Replayer(run, game), Capture()
    for play in run.plays:
        replayer.replay(play, replayer.advance(play, run.end_of(play)), capture)
    return game, judge_run(run, capture, frames_of(capture, run.layout), output.print_error)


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
