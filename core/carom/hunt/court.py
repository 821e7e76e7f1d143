"""Where in a level a ball can be during play, and where its paddles can go."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from carom.geometry import Point, Rect, Vec
from carom.hunt.reach import Reach
from carom.scene import Ball, Block, Scene
from carom.scene.parts import index_walls

_WALL_LENGTH = 15
"""In balls. An unbreakable block, or a row of them at the level's edge, is a wall if so long."""
_FREE_TRAVEL = 3
"""In its own lengths: how far each way a paddle goes if nothing bounds it."""
_SLIP = 1e-6


class Lane(NamedTuple):
    """A paddle, at rest, and the line that it moves on."""

    paddle: Block
    along: int
    """The axis of that line."""
    front: Vec
    """The normal of the face that looks into the court."""
    ends: tuple[float, float]
    """The least and the greatest coordinate that it covers."""
    walls: tuple[float, float]
    """Those of the faces that close the lane; infinite where none does."""
    is_last: bool
    """A ball that gets behind it is lost."""
    speeds: tuple[float, ...] = ()

    @property
    def length(self) -> float:
        return self.paddle.rect[2 + self.along]

    @property
    def direction(self) -> Vec:
        return Vec(1.0 - self.along, float(self.along))

    def ahead(self, point: Point, side: Vec | None = None) -> float:
        """How far `point` is in front of the paddle's face: its front, or that on this `side`."""
        rect, side = self.paddle.rect, side or self.front
        return side.dot(Vec(*point) - rect.centre) - rect[3 - self.along] / 2

    def moved(self, place: float, speed: float) -> Block:
        """The paddle with its least corner at `place` along the lane."""
        if self.along:
            return self.paddle.replace(y=place, vy=speed)
        return self.paddle.replace(x=place, vx=speed)

    def frames_left(self, paddle: Block) -> float:
        """Until it comes to an end. Negative if it is beyond one already."""
        place, speed = paddle.rect[self.along], paddle.velocity[self.along]
        rooms = place - self.ends[0] + _SLIP, self.ends[1] - self.length - place + _SLIP
        if min(rooms) < 0:
            return -1.0
        return rooms[speed > 0] / abs(speed) if speed else math.inf


@dataclass(frozen=True)
class Court:
    bounds: Rect
    """A ball beyond these has left the level."""
    is_closed: bool
    """Walls surround it, so that no shot may start beyond `bounds`."""
    reach: Reach
    lanes: tuple[Lane, ...]
    main_axis: int | None
    """That along which a rally goes to and fro."""

    def admits(self, scene: Scene) -> bool:
        """Could play come to this state, and do the paddles keep to their lanes from there on?"""
        ball = scene.balls[0]
        for lane in self.lanes:
            if lane.is_last and lane.ahead(ball.position - ball.reach(lane.front)) < 0:
                return False
            paddle = scene.all_blocks.get(lane.paddle.id)
            if paddle and paddle != lane.paddle and lane.frames_left(paddle) < scene.frames:
                return False
        return self.contains(ball.position)

    def contains(self, point: Point) -> bool:
        return (not self.is_closed or self.bounds.contains(point)) and self.reach.contains(point)


def court_of(scene: Scene) -> Court:
    ball, blocks = scene.balls[0], list(scene.all_blocks)
    solid = [block for block in blocks if _is_solid(block)]
    bounds = scene.arena.rect if scene.arena else _around([*blocks, *scene.balls])
    is_closed = bool(scene.arena) or _lies_between(ball.position, solid)
    reach = Reach.of(ball, solid, bounds if is_closed else None)
    lanes = tuple(_lane(block, scene, bounds, is_closed) for block in blocks if block.paddle)
    axes = {1 - lane.along for lane in lanes} or _open_axes(scene)
    return Court(bounds, is_closed, reach, lanes, axes.pop() if len(axes) == 1 else None)


def walls_of(scene: Scene) -> frozenset[str]:
    """The ids of the blocks that serve as walls, the arena's among them."""
    blocks = [block for block in scene.all_blocks if not block.wall]
    least = _WALL_LENGTH * scene.balls[0].width
    solid = [block for block in blocks if _is_solid(block)]
    walls = [b for b in solid if max(b.width, b.height) >= least]
    walls += index_walls(scene.arena).blocks if scene.arena else ()
    if 0 < len(solid) < len(blocks):
        walls += _rows_at_the_edges(solid, _around(blocks), least)
    return frozenset(block.id for block in walls)


def _rows_at_the_edges(solid: list[Block], bounds: Rect, least: float) -> Iterator[Block]:
    for side, along in (("left", 1), ("right", 1), ("top", 0), ("bottom", 0)):
        row = [b for b in solid if abs(getattr(b, side) - getattr(bounds, side)) <= _SLIP]
        if sum(b.rect[2 + along] for b in row) >= max(least, 0.9 * bounds[2 + along]):
            yield from row


def _is_solid(block: Block) -> bool:
    return block.health is None and not (block.paddle or block.moves)


def _around(bodies: Sequence[Ball | Block]) -> Rect:
    rects = np.array([body.rect for body in bodies])
    corners = rects[:, :2].min(axis=0), (rects[:, :2] + rects[:, 2:]).max(axis=0)
    return Rect.around(*(corner.tolist() for corner in corners))


def _span(rect: Rect, axis: int) -> tuple[float, float]:
    return rect[axis], rect[axis] + rect[2 + axis]


def _lies_between(point: Vec, solid: list[Block]) -> bool:
    """Is there a block on each side of it, on either axis?"""
    for axis in (0, 1):
        spans = ((block.rect, _span(block.rect, 1 - axis)) for block in solid)
        level = [rect for rect, (low, high) in spans if low <= point[1 - axis] <= high]
        if len({rect.centre[axis] > point[axis] for rect in level}) == 2:
            return True
    return False


def _open_axes(scene: Scene) -> set[int]:
    sides = scene.arena.open if scene.arena else ()
    pairs = ("left", "right"), ("top", "bottom")
    return {axis for axis, pair in enumerate(pairs) if any(side in sides for side in pair)}


def _lane(paddle: Block, scene: Scene, bounds: Rect, is_closed: bool) -> Lane:
    rect = paddle.rect
    along = int(_open_axes(scene) == {0} if rect.height == rect.width else rect.height > rect.width)
    across = 1 - along
    toward = bounds.centre[across] - rect.centre[across]
    sign = math.copysign(1.0, toward or scene.balls[0].position[across] - rect.centre[across])
    front = Vec(0.0, sign) if across else Vec(sign, 0.0)
    others = [block for block in scene.all_blocks if block.id != paddle.id]

    near, far = _span(rect, across)
    beside = [
        _span(block.rect, along)
        for block in others
        if _is_solid(block) and (span := _span(block.rect, across))[0] < far and span[1] > near
    ]
    middle, (low, high) = rect.centre[along], _span(rect, along)
    walls = (
        max((end for start, end in beside if start + end < 2 * middle), default=-math.inf),
        min((start for start, end in beside if start + end >= 2 * middle), default=math.inf),
    )
    travel = _FREE_TRAVEL * (high - low)
    limits = _span(bounds, along) if is_closed else (low - travel, high + travel)
    ends = min(low, max(walls[0], limits[0])), max(high, min(walls[1], limits[1]))

    def sends_it_back(block: Block) -> bool:
        (start, end), (back, forth) = _span(block.rect, along), _span(block.rect, across)
        is_behind = forth <= near + _SLIP if sign > 0 else back >= far - _SLIP
        return is_behind and start < ends[1] and end > ends[0]

    is_last = not any(map(sends_it_back, others))
    return Lane(paddle.replace(vx=0.0, vy=0.0), along, front, ends, walls, is_last)
