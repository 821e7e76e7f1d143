"""What a solver says about its own work. Pictures and panels show this, and work out nothing."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from carom.geometry import Point, Rect, Vec
from carom.scene import Ball, Block, MovingBall

Value = float | Vec | None


@dataclass(frozen=True)
class Mark:
    """A shape that a solver drew. `kind` is "point", "line", "box" or "circle".

    `points` are in pixels; a box or a circle is given by opposite corners. `role` picks its colour,
    and `label` is its text.
    """

    kind: str
    role: str
    points: tuple[Vec, ...]
    label: str = ""


@dataclass
class Check:
    """One call of `Trace.test`, with the `marks` that were drawn for it.

    `name`, `formula`, `passed`, `values`, `why` and `minor` are that call's arguments.
    """

    name: str
    formula: str
    passed: bool | None
    values: dict[str, Value]
    why: str = ""
    minor: bool = False
    marks: list[Mark] = field(default_factory=list)


@dataclass(frozen=True)
class Bounce:
    """One call of `Trace.bounce`: the ball met the block with the id `block`, at `point`.

    `normal` is the unit normal, and `centre` the ball's centre then. `before` and `after` are its
    velocities in pixels a frame. `t` is the time within the frame, from 0 to 1.
    """

    block: str
    point: Vec
    normal: Vec
    centre: Vec
    before: Vec
    after: Vec
    t: float


@dataclass
class Stage:
    """One step of a solver's method: its `name` and `note`, and its `checks` and `bounces`.

    `ball` is the ball as this stage leaves it.
    """

    name: str
    note: str
    ball: Ball
    checks: list[Check] = field(default_factory=list)
    bounces: list[Bounce] = field(default_factory=list)


class Trace:
    """The third argument of a solver.

    This base class keeps nothing but the places of bounces, and is false: put costly tracing
    under `if trace:`. The frame on show gets a `FullTrace`, which is true.
    """

    def __init__(self, ball: MovingBall) -> None:
        self._ball = ball
        self.bends: list[Point] = []

    def __bool__(self) -> bool:
        return False

    def stage(self, name: str, note: str = "") -> None:
        """Begin a step of the method, with a short `name` and a `note` on what it does."""

    def test(
        self,
        name: str,
        formula: str,
        passed: bool | None = None,
        /,
        *,
        why: str = "",
        minor: bool = False,
        **values: float | Point | None,
    ) -> bool:
        """Record a test called `name`, and return `passed`.

        As in `if trace.test("near", "d < r", d < r, d=d, r=r)`. The viewer puts `values` in place
        of their names in each line of `formula`, and adds the words `why`. Leave out `passed` for a
        plain calculation. The marks of a `minor` test are drawn only when asked for.
        """
        return bool(passed)

    def point(self, at: Point, label: str = "", *, role: str = "guide") -> None:
        """Mark the point `at` for the latest test, in the colour of `role`.

        "{d}" in the `label` shows that test's value d.
        """

    def line(self, start: Point, end: Point, label: str = "", *, role: str = "guide") -> None:
        """Mark a line from `start` to `end`. `label` and `role` are as in `point`."""

    def box(self, rect: Rect, label: str = "", *, role: str = "guide") -> None:
        """Mark the rectangle `rect`. `label` and `role` are as in `point`."""

    def circle(self, centre: Point, radius: float, label: str = "", *, role: str = "guide") -> None:
        """Mark a circle of `radius` about `centre`. `label` and `role` are as in `point`."""

    def bounce(
        self, block: Block, point: Point, normal: Point, after: Point, t: float = 1.0
    ) -> None:
        """Record a bounce off `block` at `point`, where the surface has this `normal`.

        Call it before setting the ball's velocity to `after`, in pixels a frame. `t` is the time
        within the frame, from 0 to 1.
        """
        self.bends.append((self._ball.x, self._ball.y))


class FullTrace(Trace):
    """Everything that a solver said about one `ball` in one frame, as `Run.traces` returns it.

    `stages` lists the steps of its method. `start` and `end` are the ball before and after.
    """

    def __init__(self, ball: MovingBall) -> None:
        super().__init__(ball)
        self.start = self.end = ball.frozen()
        self.stages: list[Stage] = []

    def __bool__(self) -> bool:
        return True

    @property
    def bounces(self) -> list[Bounce]:
        """The bounces of all its stages, in order."""
        return [bounce for stage in self.stages for bounce in stage.bounces]

    def stage(self, name: str, note: str = "") -> None:
        close_trace(self)
        self.stages.append(Stage(str(name), str(note), self.end))

    def test(
        self,
        name: str,
        formula: str,
        passed: bool | None = None,
        /,
        *,
        why: str = "",
        minor: bool = False,
        **values: float | Point | None,
    ) -> bool:
        verdict = None if passed is None else bool(passed)
        kept = {key: _value(value) for key, value in values.items()}
        self._stage().checks.append(Check(str(name), str(formula), verdict, kept, str(why), minor))
        return bool(passed)

    def point(self, at: Point, label: str = "", *, role: str = "guide") -> None:
        self._mark("point", role, label, at)

    def line(self, start: Point, end: Point, label: str = "", *, role: str = "guide") -> None:
        self._mark("line", role, label, start, end)

    def box(self, rect: Rect, label: str = "", *, role: str = "guide") -> None:
        x, y, width, height = rect
        self._mark("box", role, label, (x, y), (x + width, y + height))

    def circle(self, centre: Point, radius: float, label: str = "", *, role: str = "guide") -> None:
        x, y = centre
        self._mark("circle", role, label, (x - radius, y - radius), (x + radius, y + radius))

    def bounce(
        self, block: Block, point: Point, normal: Point, after: Point, t: float = 1.0
    ) -> None:
        super().bounce(block, point, normal, after, t)
        ball = self._ball
        contact = _vec(point), _vec(normal).unit(), ball.position, ball.velocity, _vec(after)
        self._stage().bounces.append(Bounce(block.id, *contact, float(t)))

    def _stage(self) -> Stage:
        if not self.stages:
            self.stage("Step")
        return self.stages[-1]

    def _mark(self, kind: str, role: str, label: str, *points: Point) -> None:
        if not self._stage().checks:
            self.test("", "")
        mark = Mark(kind, str(role), tuple(map(_vec, points)), str(label))
        self._stage().checks[-1].marks.append(mark)


def close_trace(trace: FullTrace) -> None:
    """Note where the latest stage has left the ball."""
    trace.end = trace._ball.frozen()
    if trace.stages:
        trace.stages[-1].ball = trace.end


def _vec(point: Point) -> Vec:
    return Vec(float(point[0]), float(point[1]))


def _value(value: Any) -> Value:
    if value is None:
        return None
    return _vec(value) if hasattr(value, "__len__") else float(value)
