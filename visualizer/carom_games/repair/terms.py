"""Learn how one line can write the ball's edges, its velocity, and the edges of what it struck.

The runtime lists every number in the line's scope, for several hits. A variable stands for an edge
only if it has that edge's value in all of them. Names only decide between equals.
"""

import math
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property
from itertools import product, takewhile
from typing import NamedTuple

from carom_games.boxes import read
from carom_games.layout import Ref
from carom_games.parts.words import suggests, words
from carom_games.patches import CannotSpell, Expr, Name, op
from carom_games.repair.sums import Sum
from carom_games.repair.tracing import Ran
from carom_games.shots.rig import Rig

_ROUNDING, _EXACT, _VARIES = 1.01, 0.51, 2.5
_EDGES = ("left", "right", "top", "bottom", "centerx", "centery")
_LENGTHS = (r"w(idth)?|[a-z]w|len(gth)?", r"h(eight)?|[a-z]h|thickness")
_ROLES = ("ball", "brick", "paddle")
Boxes = Sequence[Sequence[float]]
"""For each hit, a centre and a size."""


class Span(NamedTuple):
    """A thing along one axis."""

    low: Sum
    centre: Sum
    high: Sum
    half: Sum
    names: frozenset[str]
    """Every variable that says where it is."""

    def edge(self, way: int) -> Sum:
        return self.high if way > 0 else self.low

    def moved(self, by: Sum) -> "Span":
        return self._replace(low=self.low + by, centre=self.centre + by, high=self.high + by)


def holder_of(text: str) -> str:
    """
    >>> [holder_of(name) for name in ("ball.rect.x", "b['x']", "ball.xcor()", "x")]
    ['ball.rect', 'b', 'ball', '']
    """
    found = re.fullmatch(r"(.*)(\.\w+(\(\))?|\[[^\[\]]+\])", text)
    return found[1] if found else ""


def _steps_of(text: str) -> list[str]:
    """Split a variable's name. A vector's `.x` is its `[0]`.

    >>> _steps_of("ball.speed.y"), _steps_of("ball['speed'][1]")
    (['ball', 'speed', '1'], ['ball', 'speed', '1'])
    """
    return [{"x": "0", "y": "1"}.get(step, step) for step in re.findall(r"\w+", text)]


def _twin(text: str) -> str:
    return text.translate(str.maketrans("xyXY", "yxYX"))


class Terms:
    """Of one line. A method raises `CannotSpell` if the line has no way to write that."""

    def __init__(
        self,
        rig: Rig,
        runs: Sequence[Ran],
        near: Collection[str] = (),
        hidden: Collection[str] = (),
    ) -> None:
        """`near` are the variables that the tests around the line read. `hidden` are not used."""
        self._rig, self._runs = rig, [ran for ran in runs if ran.scope]
        scopes = [ran.scope for ran in runs if ran.scope]
        if not scopes:
            raise CannotSpell("its variables could not be read")
        self._values = {
            text: [scope.numbers[text] for scope in scopes]
            for text in scopes[0].numbers
            if all(text in scope.numbers for scope in scopes)
            and not any(
                text == name or text.startswith((name + ".", name + "[")) for name in hidden
            )
        }
        self.boxes, self._near = set(scopes[0].boxes), set(near)
        self._velocities = [ran.start.velocity for ran in self._runs]
        self._matches = cache(self._find_matches)
        assert rig.shooter.ball.layout.velocity
        self._speeds = rig.shooter.ball.layout.velocity

    # Places

    @cached_property
    def ball(self) -> tuple[Span, Span]:
        return self._spans("ball", [ran.start.box for ran in self._runs], ())

    @cached_property
    def thing(self) -> tuple[Span, Span]:
        """What was struck."""
        taken, error = self.ball[0].names | self.ball[1].names, CannotSpell("nothing was struck")
        for boxes in zip(*(ran.hit.targets for ran in self._runs), strict=False):
            try:
                return self._spans(self._runs[0].hit.shot.surface, boxes, taken)
            except CannotSpell as why:
                error = why
        raise error

    def _find_matches(self, wanted: tuple[float, ...], margin: float) -> list[str]:
        def fits(values: list[float]) -> bool:
            return all(abs(a - b) <= margin for a, b in zip(values, wanted, strict=True))

        return [text for text, values in self._values.items() if fits(values)]

    def _spans(self, role: str, boxes: Boxes, taken: Collection[str]) -> tuple[Span, Span]:
        varies = [max(b[a] for b in boxes) - min(b[a] for b in boxes) > _VARIES for a in (0, 1)]
        found: dict[int, dict[int, list[str]]] = {}
        known: list[str] = []
        for axis in sorted((0, 1), key=lambda axis: not varies[axis]):
            margin, found[axis] = _ROUNDING if varies[axis] or role == "ball" else _EXACT, {}
            for side in (0, -1, 1):
                wanted = tuple(box[axis] + side * box[2 + axis] / 2 for box in boxes)
                texts = [t for t in self._matches(wanted, margin) if t not in taken]
                texts = [t for t in texts if not suggests("old", t)]
                # A value that never changes may be equal by chance.
                found[axis][side] = texts if varies[axis] else self._related(texts, axis, known)
            known += [text for texts in found[axis].values() for text in texts]
        x, y = (self._span(role, axis, boxes, found[axis], varies[axis]) for axis in (0, 1))
        return x, y

    def _related(self, texts: list[str], axis: int, known: list[str]) -> list[str]:
        holders, twins = set(map(holder_of, known)) - {""}, set(map(_twin, known))
        placed = [text for text in texts if not suggests("size", text[len(holder_of(text)) :])]
        close = [text for text in placed if holder_of(text) in holders or text in twins]
        near = [text for text in placed if {text, holder_of(text)} & self._near]
        return close or [text for text in near if not (holders and holder_of(text))]

    def _span(
        self, role: str, axis: int, boxes: Boxes, found: dict[int, list[str]], varies: bool
    ) -> Span:
        names = [text for texts in found.values() for text in texts]
        if not names and (varies or role != "paddle"):
            raise CannotSpell(f"no variable there holds the {role}'s place")
        holders = list(map(holder_of, names))

        def rank(holder: str) -> tuple[object, ...]:
            is_near = any(
                {holder, text} & self._near for text in names if holder_of(text) == holder
            )
            sides = sum(any(holder_of(t) == holder for t in texts) for texts in found.values())
            return (
                "(" in holder,
                holder not in self.boxes,
                not is_near,
                -sides,
                holders.index(holder),
            )

        holder = min(holders, key=rank, default="")
        edges = {
            side: Sum.of(Name(min(own, key=self._rank_edge)))
            for side, texts in found.items()
            if (own := [text for text in texts if holder_of(text) == holder])
        } or {0: Sum(constant=boxes[0][axis])}
        half = self._half(role, axis, boxes, holder, edges)
        anchor = next(iter(edges))
        low, centre, high = (
            edges.get(n) or edges[anchor] + half * (n - anchor) for n in (-1, 0, 1)
        )
        return Span(low, centre, high, half, frozenset(names))

    def _rank_edge(self, text: str) -> tuple[object, ...]:
        return text.rpartition(".")[2] not in _EDGES, text not in self._near, len(text)

    def _half(self, role: str, axis: int, boxes: Boxes, holder: str, edges: dict[int, Sum]) -> Sum:
        sizes, options = tuple(box[2 + axis] for box in boxes), []
        for share, pattern in (
            (0.5, f"{_LENGTHS[axis]}|size|diameter"),
            (1.0, "r|rad|radius|half"),
        ):
            for text in self._matches(tuple(size * 0.5 / share for size in sizes), 0.01):
                owner, parts = holder_of(text), words(text[len(holder_of(text)) :])
                is_own = bool(owner) and (holder + ".").startswith((owner + ".", owner + "["))
                is_of_another = any(suggests(r, text) for r in _ROLES if r != role)
                fits = is_own or (not is_of_another and (not owner or suggests(role, text)))
                is_size = any(re.fullmatch(pattern, word) for word in parts)
                if fits and is_size and (is_own or role == "ball" or share < 1):
                    options.append((not is_own, text not in self._near, len(text), text, share))
        if options:
            return Sum.of(Name(min(options)[3]), min(options)[4])
        if -1 in edges and 1 in edges:
            return (edges[1] - edges[-1]) * 0.5
        bricks = self._rig.field(self._rig.settle).bricks if role == "brick" else []
        kinds = {brick.kind for brick in bricks if brick.box == boxes[0]}
        is_resized = role in self._runs[0].hit.resized
        if is_resized or len({*sizes, *(b.box[2 + axis] for b in bricks if b.kind in kinds)}) > 1:
            raise CannotSpell(f"no variable there holds the {role}'s size")
        return Sum(constant=sizes[0] / 2)

    def middle(self, axis: int) -> Sum:
        """Write the middle of the field."""
        at = self._rig.field(self._rig.settle).arena.centre[axis]
        for text in self._matches((2.0 * at,) * len(self._runs), 0.01) if at else ():
            if any(re.fullmatch(_LENGTHS[axis], word) for word in words(text)[-1:]):
                return Sum.of(Name(text), 0.5)
        return Sum(constant=round(at))

    # Motion

    def _variable(self, ref: Ref) -> Name:
        """Find the line's name for one of the layout's variables. It has its value and its name."""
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

        texts = list(filter(likeness, self._matches(tuple(read(s, ref) for s in states), 1e-9)))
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
        return self._variable(speed.value), _sign(speed.scale * factor)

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
