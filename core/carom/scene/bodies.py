"""Balls and blocks."""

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
from carom.scene.tuning import DEFAULT_TUNING, Tuning

Shape = Literal["round", "box"]
BlockShape = Literal["round", "box", "polygon"]

NO_GRAVITY = Vec(0.0, 0.0)


class _BallShape:
    """What follows from a ball's numbers. Its position is its centre."""

    __slots__ = ()
    x: float
    y: float
    vx: float
    vy: float
    width: float
    height: float
    shape: Shape

    @property
    def radius(self) -> float:
        """Half the width in pixels, for a box too."""
        return self.width / 2

    @property
    def position(self) -> Vec:
        """Its centre, in pixels."""
        return Vec(self.x, self.y)

    @property
    def velocity(self) -> Vec:
        """In pixels a frame."""
        return Vec(self.vx, self.vy)

    @property
    def rect(self) -> Rect:
        """Its bounding box."""
        return Rect(self.x - self.width / 2, self.y - self.height / 2, self.width, self.height)

    def reach(self, direction: Point) -> Vec:
        """From the centre to the point of the rim that leads along a unit `direction`."""
        dx, dy = direction
        if self.shape == "round":
            return Vec(dx * self.radius, dy * self.radius)
        return Vec(((dx > 0) - (dx < 0)) * self.width / 2, ((dy > 0) - (dy < 0)) * self.height / 2)


class Ball(Struct, _BallShape, frozen=True):
    """A ball at one instant. It is immutable.

    `x` and `y` are its centre, and `width` and `height` its size, in pixels. `vx` and `vy` are in
    pixels a frame. `shape` is "round" or "box". A `Scene` or a `World` refuses an impossible ball.

    >>> Ball(50, 60, 3, -4, 16, 16).at((10, 20)).rect
    Rect(x=2.0, y=12.0, width=16, height=16)
    """

    x: float
    y: float
    vx: float
    vy: float
    width: float
    height: float
    shape: Shape = "round"

    def replace(self, **changes: Any) -> Ball:
        """A copy with the fields in `changes` set, as in `ball.replace(vx=0)`."""
        return structs.replace(self, **changes)

    def at(self, position: Point) -> Ball:
        """A copy with its centre at `position`, in pixels."""
        return structs.replace(self, x=position[0], y=position[1])

    def going(self, velocity: Point) -> Ball:
        """A copy with this `velocity`, in pixels a frame."""
        return structs.replace(self, vx=velocity[0], vy=velocity[1])


class MovingBall(_BallShape):
    """The copy of a `ball` that a solver changes: set `x`, `y`, `vx` and `vy`, or call `move`.

    `prev_x` and `prev_y` are where this step began. `rounding`, `tuning` and `gravity` are the
    scene's. This frame's gravity is already in its velocity.
    """

    __slots__ = (
        "gravity",
        "height",
        "prev_x",
        "prev_y",
        "rounding",
        "shape",
        "tuning",
        "vx",
        "vy",
        "width",
        "x",
        "y",
    )

    def __init__(
        self,
        ball: Ball,
        rounding: str = "none",
        tuning: Tuning = DEFAULT_TUNING,
        gravity: Vec = NO_GRAVITY,
    ) -> None:
        self.x = self.prev_x = ball.x
        self.y = self.prev_y = ball.y
        self.vx, self.vy = ball.vx, ball.vy
        self.width, self.height, self.shape = ball.width, ball.height, ball.shape
        self.rounding, self.tuning, self.gravity = rounding, tuning, gravity

    @property
    def position(self) -> Vec:
        """Its centre, in pixels. It can be set."""
        return Vec(self.x, self.y)

    @position.setter
    def position(self, value: Point) -> None:
        self.x, self.y = value

    @property
    def velocity(self) -> Vec:
        """In pixels a frame. It can be set."""
        return Vec(self.vx, self.vy)

    @velocity.setter
    def velocity(self, value: Point) -> None:
        self.vx, self.vy = value

    @property
    def previous(self) -> Vec:
        """Where its centre was when this step began."""
        return Vec(self.prev_x, self.prev_y)

    def move(self, axis: Literal["x", "y"] | None = None) -> None:
        """Add the velocity under the scene's rounding: on one `axis`, or by default on both."""
        if axis != "y":
            self.x = _advance(self.x, self.vx, self.width / 2, self.rounding)
        if axis != "x":
            self.y = _advance(self.y, self.vy, self.height / 2, self.rounding)

    def frozen(self) -> Ball:
        """Its present state, as an immutable `Ball`."""
        return Ball(self.x, self.y, self.vx, self.vy, self.width, self.height, self.shape)

    def __repr__(self) -> str:
        return f"Moving{self.frozen()!r}"


def _advance(centre: float, step: float, half: float, rounding: str) -> float:
    """An integer rect rounds its least corner, not its centre."""
    if rounding == "none":
        return centre + step
    if rounding == "truncate-step":
        return centre + math.trunc(step)
    # Nine decimals undo the noise of going from corner to centre and back.
    corner = round(centre - half, 9) + step
    if rounding == "nearest":
        corner += math.copysign(0.5, corner)
    return math.trunc(corner) + half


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
