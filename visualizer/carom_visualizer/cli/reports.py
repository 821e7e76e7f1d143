"""`carom run` and `carom check`."""

import itertools
import json as json_module
import sys
from collections import Counter
from collections.abc import Iterator
from typing import Annotated, Any

import typer

import carom
from carom import Finding, Run, limits
from carom.referee import Referee
from carom.referee.solver_match import best_match
from carom_visualizer.cli import output
from carom_visualizer.cli.output import FramesOption, JsonOption, SolverOption, SourceArgument
from carom_visualizer.figure.text import one_line

_FEW_NOTES = 5
_WARNINGS = ("units", "hitbox")


def _run_of(source: str, solver: str | None, frames: int | None) -> Run:
    opened, picked = output.open_with_solver(source, solver)
    if frames is not None:
        limits.check_frames(frames, 1)
    run = opened.run(picked, frames)
    output.warn_of(run)
    return run


def run(
    source: SourceArgument,
    solver: SolverOption = None,
    frames: FramesOption = None,
    json: JsonOption = False,
) -> None:
    """Print the state at every frame."""
    made = _run_of(source, solver, frames)
    states = itertools.islice(made.frame_dicts(), None if frames is None else frames + 1)
    sys.stdout.writelines(_as_json(made, states) if json else _as_table(states))
    if made.error:
        output.complain(f"the solver failed in frame {made.last_frame + 1}: {made.error}")
        raise typer.Exit(2)


def _as_json(run: Run, states: Iterator[dict[str, Any]]) -> Iterator[str]:
    """`Run.to_dict`, a frame at a time, since a long run would not fit in memory as a dict."""
    yield f'{{"solver": {json_module.dumps(run.solver)}, "frames": ['
    for state in states:
        yield ", " * bool(state["frame"]) + json_module.dumps(state)
    yield "]" + (f', "error": {json_module.dumps(str(run.error))}' if run.error else "") + "}\n"


def _as_table(states: Iterator[dict[str, Any]]) -> Iterator[str]:
    yield f"{'frame':>6} {'ball':>4} {'x':>11} {'y':>11} {'vx':>10} {'vy':>10}  hits\n"
    for state in states:
        hits = one_line(", ".join(state["hits"]))
        for number, ball in enumerate(state["balls"]):
            (x, y), (vx, vy) = ball["position"], ball["velocity"]
            line = (
                f"{state['frame']:>6} {number:>4} {x:>11.3f} {y:>11.3f} {vx:>10.3f} "
                f"{vy:>10.3f}  {hits * (not number)}"
            )
            yield line.rstrip() + "\n"


def check(
    source: SourceArgument,
    solver: SolverOption = None,
    frames: FramesOption = None,
    json: JsonOption = False,
    notes: Annotated[bool, typer.Option("--notes", help="List every note, however many.")] = False,
) -> None:
    """Print the referee's findings. Exit with 1 if there is a fault."""
    made = _run_of(source, solver, frames)
    if frames is not None and frames < made.last_frame:
        referee = Referee(made)
        referee.advance(frames)
        findings = referee.findings()
    else:
        findings = carom.judge(made)
    like = best_match(made) if made.recorded else None
    if json:
        output.print_json(
            {"findings": [f.to_dict() for f in findings]}
            | ({"like": like.to_dict()} if like else {})
        )
    else:
        _print_findings(findings, notes)
        faults = sum(finding.severity == "fault" for finding in findings)
        judged = made.last_frame if frames is None else min(frames, made.last_frame)
        under = "" if made.recorded else f" under {made.solver}"
        found = output.counted(faults, "fault") if faults else "No fault"
        span = output.counted(judged + bool(made.error), "frame")
        output.say(f"{found} in {span}{under}.", "bold" if faults else "green")
        if like:
            output.say(str(like), "dim")
    raise typer.Exit(int(any(finding.severity == "fault" for finding in findings)))


def _print_findings(findings: list[Finding], all_notes: bool) -> None:
    notes = Counter(finding.kind for finding in findings if finding.severity == "note")
    many = {kind: count for kind, count in notes.items() if count > _FEW_NOTES and not all_notes}
    for finding in findings:
        if finding.kind not in many:
            span = (
                f"frame {finding.frame}"
                if finding.frame == finding.last_frame
                else f"frames {finding.frame}-{finding.last_frame}"
            )
            severity = "warning" if finding.kind in _WARNINGS else finding.severity
            output.say(
                f"{severity} {finding.kind}, {span}",
                {"fault": "bold red", "warning": "bold yellow", "note": "dim"}[severity],
            )
            output.say(f"  {finding.message}")
    if many:
        output.say(
            "More notes: "
            + ", ".join(f"{count} {kind}" for kind, count in many.items())
            + ". --notes lists them.",
            "dim",
        )
