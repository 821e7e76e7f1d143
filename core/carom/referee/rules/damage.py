"""Rules on damage: was each block that took it the one that the ball bounced off?"""

from collections.abc import Iterator
from itertools import groupby

from carom.geometry import Vec
from carom.referee import messages
from carom.referee.contacts import is_held_up
from carom.referee.records import Contact, Damage, Encounter, Turn
from carom.referee.rules.ruling import Ruling
from carom.referee.steps import BallStep
from carom.referee.turns import is_seen, ways_of
from carom.scene import Block
from carom.tolerances import TOLERANCES


def broke_with_no_turn(encounter: Encounter) -> Iterator[Ruling]:
    for step, group in groupby(encounter.damage, key=lambda damage: damage.step):
        blocks = [d.block for d in group if d.in_reach and _has_no_bounce(encounter, d)]
        is_last_step = encounter.cut_short and encounter.last_step.tick <= step.tick
        # A game that ends, or stops the ball, at its winning hit shows no turn.
        if blocks and not (is_last_step and step.run.may_be_interrupted):
            far = step.gap(blocks[0], step.p1) > step.radius
            yield Ruling(
                "no-bounce",
                step.frame,
                step,
                blocks,
                blocks[0].rect.centre if far else step.p1,
                messages.broke_and_went_on(step, blocks),
                _contact_with(encounter, blocks[0], step.frame),
                clarity=len(blocks),
            )


def _has_no_bounce(encounter: Encounter, damage: Damage) -> bool:
    step, name = damage.step, damage.block.id
    if damage.block.velocity.dot(step.v1 - step.v0) > 0:
        return False  # a block that moves can speed the ball on without turning it
    earlier = (turn for turn in encounter.turns if turn.step.tick <= step.tick)
    if any(contact.block.id == name for turn in earlier for contact in turn.bounced_off):
        return False
    contact = _contact_with(encounter, damage.block, step.frame)
    if any(wedge.step is step and wedge.reason != "pushed" for wedge in encounter.wedges):
        return False
    if _glances_off(step, damage.block) or is_held_up(step, damage.block):
        return False
    turns = _turns_for(encounter, damage)
    if not turns:
        # A ball that has bounced may break what it brushes on its way out.
        had_bounced = any(t.bounced_off and t.step.tick < step.tick for t in encounter.turns)
        return not had_bounced or _heads_into(step.v1, contact)
    faces = [face for turn in turns for face in turn.bounced_off]
    only_solid = all(face.block.wall or face.block.paddle for face in faces)
    return only_solid and _heads_into(turns[-1].step.v1, contact) and not turns[-1].unexplained


def _glances_off(step: BallStep, block: Block) -> bool:
    """A round ball that only brushes a corner is rightly turned by very little."""
    normal, change = block.grown_by(step.ball).outward(step.p1), step.v1 - step.v0
    is_corner = bool(block.outline) or (step.ball.shape == "round" and all(normal))
    leaves, unseen = step.v1.dot(normal), TOLERANCES.unseen * step.v1.length
    # A game that moves in small steps may reflect a ball that has just passed the corner.
    is_tangent = abs(leaves) <= unseen and abs(step.v0.dot(normal)) <= unseen
    outward = abs(change.dot(normal)) if is_tangent else change.dot(normal)
    return is_corner and (is_tangent or leaves >= 0) and outward > change.length / 2


def _heads_into(velocity: tuple[float, float], contact: Contact | None) -> bool:
    return bool(contact and not contact.hidden and contact.normal.dot(velocity) < 0)


def _contact_with(encounter: Encounter, block: Block, frame: int) -> Contact | None:
    contacts = (c for c in reversed(encounter.contacts) if c.block.id == block.id)
    return next((contact for contact in contacts if contact.frame <= frame), None)


def _turns_for(encounter: Encounter, damage: Damage) -> list[Turn]:
    """The bounces at about that time, but for those that belong to other damage."""
    return [turn for turn in encounter.turns if _is_for(turn, damage, encounter)]


def _is_for(turn: Turn, damage: Damage, encounter: Encounter) -> bool:
    """Each reversal belongs to the nearest damage. Of two that are equally near it belongs to the
    later, since the ball went on after the earlier.
    """
    step = turn.step

    def apart(other: Damage) -> tuple[int, int]:
        return abs(step.tick - other.step.tick), -other.step.tick

    if apart(damage)[0] > TOLERANCES.quiet:
        return False
    ways = ways_of(turn)
    # Rounding hides for some steps that a slow component has turned.
    speeds = (-step.v0.dot(way) for way in ways)
    unsure = max((step.run.velocity_error / speed for speed in speeds if speed > 0), default=0.0)
    is_in_time = apart(damage)[0] <= TOLERANCES.early_or_late + int(TOLERANCES.several * unsure)
    is_bounce = bool(turn.bounced_off) or any(is_seen(step, way) for way in ways)
    if not (is_in_time and is_bounce):
        return False
    nearer = {d.step.tick for d in encounter.damage if d.in_reach and apart(d) < apart(damage)}
    return len(nearer) < max(1, len(ways))


def wrong_block(encounter: Encounter) -> Iterator[Ruling]:
    for damage, struck, gap in _misplaced_damage(encounter):
        if gap > _margin(damage):
            yield _for_the_wrong_block("wrong-block", damage, struck, gap)


def seam(encounter: Encounter) -> Iterator[Ruling]:
    for damage, struck, gap in _misplaced_damage(encounter):
        if damage.step.touch < gap <= _margin(damage):
            yield _for_the_wrong_block("seam", damage, struck, gap)


def _margin(damage: Damage) -> float:
    return max(TOLERANCES.seam * damage.step.radius, damage.step.run.rounding_error)


def _misplaced_damage(encounter: Encounter) -> Iterator[tuple[Damage, Contact, float]]:
    """Damage at a bounce whose own block took none; and how far off the damaged one was."""
    for damage in encounter.damage:
        step, block, turns = damage.step, damage.block, _turns_for(encounter, damage)
        faces = [face for turn in turns for face in turn.bounced_off]
        own = [face for face in faces if face.block.id == block.id]
        if len(own) == len(faces):
            continue
        struck = min(faces, key=lambda face: (face.frame, face.t))
        frames = range(step.frame - TOLERANCES.repeat, step.frame + TOLERANCES.repeat + 1)
        damaged = {name for frame in frames for name in step.run.history.damaged.get(frame, ())}
        if struck in own or any(face.block.id in damaged for face in faces if face not in own):
            continue
        if _is_met_along_an_axis(step, block, struck.block) or _is_clipped(step, block, struck):
            continue
        is_reached = any(c.block.id == block.id and not c.hidden for t in turns for c in t.reached)
        is_solid = struck.block.health is None and step.run.knows_health
        if is_reached and (is_solid or struck.block.wall or struck.block.paddle):
            continue  # it struck both, and only one of them can break
        if any(face.normal.dot(struck.normal) < TOLERANCES.along_normal for face in own):
            continue  # it struck both, on different sides
        may_have_health = struck.block.health is None and step.run.house_rules.bricks_hide_health
        if may_have_health and step.depth_at_end(block) > 0:
            continue  # it overlaps both, and the log cannot show that both were damaged
        gap = min(step.gap(block, face.centre) for face in faces if face not in own)
        yield damage, struck, min(gap, _margin(damage)) if own else gap


def _is_met_along_an_axis(step: BallStep, damaged: Block, struck: Block) -> bool:
    """A game that moves one axis at a time may meet blocks in another order."""
    if not step.run.house_rules.measured or step.p1 == step.p0 + step.v0:
        return False
    halfway = step.p0 + Vec(step.v0.x, 0), step.p0 + Vec(0, step.v0.y)
    return any(step.gap(damaged, at) < 0 <= step.gap(struck, at) for at in halfway)


def _is_clipped(step: BallStep, damaged: Block, struck: Contact) -> bool:
    """A slow ball may clip one corner between two frames, where no game that steps can see it."""
    end, struck_end = step.p0 + step.v0, struck.step.p0 + struck.step.v0
    is_slow = step.v0.length <= 2 * step.radius
    is_unseen = step.gap(damaged, end) < 0 <= step.gap(struck.block, struck_end)
    return bool(step.run.house_rules.measured and is_slow and is_unseen)


def _for_the_wrong_block(kind: str, damage: Damage, struck: Contact, gap: float) -> Ruling:
    step, blocks = damage.step, [damage.block, struck.block]
    message = messages.wrong_block(damage.block, struck, kind == "seam")
    clarity = gap / step.radius
    return Ruling(kind, step.frame, step, blocks, struck.point, message, struck, clarity=clarity)


def phantom_damage(encounter: Encounter) -> Iterator[Ruling]:
    blamed = [damage for damage, _, _ in _misplaced_damage(encounter)]
    out_of_reach = (d for d in encounter.damage if not d.in_reach and d not in blamed)
    for step, group in groupby(out_of_reach, key=lambda damage: damage.step):
        blocks = [damage.block for damage in group]
        message = messages.phantom_damage(step, blocks)
        yield Ruling("phantom", step.frame, step, blocks, blocks[0].rect.centre, message)
