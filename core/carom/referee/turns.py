"""Was this turn one that the faces in reach allow?"""

from typing import NamedTuple

from carom.geometry import Vec
from carom.referee.step import Meeting, Step, overhang

_UNSEEN = 0.05
"""A component below this share of the speed can reverse without a player seeing it."""


class Ruling(NamedTuple):
    wrong_axes: list[int]
    """The axes that were reversed with no face to account for it."""
    answered: list[Meeting]
    cornered: Meeting | None = None
    """A corner that was answered by flipping an axis, not along its true normal."""


def rule_on_turn(step: Step, meetings: list[Meeting], nearby: list[Meeting]) -> Ruling:
    """`meetings` are faces that the ball reached. Those merely `nearby` can excuse, not accuse."""
    v0, v1 = step.v0, step.v1
    faces = [meeting for meeting in meetings if not meeting.hidden] + nearby
    for face in faces:
        if face.block.paddle and not face.turns and _back_into_play(step, face):
            return Ruling([], [m for m in faces if m.block.id == face.block.id or _leaves(m, v1)])

    flips = {(axis, 1 if v1[axis] > 0 else -1) for axis in (0, 1) if v0[axis] * v1[axis] < 0}
    answered, excused, cornered = [], set(), None
    for face in faces:
        curved = face.normal.x and face.normal.y
        beside = overhang(face.block, face.centre - v0.unit() * step.slack)
        ways = face.ways_out | (beside if not face.turns else set())
        approaching = (v0 - face.block.velocity).dot(face.normal) < 0
        if curved and approaching and _leaves(face, v1) and _is_reflection(step, face):
            excused |= flips
        elif flips & ways and _gets_clear(step, face):
            excused |= flips if len(ways) > 1 and not face.turns and _leaves(face, v1) else ways
            if len(ways) > 1 and (curved or len(flips) > 1 or not _leaves(face, v1)):
                cornered = cornered or face
        elif not (approaching and (_leaves(face, v1) or (curved and not flips))):
            continue
        answered.append(face)

    seen = _UNSEEN * v0.length
    wrong = [
        axis for axis, _ in sorted(flips - excused) if min(abs(v0[axis]), abs(v1[axis])) > seen
    ]
    if flips and not answered:
        wrong = [axis for axis, _ in sorted(flips)]
    if any(not face.at_corner for face in answered if face not in nearby) and len(flips) == 1:
        cornered = None
    return Ruling(wrong, answered, cornered)


def _leaves(face: Meeting, velocity: Vec) -> bool:
    return velocity.dot(face.normal) >= 0


def _is_reflection(step: Step, face: Meeting) -> bool:
    """A true bounce changes v along the normal. A game finds that normal a little further in."""
    change = (step.v1 - step.v0).unit()
    return bool(change.x and change.y) and change.dot(face.normal) > 0.8


def _gets_clear(step: Step, face: Meeting) -> bool:
    """Were the block still there, would the ball now keep its centre out of it?"""
    if _leaves(face, step.v1) or face.block.shape == "box":
        return True
    far = step.p1 + step.v1.unit() * (face.block.width + step.ball.width)
    return face.block.grown_by(step.ball).least_distance(step.p1, far) > -step.half


def _back_into_play(step: Step, face: Meeting) -> bool:
    paddle, arena = face.block, step.run.scene.arena
    across = 1 if paddle.width >= paddle.height else 0
    if step.v0[across] * step.v1[across] >= 0:
        return False
    if face.normal[across] * step.v1[across] > 0 or arena is None:
        return True
    return (arena.rect.centre[across] - paddle.rect.centre[across]) * step.v1[across] >= 0
