"""Watch a solver take one step, a line at a time, with no change to its code."""

import dataclasses
import linecache
import reprlib
import sys
from collections.abc import Callable
from numbers import Real
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple

from carom.geometry import Face, PlaneTest
from carom.run.solver_call import OWN_CODE, SolverError
from carom.run.world import World
from carom.scene import Ball, Block, Blocks, MovingBall
from carom.solvers import Solver
from carom.trace import Trace

MOST_LINES = 5000
_ONLY_EXPLAINS = ("trace.", "if trace:", "explain.show")


class SourceLine(NamedTuple):
    """One line of a solver that ran: line `number` of `file`, in `function`.

    `values` holds its local variables as text, and `ball` the ball as the line left it. `blocks`
    are the ids of the blocks in those variables. If `not_finite`, it left the ball with a number
    that cannot be used, and `ball` is the last good one.
    """

    file: str
    number: int
    function: str
    values: dict[str, str]
    ball: Ball
    blocks: list[str]
    not_finite: bool


def step_by_lines(world: World, ball_number: int) -> list[SourceLine]:
    """Step `world`, and list the lines that ran for one of its balls."""
    solver, lines = world.solver, list[SourceLine]()

    def watched(ball: MovingBall, blocks: Blocks, trace: Trace) -> Any:
        if world._stepping != ball_number:
            return solver.step(ball, blocks, trace)
        before = sys.gettrace()
        # The plain trace, so that the lines which only explain are not run.
        sys.settrace(_Watcher(ball, lines, _is_own(solver)))
        try:
            return solver.step(ball, blocks, Trace(ball))
        finally:
            sys.settrace(before)

    world.solver = dataclasses.replace(solver, step=watched)
    try:
        world.step(traces=[])
    except SolverError:
        pass  # the lines up to the error are what its author wants to see
    finally:
        world.solver = solver
    return lines


def _is_own(solver: Solver) -> Callable[[str], bool]:
    if solver.file is None:
        folder = str(Path(OWN_CODE, "solvers"))
        return lambda file: (
            file.startswith(folder)
            and not Path(file).stem.startswith(("explain", "contacts", "narrow_gap"))
        )
    folder = str(Path(solver.file).parent)
    return lambda file: (
        file == solver.file
        or (
            file.startswith(folder)
            and "site-packages" not in file
            and not file.startswith((OWN_CODE, sys.base_prefix + "/lib"))
        )
    )


class _Watcher:
    def __init__(self, ball: MovingBall, lines: list[SourceLine], is_own: Callable[[str], bool]):
        self._ball, self._lines, self._is_own = ball, lines, is_own
        self._last_good = ball.frozen()
        self._running: tuple[FrameType, int] | None = None

    def __call__(self, frame: FrameType, event: str, argument: Any) -> "_Watcher | None":
        code = frame.f_code
        if event == "call":
            wanted = not code.co_name.startswith("<") and self._is_own(code.co_filename)
            return self if wanted and len(self._lines) < MOST_LINES else None
        if event == "exception":
            return self
        # A line's effect shows when the next begins.
        if self._running:
            self._note(*self._running)
        self._running = (frame, frame.f_lineno) if event == "line" else None
        caller = frame.f_back
        if event == "return" and caller and isinstance(caller.f_trace, _Watcher):
            self._running = caller, caller.f_lineno
        if len(self._lines) >= MOST_LINES:
            sys.settrace(None)
            return None
        return self

    def _note(self, frame: FrameType, number: int) -> None:
        code = frame.f_code
        if code.co_filename.startswith(OWN_CODE) and linecache.getline(
            code.co_filename, number
        ).strip().startswith(_ONLY_EXPLAINS):
            return
        ball = self._ball
        numbers = ball.x, ball.y, ball.vx, ball.vy
        is_finite = all(isinstance(n, Real) and abs(float(n)) <= 1e15 for n in numbers)
        if is_finite:
            self._last_good = self._last_good.at((float(ball.x), float(ball.y))).going(
                (float(ball.vx), float(ball.vy))
            )
        variables = {
            n: value for n, value in frame.f_locals.items() if not isinstance(value, Trace)
        }
        line = SourceLine(
            code.co_filename,
            number,
            code.co_name,
            {name: _brief(value) for name, value in variables.items()},
            self._last_good,
            [value.id for value in variables.values() if isinstance(value, Block)],
            not is_finite,
        )
        if not self._lines or self._lines[-1] != line:
            self._lines.append(line)


def _brief(value: Any, depth: int = 0) -> str:
    if isinstance(value, float):
        return f"{value:.8g}"
    if isinstance(value, Block):
        return f"block {value.id}" + ("" if depth else f" {_brief(tuple(value.rect), 1)}")
    if isinstance(value, MovingBall):
        return f"at {_brief((value.x, value.y), 1)}, v {_brief((value.vx, value.vy), 1)}"
    if isinstance(value, Face):
        return f"the {value.name} face"
    if isinstance(value, PlaneTest):
        return f"dot1 {value.dot1:.8g}, dot2 {value.dot2:.8g}"
    if isinstance(value, tuple | list) and depth < 2:
        items = ", ".join(_brief(item, depth + 1) for item in value[:6]) + ", …" * (len(value) > 6)
        return f"({items})" if isinstance(value, tuple) else f"[{items}]"
    return reprlib.repr(value)
