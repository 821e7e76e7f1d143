"""A ball at one instant, and the copy of it that a solver moves."""

from __future__ import annotations

import math
from typing import Any, Literal

from msgspec import Struct, structs

from carom.geometry import Point, Rect, Vec
from carom.scene.tuning import DEFAULT_TUNING, Tuning

Shape = Literal["round", "box"]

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
