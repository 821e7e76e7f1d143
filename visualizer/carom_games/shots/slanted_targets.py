"""Test shots at the faces, corners and joins of a shape that is no upright box."""

import math
from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from carom.geometry import Face, Vec
from carom.scene import Block
from carom.wording import side_name
from carom_games.recording.stored_shots import Box, Surface
from carom_games.shots.aiming import Gunner, LongFrame, Touch
from carom_games.shots.field import Brick, Field
from carom_games.shots.reach import Flight

_ANGLES = (35.0, -35.0, 62.0, -62.0, 8.0)
"""Degrees between a shot and the normal."""
_GRAZING = (78.0, -78.0)
_MOST_FACES, _MOST_CORNERS, _MOST_WALLS = 6, 6, 10
_PLACES = (0.5, 0.3, 0.7, 0.15, 0.85)
"""As shares of a face. The first two with room are shot at."""
_DIRECTIONS = 48
_JOINED = 1.5
"""Pixels between the ends of two walls."""


def at_slanted_walls(gunner: Gunner, long_frame: LongFrame | None) -> None:
    field = gunner.field
    for wall in field.slants[:: 1 + len(field.slants) // _MOST_WALLS]:
        _at_faces(gunner, wall.box, "wall", "a slanted wall", long_frame)
    points = [(point, wall) for wall in field.slants for point in field.shapes[wall.box].points]
    joins, ends = list[tuple[Vec, Brick]](), list[tuple[Vec, Brick]]()
    for point, wall in points:
        if all((point - known).length > _JOINED for known, _ in joins):
            count = sum((point - other).length <= _JOINED for other, _ in points)
            (joins if count > 1 else ends).append((point, wall))
    for name, corners in (("a join of two walls", joins), ("a corner of a slanted wall", ends)):
        for point, wall in corners[:: 1 + len(corners) // _MOST_CORNERS]:
            _at_a_corner(gunner, wall.box, "wall", name, point, corners is joins)


def at_a_shape(gunner: Gunner, box: Box, surface: Surface, long_frame: LongFrame | None) -> None:
    """Aim at a turned brick, or at a paddle that has points."""
    name = "a brick" if surface == "brick" else "the paddle"
    _at_faces(gunner, box, surface, name, long_frame)
    for point in gunner.field.shapes[box].points[:_MOST_CORNERS]:
        _at_a_corner(gunner, box, surface, f"a corner of {name}", point, False)


def at_round_ends(gunner: Gunner, box: Box, surface: Surface, name: str) -> None:
    """Aim at the arcs of a capsule, or of a box with round corners."""
    block, field = gunner.field.shapes[box], gunner.field
    for ways, degrees in product(product((1, -1), repeat=2), (25.0, 60.0)):
        normal = Vec(*(way * part for way, part in zip(ways, Vec.polar(1, degrees), strict=True)))
        centre = (
            max(block.points, key=normal.dot) + normal * block.radius + field.ball.reach(normal)
        )
        for angle in _ANGLES[:2]:
            _aim(gunner, name, surface, box, centre, normal, angle)


def longest_faces(block: Block) -> list[Face]:
    return sorted(block.faces(), key=lambda face: -(face.end - face.start).length)[:_MOST_FACES]


def places_on(field: Field, box: Box, face: Face) -> Iterator[Vec]:
    """Yield where a ball touches a face, has room before it, and can get to in play."""
    for share in _PLACES:
        centre = face.start + (face.end - face.start) * share + field.ball.reach(face.normal)
        before = centre + face.normal * (2 * max(field.half))
        if field.wall_clearance(centre) > 0 and field.is_clear(before, centre + face.normal, box):
            yield centre


def _at_faces(
    gunner: Gunner, box: Box, surface: Surface, name: str, long_frame: LongFrame | None
) -> None:
    field, reach = gunner.field, gunner.rig.reach
    for face in longest_faces(field.shapes[box]):
        y_up, normal = gunner.rig.shooter.layout.y_up, face.normal
        side = "-".join(side_name(part, y_up) for part in face.name.split("-"))
        aim = name if surface == "wall" else f"the {side} face of {name}"
        is_long = (face.end - face.start).length > 4 * max(field.half)
        for number, centre in zip(range(1 + is_long), places_on(field, box, face), strict=False):
            flight = reach.fastest if number or not is_long else reach.usual
            for angle in _ANGLES:
                is_square_on = is_long and abs(angle) < 45
                _aim(gunner, aim, surface, box, centre, normal, angle, flight, is_square_on)
            if long_frame and not number:
                late = f"{aim}, in a long frame"
                _aim(gunner, late, surface, box, centre, normal, _ANGLES[0], long_frame=long_frame)


def _at_a_corner(
    gunner: Gunner, box: Box, surface: Surface, name: str, point: Vec, is_join: bool
) -> None:
    field = gunner.field
    own = [b for b in field.shapes.values() if any((p - point).length <= _JOINED for p in b.points)]
    far = 3 * max(field.half) + max(block.radius for block in own)
    for normal in _ways_out(field, own, point, far):
        along = normal.perpendicular() * max(field.half)
        for share in (0.0, 0.6, -0.6)[: 1 + 2 * is_join]:
            centre = _first_touch(field, own, point + along * share, normal, far)
            for angle in (*_ANGLES[:2], *_GRAZING[: 2 * is_join]):
                _aim(gunner, name, surface, box, centre, normal, angle)


def _ways_out(field: Field, blocks: Sequence[Block], point: Vec, far: float) -> Iterator[Vec]:
    """Yield the middle of each open sector about a corner."""
    step = 360 / _DIRECTIONS
    around = np.array([point + Vec.polar(far, step * n) for n in range(_DIRECTIONS)])
    is_open = (field.gaps_to(blocks, around) > 0).tolist()
    for first in (n for n in range(_DIRECTIONS) if is_open[n] and not is_open[n - 1]):
        count = [*is_open[first:], *is_open[:first]].index(False)
        yield Vec.polar(1.0, step * (first + (count - 1) / 2))


def _first_touch(field: Field, blocks: Sequence[Block], point: Vec, way: Vec, far: float) -> Vec:
    """Find where a ball that comes toward a point, against `way`, first touches."""
    lengths = np.arange(far, -far, -0.1)
    touches = field.gaps_to(blocks, np.array(point) + np.outer(lengths, way)) <= 0
    return point + way * float(lengths[max(0, int(touches.argmax()) - 1)])


def _aim(
    gunner: Gunner,
    name: str,
    surface: Surface,
    box: Box,
    centre: Vec,
    normal: Vec,
    angle: float,
    flight: Flight | None = None,
    is_square_on: bool = False,
    long_frame: LongFrame | None = None,
) -> None:
    """Aim so many degrees off the normal, or as near to that as the ball can fly."""
    flight = flight or gunner.rig.reach.usual
    velocity = gunner.rig.nearest_velocity(Vec.polar(1, (-normal).angle + angle), flight)
    paddle = next((one for one in gunner.field.paddles if one.box == box), None)
    if velocity.unit().dot(normal) > -0.15 or (
        paddle and velocity[paddle.across] * paddle.out <= 0
    ):
        return
    ways = Vec(*(math.copysign(1, part) for part in velocity))
    touch = Touch(centre, int(abs(velocity.y) >= abs(velocity.x)), ways, normal)
    own = Flight(Vec(*map(abs, velocity)), flight.frame)
    gunner.aim(name, surface, box, touch, own, is_square_on=is_square_on, long_frame=long_frame)
