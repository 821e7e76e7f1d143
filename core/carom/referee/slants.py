"""Judge a turn among faces that may look any way.

A bounce changes the velocity only along the normal, whatever share of the speed it keeps. So the
change must lie along a normal that the ball met, or between two if it met both.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from carom.geometry import Vec
from carom.geometry.rounded_box import Convex
from carom.referee.records import Contact
from carom.referee.steps import BallStep
from carom.run.run import get_steps
from carom.tolerances import TOLERANCES

Verdict = tuple[list[Contact], list[Vec], Contact | None]
"""The faces that account for a turn, what is left of it, and any corner that it cut."""


class Normal(NamedTuple):
    """One that a game may find for a contact."""

    direction: Vec
    face: Contact
    join: Vec | None = None
    """Its corner, if that lies against another block, and so is no real corner."""


def on_slants(step: BallStep, contacts: list[Contact]) -> Verdict:
    """Judge the turn by the normals of these contacts."""
    normals = [normal for normal in find_normals(step, contacts) if normal.join is None]
    change = step.v1 - step.v0
    if used := _account_for(step, normals):
        left = [n for n in normals if not n.face.hidden and _is_turned_from(step, n)]
        return list(dict.fromkeys(normal.face for normal in (*used, *left))), [], None
    is_rough = get_steps(step.run).is_rough(step.frame, step.number)
    if is_rough and (away := [normal for normal in normals if change.dot(normal.direction) > 0]):
        return list(dict.fromkeys(normal.face for normal in away)), [], None
    for face in contacts:
        if not (face.hidden or face.is_flat or face.turns) and _clears_the_corner(step, face):
            return [face], [], face
    return [], [change.unit()], None


def find_normals(step: BallStep, contacts: list[Contact]) -> Iterator[Normal]:
    """Yield the normal at each first touch, and those at the places that a game may have tested."""
    probes = step.p0 + step.v0, step.p1, step.p0
    blocks = {b.id: b for b in (*(face.block for face in contacts), *step.near)}
    shapes = {
        name: [piece for at in step.places(block) for piece in at.grown_by(step.ball).pieces]
        for name, block in blocks.items()
    }
    for face in contacts:
        # By a later step the ball may be at another part of the block.
        if not face.hidden and face.step.tick >= step.tick - TOLERANCES.repeat:
            yield Normal(face.normal, face)
        pieces = shapes[face.block.id]
        others = [p for name, group in shapes.items() if name != face.block.id for p in group]
        is_concave = len(face.block.grown_by(step.ball).pieces) > 1
        for piece in pieces:
            beside = others + [other for other in pieces if is_concave and other is not piece]
            for probe in probes:
                gap = piece.distance(probe)
                # With its centre inside, the nearest way out may be any face.
                if -max(step.radius, piece.radius) < gap <= step.slack:
                    n = piece.outward(probe)
                    yield Normal(n, face, _join_at(step, face, probe - n * gap, n, beside))


def _join_at(
    step: BallStep, face: Contact, centre: Vec, n: Vec, beside: list[Convex]
) -> Vec | None:
    """Give the corner that a ball touches from `centre`, if it is then sunk in what adjoins it."""
    corner = centre + step.ball.reach(-n)
    adjoining = (piece for piece in beside if piece.distance(corner) <= step.slack - step.radius)
    is_sunk = any(piece.distance(centre) < -TOLERANCES.seam * step.radius for piece in adjoining)
    is_a_corner = is_sunk and not any(n.dot(side.normal) > 1 - 1e-9 for side in face.block.faces())
    return corner if is_a_corner else None


def _account_for(step: BallStep, normals: list[Normal]) -> list[Normal]:
    """Pick the one normal, or else the two, that the change of velocity comes from."""
    change = step.v1 - step.v0
    best = max(normals, key=lambda normal: change.dot(normal.direction), default=None)
    if best and abs(change.cross(best.direction)) <= step.touch < change.dot(best.direction):
        return [best]
    spans = [
        (a.direction.dot(b.direction), [a, b])
        for a, b in combinations(normals, 2)
        if _lies_between(change, a.direction, b.direction)
    ]
    if spans:
        return max(spans, key=lambda span: span[0])[1]
    return [normal for normal in normals if is_bounce_about(step, normal.direction)][:1]


def _lies_between(change: Vec, a: Vec, b: Vec) -> bool:
    span = a.cross(b)
    return abs(span) > 1e-6 and a.cross(change) * span >= 0 and change.cross(b) * span >= 0


def is_bounce_about(step: BallStep, n: Vec) -> bool:
    """Tell whether the turn is a bounce about `n`, by a game that may also change speed."""
    v0, v1 = step.v0, step.v1
    noise = TOLERANCES.unseen * v0.length + 2 * step.run.velocity_error
    # A game may nudge the angle at random, but then it does not flip just one axis.
    share = 0.0 if flipped_axis(step) else TOLERANCES.off_normal
    for change in (v1 - v0, v1.unit() * v0.length - v0):
        if change.dot(n) > 0 and abs(change.cross(n)) <= share * change.length + noise:
            return True
    # Friction takes from the speed along the face, and never adds to it or reverses it.
    is_slower = v1.length < (1 - TOLERANCES.unseen) * v0.length - step.gravity.length
    along = sorted((0.0, v0.cross(n)))
    is_rubbed = along[0] - noise <= v1.cross(n) <= along[1] + noise
    return is_slower and is_rubbed and v0.dot(n) < 0 <= v1.dot(n) + noise


def flipped_axis(step: BallStep) -> str:
    """Name the component that was reversed, if the other was left just as it was."""
    for axis, name in enumerate(("vx", "vy")):
        is_kept = abs(step.v1[1 - axis] - step.v0[1 - axis]) <= step.touch
        if is_kept and step.v0[axis] * step.v1[axis] < 0:
            return name
    return ""


def _is_turned_from(step: BallStep, normal: Normal) -> bool:
    n = normal.direction
    return (step.v0 - normal.face.block.velocity).dot(n) < 0 <= step.v1.dot(n)


def _clears_the_corner(step: BallStep, face: Contact) -> bool:
    """At a corner, a player accepts any turn away that keeps the ball's centre out of the block."""
    if (step.v1 - step.v0).dot(face.normal) <= 0:
        return False
    far = step.p1 + step.v1.unit() * 2 * step.ball.width
    depth = -face.block.grown_by(step.ball).least_distance(step.p1, far)
    return step.v1.dot(face.normal) >= 0 or depth < step.radius - step.slack
