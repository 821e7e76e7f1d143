"""A method's few lines of Python, and which of them ran in the frame on show."""

import importlib
import re
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from carom import Run, World
from carom.run.stepping import SourceLine, step_by_lines
from carom.solvers import Solver, find_solver
from carom_visualizer.figure.notation import rounded_numbers

METHODS = (
    *("move", "reflect", "overlap-flip", "min-overlap", "clamp", "clamp-dot", "clamp-dot-first"),
    *("segment", "segment-joggle", "segment-backoff", "exact"),
)
_ANNOTATION = re.compile(r" -> .*(?=:$)|(?<=\w): (?:[A-Z]\w*|float|list\[\w+\])(?=[,)]| =)")
_EXIT = re.compile(r"\s*(?:return \w+|for .*|if hit is None:)")
_MOST_VALUES = 8


class Listing(NamedTuple):
    lines: tuple[str, ...]
    lit: int | None = None
    """The line that is running, or that failed. Lines are counted from 0."""
    ran: frozenset[int] | None = None
    """None if it has not been traced."""
    values: tuple[tuple[str, str], ...] = ()
    """The variables that the lit line names, as it leaves them."""
    note: str = ""
    has_failed: bool = False

    def is_skipped(self, line: int) -> bool:
        is_code = not self.lines[line].lstrip().startswith(("#", "def "))
        return is_code and self.ran is not None and line not in self.ran


class Ran(NamedTuple):
    line: int
    stage: int | None
    """The solver's stage that it belongs to."""
    traced: SourceLine


class _Method(NamedTuple):
    solver: Solver
    lines: tuple[str, ...]
    first: int
    """The number in its file of the first line."""


class Walk(NamedTuple):
    """The lines of a listing in the order in which they ran."""

    lines: tuple[str, ...]
    ran: tuple[Ran, ...]
    agrees: bool
    """It left the ball where the solver did."""

    def deciding(self, stage: int | None, face: str | None = None, text: str = "") -> int | None:
        """The place of the line that says most, up to `stage`.

        That is the last that has `text`, tests `face` or turned the ball; or else the last of all.
        """
        ran = [one for one in self.ran if stage is None or (one.stage or 0) <= stage]
        velocities = [one.traced.ball.velocity for one in ran]
        turns = [n for n in range(1, len(ran)) if velocities[n] != velocities[n - 1]]
        tests = [n for n, one in enumerate(ran) if not _EXIT.fullmatch(self.lines[one.line])]
        of_the_face = [n for n in tests if ran[n].traced.values.get("face") == f"the {face} face"]
        named = [n for n, one in enumerate(ran) if text and text in self.lines[one.line]]
        return max(named or of_the_face or turns or tests, default=None)

    def listing(self, place: int | None, decimals: int = 2) -> Listing:
        if not self.agrees:
            note = "These few lines leave out a case that this shot needs, so none is highlighted."
            return Listing(self.lines, note=note)
        if place is None:
            return Listing(self.lines, ran=frozenset(), note="No line runs in this frame.")
        line, _, traced = self.ran[place]
        values = [
            (name, rounded_numbers(traced.values[name], decimals))
            for name in dict.fromkeys(re.findall(r"(?<![.\w])\w+", self.lines[line]))
            if name in traced.values and name != "blocks"
        ]
        values = [(name, value.removeprefix("block ")) for name, value in values]
        ran = frozenset(one.line for one in self.ran)
        return Listing(self.lines, line, ran, tuple(values[:_MOST_VALUES]))


@cache
def _method(name: str) -> _Method:
    module = importlib.import_module(f"{__package__}.methods.{name.replace('-', '_')}")
    assert module.__file__
    source = Path(module.__file__).read_text("utf-8").partition("# Not listed")[0]
    start = source.index("\ndef ") + 1
    lines = tuple(_ANNOTATION.sub("", line) for line in source[start:].rstrip().split("\n"))
    solver = replace(find_solver(module.step), file=module.__file__)
    return _Method(solver, lines, source[:start].count("\n") + 1)


def lines_of(method: str) -> tuple[str, ...]:
    return _method(method).lines


@lru_cache(maxsize=4)
def walk_of(name: str, run: Run, frame: int, ball: int) -> Walk:
    solver, lines, first = _method(name)
    after = run.ball_at(frame, ball)
    if frame <= run.first_frame or after is None:
        return Walk(lines, (), True)
    world = World(run.scene_at(frame - 1), solver)
    traced = [
        line
        for line in step_by_lines(world, ball)
        if line.file == solver.file and 0 <= line.number - first < len(lines)
    ]
    trace = run.traces(frame).get(ball)
    stages = [stage.name for stage in trace.stages] if trace else []
    ran, stage = [], 0
    for one in traced:
        stage = _stage_of(lines, one.number - first, stages, stage)
        ran.append(Ran(one.number - first, stage if stages else None, one))
    own = world.balls[ball]
    error = (own.position - after.position).length + (own.velocity - after.velocity).length
    return Walk(lines, tuple(ran), error < 1e-6)


def _stage_of(lines: tuple[str, ...], line: int, stages: list[str], now: int) -> int:
    """The next stage that the comment over this line names; or else the stage it is in now."""
    above = [text.strip() for text in lines[:line] if text.strip().startswith("# ")]
    heading = re.findall(r"\w+", above[-1])[:1] if above else []
    later = range(now, len(stages))
    return next((n for n in later if re.findall(r"\w+", stages[n])[:1] == heading), now)
