"""What a worker is asked to do. Each task yields often, since each yield renews its deadline."""

import contextlib
import os
from collections.abc import Iterator
from typing import Any, NamedTuple

from carom.geometry import Point
from carom.plugin.loading import load_solver
from carom.run import SolverError, World
from carom.run.solver_call import NotFinite
from carom.run.stepping import step_by_lines
from carom.scene import Ball, Block, Scene
from carom.trace import FullTrace


class Outcome(NamedTuple):
    """What the solver did with one ball in one frame."""

    ball: Ball
    struck: list[str]
    bends: list[Point]


def outcomes_of_step(world: World, traces: list[FullTrace] | None = None) -> list[Outcome]:
    hits = world.step(traces)
    return [
        Outcome(
            ball,
            [hit.block.id for hit in hits if hit.ball == number],
            [(float(x), float(y)) for x, y in world.bends.get(number, ())],
        )
        for number, ball in enumerate(world.balls)
    ]


def run_frames(
    file: str, function: str, scene: Scene, known: int, last: int
) -> Iterator[list[Outcome] | None]:
    """Always from frame 0, since the file may keep globals. Known frames yield None."""
    world = World(scene, load_solver(file, function))
    yield from replay(world, known)
    while world.frame < last:
        before = list(world.balls)
        try:
            outcomes = outcomes_of_step(world)
        except NotFinite as error:
            error.line = _first_non_finite_line(
                file, function, scene, world.frame, before, world.balls
            )
            raise
        yield outcomes


def _first_non_finite_line(
    file: str, function: str, scene: Scene, frame: int, before: list[Ball], after: list[Ball]
) -> int | None:
    """A NaN raises nothing, so the frame is run again, a line at a time, to see where it got in."""
    world = World(scene, load_solver(file, function))
    with _quiet(), contextlib.suppress(SolverError):
        while world.frame < frame:
            world.step()
        failed = next((n for n, ball in enumerate(after) if ball is before[n]), 0)
        return next(
            (
                line.number
                for line in step_by_lines(world, failed)
                if line.not_finite and line.file == file
            ),
            None,
        )
    return None


def inspect_frame(
    file: str, function: str, scene: Scene, frame: int, lines_of: int | None
) -> Iterator[Any]:
    """Last of all, the balls before this frame, and its traces or one ball's lines."""
    world = World(scene, load_solver(file, function))
    yield from replay(world, frame - 1)
    before = list(world.balls)
    if lines_of is not None:
        yield before, step_by_lines(world, lines_of)
        return
    traces: list[FullTrace] = []
    with contextlib.suppress(SolverError):
        world.step(traces)
    yield before, traces


@contextlib.contextmanager
def _quiet() -> Iterator[None]:
    """Frames that are run again have already printed, so their prints are dropped."""
    with open(os.devnull, "w") as nowhere, contextlib.redirect_stdout(nowhere):
        yield


def replay(world: World, frame: int) -> Iterator[None]:
    with _quiet():
        yield None
        while world.frame < frame:
            world.step()
            yield None


_live: list[World] = []
"""This worker's copy of a game's world, once it has one."""


def live_step(
    file: str,
    function: str,
    scene: Scene | None,
    edits: list[Block | str],
    balls: list[Ball],
    traced: bool,
) -> Iterator[tuple[list[Outcome], list[FullTrace]] | None]:
    """One frame of a game. A `scene` starts it afresh. An edit is a block, or an id to remove."""
    if scene is not None:
        _live[:] = [World(scene, load_solver(file, function))]
        yield None
    world = _live[0]
    world.balls = balls
    for edit in edits:
        if isinstance(edit, Block):
            world.place(edit)
        elif world.blocks.get(edit):
            world.remove(edit)
    traces: list[FullTrace] = []
    yield outcomes_of_step(world, traces if traced else None), traces
