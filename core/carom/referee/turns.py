"""Which faces account for a turn, and what of it is left over?"""

import math

from msgspec.structs import replace

from carom.geometry import Vec, rect_overlap
from carom.referee.contacts import near_misses
from carom.referee.records import Contact, Turn
from carom.referee.slants import Verdict, on_slants
from carom.referee.steps import BallStep
from carom.scene import Block
from carom.tolerances import TOLERANCES

_LEFT, _RIGHT, _UP, _DOWN = Vec(-1.0, 0.0), Vec(1.0, 0.0), Vec(0.0, -1.0), Vec(0.0, 1.0)


def classify_turn(step: BallStep, contacts: list[Contact], just_hit: set[str]) -> Turn:
    """`contacts` are the faces in the ball's way. Those that it only came near can explain a turn,
    but not make it a fault. `just_hit` are the blocks of a turn a moment ago.
    """
    if at_a_wall := _beyond_an_old_contact(step, contacts):
        return at_a_wall
    turn = _classify(step, contacts, [])
    if unmet := _faces_not_met(step, turn):
        # The game did handle a block in this frame, so a face still to come is no excuse.
        return _classify(step, [contact for contact in contacts if contact not in unmet], [])
    if turn.unexplained or not turn.bounced_off:
        near = near_misses(step, contacts)
        near = [replace(c, turns=1) if c.block.id in just_hit else c for c in near]
        return _classify(step, contacts, near)
    return turn


def _beyond_an_old_contact(step: BallStep, contacts: list[Contact]) -> Turn | None:
    """A ball that has ignored a block for long, and turns as it meets a wall, bounces off that."""
    old = [c for c in contacts if not c.turns and step.tick - c.step.tick > TOLERANCES.repeat]
    walls = (
        [replace(c, hidden=False) for c in contacts if c.block.wall and c not in old] if old else []
    )
    turn = _classify(step, walls, []) if walls else None
    return turn if turn and turn.bounced_off and not turn.unexplained else None


def _faces_not_met(step: BallStep, turn: Turn) -> list[Contact]:
    """A turn's faces, if the ball reached none of them, and broke a block that it did reach."""
    damaged = step.run.history.damaged.get(step.frame, ())
    broken = [c for c in turn.reached if c.t <= 1 and not c.hidden and c.block.id in damaged]
    is_turned_first = math.dist(step.p1, step.p0 + step.v1) <= step.slack
    ahead = [c for c in turn.bounced_off if c.step is step and c.t > (0 if is_turned_first else 1)]
    is_unmet = len(ahead) == len(turn.bounced_off) and not any(c in ahead for c in broken)
    return ahead if broken and is_unmet else []


def reversals(step: BallStep) -> list[Vec]:
    """For each component of the velocity that changes sign, the way that it now points."""
    (x0, y0), (x1, y1) = step.v0, step.v1
    ways = [_RIGHT if x1 > 0 else _LEFT] if x0 * x1 < 0 else []
    return [*ways, _DOWN if y1 > 0 else _UP] if y0 * y1 < 0 else ways


def ways_of(turn: Turn) -> list[Vec]:
    """List the directions in which the ball was reversed: the axes, or a slant's one normal."""
    step = turn.step
    return [(step.v1 - step.v0).unit()] if turn.is_slanted else reversals(step)


def is_seen(step: BallStep, way: Vec) -> bool:
    """Is that component large enough, before and after, for a player to see it reverse?"""
    least = max(TOLERANCES.unseen * step.v0.length, step.run.velocity_error)
    return min(-step.v0.dot(way), step.v1.dot(way)) > least


def _classify(step: BallStep, contacts: list[Contact], near: list[Contact]) -> Turn:
    faces = [contact for contact in contacts if not contact.hidden] + near
    is_slanted = any(contact.block.outline for contact in (*contacts, *near))
    verdict = _on_a_paddle(step, faces)
    if verdict is None and is_slanted:
        verdict = _among_slants(step, contacts, near)
    bounced_off, unexplained, corner = verdict or _on_faces(step, faces, near)
    reached = [c for c in contacts if c.t <= 1 or c in bounced_off] or contacts
    return Turn(step, bounced_off, reached, unexplained, corner, is_slanted=is_slanted)


def _among_slants(step: BallStep, contacts: list[Contact], near: list[Contact]) -> Verdict:
    """An upright block among them may still account for the turn, as it would alone."""
    verdict = on_slants(step, contacts + near)
    if verdict[1]:
        upright = [c for c in (*contacts, *near) if not (c.hidden or c.block.outline)]
        bounced_off, unexplained, corner = _on_faces(step, upright, near)
        if bounced_off and not unexplained:
            return bounced_off, [], corner
    return verdict


def _on_a_paddle(step: BallStep, faces: list[Contact]) -> Verdict | None:
    """A paddle steers, so any one turn back into play is right, on any of its faces."""
    for face in faces:
        is_first = face.turns == face.turns_off_others
        if face.block.paddle and _is_back_into_play(step, face, is_first):
            return [c for c in faces if c.block.id == face.block.id or _leaves(c, step)], [], None
    return None


def _on_faces(step: BallStep, faces: list[Contact], near: list[Contact]) -> Verdict:
    ways = reversals(step)
    bounced_off, explained, corner = [], set[Vec](), None
    for face in faces:
        is_approached = (step.v0 - face.block.velocity).dot(face.normal) < 0
        if not face.is_flat and is_approached and _is_reflection(step, face):
            explained.update(ways)
        elif (exits := _exits(step, face, faces)).intersection(ways) and _gets_clear(step, face):
            is_corner, leaves = len(exits) > 1, _leaves(face, step)
            explained.update(ways if is_corner and leaves and not face.turns else exits)
            if is_corner and not (face.is_flat and len(ways) == 1 and leaves):
                corner = corner or face
        elif not (is_approached and (_leaves(face, step) or _is_deflection(step, face, ways))):
            continue
        bounced_off.append(face)
    unexplained = [
        way for way in ways if way not in explained and (is_seen(step, way) or not bounced_off)
    ]
    if len(ways) == 1 and any(not at_corner(f) for f in bounced_off if f not in near):
        corner = None
    return bounced_off, unexplained, corner


def at_corner(contact: Contact) -> bool:
    if contact.block.outline:
        return not contact.is_flat
    return len({*_axes_of(contact.normal), *_overhang(contact.block, contact.centre)}) > 1


def _exits(step: BallStep, face: Contact, faces: list[Contact]) -> set[Vec]:
    """The ways along the axes by which a bounce may leave. Beside a corner there are two."""
    exits = set(_axes_of(face.normal))
    sideways = set(_overhang(face.block, face.centre))
    if not face.turns:
        sideways.update(_overhang(face.block, face.centre - step.v0.unit() * step.slack))
    for other in faces if len(sideways - exits) and face.is_flat else ():
        # Where the next block carries the face on, there is a seam and no corner.
        apart = -min(rect_overlap(other.block.rect, face.block.rect))
        if other.normal == face.normal and other.block.id != face.block.id and apart < step.radius:
            beside = other.block.rect.centre - face.block.rect.centre
            sideways = {way for way in sideways if way.dot(beside) <= 0}
    return exits | sideways


def _axes_of(normal: Vec) -> list[Vec]:
    x, y = normal
    ways = [_RIGHT if x > 0 else _LEFT] if abs(x) > 1e-9 else []
    return [*ways, _DOWN if y > 0 else _UP] if abs(y) > 1e-9 else ways


def _overhang(block: Block, centre: Vec) -> list[Vec]:
    """The ways in which the centre is beyond a block's ends."""
    if block.wall:
        return []
    x, y = centre[0] - block.x, centre[1] - block.y
    ways = [] if 0 < x < block.width else [_LEFT if x <= 0 else _RIGHT]
    return ways if 0 < y < block.height else [*ways, _UP if y <= 0 else _DOWN]


def _leaves(face: Contact, step: BallStep) -> bool:
    return step.v1.dot(face.normal) >= 0


def _is_reflection(step: BallStep, face: Contact) -> bool:
    """A true bounce changes v along the normal. A game finds that normal a little further in."""
    change = (step.v1 - step.v0).unit()
    is_slanted = bool(change.x and change.y)
    return is_slanted and _leaves(face, step) and change.dot(face.normal) > TOLERANCES.along_normal


def _is_deflection(step: BallStep, face: Contact, ways: list[Vec]) -> bool:
    """A glancing hit on a corner need reverse nothing. A small random turn is not one."""
    taken_off = (step.v1 - step.v0).dot(face.normal)
    is_real = taken_off > TOLERANCES.deflection * -step.v0.dot(face.normal)
    return is_real and not (ways or face.is_flat)


def _gets_clear(step: BallStep, face: Contact) -> bool:
    """Were the block still there, would the ball now keep its centre out of it?"""
    if _leaves(face, step):
        return True
    if face.block.shape == "box":
        return face.deep_frames <= TOLERANCES.early_or_late
    far = step.p1 + step.v1.unit() * (face.block.width + step.ball.width)
    return face.block.grown_by(step.ball).least_distance(step.p1, far) > -step.radius


def long_axis(block: Block) -> Vec:
    if block.outline:
        return block.outline.long_axis
    return _RIGHT if block.width >= block.height else _DOWN


def _is_back_into_play(step: BallStep, face: Contact, is_first: bool) -> bool:
    """A ball that has glanced off an end, and is pushed again, may still be sent into the field."""
    paddle, arena = face.block, step.run.scene.arena
    across = long_axis(paddle).perpendicular()
    leaving = step.v1.dot(across)
    if step.v0.dot(across) * leaving >= 0:
        return False
    if face.normal.dot(across) * leaving > 0 or arena is None:
        return is_first
    is_inward = (arena.rect.centre - paddle.rect.centre).dot(across) * leaving >= 0
    return is_inward and (is_first or face.is_flat)
