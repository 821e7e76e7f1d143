"""An encounter: from a ball's first contact until three frames pass with no contact and no turn.

One cause gives one fault, so an encounter reports only the first thing that went wrong in it.
"""

from dataclasses import replace

from carom.geometry import Vec
from carom.referee import evidence, messages
from carom.referee.damage import Turn, judge_damage
from carom.referee.findings import Finding
from carom.referee.step import TOUCHING, Meeting, Step, is_hidden
from carom.referee.turns import Ruling, rule_on_turn
from carom.scene import Block

QUIET_FRAMES = 3


class Encounter:
    def __init__(self, step: Step) -> None:
        self.step = step
        self.last_active = step.frame
        self.fault: Finding | None = None
        self.notes: dict[str, Finding] = {}
        self.meetings: dict[str, Meeting] = {}
        self.turns: list[Turn] = []
        self.damage: list[tuple[Step, Block]] = []
        self.touched: set[str] = set()
        self._left: list[tuple[Step, Meeting]] = []
        self._crushed = False

    def report(
        self, kind: str, message: str, first: int, blocks: list[Block], point: Vec, telling: int = 0
    ) -> None:
        step = self.step
        ids = list(dict.fromkeys(block.id for block in blocks))
        last = max(step.frame, first)
        found = Finding(kind, first, last, ids, message, step.number, telling or last, point)
        if kind in step.run.scene.rules.ignore and kind == "speed":
            return
        if found.severity == "note":
            self.notes[kind] = replace(self.notes.get(kind, found), last_frame=last)
        elif self.fault is None or self._outranks(found, self.fault):
            self.fault = found

    @staticmethod
    def _outranks(new: Finding, old: Finding) -> bool:
        same_block = bool(set(new.blocks) & set(old.blocks))
        if new.kind == "stuck":
            return same_block and old.kind in ("stuck", "wrong-side", "phantom", "speed")
        if new.kind == "escape":
            return same_block and old.kind in ("no-bounce", "tunnel")
        # A pass is known only once the ball is out, and may have begun before what it led to.
        return new.frame < old.frame or (old.kind == "speed" and new.frame == old.frame)

    def take_true_step(self, step: Step) -> None:
        """A step that `exact` would also take is never a fault."""
        self.step, (_, hits, bends, crushed, freed) = step, step.reference
        wedged = crushed or freed
        self._settle_those_left(step.frame - 1 if not hits else step.frame - 2)
        if hits or wedged:
            self.last_active = step.frame
            self.touched.update(block.id for block in hits)
            places = [Vec(*bend) for bend in bends[len(bends) - len(hits) :]]
            self.turns.append(Turn(step, list(zip(hits, places, strict=True)), set()))
        if wedged and (inside := step.inside_at_start):
            text = messages.started_inside(inside[0], -step.gap(inside[0], step.p0))
            self.report("wedged", text, step.frame, inside, step.p0)
        elif wedged:
            self.report("wedged", messages.crushed(step, hits), step.frame, hits, step.p1)
        if self.meetings:
            for meeting in self.meetings.values():
                meeting.answered = meeting.answered or bool(hits or wedged)
            self._follow(step)

    def take(self, step: Step, fresh: bool) -> None:
        """Any other step. `fresh` says that the ball was put where it starts."""
        self.step = step
        self._settle_those_left(step.frame - 2)
        if not self.meetings and evidence.is_a_blur(step):
            self.last_active = step.frame
            self.turns.append(Turn(step, [], set()))
            self.touched.update(block.id for block in step.near)
            self.report("unsure", messages.many_bounces(step), step.frame, [], step.p1)
            return
        if step.reference.wedged and not step.inside_at_start:
            self._note_a_crush(step, step.reference.hits)
        jumped = evidence.jumped(step, fresh)
        move = step.v0 if step.turned or jumped else step.p1 - step.p0
        new = evidence.new_meetings(step, self.meetings, move, until=2.0 if step.turned else 1.0)
        for meeting in new:
            if fresh and meeting.t == 0 and meeting.block in step.inside_at_start:
                meeting.started_inside = True
                text = messages.started_inside(meeting.block, -step.gap(meeting.block, step.p0))
                self.report("wedged", text, step.frame, [meeting.block], step.p0)
        if step.turned:
            self._take_turn(step, new)
            # The ball turned, so it went only part of this way. Keep what it truly reached.
            new = [m for m in new if m.answered or evidence.reached(step, m)]
        if jumped:
            self.report(
                "teleport", messages.teleport(step), step.frame, [m.block for m in new], step.p0
            )
        self.meetings.update((meeting.block.id, meeting) for meeting in new)
        self.touched.update(self.meetings)
        if self.meetings or step.turned or jumped:
            self.last_active = step.frame
        if not step.turned:
            self._notice_a_chase(step)
        self._follow(step)

    def _take_turn(self, step: Step, new: list[Meeting]) -> None:
        just_left = [meeting for _, meeting in self._left]
        meetings = [*self.meetings.values(), *just_left, *new]
        ruling = rule_on_turn(step, meetings, [])
        if evidence.broke_unanswered(step, meetings, ruling):
            # It did answer a block in this frame, so a face still to come is no excuse.
            meetings = [meeting for meeting in meetings if meeting.t <= 1]
            ruling = rule_on_turn(step, meetings, [])
        elif ruling.wrong_axes or not ruling.answered:
            ruling = rule_on_turn(step, meetings, self._nearby(step, meetings))
        reached = [m for m in meetings if m.t <= 1 or m in ruling.answered] or meetings
        for meeting in reached:
            if not meeting.turns and self._turned_on(meeting.block, since=step.frame - 2):
                meeting.turns.append(self.turns[-1].step.frame)
            meeting.turns.append(step.frame)
        for meeting in ruling.answered:
            meeting.answered = meeting.answered or not evidence.is_past(step, meeting)
        owners = [(meeting.block, meeting.centre) for meeting in ruling.answered]
        self._pass_sentence(step, ruling, reached)
        self.turns.append(Turn(step, owners, {m.block.id for m in reached if not m.hidden}))

    def _turned_on(self, block: Block, since: int) -> bool:
        """Did the turn just before this one answer that block?"""
        if not self.turns or self.turns[-1].step.frame < since:
            return False
        return any(owner.id == block.id for owner, _ in self.turns[-1].owners)

    def _nearby(self, step: Step, meetings: list[Meeting]) -> list[Meeting]:
        """Blocks that the ball did not quite reach, or reached only at another frame's place."""
        faces = []
        met = {meeting.block.id: meeting for meeting in meetings}
        solid = [meeting for meeting in meetings if not meeting.hidden]
        for block in step.near:
            places = step.places(block)
            if block.id in met and (len(places) == 1 or met[block.id].turns):
                continue
            for place in places:
                face = step.meet(place, step.v0, 2.0) or evidence.within_a_step(step, place)
                if face and not is_hidden(step, face, solid):
                    if self._turned_on(block, since=step.frame - 2):
                        face.turns.append(self.turns[-1].step.frame)
                    faces.append(face)
        return faces

    def _note_a_crush(self, step: Step, blocks: list[Block]) -> None:
        self._crushed = True
        self.report("wedged", messages.crushed(step, blocks), step.frame, blocks, step.p1)

    def _pass_sentence(self, step: Step, ruling: Ruling, reached: list[Meeting]) -> None:
        normals = [meeting.normal for meeting in reached if meeting.t <= 1 and not meeting.hidden]
        if any(a.dot(b) < -0.9 for a in normals for b in normals) and any(
            step.depth_at_end(meeting.block) > TOUCHING for meeting in reached
        ):
            self._note_a_crush(step, [meeting.block for meeting in reached])

        again = max(reached, key=lambda meeting: len(meeting.turns), default=None)
        was_stuck = self.fault is not None and self.fault.kind == "stuck"
        if again and len(again.turns) > 1 and (ruling.wrong_axes or was_stuck):
            text = messages.stuck(again.block, again.turns)
            self.report("stuck", text, again.frame, [again.block], again.point, again.turns[1])
        elif ruling.wrong_axes and reached:
            first = min(reached, key=lambda meeting: (meeting.hidden, meeting.frame, meeting.t))
            if not first.started_inside and not self._crushed:
                text = messages.wrong_side(step, first, ruling.wrong_axes)
                self.report("wrong-side", text, first.frame, [first.block], first.point)
        elif ruling.wrong_axes or not (reached or ruling.answered or self.turns):
            self._blame_a_phantom(step, ruling)
        elif face := ruling.cornered:
            self.report("corner", messages.corner(step, face), step.frame, [face.block], face.point)

    def _blame_a_phantom(self, step: Step, ruling: Ruling) -> None:
        if ruling.answered:
            face = ruling.answered[0]
            text = messages.wrong_side(step, face, ruling.wrong_axes)
            self.report("wrong-side", text, step.frame, [face.block], face.point)
            return
        if self.turns and self.turns[-1].owners and self.turns[-1].step.frame >= step.frame - 2:
            block, centre = self.turns[-1].owners[0]
            if step.blocks.get(block.id):
                frames = [self.turns[-1].step.frame, step.frame]
                self.report("stuck", messages.stuck(block, frames), frames[0], [block], centre)
                return
        nearest = step.blocks.nearest(step.p1, within=2 * step.ball.width + step.v0.length)
        text = messages.phantom_turn(step, nearest)
        self.report("phantom", text, step.frame, [nearest] if nearest else [], step.p1)

    def _notice_a_chase(self, step: Step) -> None:
        if (step.p1 - step.p0 - step.v0).length > step.slack:
            for block in step.near:
                grown = block.after(1).grown_by(step.ball)
                pushing = block.velocity.dot(grown.outward(step.p1)) > 0
                if pushing and abs(grown.distance(step.p1)) <= step.slack:
                    self.last_active = step.frame
                    self.report("wedged", messages.chased(block), step.frame, [block], step.p1)

    def _follow(self, step: Step) -> None:
        """Measure how deep the ball goes in each block, and let go of those that it has left."""
        after = step.run.blocks_at(step.frame)
        for name, meeting in list(self.meetings.items()):
            block = step.blocks.get(name) or meeting.block
            depth = step.depth_at_end(block)
            if not meeting.answered and not meeting.hidden:
                meeting.depth = max(meeting.depth, step.depth_in_passing(block))
            if depth > TOUCHING:
                meeting.sunk = max(meeting.sunk, depth)
                meeting.first_sunk = meeting.first_sunk or step.frame
                meeting.deep_frames += depth > step.half
            if (
                block.wall
                and not (meeting.hidden or meeting.started_inside)
                and evidence.has_escaped(step, block)
            ):
                text = messages.escape(step, block)
                self.report(
                    "escape", text, meeting.frame, [block], meeting.point, meeting.first_sunk or 0
                )
                meeting.hidden = True
            if after.get(name) is None or step.gap(block.after(1), step.p1) > TOUCHING:
                self._left.append((step, self.meetings.pop(name)))

    def _settle_those_left(self, up_to: int) -> None:
        """A ball has a frame's grace to answer a block that it has left."""
        while self._left and self._left[0][0].frame <= up_to:
            self._settle(*self._left.pop(0))

    def _settle(self, step: Step, meeting: Meeting) -> None:
        block, first, point = meeting.block, meeting.frame, meeting.point
        telling = meeting.first_sunk or first
        if meeting.hidden or meeting.started_inside or self._crushed:
            return
        self.step, now = step, self.step
        if meeting.answered:
            if meeting.sunk > step.slack / 2:
                self.report("late", messages.late(meeting), first, [block], point, telling)
        elif step.run.blocks_at(step.frame).get(block.id) is None:
            pass  # it broke, and the damage is judged with the turns
        elif meeting.depth < step.half / 2:
            if meeting.depth > step.slack / 100 and not meeting.turns:
                self.report(
                    "graze", messages.graze(meeting, step.half), first, [block], point, telling
                )
        elif meeting.first_sunk:
            self.report(
                "no-bounce", messages.no_bounce(step, meeting), first, [block], point, telling
            )
        else:
            self.report("tunnel", messages.tunnel(step, meeting), first, [block], point)
        self.step = now

    def close(self, cut_short: bool = False) -> list[Finding]:
        """`cut_short` says that the run ends here, so a late bounce could still have come."""
        self._settle_those_left(self.step.frame)
        for meeting in self.meetings.values():
            if meeting.answered or meeting.deep_frames > 1 or not cut_short:
                self._settle(self.step, meeting)
            elif meeting.first_sunk and not meeting.hidden and not meeting.started_inside:
                text = messages.ended_inside(meeting)
                self.report("unsure", text, meeting.frame, [meeting.block], meeting.point)
        for step, kind, text, blocks, point in judge_damage(self.damage, self.turns):
            self.step = step
            self.report(kind, text, step.frame, blocks, point)
        if self.fault:
            return [replace(self.fault, last_frame=max(self.fault.last_frame, self.last_active))]
        return list(self.notes.values())
