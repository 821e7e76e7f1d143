"""Where things stand at one moment, and so where a ball can be put."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from carom.geometry import Point, Rect, Vec
from carom.run.game_log import Floats
from carom.run.house_rules.sides import SIDES
from carom.run.measured import Outline
from carom.scene import Ball, Block
from carom_games.boxes import Tables, boxes
from carom_games.layout import Layout, PaddleControl
from carom_games.recording.stored_shots import Box
from carom_games.shapes import shapes
from carom_games.shots.distances import Lane, OpenArea, distances

_TRIED_FOR_PARKING = 15


class Brick(NamedTuple):
    box: Box
    kind: int
    """Its body's place in the layout."""


class Paddle(NamedTuple):
    box: Box
    kind: int
    row: int
    across: int
    """The axis on which it turns the ball back."""
    out: int
    """The sign of the way out of the field, past it."""
    control: PaddleControl | None
    """What moves it along its side."""

    @property
    def along(self) -> int:
        return 1 - self.across


def rect_of(box: Sequence[float]) -> Rect:
    return Rect(box[0] - box[2] / 2, box[1] - box[3] / 2, box[2], box[3])


def box_of(rect: Rect) -> Box:
    return (*rect.centre, rect.width, rect.height)


def on_axes(axis: int, on_it: float, on_other: float) -> Vec:
    return Vec(on_other, on_it) if axis else Vec(on_it, on_other)


class Field:
    def __init__(
        self, layout: Layout, tables: Tables, ball_size: Vec, outlines: Sequence[Outline] = ()
    ) -> None:
        assert layout.arena
        self.arena, self.open, self.half = Rect(*layout.arena), layout.open, ball_size / 2
        self.shapes: dict[Box, Block] = {
            (x, y, w, h): block
            for body in (*layout.blocks, *layout.paddles)
            for (x, y, w, h), block in shapes(tables, body)
        }
        """By its box, each thing that is no upright box or circle."""
        blocks = [
            Brick((x, y, w, h), kind)
            for kind, body in enumerate(layout.blocks)
            for x, y, w, h in boxes(tables, body)
            if not body.is_shaped or (x, y, w, h) in self.shapes
        ]
        self.bricks = [one for one in blocks if not layout.blocks[one.kind].is_wall]
        self.slants = [one for one in blocks if layout.blocks[one.kind].is_wall]
        """The walls that are lines or polygons."""
        is_round = layout.balls[0].body.is_round or any(b.has_points for b in layout.blocks)
        self.ball = Ball(
            0, 0, 0, 0, *ball_size, "round" if is_round and ball_size.x == ball_size.y else "box"
        )
        self.paddles = [
            self._paddle((x, y, w, h), kind, row, layout)
            for kind, body in enumerate(layout.paddles)
            for row, (x, y, w, h) in enumerate(boxes(tables, body))
        ]
        balls = [box for b in layout.balls for box in boxes(tables, b.body)]
        self._other_balls, self._balls_collide = balls[1:], layout.balls_collide
        self._open_area = None
        if self.slants and balls:
            walls = [self.shapes[one.box] for one in self.slants]
            lanes = [
                Lane(p.across, p.out, p.box[p.across] - p.out * p.box[2 + p.across] / 2)
                for p in self.paddles
            ]
            self._open_area = OpenArea(
                self.inside, walls, self.ball, (balls[0][0], balls[0][1]), lanes
            )
        self._boxes = np.array(
            [b.box for b in self.bricks] + [p.box for p in self.paddles]
        ).reshape(-1, 4)
        self._is_plain = np.array(
            [tuple(box) not in self.shapes for box in self._boxes.tolist()], bool
        )
        self._drawn = _corners(self._boxes, self.half)
        self._solid = self._drawn.copy()
        """These two are the least and greatest corners of where the ball's centre meets each."""
        self.excess = 0.0
        """How far in front of a thing, or beside it, its hitbox may reach."""
        shaped = set(map(rect_of, self.shapes))
        for outline in outlines:
            if outline.points and outline.form != "whole" and outline.rect not in shaped:
                self._take_outline(outline)

    def _take_outline(self, outline: Outline) -> None:
        points, own = np.array(outline.points), np.array([box_of(Rect(*outline.rect))])
        beyond = np.array([points.min(axis=0), points.max(axis=0)]) - _corners(own, self.half)[0]
        excess = np.array([np.minimum(beyond[0], 0), np.maximum(beyond[1], 0)])
        if outline.surface == "brick":
            self._solid[: len(self.bricks)] += excess
        elif self.paddles:
            gaps = np.abs(self._boxes[len(self.bricks) :, :2] - own[0, :2])
            number = int(
                np.argmin([gap[p.across] for gap, p in zip(gaps, self.paddles, strict=True)])
            )
            self._solid[len(self.bricks) + number] += excess
            excess[int(self.paddles[number].out > 0), self.paddles[number].across] = 0
        self.excess = max(self.excess, float(np.abs(excess).max()))

    def _paddle(self, box: Box, kind: int, row: int, layout: Layout) -> Paddle:
        controls = [c for c in layout.controls if (c.paddle, c.row) == (kind, row)]

        def gap_behind(side: str) -> tuple[bool, float]:
            axis, sign = SIDES[side]
            is_along = box[2 + axis] <= box[3 - axis] or any(c.axis != axis for c in controls)
            return not is_along, sign * (getattr(self.arena, side) - box[axis])

        across, out = SIDES[min(self.open or SIDES, key=gap_behind)]
        if not min(map(gap_behind, self.open or SIDES)) < (False, self.arena[2 + across] / 2):
            across, out = SIDES[min(SIDES, key=gap_behind)]
        control = next((c for c in controls if c.axis != across), None)
        return Paddle(box, kind, row, across, out, control)

    @property
    def inside(self) -> Rect:
        """Where the ball's centre is clear of the arena's sides."""
        x, y, width, height = self.arena
        return Rect(
            x + self.half.x, y + self.half.y, width - 2 * self.half.x, height - 2 * self.half.y
        )

    def clearance(
        self, points: Floats | Sequence[Point], but: Box | None = None, as_drawn: bool = False
    ) -> Floats:
        """Measure how far a ball at each point is from the nearest brick or paddle."""
        others = self._is_plain & ((self._boxes != but).any(axis=1) if but else True)
        corners, at = (
            (self._drawn if as_drawn else self._solid)[others],
            np.asarray(points)[:, None],
        )
        gaps = np.maximum(corners[:, 0] - at, at - corners[:, 1])
        found: Floats = gaps.max(axis=2).min(axis=1, initial=np.inf)
        if self.shapes:
            near = [block for box, block in self.shapes.items() if box != but]
            found = np.minimum(found, self.gaps_to(near, at[:, 0]))
        if self._open_area:
            found[~self._open_area.holds(at[:, 0])] = -np.inf
        return found

    def gaps_to(self, blocks: Sequence[Block], points: Floats) -> Floats:
        """Measure how far a ball at each point is from the nearest of these."""
        found = np.full(len(points), np.inf)
        for block in blocks:
            apart = np.abs(points - block.rect.centre) - np.array(block.rect[2:]) / 2 - self.half
            if (is_near := apart.max(axis=1) < found).any():
                gaps = distances(block, self.ball, points[is_near])
                found[is_near] = np.minimum(found[is_near], gaps)
        return found

    def wall_clearance(self, point: Point) -> float:
        inside = self.inside
        return min(
            (
                sign * (getattr(inside, side) - point[axis])
                for side, (axis, sign) in SIDES.items()
                if side not in self.open
            ),
            default=np.inf,
        )

    def is_clear(
        self, start: Vec, end: Vec, but: Box | None = None, among_balls: bool = True
    ) -> bool:
        """Tell whether a ball fits at `start`, and meets only that box on the way to `end`."""
        count = 2 + int((end - start).length / min(self.half))
        way = [start + (end - start) * (n / (count - 1)) for n in range(count)]
        fits = self.inside.contains(start) and self.clearance([start])[0] > 0
        for x, y, size, _ in self._other_balls if self._balls_collide and among_balls else ():
            fits &= all((at - (x, y)).length > size + 2 * max(self.half) for at in way)
        return bool(
            fits
            and self.clearance(way, but, as_drawn=True).min() >= 0
            and self.wall_clearance(end) >= 0
        )

    def find_parking(self) -> Vec:
        """Find the place that is furthest from everything."""
        inside = self.inside
        shares = (np.arange(_TRIED_FOR_PARKING) + 0.5) / _TRIED_FOR_PARKING
        xs, ys = np.meshgrid(inside.x + inside.width * shares, inside.y + inside.height * shares)
        points: Floats = np.stack([xs.ravel(), ys.ravel()], axis=1).astype(float).round()
        to_sides = (np.array(inside[2:]) / 2 - np.abs(points - inside.centre)).min(axis=1)
        room = np.minimum(self.clearance(points), to_sides)
        for ball in self._other_balls:
            room = np.minimum(room, np.abs(points - ball[:2]).max(axis=1) - ball[2])
        for paddle in self.paddles:  # it may come to the ball
            lane = np.abs(points[:, paddle.across] - paddle.box[paddle.across])
            room = np.minimum(room, lane - paddle.box[2 + paddle.across])
        return Vec(*points[room.argmax()].tolist())


def _corners(boxes: Floats, grown_by: Vec) -> Floats:
    """Give each box's least and greatest corner."""
    reach = boxes[:, 2:] / 2 + grown_by
    return np.stack([boxes[:, :2] - reach, boxes[:, :2] + reach], axis=1)
