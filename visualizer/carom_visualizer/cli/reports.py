"""`carom run`."""

import itertools
import json as json_module
import sys
from collections.abc import Iterator
from typing import Any

import typer

from carom import Run
from carom.run.run import list_frames
from carom_visualizer.cli import output
from carom_visualizer.cli.output import FramesOption, JsonOption, SolverOption, SourceArgument
from carom_visualizer.figure.text import one_line


def run(
    source: SourceArgument,
    solver: SolverOption = None,
    frames: FramesOption = None,
    json: JsonOption = False,
) -> None:
    """Print the state at every frame."""
    made = output.run_of(source, solver, frames)
    states = itertools.islice(list_frames(made), None if frames is None else frames + 1)
    sys.stdout.writelines(_as_json(made, states) if json else _as_table(states))
    if made.error:
        output.print_error(f"the solver failed in frame {made.last_frame + 1}: {made.error}")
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
