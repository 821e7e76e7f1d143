"""Which of a game's values are its balls, bricks, paddles and walls.

A recording keeps it. Its texts are only looked up among the game's tables, and are never run.
"""

import math
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import numpy as np
from msgspec import Struct

from carom.run.game_log import Floats
from carom_games.capture import Capture

Ref = tuple[str, str]
"""A table's key, and a column of it."""
SAME_BOX = 0.01
"""Pixels."""


class Sum(Struct, frozen=True, array_like=True):
    """A constant, plus some columns times their factors."""

    constant: float
    terms: tuple[tuple[str, float], ...] = ()

    def of(self, column: Callable[[str], Any]) -> Any:
        return self.constant + sum(factor * column(name) for name, factor in self.terms)

    def plus(self, other: "Sum", times: float) -> "Sum":
        terms = tuple((name, factor * times) for name, factor in other.terms)
        return Sum(self.constant + other.constant * times, self.terms + terms)


def column_of(name: str, factor: float = 1.0) -> Sum:
    return Sum(0.0, ((name, factor),))


class Holder(Struct, frozen=True):
    """The variables that keep a shape which is known by its picture."""

    table: str
    pairs: tuple[tuple[str, str], ...]
    """The columns of each x and y."""


class Body(Struct, frozen=True):
    """One of these for each row of a table."""

    table: str
    name: str
    """As the game writes it."""
    box: tuple[Sum, Sum, Sum, Sum]
    """Its centre's x and y, its width and its height."""
    is_round: bool = False
    alive: tuple[tuple[str, bool], ...] = ()
    """Columns, each with whether it is above 0 while the body is in play."""
    health: str | None = None
    lag: int = 0
    """The table shows it this many frames late, as in a game that draws before it moves."""
    row: int | None = None
    """If only one of the rows is this body."""
    size: tuple[float, float] | None = None
    """If only the rows of this width and height are this body. A 0 stands for any length."""
    within: tuple[float, float, float, float] | None = None
    """A row that is wholly outside this rect is not in play, as a brick that was moved away."""
    is_joined: bool = False
    """Its rows are the pieces of one thing, as a paddle that is made of squares."""
    has_points: bool = False
    """Its rows are lines or polygons, and `box` is only about as large as each."""
    ends: tuple[str, ...] = ()
    """If they are segments that are kept, and not drawn: the columns of x1, y1, x2 and y2."""
    radius: float = 0.0
    """How far it reaches beyond its points; or with none, how round its corners are."""
    is_wall: bool = False
    """It has points, and no hit breaks it."""
    left_out: tuple[tuple[float, float, float, float], ...] = ()
    """The boxes of rows that are not this body, such as a net among the walls."""
    holder: Holder | None = None

    @property
    def is_drawn(self) -> bool:
        """Whether it is known by its picture, and not by a variable."""
        return self.table.startswith("drawn:")

    @property
    def is_shaped(self) -> bool:
        """Whether it is other than an upright box or a circle."""
        return self.has_points or self.radius > 0

    def by_change(self, capture: Capture) -> Floats:
        """By change of its table, and row: its box. NaN while it is not in play."""
        table = capture.tables.get(self.table)
        if table is None:
            return np.full((1, 1, 4), np.nan)
        parts = np.empty((4, *table.array.shape[:2]))
        with np.errstate(invalid="ignore"):
            for part, formula in enumerate(self.box):
                parts[part] = formula.of(table.column)
            if self.ends:
                parts[2:] = np.abs(parts[2:]) + 1
            is_absent = np.isnan(parts[0]) | np.isnan(parts[1]) | ~((parts[2] > 0) & (parts[3] > 0))
            for axis in (0, 1):
                centres, lengths = parts[axis], parts[2 + axis]
                if self.within:
                    low, span = self.within[axis::2]
                    is_absent |= np.abs(centres - low - span / 2) >= (lengths + span) / 2
                if self.size and self.size[axis]:
                    is_absent |= np.abs(lengths - self.size[axis]) > 0.5
            for box in self.left_out:
                is_absent |= (np.abs(np.moveaxis(parts, 0, 2) - box) < SAME_BOX).all(axis=2)
        for name, is_on in self.alive:
            is_absent |= (table.column(name) > 0) != is_on
        parts[:, is_absent] = np.nan
        boxes = np.moveaxis(parts, 0, 2)
        if self.size:  # its rows shift among the others, so they are moved to the front
            order = np.argsort(is_absent, axis=1, kind="stable")
            order = order[:, : max(1, int((~is_absent).sum(axis=1).max()))]
            boxes = np.take_along_axis(boxes, order[..., None], axis=1)
        if self.is_joined:
            least = np.fmin.reduce(boxes[..., :2] - boxes[..., 2:] / 2, axis=1, keepdims=True)
            most = np.fmax.reduce(boxes[..., :2] + boxes[..., 2:] / 2, axis=1, keepdims=True)
            boxes = np.concatenate([(least + most) / 2, most - least], axis=2)
        if self.row is None:
            return boxes
        return boxes[:, [self.row]] if self.row < boxes.shape[1] else boxes[:, :1] * np.nan

    def changes(self, capture: Capture) -> np.ndarray:
        """By frame: which change holds."""
        table = capture.tables.get(self.table)
        if table is None:
            return np.zeros(capture.count, dtype=np.int_)
        return table.changes_at(np.arange(capture.count) + self.lag)

    def by_frame(self, capture: Capture) -> Floats:
        """By frame and row: its box."""
        boxes: Floats = self.by_change(capture)[self.changes(capture)]
        return boxes


class Speed(Struct, frozen=True):
    """Along one axis, in pixels a frame: scale × form(unit × value) × factor.

    A "sign" is 1 or −1, and a "flag" is 1 or 0. Such a value says only which way the ball goes.
    """

    value: Ref
    scale: float = 1.0
    factor: Ref | None = None
    form: Literal["plain", "cos", "sin", "sign", "flag"] = "plain"
    unit: float = 1.0

    @property
    def is_two_way(self) -> bool:
        return self.form in ("sign", "flag")

    def of(self, read: Callable[[Ref], Any]) -> Any:
        value = read(self.value)
        with np.errstate(invalid="ignore"):
            if self.form == "flag":
                value = 2 * value - 1
            elif self.form in ("cos", "sin"):
                value = (np.cos if self.form == "cos" else np.sin)(self.unit * value)
            return self.scale * value * (read(self.factor) if self.factor else 1.0)


class BallLayout(Struct, frozen=True):
    body: Body
    places: tuple[tuple[Ref, ...], tuple[Ref, ...]] = ((), ())
    """For x and for y, every value that moves with the ball."""
    velocity: tuple[Speed, Speed] | None = None
    directions: tuple[tuple[Ref, ...], tuple[Ref, ...]] = ((), ())
    """For x and for y, every value whose sign turns with the ball."""
    is_velocity_sure: bool = False
    """It gives the steps well enough to be logged."""

    @property
    def refs(self) -> list[Ref]:
        """All that has to be written to put the ball back in a state."""
        speeds = (ref for speed in self.velocity or () for ref in (speed.value, speed.factor))
        refs = (*self.places[0], *self.places[1], *self.directions[0], *self.directions[1], *speeds)
        return [ref for ref in dict.fromkeys(refs) if ref]

    def place(self, axis: int) -> Ref:
        """Pick the variable that best says where it is along an axis."""
        own = ((self.body.table, column) for column, _ in self.body.box[axis].terms)
        return next((ref for ref in own if ref in self.places[axis]), self.places[axis][0])

    def velocities(self, capture: Capture) -> Floats:
        """By frame, row and axis, in pixels a frame."""
        shape = capture.count, self.body.by_change(capture).shape[1]
        velocities = np.full((*shape, 2), np.nan)
        for axis, speed in enumerate(self.velocity or ()):
            velocities[..., axis] = speed.of(lambda ref: capture.series(*ref)[:, : shape[1]])
        return velocities

    def values_for(
        self, velocity: tuple[float, float], read: Callable[[Ref], float]
    ) -> dict[Ref, float]:
        """Work out the values that give it this velocity. `read` gives them as they are."""
        if self.velocity is None:
            return {}
        x, y = self.velocity
        if x.form in ("cos", "sin"):
            along = {s.form: v / s.scale for s, v in zip(self.velocity, velocity, strict=True)}
            angle = math.atan2(along["sin"], along["cos"])
            # The game may keep its angle from 0 to a full turn, or to half a turn each way.
            angle = angle % math.tau if read(x.value) * x.unit > math.pi else angle
            speed = {x.factor: math.hypot(*along.values())} if x.factor else {}
            return {x.value: angle / x.unit, **speed}
        values: dict[Ref, float] = {}
        for axis, speed_of in enumerate((x, y)):
            if speed_of.is_two_way:
                wanted = velocity[axis] / speed_of.scale
                values[speed_of.value] = 1 if wanted > 0 else 0 if speed_of.form == "flag" else -1
                if speed_of.factor and wanted:
                    values[speed_of.factor] = abs(wanted)
                continue
            factor = speed_of.scale * (read(speed_of.factor) if speed_of.factor else 1.0)
            old, new = read(speed_of.value), velocity[axis] / factor if factor else 0.0
            # If the ball has only ever turned on both axes at once, each seems a copy of the other.
            copies = (ref for ref in self.directions[axis] if ref not in (x.value, y.value))
            values |= {ref: read(ref) * new / old for ref in copies if old}
            values[speed_of.value] = new
        return values


class PaddleControl(NamedTuple):
    paddle: int
    """Its place in the layout."""
    row: int
    axis: int
    keys: tuple[str, ...]
    """Toward less, and toward more. None are for the mouse."""
    speed: float = 0.0
    offset: float = 0.0
    """The paddle's centre is at gain × mouse + offset."""
    gain: float = 1.0
    taps: bool = False
    """It takes one step for each press, however long the key is held."""


class Layout(Struct, frozen=True):
    balls: tuple[BallLayout, ...]
    blocks: tuple[Body, ...] = ()
    paddles: tuple[Body, ...] = ()
    paddle_places: tuple[Ref, ...] = ()
    """Every value that moves with a paddle."""
    arena: tuple[float, float, float, float] | None = None
    open: tuple[str, ...] = ()
    walls: tuple[str, ...] = ()
    """The names of the game's own, if it has any but the window's edges."""
    y_up: bool = False
    controls: tuple[PaddleControl, ...] = ()
    """The inputs that move the paddles: one for each axis, with a paddle's main axis first."""
    gravity: tuple[float, float] | None = None
    """What the game adds to a ball's step in each frame, if that was measured."""
    balls_collide: bool = False
    passed_slants: tuple[str, ...] = ()
    """The variables of slanted lines that look like walls, though the ball passes through them."""
    passed_bricks: Body | None = None
    """What looks like the bricks, if nothing breaks and the ball passes through it."""

    @property
    def refs(self) -> list[Ref]:
        """The state that a recording keeps, so that a replay can be held to its path."""
        of_balls = (ref for ball in self.balls for ref in ball.refs)
        return list(dict.fromkeys((*of_balls, *self.paddle_places)))

    @property
    def ball_tables(self) -> list[str]:
        keys = (key for ball in self.balls for key, _ in ((ball.body.table, ""), *ball.refs))
        return list(dict.fromkeys(keys))

    @property
    def tables(self) -> list[str]:
        bodies = (body.table for body in (*self.blocks, *self.paddles))
        holders = (body.holder.table for body in self.blocks if body.holder)
        refs = (key for key, _ in self.refs)
        return list(dict.fromkeys((*self.ball_tables, *bodies, *holders, *refs)))
