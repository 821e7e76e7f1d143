"""A ball in a gap that is barely wider than itself bounces hundreds of times in a frame.

Between two flat, still faces those bounces need no sweep. They are worked out here with the
sweep's own arithmetic, so the result is the same to the bit.
"""

import math
from collections.abc import Container, Iterator

from carom.geometry import EPSILON, RoundedBox
from carom.geometry.rounded_box import Grown
from carom.scene import Blocks, MovingBall
from carom.solvers.contacts import Contact

_CLEARANCE = 1e-5
"""Anything this near to the ball's path is left to the sweep."""


def bounces_in_gap(
    ball: MovingBall,
    blocks: Blocks,
    faces: list[Contact],
    now: float,
    broken: Container[str],
    most: int,
) -> Iterator[tuple[Contact, float]]:
    """Take the ball through one bounce after another, and give each with its time.

    `faces` are the last two contacts. It ends as soon as something else might happen.
    """
    if any(ball.gravity):
        return
    first, second = faces
    normal = first.normal
    if normal != -second.normal or (normal.x and normal.y) or not all(map(_is_plain, faces)):
        return
    across = int(bool(normal.y))
    place, velocity = [ball.x, ball.y], [ball.vx, ball.vy]
    grown = (face.block.grown_by(ball) for face in faces)
    if len(boxes := [box for box in grown if isinstance(box, RoundedBox)]) < 2:
        return
    planes = [
        box[across + 2] + box.radius if face.normal[across] > 0 else box[across] - box.radius
        for face, box in zip(faces, boxes, strict=True)
    ]
    width, speed = abs(planes[0] - planes[1]), abs(velocity[across])
    if width <= _CLEARANCE or velocity[across] * normal[across] >= 0:
        return
    # One crossing more, since a contact counts only if the ball would go on into the block.
    time = min(1.0 - now, most * width / speed) + width / speed
    ends = place[1 - across], place[1 - across] + velocity[1 - across] * time
    if not all(
        b[1 - across] + _CLEARANCE < e < b[3 - across] - _CLEARANCE for b in boxes for e in ends
    ):
        return
    xs, ys = (ends, planes) if across else (planes, ends)
    path = RoundedBox(min(xs), min(ys), max(xs), max(ys), _CLEARANCE)
    wide, high = ball.width / 2 + _CLEARANCE, ball.height / 2 + _CLEARANCE
    for block in blocks.within(
        path.left - wide, path.top - high, path.right + wide, path.bottom + high
    ):
        is_other = block is not first.block and block is not second.block and block.id not in broken
        if is_other and (block.moves or _touch(path, block.grown_by(ball))):
            return
    for number in range(most):
        face = faces[number % 2]
        t = (planes[number % 2] - place[across]) / velocity[across]
        if face.block.id in broken or not EPSILON / speed < t < 1.0 - now:
            return
        ball.x, ball.y = place = [ball.x + ball.vx * t, ball.y + ball.vy * t]
        now += t
        velocity[across] = -velocity[across]
        ball.vx, ball.vy = velocity
        yield Contact(t, face.normal, "face", face.block), now


def _is_plain(contact: Contact) -> bool:
    block = contact.block
    return contact.feature == "face" and not (block.moves or (block.paddle and block.steer))


def _touch(a: RoundedBox, b: Grown) -> bool:
    if not isinstance(b, RoundedBox):
        return True
    gap_x = max(a.left - b.right, b.left - a.right, 0.0)
    gap_y = max(a.top - b.bottom, b.top - a.bottom, 0.0)
    return math.hypot(gap_x, gap_y) <= a.radius + b.radius
