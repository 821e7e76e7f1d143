"""What a ball truly meets next. `exact` bounces off it, and the referee judges by it."""

import math
from collections.abc import Container
from typing import NamedTuple

from carom.geometry import EPSILON, Rect, Vec, clamp_point, distance_to_rect, sweep
from carom.geometry.free_place import nearest_free_place
from carom.geometry.rounded_box import Convex
from carom.geometry.rounded_polygon import Compound
from carom.scene import Ball, Block, Blocks, MovingBall

SAME_NORMAL = 0.001
"""Normals within this angle, in radians, are one."""

_FIRST_LOOK = 200.0
_ASIDE = 1000 * EPSILON


class Contact(NamedTuple):
    """The ball meets `block` after a further time `t`."""

    t: float
    normal: Vec
    feature: str
    block: Block


def contact_with(ball: Ball | MovingBall, block: Block, now: float = 0.0) -> Contact | None:
    """Seen from the block, only the ball moves: sweep with the relative velocity."""
    relative = ball.vx - block.vx, ball.vy - block.vy
    touch = sweep((ball.x, ball.y), relative, block.after(now).grown_by(ball))
    return None if touch is None else Contact(*touch, block)


def travel(ball: Ball | MovingBall, block: Block, time: float) -> float:
    """How far the ball goes in `time`, as the block sees it."""
    return math.hypot(ball.vx - block.vx, ball.vy - block.vy) * time


def in_the_way(ball: Ball | MovingBall, blocks: Blocks, time: float) -> list[Block]:
    """The blocks near the path for so long."""
    x, y = ball.x + ball.vx * time, ball.y + ball.vy * time
    wide, high = ball.width / 2 + 4 * EPSILON, ball.height / 2 + 4 * EPSILON
    left, right = (ball.x, x) if ball.x < x else (x, ball.x)
    top, bottom = (ball.y, y) if ball.y < y else (y, ball.y)
    return blocks.within(left - wide, top - high, right + wide, bottom + high)


def next_contacts(
    ball: Ball | MovingBall, blocks: Blocks, now: float = 0.0, broken: Container[str] = ()
) -> list[Contact]:
    """The contacts of the next bounce in this frame, one for each distinct normal."""
    left = 1.0 - now
    # A very fast ball looks a short way first, so as not to test a whole level at each bounce.
    look = min(left, _FIRST_LOOK / (math.hypot(ball.vx, ball.vy) or 1.0))
    while True:
        reached = [
            contact
            for block in in_the_way(ball, blocks, look)
            if block.id not in broken
            and (contact := contact_with(ball, block, now))
            and travel(ball, block, contact.t - left) <= EPSILON
        ]
        if look >= left or any(contact.t <= look for contact in reached):
            if not reached or (len(reached) == 1 and reached[0].block.shape != "polygon"):
                return reached
            reached = [each for contact in reached for each in _by_piece(ball, contact, now)]
            return _one_bounce(ball, reached, now) if len(reached) > 1 else reached
        look = min(left, look * 4)


def _by_piece(ball: Ball | MovingBall, first: Contact, now: float) -> list[Contact]:
    """A ball can meet two faces of a concave block at once, as it can two blocks."""
    block = first.block
    if not block.outline or len(block.outline.pieces) == 1:
        return [first]
    start, relative = (ball.x, ball.y), (ball.vx - block.vx, ball.vy - block.vy)
    touches = (sweep(start, relative, piece) for piece in block.after(now).grown_by(ball).pieces)
    return [Contact(*touch, block) for touch in touches if touch]


def _one_bounce(ball: Ball | MovingBall, reached: list[Contact], now: float) -> list[Contact]:
    first = min(contact.t for contact in reached)
    together = [c for c in reached if travel(ball, c.block, c.t - first) <= EPSILON]
    # A box ball that meets a face does not also meet the corner of the block beside it.
    together = [c for c in together if c.feature != "corner"] or _corners(ball, together, now)
    # Blocks of different velocities are separate bounces, the still ones first.
    velocity = min(together, key=lambda contact: contact.block.moves).block.velocity
    distinct: list[Contact] = []
    for contact in together:
        if contact.block.velocity != velocity:
            continue
        for number, known in enumerate(distinct):
            if (known.normal - contact.normal).length <= SAME_NORMAL:
                if contact.feature == "face":
                    distinct[number] = known._replace(normal=contact.normal, feature="face")
                break
        else:
            distinct.append(contact._replace(t=first))
    return distinct


def _corners(ball: Ball | MovingBall, corners: list[Contact], now: float) -> list[Contact]:
    """Sharp corners that meet in a flat join are one face, as a path to either side shows."""
    if len(corners) == 1 or all(contact.block.shape != "polygon" for contact in corners):
        return corners
    aside = (ball.velocity - corners[0].block.velocity).unit().perpendicular() * _ASIDE
    sides = []
    for start in ball.position + aside, ball.position - aside:
        other = Ball(*start, ball.vx, ball.vy, ball.width, ball.height, ball.shape)
        found = (contact_with(other, contact.block, now) for contact in corners)
        sides.append(min(filter(None, found), key=lambda contact: contact.t, default=None))
    left, right = sides
    if left and right and (left.normal - right.normal).length <= SAME_NORMAL:
        return [corners[0]._replace(normal=left.normal, feature="face")]
    return corners


def contact_point(ball: Ball | MovingBall, block: Block, normal: Vec) -> Vec:
    """Where a ball that touches a block touches it."""
    if block.shape == "round":
        return block.rect.centre + normal * (block.width / 2)
    if block.shape == "box":
        return clamp_point(ball.position, block.rect)
    if ball.shape == "round":
        return block.nearest(ball.position)
    # A corner of the ball is on a face of the block, or a corner of the block is on the ball.
    tips = [point + normal * block.radius for point in block.points]
    places = block.nearest(ball.position + ball.reach(-normal)), *tips
    return min(places, key=lambda place: round(distance_to_rect(place, ball.rect), 6))


def sunk_in(ball: Ball | MovingBall, blocks: Blocks) -> list[Block]:
    """The blocks that the ball is more than ε inside."""
    centre = ball.x, ball.y
    around = in_the_way(ball, blocks, 0.0)
    return [block for block in around if block.grown_by(ball).distance(centre) < -EPSILON]


def free_place(ball: Ball | MovingBall, blocks: Blocks) -> Vec | None:
    """The nearest place for the ball that is in no block, and not beyond a closed wall."""
    walls = {side: wall for side in _INWARD if (wall := blocks.get(f"wall-{side}")) and wall.wall}
    allowed = (
        walls["left"].right if "left" in walls else -math.inf,
        walls["top"].bottom if "top" in walls else -math.inf,
        walls["right"].left if "right" in walls else math.inf,
        walls["bottom"].top if "bottom" in walls else math.inf,
    )

    def pieces_in(area: Rect) -> list[Convex]:
        near = blocks.near(Rect(*area).grown(ball.width / 2, ball.height / 2))
        grown = [block.grown_by(ball) for block in near]
        return [p for g in grown for p in (g.pieces if isinstance(g, Compound) else [g])]

    return nearest_free_place(ball.position, pieces_in, allowed)


_INWARD = {"left": Vec(1, 0), "right": Vec(-1, 0), "top": Vec(0, 1), "bottom": Vec(0, -1)}


def inward(wall: Block) -> Vec:
    """The normal of a wall's inner face."""
    return _INWARD[wall.wall or ""]


def past_wall(point: Vec, wall: Block) -> float:
    """How far `point` is past the plane of a wall's inner face."""
    n = inward(wall)
    on_face = Vec(wall.right, wall.bottom) if n.x + n.y > 0 else Vec(wall.left, wall.top)
    return n.dot(on_face - point)
