"""Questions about one step that the geometry alone can answer."""

from collections.abc import Mapping

from carom.geometry import Vec
from carom.referee.step import TOUCHING, Meeting, Step, is_hidden
from carom.referee.turns import Ruling
from carom.scene import Block
from carom.solvers.contacts import inward, past_wall


def is_a_blur(step: Step) -> bool:
    """Several bounces in one step leave no straight path to judge by."""
    if len(step.reference.hits) < 2 + step.turned:
        return False
    bent = (step.p1 - step.p0 - step.v0).length > step.ball.width + step.v0.length / 2
    return bent and all(step.depth_at_end(block) <= TOUCHING for block in step.near)


def jumped(step: Step, fresh: bool) -> bool:
    moved = (step.p1 - step.p0).length
    allowed = max(step.v0.length, step.v1.length) + max(step.ball.width, step.ball.height)
    if moved <= allowed + TOUCHING or (fresh and step.inside_at_start):
        return False
    pushes = (
        (place.rect.centre - block.rect.centre).length + abs(place.width - block.width)
        for block in step.near
        for place in step.places(block)
    )
    return moved > allowed + max(pushes, default=0.0) + TOUCHING


def new_meetings(
    step: Step, under_way: Mapping[str, Meeting], move: Vec, until: float
) -> list[Meeting]:
    found = (step.meet(b, move, until) for b in step.near if b.id not in under_way)
    new = sorted(filter(None, found), key=lambda meeting: meeting.t)
    earlier = [meeting for meeting in under_way.values() if not meeting.hidden]
    for meeting in new:
        meeting.hidden = is_hidden(step, meeting, earlier)
        if not meeting.hidden:
            earlier.append(meeting)
    return new


def reached(step: Step, meeting: Meeting) -> bool:
    block = step.blocks.get(meeting.block.id) or meeting.block
    return meeting.t <= 1 and step.depth_along(block, step.p1) > TOUCHING


def broke_unanswered(step: Step, meetings: list[Meeting], ruling: Ruling) -> bool:
    damaged = step.run.history.damaged.get(step.frame, ())
    return (
        bool(ruling.answered)
        and all(m.t > 1 for m in ruling.answered)
        and any(m.t <= 1 and not m.hidden and m.block.id in damaged for m in meetings)
    )


def is_past(step: Step, meeting: Meeting) -> bool:
    """Has it gone clean through this block, to turn beyond it?"""
    block = step.blocks.get(meeting.block.id)
    if block is None or meeting.frame != step.frame or step.depth_at_end(block) > -TOUCHING:
        return False
    beyond = (step.p1 - block.end_rect.centre).dot(meeting.normal) < 0
    return beyond and step.depth_along(block, step.p1) > step.half


def within_a_step(step: Step, block: Block) -> Meeting | None:
    """A game that moves one axis at a time can touch what the straight path misses."""
    grown, (vx, vy) = block.grown_by(step.ball), step.v0
    tried = (step.p0 + move for move in ((vx, vy), (vx, 0), (0, vy), (0, 0), (2 * vx, 2 * vy)))
    centre = min(tried, key=grown.distance)
    if grown.distance(centre) > step.slack:
        return None
    return step.meeting(block, 1.0, centre, grown.outward(step.p0))


def has_escaped(step: Step, wall: Block) -> bool:
    n = inward(wall)
    if past_wall(step.p1, wall) < step.ball.reach(n).dot(n) or step.v1.dot(n) > 0:
        return False
    to_come = step.run.states[step.frame : step.frame + 600, step.number, 2:] @ n
    placed = step.run.placed(step.frame, step.frame + len(to_come) - 1)[:, step.number]
    return not (to_come[placed.cumsum() == 0] > 0).any()
