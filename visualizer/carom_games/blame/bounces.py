"""What a ball met, so that a fault can be held against a good bounce on a like surface."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from carom.geometry import Vec, sweep
from carom.referee import Finding
from carom.run.recording import Recording
from carom.run.run import get_steps
from carom.scene import Ball, Block
from carom_games.shapes import is_slanted_way

SIDES = (("left", "right"), ("top", "bottom"))
"""By axis: the side of least x or y, and the other."""
_CLEAR = 3
"""Frames between a good bounce and any fault."""
_ALIKE = 0.9
"""A cosine."""


class Face(NamedTuple):
    surface: str
    """"brick", "slant", or the id of a paddle or a wall."""
    is_paddle: bool
    normal: Vec
    """A unit vector, against which the ball was going."""

    @property
    def axis(self) -> int:
        """The one that the normal is nearest to."""
        return int(abs(self.normal.y) >= abs(self.normal.x))

    @property
    def is_slanted(self) -> bool:
        return is_slanted_way(self.normal)

    def likeness(self, other: "Face") -> int:
        """1 for two paddles, 2 or more for one surface, and else 0."""
        if self.surface != other.surface:
            return int(self.is_paddle and other.is_paddle)
        return 2 + (self.axis == other.axis) + (self.normal.dot(other.normal) > _ALIKE)


class Front(NamedTuple):
    axis: int
    way: int
    """1 if the ball's x or y grows as it comes, and else -1."""


class Bounce(NamedTuple):
    frame: int
    ball: int
    face: Face


def _face(block: Block, axis: int, ball: Ball) -> Face:
    surface = block.id if block.paddle or block.wall else "brick"
    if block.outline:
        surface = surface if block.paddle or block.outline.rect else "slant"
        grown = block.grown_by(ball)
        touch = sweep(ball.position, ball.velocity, grown)
        normal = touch.normal if touch and touch.t <= 2 else grown.outward(ball.position)
        if is_slanted_way(normal):
            return Face(surface, block.paddle, normal)
    against = -1.0 if ball.velocity[axis] > 0 else 1.0
    return Face(surface, block.paddle, Vec(0.0, against) if axis else Vec(against, 0.0))


def _gaps(ball: Ball, block: Block) -> tuple[float, float]:
    apart = block.rect.centre - ball.position
    return (
        abs(apart.x) - (block.width + ball.width) / 2,
        abs(apart.y) - (block.height + ball.height) / 2,
    )


def struck_in(run: Recording, fault: Finding) -> tuple[Block, Face] | None:
    """Find the block and its face. A ball enters a box on the axis that comes within it last."""
    before = max(0, fault.frame - 1)
    ball, blocks = run.ball_at(before, fault.ball), run.blocks_at(before)
    block = next(filter(None, map(blocks.get, fault.blocks)), None)
    if ball is None or block is None:
        return None
    if block.wall:
        return block, _face(block, int(block.wall in SIDES[1]), ball)
    if block.outline and not block.outline.rect:  # a level line has no thickness to go by
        normal = block.grown_by(ball).outward(ball.position)
        return block, _face(block, int(abs(normal.y) >= abs(normal.x)), ball)
    gaps = zip(_gaps(ball, block), ball.velocity, strict=True)
    times = [gap / max(abs(speed), 1e-9) for gap, speed in gaps]
    return block, _face(block, int(times[1] >= times[0]), ball)


def find_front(run: Recording, block: Block) -> Front | None:
    """Find how a ball in play flies at a wall or a paddle. Other blocks have no front."""
    if block.wall:
        axis = int(block.wall in SIDES[1])
        return Front(axis, 1 if block.wall == SIDES[axis][1] else -1)
    if not (block.paddle and run.scene.arena) or block.width == block.height:
        return None
    axis = int(block.width > block.height)
    offset = block.rect.centre[axis] - run.scene.arena.rect.centre[axis]
    return Front(axis, 1 if offset > 0 else -1) if offset else None


def good_bounces(run: Recording, faults: Sequence[Finding]) -> Iterator[Bounce]:
    """List the first on each kind of face, of those with only one surface in reach."""
    is_clear = np.ones(run.last_frame + 1, dtype=np.bool_)
    for fault in faults:
        is_clear[max(0, fault.frame - _CLEAR) : fault.last_frame + _CLEAR + 1] = False
    velocities, seen = run.states[..., 2:], set[Face]()
    reverses = (velocities[1:] * velocities[:-1] < 0) & ~get_steps(run).placed(1, run.last_frame)[
        ..., None
    ]
    if any(run.scene.gravity):  # the top of an arc is no bounce
        reverses &= get_steps(run).turned(1, run.last_frame)[..., None]
    for before, number, axis in np.argwhere(reverses & is_clear[1:, None, None]).tolist():
        ball = run.ball_at(before, number)
        assert ball
        reach = ball.velocity.length
        near = run.blocks_at(max(0, before - 1)).near(ball.rect, reach)
        faces = {
            _face(block, axis, ball)
            for block in near
            if not block.wall or block.wall in SIDES[axis]
            if not block.outline or block.grown_by(ball).distance(ball.position) <= reach
        }
        if len(faces) == 1 and (kind := _kind_of(face := faces.pop())) not in seen:
            seen.add(kind)
            yield Bounce(before + 1, number, face)


def _kind_of(face: Face) -> Face:
    """Round its normal, since a round end has a new one in each bounce."""
    return face._replace(normal=Vec(*map(round, face.normal)))
