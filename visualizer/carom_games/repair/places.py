"""Learn how one line can write the ball's edges, and the edges of what it struck.

The runtime lists every number in the line's scope, for several hits. A variable stands for an edge
only if it has that edge's value in all of them. Names only decide between equals.
"""

import re
from collections.abc import Collection, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from carom_games.parts.words import suggests, words
from carom_games.patches import CannotSpell, Name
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
    found = re.fullmatch(r"(.*)(\.[#$\w]+(\(\))?|\[[^\[\]]+\])", text)
    return found[1] if found else ""


def _twin(text: str) -> str:
    return text.translate(str.maketrans("xyXY", "yxYX"))


class Places:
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
        self._matches = cache(self._find_matches)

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

    def in_order(self, names: Collection[str]) -> list[str]:
        """Sort them as the runtime does: the line's own variables before the global ones."""
        return [text for text in self._values if text in names]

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
