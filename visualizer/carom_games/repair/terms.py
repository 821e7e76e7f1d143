"""Learn how one line can write the ball's velocity and its step, as well as its place."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import product, takewhile
from typing import NamedTuple

from carom_games.boxes import read
from carom_games.layout import Ref, Speed
from carom_games.parts.words import suggests
from carom_games.patches import CannotSpell, Expr, Name, op
from carom_games.repair.places import Places
from carom_games.repair.sums import Sum


def _steps_of(text: str) -> list[str]:
    """Split a variable's name. A vector's `.x` is its `[0]`.

    >>> _steps_of("ball.speed.y"), _steps_of("ball['speed'][1]")
    (['ball', 'speed', '1'], ['ball', 'speed', '1'])
    """
    return [{"x": "0", "y": "1"}.get(step, step) for step in re.findall(r"\w+", text)]


class Terms(Places):
    """All that a cure can write at one line."""

    @cached_property
    def _velocities(self) -> list[tuple[float, float]]:
        return [ran.start.velocity for ran in self._runs]

    @cached_property
    def _speeds(self) -> tuple[Speed, Speed]:
        speeds = self._rig.shooter.ball.layout.velocity
        assert speeds
        return speeds

    def _variable(self, ref: Ref, values: Sequence[float] = ()) -> Name:
        """Find the line's name for one of the layout's variables. It has its value and its name.

        `values` are those at the line, if they are no longer those of the frame's start.
        """
        states = [ran.hit.fired.effects.states[ran.hit.frame] for ran in self._runs]
        info = states[0][ref[0]].info
        own = _steps_of(ref[1] if info.kind == "names" else info.name + ref[1])
        lines = self._runs[0].hit.lines
        used = {
            text[-2:]
            for ran in lines
            for text in (*ran.node.reads, *ran.node.assigns)
            if _steps_of(text)[-2:-1] == own[-2:-1]
        }

        def likeness(text: str) -> int:
            pairs = zip(reversed(_steps_of(text)), reversed(own), strict=False)
            same = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
            is_named = same > (own[-1] in "01") or (same and suggests("velocity", text))
            is_named = is_named or (same and self._is_the_balls(text) and text[-1] != "]")
            return same if is_named and not suggests("old", text) else 0

        values = values or [read(state, ref) for state in states]
        texts = list(filter(likeness, self._matches(tuple(values), 1e-9)))
        if not texts:
            raise CannotSpell("no variable there holds the ball's velocity")
        is_dotted = bool(used & {".x", ".y"})
        return Name(
            min(texts, key=lambda t: (not self._is_the_balls(t), (t[-1] == "]") == is_dotted))
        )

    def _is_the_balls(self, text: str) -> bool:
        with suppress(CannotSpell):
            return any(_steps_of(name)[0] == _steps_of(text)[0] for name in self.ball[0].names)
        return False

    def velocity(self, axis: int) -> tuple[Name, int]:
        """Give the variable that steers the ball on an axis, and its sign toward more."""
        speed = self._speeds[axis]
        if speed.form in ("cos", "sin"):
            raise CannotSpell("no variable there holds the ball's angle")
        first = self._runs[0].hit
        factor = (
            read(first.fired.effects.states[first.frame], speed.factor) if speed.factor else 1.0
        )
        unit = speed.scale * factor
        falls = unit and self._rig.shooter.layout.gravity and speed.form == "plain"
        values = [velocity[axis] / unit for velocity in self._velocities] if falls else ()
        return self._variable(speed.value, values), _sign(unit)

    def is_flag(self, axis: int) -> bool:
        return self._speeds[axis].form == "flag"

    @cached_property
    def angle(self) -> "Angle | None":
        """Find the variable that holds the ball's direction, if it has no parts of a velocity."""
        with suppress(CannotSpell):
            self.velocity(0)
            return None
        return next(self._angles(), None)

    def _angles(self) -> Iterator["Angle"]:
        units = [
            (x / (math.hypot(x, y) or 1), y / (math.hypot(x, y) or 1)) for x, y in self._velocities
        ]
        texts = [text for text in self._values if suggests("angle", text)]
        for text, half_turn in ((text, half) for text in texts for half in (180.0, math.pi)):
            angles = [value * math.pi / half_turn for value in self._values[text]]
            for forms in (("cos", "sin"), ("sin", "cos")):
                parts = [[getattr(math, form)(angle) for form in forms] for angle in angles]
                for signs in ((1, 1), (1, -1), (-1, 1), (-1, -1)):
                    pairs = zip(parts, units, strict=True)
                    if all(abs(p[a] * signs[a] - u[a]) < 0.01 for p, u in pairs for a in (0, 1)):
                        yield Angle(Name(text), half_turn, forms, signs)

    def heading(self, axis: int) -> Sum:
        """Write a value that has the sign of the ball's motion along an axis."""
        if self.angle:
            return self.angle.part(axis)
        name, sign = self.velocity(axis)
        return (Sum.of(name, 2) - Sum(constant=1) if self.is_flag(axis) else Sum.of(name)) * sign

    def goes(self, axis: int, way: int) -> Expr:
        """Write the test that the ball moves this way."""
        (term, factor), *_ = self.heading(axis).terms
        if not self.angle and self.is_flag(axis):
            return term if factor * way > 0 else op("not", term)
        return op(">" if factor * way > 0 else "<", term, 0.0)

    def direction(self) -> tuple[Sum, Sum]:
        """Write two values that are in proportion to the velocity."""
        x, y = self.heading(0), self.heading(1)
        if self.angle or len({round(ratio, 6) for a in (0, 1) for ratio in self._ratios(a)}) == 1:
            return x, y
        speeds = self._speeds
        is_alike = speeds[0].factor == speeds[1].factor and abs(speeds[0].scale) == abs(
            speeds[1].scale
        )
        return (x, y) if is_alike else (self.step(0), self.step(1))

    def _ratios(self, axis: int) -> list[float]:
        """For each hit, divide a step by the `heading`. NaN where that tells nothing."""
        if self.angle:
            return [math.hypot(*velocity) * self._rig.pace for velocity in self._velocities]
        values = self._values[self.velocity(axis)[0].text]
        sizes = [1.0 if self.is_flag(axis) else abs(value) for value in values]
        pairs = zip(self._velocities, sizes, strict=True)
        return [abs(v[axis]) * self._rig.pace / size if size else math.nan for v, size in pairs]

    def step(self, axis: int) -> Sum:
        """Write how far the ball moves along an axis in one step."""
        heading, ratios, own = self.heading(axis), self._ratios(axis), self._speeds[axis].factor
        times = [text for text in self._values if suggests("time", text)]
        speeds = [
            t for t in self._values if "speed" in t.lower() and Name(t) not in dict(heading.terms)
        ]
        speeds = [self._variable(own).text] if own else speeds
        options: list[tuple[str, ...]] = [] if own else [(), *((text,) for text in times)]
        for factors in (*options, *((text,) for text in speeds), *product(speeds, times)):
            values = (
                math.prod(self._values[text][n] for text in factors) for n in range(len(ratios))
            )
            # A clock gives 16 ms and 17 ms in turn.
            margin = 0.07 if set(factors) & set(times) else 0.03
            if not any(abs(a - b) > margin * b for a, b in zip(values, ratios, strict=True)):
                term, sign = (heading.expr, 1.0) if heading.constant else heading.terms[0]
                return Sum.of(op("*", term, *map(Name, factors)) if factors else term, sign)
        raise CannotSpell("no variable there holds the length of a step")


class Angle(NamedTuple):
    name: Name
    half_turn: float
    forms: tuple[str, str]
    """For x and for y: "cos" or "sin"."""
    signs: tuple[int, int]

    def part(self, axis: int) -> Sum:
        radians = op("radians", self.name) if self.half_turn == 180 else self.name
        return Sum.of(op(self.forms[axis], radians), self.signs[axis])

    def mirrored(self, axis: int) -> Expr:
        """Write the angle with this axis reversed."""
        is_cos = self.forms[axis] == "cos"
        if self.half_turn == 180:
            return op("%", op("-", 180.0 if is_cos else 360.0, self.name), 360.0)
        return op("-", op("pi"), self.name) if is_cos else op("-", self.name)


def _sign(value: float) -> int:
    return (value > 0) - (value < 0)
