"""A block, of any shape, and what a ball makes of it."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any, Literal

from msgspec import Struct, structs

from carom import limits
from carom.errors import CaromError
from carom.geometry import Face, Point, Rect, RoundedBox, Vec, clamp_point
from carom.geometry.outline import Outline
from carom.geometry.polygons import edges_of, find_flaw
from carom.geometry.rounded_box import Grown
from carom.geometry.rounded_polygon import Compound, RoundedPolygon
from carom.geometry.shapes import name_face
from carom.scene.balls import Ball, MovingBall

BlockShape = Literal["round", "box", "polygon"]


class Block(Struct, frozen=True):
    """A brick, paddle, bumper or wall. It is immutable.

    A `Scene` or a `World` refuses an impossible block. `from_rect` and `from_points` make one
    that is turned, rounded, a segment or a polygon.

    Attributes:
        id: Its name, which no other block in the scene has.
        x, y, width, height: Its bounding box in pixels, from the corner of least x and y.
        shape: "box", "round", or "polygon" for one that has an `outline`.
        health: The number of hits that break it. None is unbreakable.
        vx, vy: Its velocity, in pixels a frame.
        paddle: A player moves it.
        steer: How many degrees off the normal a paddle sends the ball at its ends.
        color: Such as "#99aacc".
        wall: The side of the arena that it closes, if it is a wall.
        outline: Its shape, which goes wherever `x` and `y` put its bounding box.
    """

    id: str
    x: float
    y: float
    width: float
    height: float
    shape: BlockShape = "box"
    health: int | None = None
    vx: float = 0.0
    vy: float = 0.0
    paddle: bool = False
    steer: float = 0.0
    color: str | None = None
    wall: str | None = None
    outline: Outline | None = None

    @staticmethod
    def from_rect(
        block_id: str, rect: Iterable[float], angle: float = 0.0, radius: float = 0.0, **fields: Any
    ) -> Block:
        """Make the block `block_id` from a `rect`, turned about its centre by `angle` degrees.

        `radius` rounds its corners, and keeps its size. `fields` are such as `health=2`. Numbers
        that make no shape raise `CaromError`.

        >>> Block.from_rect("a", (0, 0, 60, 20), angle=90).rect
        Rect(x=20.0, y=-20.0, width=20.0, height=60.0)
        """
        box = Rect(*rect)
        if not (angle or radius):
            return Block(block_id, *box, **fields)
        if not (math.isfinite(sum(box)) and min(box[2:]) > 0):
            raise CaromError(f"rect: must be finite, with sizes of more than 0, not {list(box)}")
        if not math.isfinite(angle):
            raise CaromError(f"angle: must be a finite number of degrees, not {angle}")
        if not 0 <= radius <= min(box[2:]) / 2:
            raise CaromError(
                f"radius: must be from 0 to {min(box[2:]) / 2:g}, which is half the rect's short "
                f"side, not {radius:g}"
            )
        outline = Outline.of_rect(box, angle, radius)
        return Block(block_id, *outline.bounds, "polygon", outline=outline, **fields)

    @staticmethod
    def from_points(
        block_id: str, points: Iterable[Point], radius: float = 0.0, **fields: Any
    ) -> Block:
        """Make the block `block_id` from `points`: two are a segment, and more are a polygon.

        `radius` adds so many pixels all round. `fields` are such as `health=2`. Crossing edges and
        repeated points raise `CaromError`.

        >>> Block.from_points("ramp", [(0, 110), (140, 0)], radius=6).rect
        Rect(x=-6.0, y=-6.0, width=152.0, height=122.0)
        """
        core = tuple(Vec(float(x), float(y)) for x, y in points)
        if len(core) > limits.POINTS:
            raise CaromError(f"points: {len(core):,} is past the limit of {limits.POINTS} points")
        if not math.isfinite(sum(x + y for x, y in core)):
            raise CaromError("points: each must be 2 finite numbers")
        if flaw := find_flaw(core):
            raise CaromError(f"points: {flaw}")
        if not 0 <= radius < math.inf:
            raise CaromError(f"radius: must be 0 or more, not {radius:g}")
        outline = Outline(core, radius)
        return Block(block_id, *outline.bounds, "polygon", outline=outline, **fields)

    @property
    def points(self) -> tuple[Vec, ...]:
        """Its core: a box's corners, a circle's centre, or an outline's points.

        The block is every place within `radius` of those points, and of what they enclose.
        """
        if self.outline:
            offset = outline_offset(self)
            return tuple(point + offset for point in self.outline.points)
        return (self.rect.centre,) if self.shape == "round" else self.rect.corners()

    @property
    def radius(self) -> float:
        """How many pixels it reaches beyond its `points`."""
        if self.outline:
            return self.outline.radius
        return self.width / 2 if self.shape == "round" else 0.0

    @property
    def angle(self) -> float:
        """The degrees by which it is turned, if it was made from a rect. Otherwise 0."""
        return self.outline.angle if self.outline else 0.0

    def faces(self) -> tuple[Face, ...]:
        """Its flat edges, clockwise on the screen. A segment has two, and a circle has none."""
        if not self.outline:
            return () if self.shape == "round" else self.rect.faces()
        offset, faces = outline_offset(self), []
        for start, end in edges_of(self.outline.corners):
            normal = (start - end).unit().perpendicular() + (0.0, 0.0)
            out = offset + normal * self.outline.radius
            faces.append(Face(name_face(normal), start + out, end + out, normal))
        return tuple(faces)

    def nearest(self, point: Point) -> Vec:
        """The point of the block that is nearest to `point`, which is `point` itself inside it."""
        if self.shape == "box":
            return clamp_point(point, self.rect)
        shape = self.grown_by(_DOT)
        return Vec(*point) - shape.outward(point) * max(shape.distance(point), 0.0)

    @property
    def left(self) -> float:
        """Its least x."""
        return self.x

    @property
    def top(self) -> float:
        """Its least y."""
        return self.y

    @property
    def right(self) -> float:
        """Its greatest x."""
        return self.x + self.width

    @property
    def bottom(self) -> float:
        """Its greatest y."""
        return self.y + self.height

    @property
    def velocity(self) -> Vec:
        """In pixels a frame."""
        return Vec(self.vx, self.vy)

    @property
    def moves(self) -> bool:
        """Has it any velocity?"""
        return bool(self.vx or self.vy)

    @property
    def rect(self) -> Rect:
        """Its bounding box at the frame's start."""
        return Rect(self.x, self.y, self.width, self.height)

    @property
    def end_rect(self) -> Rect:
        """Its bounding box at the frame's end."""
        return Rect(self.x + self.vx, self.y + self.vy, self.width, self.height)

    def replace(self, **changes: Any) -> Block:
        """A copy with the fields in `changes` set, as in `paddle.replace(vx=5)`."""
        return structs.replace(self, **changes)

    def after(self, frames: float) -> Block:
        """A copy at the place that its velocity takes it to in so many `frames`."""
        if not (self.vx or self.vy):
            return self
        return structs.replace(self, x=self.x + self.vx * frames, y=self.y + self.vy * frames)

    def grown_by(self, ball: Ball | MovingBall) -> Grown:
        """The Minkowski sum: every place where the centre of `ball` would touch this block."""
        if ball.shape == "round":
            flat_x, flat_y, radius = 0.0, 0.0, ball.width / 2
        else:
            flat_x, flat_y, radius = ball.width / 2, ball.height / 2, 0.0
        x, y, width, height = self.x, self.y, self.width, self.height
        if self.shape != "box":
            if self.outline:
                return _put(self.outline.grown(flat_x, flat_y, radius), *outline_offset(self))
            x, y, radius = x + width / 2, y + height / 2, radius + width / 2
            width = height = 0.0
        return RoundedBox(x - flat_x, y - flat_y, x + width + flat_x, y + height + flat_y, radius)


_DOT = Ball(0.0, 0.0, 0.0, 0.0, 0.0, 0.0)


def _put(shape: RoundedPolygon | Compound, dx: float, dy: float) -> Grown:
    return shape.moved(dx, dy) if dx or dy else shape


def outline_offset(block: Block) -> Vec:
    """Return how far the block has moved since its outline was made."""
    x, y, _, _ = block.outline.bounds if block.outline else block.rect
    return Vec(block.x - x, block.y - y)


def ball_as_block(ball: Ball | MovingBall, number: int) -> Block:
    """Make a moving block of ball `number`, for another ball to meet."""
    return Block(f"ball {number}", *ball.rect, ball.shape, vx=ball.vx, vy=ball.vy)


def strike(block: Block) -> Block | None:
    """Return the block with the health that one hit leaves it, or None if that hit breaks it."""
    if block.health is None:
        return block
    return block.replace(health=block.health - 1) if block.health > 1 else None
