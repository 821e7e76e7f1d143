"""The causes that slants, gravity and colliding balls bring. Each gives its words, or None."""

from carom.geometry import Vec, rect_hits_rect
from carom.referee.causes.evidence import Evidence
from carom.referee.messages import name
from carom.referee.rebounds import Rebound, measure_rebound
from carom.referee.records import Contact, Encounter, Turn
from carom.referee.rules import Ruling
from carom.referee.rules.habits import has_wrong_length, is_mirrored
from carom.referee.slants import find_normals, flipped_axis, is_bounce_about
from carom.tolerances import TOLERANCES
from carom.wording import block_name, number, pair

_REFLECT = "v − 2(v·n)n"
_MOST_FAULTS_TRIED = 20


def _wrong_turn(fault: Ruling) -> Turn | None:
    turn = fault.turn
    return turn if fault.kind == "wrong-side" and turn and turn.is_slanted else None


def _rebound(fault: Ruling) -> Rebound | None:
    return measure_rebound(fault.turn) if fault.kind == "speed" and fault.turn else None


def find_snag(fault: Ruling) -> tuple[Contact, Vec] | None:
    """Find the corner in a join that turned the ball: its face, and its place."""
    if not (turn := _wrong_turn(fault)):
        return None
    step, change = turn.step, turn.unexplained[0]
    normals = [n for n in find_normals(step, turn.reached) if change.dot(n.direction) > 0]
    ends = [(n.face, n.join) for n in normals if n.join is not None]
    hidden = [face for face in turn.reached if face.hidden and is_bounce_about(step, face.normal)]
    snags = ends + [(face, face.point) for face in hidden]
    return snags[0] if snags and not flipped_axis(step) else None


def snag_at_a_join(fault: Ruling, encounter: Encounter, evidence: Evidence) -> str | None:
    if not (snag := find_snag(fault)):
        return None
    return (
        f"It caught on a corner of {name(snag[0])} that lies in a join, where the surface goes "
        "on. Find the closest point of all the segments first, and bounce once, off that."
    )


def axis_for_normal(fault: Ruling, encounter: Encounter, evidence: Evidence) -> str | None:
    turn, contact = _wrong_turn(fault), fault.contact
    if not (turn and contact and all(contact.normal) and (axis := flipped_axis(turn.step))):
        return None
    return (
        f"Flipping {axis} is right only on {'a level' if axis == 'vy' else 'an upright'} face. "
        f"Reflect about this face's own normal, n = {pair(contact.normal)}: v = {_REFLECT}."
    )


def edge_for_normal(fault: Ruling, encounter: Encounter, evidence: Evidence) -> str | None:
    turn, contact = _wrong_turn(fault), fault.contact
    if not (turn and contact) or abs(turn.unexplained[0].dot(contact.normal)) > TOLERANCES.unseen:
        return None
    return (
        "The speed along the face was reversed, so n is the edge's direction. Turn it by 90°: "
        "for an edge (dx, dy), the normal is (−dy, dx) over its length."
    )


def wrong_normal(fault: Ruling, encounter: Encounter, evidence: Evidence) -> str | None:
    turn, contact = _wrong_turn(fault), fault.contact
    if not (turn and contact):
        return None
    return (
        f"That is a reflection about {pair(turn.unexplained[0])}, and the normal there is "
        f"{pair(contact.normal)}. Take n from the block's closest point to the ball's centre, at "
        f"length 1, and set v = {_REFLECT}."
    )


def normal_not_unit(fault: Ruling, encounter: Encounter, evidence: Evidence) -> str | None:
    if not ((rebound := _rebound(fault)) and has_wrong_length(rebound)):
        return None
    # A game that scales the whole velocity does the same, where it strikes head on.
    others = filter(None, map(_rebound, evidence.faults[:_MOST_FAULTS_TRIED]))
    if not all(other.is_along_normal for other in others):
        return None
    return (
        f"Only the speed along the normal is wrong, as {_REFLECT} makes it if n has length "
        f"{number(rebound.normal_length)}. Divide n by its length first."
    )


def gains_height(fault: Ruling, encounter: Encounter, evidence: Evidence) -> str | None:
    rebound = _rebound(fault)
    if not (rebound and rebound.weight > 0 and is_mirrored(rebound) and rebound.height_gained > 0):
        return None
    return (
        "The ball is lifted out of the block, but keeps the speed that it gained by falling in. "
        "Add gravity before the move, and take the lift out of the speed: v² − 2·gravity·depth."
    )


def balls_cling(fault: Ruling, encounter: Encounter, evidence: Evidence) -> str | None:
    if fault.kind != "stuck" or fault.turn or fault.contact:
        return None
    return (
        "They still overlap after the bounce, so they bounce again. "
        "Bounce only while they move toward each other: (v1 − v2)·(p1 − p2) < 0."
    )


def bounding_box(fault: Ruling, encounter: Encounter, evidence: Evidence) -> str | None:
    step = fault.step
    if fault.kind != "phantom" or not (fault.turn and flipped_axis(step)):
        return None
    boxes = [step.ball.at(at).rect.grown(step.slack) for at in (step.p0, step.p0 + step.v0)]
    for block in step.near:
        if block.outline and any(rect_hits_rect(box, block.end_rect) for box in boxes):
            return (
                f"It touched the upright box around {block_name(block, step.y_up)}, so that is "
                "what is tested. Test the closest point of the shape itself."
            )
    return None
