"""Say how a measured outline differs from what is drawn.

Here a length is along a thing's side or across it, and is measured from the thing's centre.
"""

import math
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

from carom.geometry import Vec
from carom.run.measured import Form
from carom.wording import number, side_name
from carom_games.shots.field import on_axes
from carom_games.shots.probing import Edge

_ON_A_CIRCLE = 0.4
"""The share of an outline's points that make it a circle. The rest may be cut off straight."""
_ENOUGH_COLUMNS, _RADII, _LONG = 9, 12, 1.5
_FITS = 0.75
"""Pixels by which a measured point may miss a shape."""


class Column(NamedTuple):
    along: float
    front: Edge
    back: Edge
    """Each grows away from the centre."""


@dataclass(frozen=True)
class Scan:
    """Where the ball's centre is solid about one thing."""

    columns: list[Column]
    ends: tuple[Edge, Edge]
    """Toward less, and toward more. Each grows away from the centre."""
    error: float


@dataclass(frozen=True)
class Drawn:
    name: str
    """"the paddle" or "a brick"."""
    half: Vec
    ball: Vec
    """These two are half its size, and half the ball's: along, and across."""
    across: int
    front: int
    """The sign of the way that its front looks."""
    is_round: bool
    y_up: bool


class Hitbox(NamedTuple):
    form: Form
    fact: str = ""
    margin: float = 0.0
    """How much larger than drawn it is, where that is too little to matter."""
    is_ball_round: bool | None = None
    is_harmless: bool = False
    rounding: tuple[float, float] | None = None
    """As `find_rounding` gives it."""


def describe(scan: Scan, drawn: Drawn) -> Hitbox:
    radius, columns = min(drawn.ball), scan.columns
    if not drawn.is_round and (rounding := find_rounding(scan, drawn)):
        return Hitbox("whole", is_ball_round=True, rounding=rounding)
    allowed = max(scan.error, radius / 2)
    less, more = (end.at for end in scan.ends)
    flat = [c for c in columns if radius + 1 - less <= c.along <= more - radius - 1]
    flat = flat or [columns[len(columns) // 2]]
    fronts, backs = [c.front for c in flat], [c.back for c in flat]
    # Nothing comes at a paddle from behind, so its back may be anywhere.
    is_paddle = drawn.name != "a brick"
    edges = (*scan.ends, _middle(fronts), _middle(backs))
    halves = (drawn.half.x, drawn.half.x, drawn.half.y, drawn.half.y)
    growth = [e.at - half if e.is_sure else None for e, half in zip(edges, halves, strict=True)]
    whole = (drawn.ball.x, drawn.ball.x, drawn.ball.y, drawn.ball.y)
    is_box = all(_is_level(side, allowed) for side in (fronts, *[backs] * (not is_paddle)))
    has_back = not is_paddle or (growth[3] is not None and growth[3] < whole[3] + allowed)
    limit, corners = _find_circle(scan), _has_round_corners(scan, edges[2].at, radius)
    if drawn.is_round and limit and abs(limit - drawn.half.x - radius) <= allowed:
        return Hitbox("whole")
    if is_box and _misfit(growth[: 4 - is_paddle], whole) <= allowed:
        excess = max(
            g - w for g, w in zip([0.0, *growth[:3]], (0, *whole), strict=False) if g is not None
        )
        excess = min(excess, radius / 2) if excess > scan.error - 1 else 0.0
        if is_paddle and growth[3] is not None and growth[3] < -allowed:
            depth = number(round(edges[2].at + edges[3].at))
            fact = f"Only a strip of {depth} px at the front of {drawn.name} is tested."
            return Hitbox("other-size", fact, excess, corners, is_harmless=True)
        return Hitbox("whole", "", excess, corners)
    if limit:
        return Hitbox(
            "centre-distance",
            f"The test is a distance between centres: the ball turns within {number(round(limit))} "
            f"px of the middle of {drawn.name}, which is drawn {_size(drawn.half * 2, drawn)}.",
        )
    if not is_box:
        return Hitbox("unknown")
    hitbox = _other_box([*growth[:3], growth[3] if has_back else None], drawn, allowed)
    return hitbox._replace(is_ball_round=corners) if hitbox.form == "other-size" else hitbox


def find_rounding(scan: Scan, drawn: Drawn) -> tuple[float, float] | None:
    """Fit round corners to a long thing. Give their radius, and what they add to each end.

    A capsule that is drawn as a thick line is longer than that line, by its caps.
    """
    half, ball = drawn.half, min(drawn.ball)
    points = [(c.along, c.front.at) for c in scan.columns if c.front.is_sure]
    ends = [end.at - half.x - ball for end in scan.ends if end.is_sure]
    if len(points) < _ENOUGH_COLUMNS or len(ends) < 2 or half.x < _LONG * half.y:
        return None
    caps = min(0.0, half.y, key=lambda length: abs(length - sum(ends) / 2))

    def misfit(radius: float) -> float:
        core = Vec(half.x + caps, half.y) - (radius, radius)
        gaps = (math.hypot(max(0, abs(x) - core.x), max(0, y - core.y)) for x, y in points)
        return max(abs(gap - radius - ball) for gap in gaps)

    radius = min((half.y * n / _RADII for n in range(_RADII + 1)), key=misfit)
    radius = half.y if misfit(half.y) <= misfit(radius) + _FITS / 4 else radius
    is_plainly_round = misfit(0.0) > max(_FITS, 2 * misfit(radius))
    fits = misfit(radius) <= _FITS + scan.error - 1.5
    return (round(radius, 2), caps) if fits and is_plainly_round else None


def _middle(edges: list[Edge]) -> Edge:
    sure = [edge.at for edge in edges if edge.is_sure]
    return Edge(median(sure or [edge.at for edge in edges]), bool(sure))


def _is_level(edges: list[Edge], allowed: float) -> bool:
    middle = _middle(edges).at
    return all(abs(edge.at - middle) <= allowed for edge in edges if edge.is_sure)


def _errors(growth: list[float | None], wanted: tuple[float, ...]) -> list[float]:
    return [abs(got - want) for got, want in zip(growth, wanted, strict=False) if got is not None]


def _misfit(growth: list[float | None], wanted: tuple[float, ...]) -> float:
    return max(_errors(growth, wanted), default=0.0)


def _moved_by(point: tuple[int, int], ball: Vec) -> tuple[float, ...]:
    along, across = point[0] * ball.x, point[1] * ball.y
    return along, -along, -across, across


def _find_circle(scan: Scan) -> float | None:
    """Give its radius. A test of x or y beside the distance may cut off its front or its back."""
    fronts = [(c.along, c.front.at) for c in scan.columns if c.front.is_sure]
    sides = fronts, [(c.along, c.back.at) for c in scan.columns if c.back.is_sure]
    distances = [math.hypot(*point) for side in sides for point in side]
    least = max(distances, default=0.0) - scan.error
    on_it = [point for side in sides for point in side if math.hypot(*point) >= least]
    cuts = ([Edge(y, True) for x, y in side if (x, y) not in on_it] for side in sides)
    if len(on_it) < max(3, _ON_A_CIRCLE * len(distances)):
        return None
    # A thin box has all its far points at its ends, too.
    depths = [abs(y) for _, y in on_it]
    is_curved = max(depths) - min(depths) > least / 4
    is_round = is_curved and all(_is_level(cut, scan.error / 2) for cut in cuts if cut)
    return median(math.hypot(*point) for point in on_it) if is_round else None


def _has_round_corners(scan: Scan, front: float, radius: float) -> bool | None:
    """At the very end of a face, a round ball comes further in than a square one."""
    if radius < 3 or scan.error > 3 or not all(end.is_sure for end in scan.ends):
        return None
    return all(front - c.front.at > radius / 4 for c in (scan.columns[0], scan.columns[-1]))


def _other_box(growth: list[float | None], drawn: Drawn, allowed: float) -> Hitbox:
    ball, name = drawn.ball, drawn.name
    # If one point of the ball is tested, the outline is the drawn box, moved the other way.
    points = [(along, across) for along in (0, -1, 1) for across in (0, 1, -1)]
    along, across = min(points, key=lambda p: sum(_errors(growth, _moved_by(p, ball))))
    is_the_front = across == -1 and name != "a brick"
    wanted = _moved_by((along, across), ball)
    if _misfit(growth, wanted) <= allowed and not (is_the_front and not along):
        point = _point_name(on_axes(drawn.across, across * drawn.front, along), drawn.y_up)
        form: Form = "corner-only" if along or across else "centre-only"
        return Hitbox(form, f"Only {point} is tested against {name}.")
    if _misfit(growth[:3], (*wanted[:2], ball.y)) <= allowed:
        point = _point_name(on_axes(drawn.across, 0, along), drawn.y_up)
        return Hitbox("misses-the-ends", f"Along the length of {name}, only {point} is tested.")
    less, more, front, back = (ball[n // 2] if g is None else g for n, g in enumerate(growth))
    size = Vec(less + more, front + back) + drawn.half * 2 - ball * 2
    size = Vec(
        *(2 * h if abs(n - 2 * h) <= allowed else n for n, h in zip(size, drawn.half, strict=True))
    )
    is_drawn = f"{name[0].upper()}{name[1:]} is drawn {_size(drawn.half * 2, drawn)}"
    if min(size) < 0.5:
        area = _size(size + ball * 2, drawn)
        return Hitbox("other-size", f"{is_drawn}, and turns only a ball whose centre is in {area}.")
    shift_by = on_axes(drawn.across, drawn.front * (front - back) / 2, (more - less) / 2)
    if size == drawn.half * 2 and shift_by.length <= allowed:
        return Hitbox("whole")
    fact = f"{is_drawn}, and tested as {_size(size, drawn)}"
    if shift_by.length > allowed:
        fact += f", moved by ({round(shift_by.x)}, {round(shift_by.y)})"
    return Hitbox("other-size", fact + ".")


def _size(size: Vec, drawn: Drawn) -> str:
    width, height = on_axes(drawn.across, size.y, size.x)
    return f"{round(width)} × {round(height)}"


def _point_name(way: Vec, y_up: bool) -> str:
    """
    >>> [_point_name(Vec(*way), False) for way in ((0, 0), (-1, -1), (0, 1))]
    ["the ball's centre", "the ball's top-left corner", "the middle of the ball's bottom edge"]
    """
    sides = [side_name("top" if way.y < 0 else "bottom", y_up)] if way.y else []
    sides += ["left" if way.x < 0 else "right"] if way.x else []
    if len(sides) == 1:
        return f"the middle of the ball's {sides[0]} edge"
    return f"the ball's {'-'.join(sides)} corner" if sides else "the ball's centre"
