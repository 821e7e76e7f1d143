"""`carom check`."""

from collections import Counter
from typing import Annotated, Any

import typer

from carom import CaromError, Finding, Run
from carom.names import WARNINGS
from carom.referee import Referee
from carom.referee.coverage import Coverage
from carom.referee.findings import Diagnosis
from carom.referee.solver_match import best_match
from carom.wording import counted
from carom_games.exit_messages import as_typed
from carom_games.game import Game
from carom_games.recording.watched_run import WatchedRun
from carom_visualizer.cli import game_options, output
from carom_visualizer.cli.game_report import GameReport, list_frames
from carom_visualizer.cli.output import FramesOption, JsonOption, SolverOption
from carom_visualizer.cli.recording import play_and_test

_FEW_NOTES = 5


def check(
    context: typer.Context,
    source: Annotated[
        str | None,
        typer.Argument(
            metavar="[SOURCE]", help=f"{output.SOURCE_HELP} With --game it may be left out."
        ),
    ] = None,
    args: game_options.ReplayArgs = None,
    solver: SolverOption = None,
    frames: FramesOption = None,
    json: JsonOption = False,
    notes: Annotated[
        bool, typer.Option("--notes", help="List every note, not only a count of them.")
    ] = False,
    game: Annotated[
        str | None,
        typer.Option(
            "--game",
            metavar="GAME",
            help="Play and test this game. With a run: say whether its faults are fixed.",
        ),
    ] = None,
    seed: game_options.Seed = None,
    ball: game_options.Ball = None,
    blocks: game_options.Blocks = None,
    paddles: game_options.Paddles = None,
    keys: game_options.Keys = None,
    python: game_options.Python = None,
    browser: game_options.Browser = None,
) -> None:
    """List the collision faults. Exit with 1 at a fault, and with 2 if it cannot tell."""
    source, args = game_options.split_source(source, args, context.obj)
    game_options.require_game(game, args)
    program = game_options.program_for(game, python, browser)
    if source is None:
        if game is None:
            raise CaromError("give a scene or a recording to check, or --game GAME")
        if solver:
            raise CaromError("--solver does not apply to a game, which makes its own moves")
        found = game_options.game_of(game, args, program, ball, blocks, paddles, keys)
        tested, has_failed = play_and_test(found, seed or 0, frames)
        status = _report(tested.recording, tested.run, None, None, json, notes)
        if tested.faults and not json:
            command = as_typed(["carom", "debug", game, "--auto"])
            output.say(f"`{command}` shows them in the window.", "dim")
            output.say(game_options.offer_fix(found), "dim")
        raise typer.Exit(status or 2 * has_failed)
    hints = {"seed": seed, "ball": ball, "blocks": blocks, "paddles": paddles, "keys": keys}
    for name in (name for name, value in hints.items() if value is not None):
        raise CaromError(f"--{name} is for --game with no run. A run keeps its own")
    opened, run = output.source_and_run(source, solver, frames)
    watched = opened.watched(bool(game), output.print_warning)
    current = watched.game_to_replay(game, program, args or ()) if watched and game else None
    status = _report(run, watched, current, frames, json, notes)
    if watched and status == 1 and not json:
        output.say(
            game_options.offer_fix(current or watched.game, None if current else source), "dim"
        )
    raise typer.Exit(status)


def _report(
    run: Run,
    watched_run: WatchedRun | None,
    game: Game | None,
    frames: int | None,
    json: bool,
    notes: bool,
) -> int:
    """Print the findings, and give the exit status."""
    referee = Referee(run)
    referee.advance(run.last_frame if frames is None else frames)
    findings, coverage = referee.findings(), referee.coverage()
    faults = [finding for finding in findings if finding.severity == "fault"]
    watched = GameReport(run, watched_run, faults, game)
    diagnoses = watched.group(findings)
    watched.print_replay()
    if json:
        like = None if run.has_solver else best_match(run)
        report = _as_json(findings, diagnoses, coverage, watched) | watched.as_json()
        output.print_json(report | ({"like": like.to_dict()} if like else {}))
    else:
        for diagnosis in diagnoses:
            _print_diagnosis(diagnosis, watched)
        _print_notes([f for f in findings if f.severity == "note"], notes, run, watched)
        _print_summary(run, diagnoses, coverage, watched)
        # The game's own lines say more than a solver that is like it.
        if not (run.has_solver or watched.is_watched or coverage.is_empty) and (
            like := best_match(run)
        ):
            output.say(str(like), "dim")
        watched.print_new_faults()
        watched.print_summary()
    status = int(bool(diagnoses)) if watched.exit_status is None else watched.exit_status
    return status or 2 * bool((coverage.is_empty and not diagnoses) or watched.untested)


def _as_json(
    findings: list[Finding], diagnoses: list[Diagnosis], coverage: Coverage, watched: GameReport
) -> dict[str, Any]:
    places = {id(finding): place for place, finding in enumerate(findings)}
    causes = [
        {
            "cause": clearest.cause or None,
            "count": len(faults),
            "clearest": places[id(clearest)],
            "findings": [places[id(fault)] for fault in faults],
        }
        for faults, clearest in diagnoses
    ]
    listed = [finding.to_dict() | watched.keys_of(finding) for finding in findings]
    return {"findings": listed, "causes": causes, "summary": coverage._asdict()}


def _span(finding: Finding) -> str:
    first, last = finding.frame, finding.last_frame
    return f"frame {first}" if first == last else f"frames {first}-{last}"


def _print_diagnosis(diagnosis: Diagnosis, watched: GameReport) -> None:
    faults, clearest = diagnosis.faults, watched.example_of(*diagnosis)
    many = f"{len(faults):,}" if watched.is_watched else diagnosis.count_in_words
    count = f": the clearest of {many}" if len(faults) > 1 else ""
    style = "bold" if watched.status_of(clearest) == "mended" else "bold red"
    met, aim = watched.who_met(faults), watched.shot_of(clearest)
    output.say(f"fault {clearest.kind}, {_span(clearest)}{count}{f' ({met})' * bool(met)}", style)
    output.say(f"  {f'Fired at {aim}. ' * bool(aim)}{watched.message_of(clearest)}")
    watched.print_code(clearest)
    if watched.recheck:
        watched.print_statuses(faults)
        return
    others = []
    for kind in diagnosis.kinds:
        if alike := [fault for fault in faults if fault.kind == kind and fault is not clearest]:
            others.append(f"{kind} at {list_frames(alike)}")
    if others:
        output.say(f"  Also {'; '.join(others)}.", "dim")


def _print_notes(notes: list[Finding], all_of_them: bool, run: Run, watched: GameReport) -> None:
    """In a game's long run, the notes on single bounces are only counted."""
    notes = [n for n in notes if not (watched.shot_of(n) and (n.surface or n.kind == "unsure"))]
    counts = Counter(note.kind for note in notes if note.surface or note.kind == "unsure")
    is_many = not run.has_solver and counts.total() > _FEW_NOTES
    many = {k: n for k, n in counts.items() if (is_many or n > _FEW_NOTES) and not all_of_them}
    for note in sorted(notes, key=lambda note: note.kind not in WARNINGS):
        if note.kind in WARNINGS:
            output.say(f"warning {note.kind}, {_span(note)}", "bold yellow")
            output.say(f"  {note.message}")
        elif note.kind != "house-rule" and note.kind not in many:
            output.say(f"note {note.kind}, {_span(note)}", "dim")
            output.say(f"  {watched.message_of(note)}")
            watched.print_code(note)
    if house_rules := [note for note in notes if note.kind == "house-rule"]:
        output.say("Learnt from the log:", "dim")
        for note in house_rules:
            output.say(f"  {note.message}", "dim")
    if many:
        listed = ", ".join(f"{count} {kind}" for kind, count in many.items())
        output.say(f"More notes: {listed}. --notes lists them.", "dim")


def _print_summary(
    run: Run, diagnoses: list[Diagnosis], coverage: Coverage, watched: GameReport
) -> None:
    faults = sum(len(diagnosis.faults) for diagnosis in diagnoses)
    span = counted(coverage.frames + bool(run.error and faults), "frame")
    span += f" under {run.solver}" if run.has_solver else ""
    span += " of play, and in test shots" * bool(watched.measured and watched.measured.tested)
    if faults:
        output.say(f"{counted(faults, 'fault')} in {span}.", "bold")
    elif watched.untested:
        output.say(f"Nothing was found in {span}, but that is no all-clear.", "bold yellow")
    elif coverage.is_empty:
        output.say(f"Nothing could be judged in {span}.", "bold yellow")
    else:
        is_verdict = coverage.bounces_judged and watched.exit_status is None
        output.say(f"No fault in {span}.", "green" if is_verdict else "")
    output.say(str(coverage), "yellow" if coverage.bounces_not_judged else "dim")
    watched.print_tested()
