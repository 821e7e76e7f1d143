"""Learn which pairs of a line's variables are vectors, and which of them a cure needs.

As in `places`, a pair counts only if it has the right value in every hit. Names decide between
equals.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

from carom.geometry import Vec
from carom_games.parts.words import suggests
from carom_games.patches import CannotSpell, Expr, Name, op
from carom_games.repair.places import holder_of
from carom_games.repair.tracing import Ran

_PARALLEL = 0.02
"""In radians. A normal that was measured is no truer than this."""
_ROUNDING = 1.01
_MOST_POINTS = 12


class Vector(NamedTuple):
    x: Expr
    y: Expr
    values: tuple[Vec, ...]
    """One for each hit."""

    def minus(self, other: "Vector") -> "Vector":
        values = tuple(a - b for a, b in zip(self.values, other.values, strict=True))
        return Vector(op("-", self.x, other.x), op("-", self.y, other.y), values)

    def dot(self, other: "Vector") -> Expr:
        return op("+", op("*", self.x, other.x), op("*", self.y, other.y))

    @property
    def texts(self) -> list[str]:
        return [part.text for part in (self.x, self.y) if isinstance(part, Name)]

    @property
    def is_unit(self) -> bool:
        return all(abs(value.length - 1) < 1e-6 for value in self.values)

    def lies_along(self, directions: Sequence[Vec]) -> bool:
        return all(
            value.length > 1e-9 and abs(value.unit().cross(direction.unit())) < _PARALLEL
            for value, direction in zip(self.values, directions, strict=True)
        )


def _y_names(text: str) -> Iterator[str]:
    """Yield the names that may be the y to this x.

    >>> list(_y_names("box.vx")), list(_y_names("wall[0]"))
    (['boy.vx', 'box.vy'], ['wall[1]'])
    """
    swaps = {"x": "y", "X": "Y", "[0]": "[1]", "[2]": "[3]"}
    for found in re.finditer(r"[xX]|\[[02]\]$", text):
        yield text[: found.start()] + swaps[found[0]] + text[found.end() :]


class Vectors:
    """Of one line. A method raises `CannotSpell` if the line has no way to write that."""

    def __init__(self, runs: Sequence[Ran]) -> None:
        self._runs = [ran for ran in runs if ran.scope]
        scopes = [ran.scope.numbers for ran in runs if ran.scope]
        if not scopes:
            raise CannotSpell("its variables could not be read")
        texts = [text for text in scopes[0] if all(text in scope for scope in scopes)]
        known = set(texts)
        pairs = [
            Vector(Name(x), Name(y), tuple(Vec(scope[x], scope[y]) for scope in scopes))
            for x in texts
            for y in _y_names(x)
            if y in known
        ]
        node = runs[0].node
        around = (node, *(n for n in node.ancestors() if n.kind != "function"))
        used = [{*n.reads, *n.assigns} for n in around]
        used.append({t for ran in runs[0].hit.lines for t in (*ran.node.reads, *ran.node.assigns)})

        def remoteness(pair: Vector) -> tuple[int, bool]:
            names = {*pair.texts, holder_of(pair.texts[0])}
            level = next((n for n, own in enumerate(used) if names & own), len(used))
            is_spelled_so = any(set(pair.texts) & own for own in used)
            return level, not is_spelled_so and pair.texts[0].endswith("]")

        self._pairs = sorted(pairs, key=remoteness)
        self._used = [pair for pair in self._pairs if remoteness(pair)[0] < len(used)]

    def velocity(self) -> Vector:
        """Find the ball's velocity, in whatever units the game has."""
        wanted = [Vec(*ran.start.velocity) for ran in self._runs]
        found = [pair for pair in self._pairs if pair.lies_along(wanted)]
        turns = (ran for run in self._runs for ran in run.hit.lines if ran.pushes)
        written = {text for ran in turns for text in ran.node.assigns}

        def rank(pair: Vector) -> tuple[bool, bool, bool]:
            text = pair.texts[0]
            is_written = bool({text, holder_of(text)} & written)
            return suggests("old", text), not is_written, not suggests("velocity", text)

        if not found:
            raise CannotSpell("no variables there hold the ball's velocity")
        return min(found, key=rank)

    def place(self) -> Vector:
        """Find the ball's centre, or else its least corner."""
        for corner in (0, 0.5):
            boxes = (ran.start.box for ran in self._runs)
            wanted = [Vec(x - corner * wide, y - corner * high) for x, y, wide, high in boxes]
            for pair in self._pairs:
                if all(
                    (a - b).length <= _ROUNDING for a, b in zip(pair.values, wanted, strict=True)
                ):
                    return pair
        raise CannotSpell("no variables there hold the ball's place")

    def normals(self, wanted: Sequence[Vec]) -> Iterator[Vector]:
        """Yield ways to write a vector along these normals, of any length, the plainest first."""
        velocity, edges = self.velocity(), [normal.perpendicular() for normal in wanted]
        named = [pair for pair in self._pairs if pair.values != velocity.values]
        yield from sorted((p for p in named if p.lies_along(wanted)), key=lambda p: not p.is_unit)
        for edge in (pair for pair in named if pair.lies_along(edges)):
            yield Vector(op("-", edge.y), edge.x, tuple(v.perpendicular() for v in edge.values))
        points = {p.values: p for p in reversed(self._used) if p.values != velocity.values}
        nearest = [pair for pair in self._used if points.get(pair.values) is pair][:_MOST_POINTS]
        for a, b in permutations(nearest, 2):
            if (step := a.minus(b)).lies_along(wanted):
                yield step
            elif step.lies_along(edges):
                turned = tuple(value.perpendicular() for value in step.values)
                yield Vector(op("-", b.y, a.y), step.x, turned)

    def other_ball(self) -> tuple[Vector, Vector]:
        """Find the place and the velocity of the ball that it touches, which are named alike."""
        place, velocity = self.place(), self.velocity()
        reach = 1.5 * max(self._runs[0].start.box[2:])
        by_name = {pair.texts[0]: pair for pair in self._pairs}
        for other in self._pairs:
            if all(1e-9 < gap.length < reach for gap in other.minus(place).values):
                for text in _renamed_alike(place.texts[0], other.texts[0], velocity.texts[0]):
                    if text in by_name:
                        return other, by_name[text]
        raise CannotSpell("no variables there hold the other ball")


def _renamed_alike(old: str, new: str, text: str) -> Iterator[str]:
    """Yield `text`, changed in the way that makes `new` of `old`.

    >>> [*_renamed_alike("a.pos.x", "b.pos.x", "a.vel.x"), *_renamed_alike("x1", "x2", "v1")]
    ['b.vel.x', 'v2']
    """
    while old and new and old[-1] == new[-1]:
        old, new = old[:-1], new[:-1]
    while len(old) > 1 and len(new) > 1 and old[0] == new[0]:
        old, new = old[1:], new[1:]
    for found in re.finditer(re.escape(old), text):
        yield text[: found.start()] + new + text[found.end() :]
