"""`carom check`."""

from collections import Counter
from typing import Annotated, Any

import typer

from carom import Finding, Run
from carom.names import WARNINGS
from carom.referee import Referee
from carom.referee.coverage import Coverage
from carom.referee.findings import Diagnosis, group_by_cause
from carom.referee.solver_match import best_match
from carom.wording import counted
from carom_visualizer.cli import game_options, output
from carom_visualizer.cli.game_report import GameReport
from carom_visualizer.cli.output import FramesOption, JsonOption, SolverOption, SourceArgument

_FEW_NOTES = 5
_FRAMES_NAMED = 8


def check(
    source: SourceArgument,
    args: game_options.ReplayArgs = None,
    solver: SolverOption = None,
    frames: FramesOption = None,
    json: JsonOption = False,
    notes: Annotated[
        bool, typer.Option("--notes", help="List every note, not only a count of them.")
    ] = False,
    game: game_options.GameFile = None,
    python: game_options.Python = None,
) -> None:
    """List the collision faults. Exit with 1 at a fault, and with 2 if nothing can be judged."""
    game_options.require_game(game, python, args)
    opened, run = output.source_and_run(source, solver, frames)
    referee = Referee(run)
    referee.advance(run.last_frame if frames is None else frames)
    findings, coverage = referee.findings(), referee.coverage()
    diagnoses = group_by_cause(findings)
    like = None if run.has_solver else best_match(run)
    faults = [finding for finding in findings if finding.severity == "fault"]
    watched = GameReport(opened, faults, game, python, args or ())
    watched.print_replay()
    if json:
        report = _as_json(findings, diagnoses, coverage, watched) | watched.as_json()
        output.print_json(report | ({"like": like.to_dict()} if like else {}))
    else:
        for diagnosis in diagnoses:
            _print_diagnosis(diagnosis, watched)
        _print_notes([f for f in findings if f.severity == "note"], notes, not run.has_solver)
        _print_summary(run, diagnoses, coverage, watched.exit_status is None)
        if like and not (coverage.is_empty or game):
            output.say(str(like), "dim")
        watched.print_new_faults()
        watched.print_summary()
    status = int(bool(diagnoses)) if watched.exit_status is None else watched.exit_status
    raise typer.Exit(status or 2 * (coverage.is_empty and not diagnoses))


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
    count = f": the clearest of {diagnosis.count_in_words}" if len(faults) > 1 else ""
    style = "bold" if watched.status_of(clearest) == "mended" else "bold red"
    output.say(f"fault {clearest.kind}, {_span(clearest)}{count}", style)
    output.say(f"  {clearest.message}")
    watched.print_code(clearest)
    if watched.recheck:
        watched.print_statuses(faults)
        return
    others = []
    for kind in diagnosis.kinds:
        frames = [str(f.frame) for f in faults if f.kind == kind and f is not clearest]
        more = f" and {len(frames) - _FRAMES_NAMED:,} more" * (len(frames) > _FRAMES_NAMED)
        others += [f"{kind} at {', '.join(frames[:_FRAMES_NAMED])}{more}"] * bool(frames)
    if others:
        output.say(f"  Also {'; '.join(others)}.", "dim")


def _print_notes(notes: list[Finding], all_of_them: bool, is_recorded: bool) -> None:
    """In a game's long run, the notes on single bounces are only counted."""
    counts = Counter(note.kind for note in notes if note.surface or note.kind == "unsure")
    is_many = is_recorded and counts.total() > _FEW_NOTES
    many = {k: n for k, n in counts.items() if (is_many or n > _FEW_NOTES) and not all_of_them}
    for note in sorted(notes, key=lambda note: note.kind not in WARNINGS):
        if note.kind in WARNINGS:
            output.say(f"warning {note.kind}, {_span(note)}", "bold yellow")
            output.say(f"  {note.message}")
        elif note.kind != "house-rule" and note.kind not in many:
            output.say(f"note {note.kind}, {_span(note)}", "dim")
            output.say(f"  {note.message}")
    if house_rules := [note for note in notes if note.kind == "house-rule"]:
        output.say("Learnt from the log:", "dim")
        for note in house_rules:
            output.say(f"  {note.message}", "dim")
    if many:
        listed = ", ".join(f"{count} {kind}" for kind, count in many.items())
        output.say(f"More notes: {listed}. --notes lists them.", "dim")


def _print_summary(
    run: Run, diagnoses: list[Diagnosis], coverage: Coverage, is_verdict: bool
) -> None:
    faults = sum(len(diagnosis.faults) for diagnosis in diagnoses)
    span = counted(coverage.frames + bool(run.error and faults), "frame")
    span += f" under {run.solver}" if run.has_solver else ""
    if faults:
        output.say(f"{counted(faults, 'fault')} in {span}.", "bold")
    elif coverage.is_empty:
        output.say(f"Nothing could be judged in {span}.", "bold yellow")
    else:
        output.say(
            f"No fault in {span}.", "green" if coverage.bounces_judged and is_verdict else ""
        )
    output.say(str(coverage), "yellow" if coverage.bounces_not_judged else "dim")
