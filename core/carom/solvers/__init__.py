"""The built-in solvers. Each is a function `step(ball, blocks, trace)`, as a user's is."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from carom.errors import CaromError, choose
from carom.scene import Blocks, MovingBall
from carom.solvers import (
    axis_by_axis,
    block_frame,
    center_point,
    clamp_dot,
    clamp_dot_first,
    closest_point,
    compass,
    distance,
    exact,
    min_overlap,
    overlap_flip,
    segment,
    segment_backoff,
    segment_joggle,
    separating_axes,
    swept_box,
    threshold,
)
from carom.trace import Trace

__all__ = ["BUILT_IN", "Solver", "find_solver"]


@dataclass(frozen=True)
class Solver:
    name: str
    step: Callable[[MovingBall, Blocks, Trace], Any]
    summary: str = ""
    built_in: bool = False
    """Known to keep no state, and to do nothing but move a ball that is far from every block."""
    sweeps: bool = False
    """Keeps to the straight path, and ignores the scene's rounding."""
    file: str | None = None
    """The user's file that it came from."""
    reads: tuple[str, ...] = ()
    """The keys of the scene's tuning that it uses."""
    collide: Callable[[list[MovingBall], list[Trace]], None] | None = None
    """Its own way to bounce balls off each other, once all have moved. Otherwise `exact` moves the
    balls that meet in a frame."""


def _built_in(
    module: Any, summary: str, sweeps: bool = False, reads: tuple[str, ...] = ()
) -> Solver:
    name = module.__name__.rpartition(".")[2].replace("_", "-")
    collide = getattr(module, "collide", None)
    return Solver(name, module.step, summary, True, sweeps, reads=reads, collide=collide)


BUILT_IN = {
    solver.name: solver
    for solver in (
        _built_in(exact, "The reference: sweep to the earliest contact, bounce, go on", True),
        _built_in(clamp_dot, "Clamp to find the closest block, dot products to find the face"),
        _built_in(clamp_dot_first, "Clamp and dot, on the first block in reach"),
        _built_in(segment, "Cross the centre's path with each edge"),
        _built_in(segment_joggle, "The segment test, also on an edge that the ball is leaving"),
        _built_in(segment_backoff, "The segment test, then back off until the rim touches"),
        _built_in(overlap_flip, "Negate vy for each overlapping box", reads=("flip",)),
        _built_in(min_overlap, "Push out by the shortest way, and negate that component"),
        _built_in(center_point, "Negate vy when the centre is inside a block", reads=("flip",)),
        _built_in(compass, "Clamp, then pick the best of four compass directions"),
        _built_in(axis_by_axis, "Move and test in x, then in y"),
        _built_in(swept_box, "Slab test against grown blocks, with square corners", True),
        _built_in(
            threshold, "On overlap, a side counts if the edges are within k", reads=("threshold",)
        ),
        _built_in(
            distance,
            "Negate vy when the centres are closer than a limit",
            reads=("distance", "flip"),
        ),
        _built_in(closest_point, "Reflect about the line from the closest point on an edge"),
        _built_in(separating_axes, "Project both shapes onto axes, and take the least overlap"),
        _built_in(block_frame, "Turn the ball into the block's frame, and clamp there"),
    )
}


def find_solver(solver: str | Solver | Callable[..., Any]) -> Solver:
    """A built-in solver by name, or a function of (ball, blocks) or (ball, blocks, trace)."""
    if isinstance(solver, Solver):
        return solver
    if isinstance(solver, str):
        return BUILT_IN[choose("solver", solver, BUILT_IN)]
    if not callable(solver):
        raise CaromError(f"solver: must be a name or a function, not {solver!r}")
    return _from_function(solver)


def _from_function(function: Callable[..., Any]) -> Solver:
    import inspect

    name = getattr(function, "__name__", type(function).__name__)
    signature = inspect.signature(function)

    def takes(count: int) -> bool:
        try:
            signature.bind(*[None] * count)
        except TypeError:
            return False
        return True

    if takes(3):
        return Solver(name, function)
    if takes(2):
        return Solver(name, lambda ball, blocks, trace: function(ball, blocks))
    raise CaromError(f"solver: {name}{signature} must take (ball, blocks) or (ball, blocks, trace)")
