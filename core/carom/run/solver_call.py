"""Call a solver that may be wrong in any way, and say where it went wrong."""

import math
import traceback
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from carom.errors import CaromError
from carom.scene import Block, Blocks, MovingBall
from carom.solvers import Solver
from carom.trace import Trace

OWN_CODE = str(Path(__file__).parents[1])
_FARTHEST = 1e15


class SolverError(CaromError):
    """A solver raised, hung, or gave something that cannot be used.

    `cause` says what happened. `file` and `line` say where, or are None.
    """

    def __init__(self, cause: str, file: str | None = None, line: int | None = None) -> None:
        super().__init__(cause, file, line)
        self.cause, self.file, self.line = cause, file, line

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.cause, self.file, self.line)

    def __str__(self) -> str:
        if self.file is None:
            return self.cause
        return f"{Path(self.file).name}{f', line {self.line}' if self.line else ''}: {self.cause}"


def to_solver_error(error: BaseException, file: str | None = None) -> SolverError:
    """Place `error` at the deepest line of `file`, or else of any user's code."""
    if isinstance(error, SolverError):
        error.file = error.file or file
        return error
    if isinstance(error, SyntaxError) and error.filename:
        return SolverError(f"{type(error).__name__}: {error.msg}", error.filename, error.lineno)
    cause = f"{type(error).__name__}: {error}".removesuffix(": ")
    if isinstance(error, SystemExit):
        cause = "it called exit()"
    stack = [(f.f_code.co_filename, line) for f, line in traceback.walk_tb(error.__traceback__)]
    theirs = [place for place in stack if place[0] == file] or [
        place for place in stack if not place[0].startswith(OWN_CODE)
    ]
    return SolverError(cause, *theirs[-1]) if theirs else SolverError(cause, file)


class NotLoaded(SolverError):
    """Its file has no solver that could be run at all."""


class NotFinite(SolverError):
    """It left the ball with a number that cannot be used."""


def call_solver(solver: Solver, ball: MovingBall, blocks: Blocks, trace: Trace) -> list[Block]:
    """The blocks that the solver says were struck."""
    if solver.built_in:
        return _struck(solver.step(ball, blocks, trace))
    try:
        struck = _struck(solver.step(ball, blocks, trace))
        _check_numbers(ball)
    except (Exception, SystemExit) as error:
        raise to_solver_error(error, solver.file) from None
    return struck


def _struck(result: object) -> list[Block]:
    if result is None:
        return []
    struck: list[Any] = list(result) if isinstance(result, Iterable) else [result]
    if not all(isinstance(block, Block) for block in struck):
        raise SolverError(f"it returned {result!r:.60}, not None, a block or a list of blocks")
    return struck


def _check_numbers(ball: MovingBall) -> None:
    for name in ("x", "y", "vx", "vy"):
        value = getattr(ball, name)
        try:
            finite = math.isfinite(value)
        except (TypeError, OverflowError):
            finite = False
        if not finite:
            raise NotFinite(f"it left ball.{name} as {value!r:.40}, which is not a finite number")
        if abs(value) > _FARTHEST:
            raise NotFinite(f"it left ball.{name} as {value:.3g}, which is out of all range")
        setattr(ball, name, float(value))
