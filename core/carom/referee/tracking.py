"""Build one encounter's records, a step at a time. Nothing here decides what is a fault."""

import math

from msgspec.structs import replace

from carom.referee.contacts import (
    followed,
    has_passed_through,
    is_reached,
    new_contacts,
    passed_after_bounce,
)
from carom.referee.records import Contact, Damage, Encounter, Meeting, SpeedChange, Turn, Wedge
from carom.referee.reference import Reference, reference_for
from carom.referee.steps import BallStep, blocks_in_reach, has_jumped
from carom.referee.turns import classify_turn
from carom.scene import Block
from carom.tolerances import TOLERANCES


class Tracker:
    def __init__(self, step: BallStep, trusts_exact: bool) -> None:
        self.last_tick = step.tick - TOLERANCES.quiet + 1
        """That of the latest contact or turn."""
        self._trusts_exact = trusts_exact
        self._so_far = Encounter(step.number, step.frame, step.frame, step)
        self._open: dict[str, Contact] = {}
        self._just_left: list[Contact] = []
        """The ball may still bounce off a block one step after it has left it."""

    @property
    def last_frame(self) -> int:
        return self._so_far.last_step.frame

    def encounter(self) -> Encounter:
        so_far = self._so_far
        contacts = [*so_far.contacts, *self._just_left, *self._open.values()]
        return replace(so_far, contacts=contacts)

    def last_bounced_off(self, since: int) -> list[Block]:
        """The blocks of the latest turn, if it came no earlier than this tick."""
        turns = self._so_far.turns
        is_recent = turns and turns[-1].step.tick >= since
        return [contact.block for contact in turns[-1].bounced_off] if is_recent else []

    def may_have_struck(self, step: BallStep, block: Block) -> bool:
        has_bounced = any(other.id == block.id for other in self.last_bounced_off(step.tick))
        return has_bounced or (self._is_crowded(step) and block in blocks_in_reach(step))

    def _is_crowded(self, step: BallStep) -> bool:
        crowded, meetings = self._so_far.crowded, self._so_far.meetings
        return bool(
            (crowded and crowded[-1][0] is step) or (meetings and meetings[-1].step is step)
        )

    def take_meetings(self, step: BallStep, meetings: list[Meeting]) -> None:
        """Another ball may have turned this one any way, so the blocks are not judged here."""
        self._so_far.last_step = step
        self._so_far.meetings += meetings
        self._open = {name: replace(c, bounced=True) for name, c in self._open.items()}
        self._note_activity(step)
        self._follow(step)

    def take(self, step: BallStep, speeds: tuple[float, float] | None) -> None:
        """`speeds` are given if the speed changed and may not."""
        so_far = self._so_far
        so_far.last_step = step
        if self._just_left:
            self._close_contacts(step.tick - TOLERANCES.early_or_late)
        # A ball with no room may lie in hundreds of blocks, so ask `exact` before listing them.
        is_blocked = step.p1 == step.p0 and not (step.turned or _is_plain(step, [], None))
        if is_blocked and self._trusts_exact and (reference := reference_for(step)).agrees:
            self._take_exact(step, reference)
            return
        jumped = has_jumped(step)
        new = new_contacts(
            step, self._open, step.v0 if step.turned or jumped else step.p1 - step.p0
        )
        turn = None
        if step.turned:
            just_hit = {b.id for b in self.last_bounced_off(step.tick - TOLERANCES.repeat)}
            new = [replace(c, turns=1) if c.block.id in just_hit else c for c in new]
            turn = classify_turn(step, [*self._open.values(), *self._just_left, *new], just_hit)
            new = [c for c in new if c in turn.bounced_off or is_reached(step, c)]

        is_plain = not (jumped or speeds) and _is_plain(step, new, turn)
        if not (is_plain or self._goes_on_inside(step, new)):
            reference = reference_for(step)
            if reference.agrees and self._trusts_exact:
                self._take_exact(step, reference)
                return
            if turn and (passed := passed_after_bounce(step, turn.bounced_off)):
                new = [*(c for c in new if c.block.id != passed.block.id), passed]
            elif _is_crowded(step, reference, bool(self._open)):
                so_far.crowded.append((step, len(reference.contacts)))
                self._note_activity(step)
                self._settle(step, reference)
                return
            self._note_wedges(step, reference)

        if inside := [contact.block for contact in new if contact.started_inside]:
            so_far.wedges.append(Wedge(step, inside, "inside"))
        elif jumped:
            so_far.jumps.append(step)
        self._open.update((contact.block.id, contact) for contact in new)
        if turn:
            self._take_turn(turn)
        if speeds:
            self._take_speeds(step, *speeds)
        if self._open or turn or jumped or speeds:
            self._note_activity(step)
            self._follow(step)

    def take_damage(self, step: BallStep, block: Block, gap: float) -> None:
        if self._is_crowded(step):
            return
        bounced = bool(self.last_bounced_off(step.tick - TOLERANCES.early_or_late))
        house = step.run.house_rules
        has_other_causes, reach = house.others_break_blocks, house.damage_reach
        if not has_other_causes:
            reach += step.slack + bounced * step.v0.length
        in_reach = gap <= reach or self._has_touched(block)
        if in_reach or not has_other_causes:
            self._so_far.damage.append(Damage(step, block, in_reach))
            self._note_activity(step)

    def _has_touched(self, block: Block) -> bool:
        return any(c.block.id == block.id for c in self.encounter().contacts)

    def _note_activity(self, step: BallStep) -> None:
        self.last_tick, self._so_far.last_frame = step.tick, step.frame

    def _close_contacts(self, before: int) -> None:
        while self._just_left and (left := self._just_left[0].left) and left.tick < before:
            self._so_far.contacts.append(self._just_left.pop(0))

    def _goes_on_inside(self, step: BallStep, new: list[Contact]) -> bool:
        """`exact` would first push the ball out, so it cannot agree; and that is slow to do."""
        contacts = (*self._open.values(), *new)
        blocks = filter(None, (step.blocks.get(contact.block.id) for contact in contacts))
        is_unpushed = step.p1 != step.p0 and step.p1 in (step.p0 + step.v0, step.p0 + step.v1)
        return is_unpushed and any(step.gap(block, step.p0) < -step.slack / 100 for block in blocks)

    def _take_exact(self, step: BallStep, reference: Reference) -> None:
        so_far, (_, _, contacts, inside, wedged) = self._so_far, reference
        if contacts or inside or wedged:
            is_slanted = any(contact.block.outline for contact in contacts)
            so_far.turns.append(Turn(step, contacts, contacts, [], None, True, is_slanted))
            so_far.contacts += contacts
            self._note_activity(step)
        self._settle(step, reference)

    def _settle(self, step: BallStep, reference: Reference) -> None:
        """The contacts under way end as they do under `exact`."""
        blocks, inside = [c.block for c in reference.contacts], reference.started_inside
        if inside or reference.wedged:
            wedge = Wedge(step, inside or blocks, "inside" if inside else "crushed")
            self._so_far.wedges.append(wedge)
        for name in {block.id for block in (*blocks, *inside)} & self._open.keys():
            self._open[name] = replace(self._open[name], bounced=True)
        self._follow(step)

    def _note_wedges(self, step: BallStep, reference: Reference) -> None:
        """It has no room; or a block that moves keeps it at its face, with no turn."""
        if reference.wedged and not reference.started_inside:
            wedge = Wedge(step, [contact.block for contact in reference.contacts], "crushed")
        elif not step.turned and (pushing := [b for b in step.near if _is_pushing(step, b)]):
            wedge = Wedge(step, pushing, "pushed")
        else:
            return
        self._so_far.wedges.append(wedge)
        self._note_activity(step)

    def _take_turn(self, turn: Turn) -> None:
        def after(contact: Contact) -> Contact:
            bounced = contact in turn.bounced_off and not has_passed_through(turn.step, contact)
            if contact not in turn.reached and not bounced:
                return contact
            off = {other.block.id for other in turn.bounced_off}
            is_off_others = bool(off) and contact.block.id not in off and not turn.unexplained
            return replace(
                contact,
                turns=contact.turns + 1,
                turns_off_others=contact.turns_off_others + is_off_others,
                bounced=contact.bounced or bounced,
            )

        self._so_far.turns.append(turn)
        self._open = {name: after(contact) for name, contact in self._open.items()}
        self._just_left = list(map(after, self._just_left))
        if between := _has_no_room(turn):
            self._so_far.wedges.append(Wedge(turn.step, between, "crushed"))

    def _take_speeds(self, step: BallStep, before: float, after: float) -> None:
        touched = [block for block in blocks_in_reach(step) if self._has_touched(block)]
        if not any(b.moves or len(step.places(b)) > 1 for b in (*touched, *step.near)):
            self._so_far.speed_changes.append(SpeedChange(step, before, after, touched[:1]))

    def _follow(self, step: BallStep) -> None:
        run = step.run
        gone = [
            name
            for name in self._open
            if name in run.history.tracks and run.blocks_at(step.frame).get(name) is None
        ]
        for name, contact in list(self._open.items()):
            self._open[name] = followed(contact, step, gone)
            if self._open[name].left:
                self._just_left.append(self._open.pop(name))


def _is_plain(step: BallStep, new: list[Contact], turn: Turn | None) -> bool:
    """Straight flight, or a clean bounce off flat, still faces. `exact` need not be asked."""
    if any(block.vx or block.vy for block in step.near):
        return False
    damaged = step.run.history.damaged.get(step.frame, ())
    if turn is None:
        slip = math.dist(step.p0 + step.v0, step.p1)
        return not damaged and slip <= 2 * step.run.rounding_error + step.touch
    return (
        bool(turn.bounced_off)
        and not (turn.unexplained or turn.corner)
        and step.v0.length <= 2 * step.ball.width
        and all(c.is_flat and (step.v0 + step.v1 * 2).dot(c.normal) > 0 for c in turn.bounced_off)
        and all(c in turn.bounced_off and not c.started_inside for c in new if not c.hidden)
        and all(any(c.block.id == name for c in turn.bounced_off) for name in damaged)
    )


def _is_crowded(step: BallStep, reference: Reference, is_in_contact: bool) -> bool:
    """Several bounces in one step, or a push and a bounce, leave no straight path to judge by."""
    bounces = len(reference.contacts)
    if reference.is_close:
        return bounces > 1 or reference.wedged or (step.fresh and bool(reference.started_inside))
    if is_in_contact or bounces < 2 + step.turned:
        return False
    is_bent = math.dist(step.p0 + step.v0, step.p1) > step.ball.width + step.v0.length / 2
    return is_bent and all(step.depth_at_end(block) <= step.touch for block in step.near)


def _is_pushing(step: BallStep, block: Block) -> bool:
    grown = block.after(1).grown_by(step.ball)
    return block.velocity.dot(grown.outward(step.p1)) > 0 and abs(
        grown.distance(step.p1)
    ) <= step.slack < math.dist(step.p0 + step.v0, step.p1)


def _has_no_room(turn: Turn) -> list[Block]:
    """Two faces that look at each other, nearer together than the ball is wide."""
    step, faces = turn.step, [c for c in turn.reached if c.t <= 1 and not c.hidden]
    for a in faces:
        for b in faces:
            blocks = [step.blocks.get(face.block.id) or face.block for face in (a, b)]
            opposite = a.normal.dot(b.normal) < -TOLERANCES.along_normal
            if opposite and sum(map(step.depth_at_end, blocks)) > step.touch:
                return blocks
    return []
