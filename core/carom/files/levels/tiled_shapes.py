"""The shapes of Tiled's objects: read them, move them about, and make blocks of them."""

import math
from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import NamedTuple

from carom import limits
from carom.files.levels.tiled_schema import Object
from carom.geometry import EPSILON, Rect, Vec, rotate
from carom.geometry.polygons import Polygon, clockwise_corners, edges_of, find_flaw
from carom.scene import Block
from carom.scene.checks import check_count

OVAL_SIDES = 32
_ROUND_ENOUGH = 0.9
"""A circle that is drawn by hand is seldom exact."""
_DIGITS = 9
"""So many decimals undo the noise of scaling and turning."""
_SHARP, _ELLIPSE = Vec(0.0, 0.0), Vec(0.5, 0.5)


class Shape(NamedTuple):
    """A polygon or a polyline. A rectangle, an ellipse or a capsule is the corners of its box."""

    points: Polygon
    is_open: bool = False
    rounding: Vec | None = None
    """Of a box: the radii of its corners, as shares of its sides, which no scale or turn alters."""

    @property
    def is_sharp_polygon(self) -> bool:
        return not self.is_open and self.rounding in (None, _SHARP)

    def mapped(self, move: Callable[[Vec], Vec]) -> "Shape":
        return self._replace(points=tuple(map(move, self.points)))


class Solid(NamedTuple):
    """The blocks that stand for some shapes. They have no ids yet."""

    blocks: tuple[Block, ...] = ()
    stand_in: str = ""
    """What they are not exact for: "near circle", "oval", "tangle", or nothing."""


def box_shape(box: Rect, rounding: Vec = _SHARP) -> Shape:
    return Shape(box.corners(), rounding=rounding)


def shape_of(thing: Object) -> Shape | None:
    """Give its shape, measured from its x and y and not yet turned. A point or text has none."""
    listed = thing.polyline if thing.polygon is None else thing.polygon
    if listed is not None:
        check_count("points", len(listed), limits.BLOCKS)
        return Shape(tuple(Vec(p.x, p.y) for p in listed), is_open=thing.polygon is None)
    box = Rect(0, 0, thing.width, thing.height)
    if thing.point or thing.text is not None or min(box[2:]) <= 0:
        return None
    if thing.capsule:
        radius = min(box[2:]) / 2
        return box_shape(box, Vec(radius / box.width, radius / box.height))
    return box_shape(box, _ELLIPSE if thing.ellipse else _SHARP)


def placed(shape: Shape, thing: Object, offset: Vec) -> Shape:
    """Put it at the object's x and y, about which Tiled turns it clockwise."""
    origin = offset + (thing.x, thing.y)
    if not thing.rotation:
        return shape.mapped(origin.__add__)
    return shape.mapped(lambda point: origin + rotate(point, thing.rotation))


def make_solid(shapes: Iterable[Shape]) -> Solid:
    """Make blocks of the shapes. One that has no extent gives none."""
    solids = [
        _from_points(shape) if shape.rounding is None else _from_box(shape.points, shape.rounding)
        for shape in shapes
    ]
    blocks = dict.fromkeys(block for solid in solids for block in solid.blocks)
    return Solid(tuple(blocks), max((solid.stand_in for solid in solids), default=""))


def edges_as_blocks(ring: Polygon) -> tuple[Block, ...]:
    return tuple(Block.from_points("", edge) for edge in edges_of(ring))


def is_segment(block: Block) -> bool:
    return bool(block.outline and len(block.outline.points) == 2 and not block.radius)


def area_of(block: Block) -> float:
    """Give the area of a polygon's core, or of any other block's bounding box."""
    if not block.outline:
        return block.width * block.height
    return abs(sum(a.cross(b) for a, b in edges_of(block.outline.points))) / 2


def _from_box(corners: Polygon, rounding: Vec) -> Solid:
    origin, across, down = corners[0], corners[1] - corners[0], corners[3] - corners[0]
    centre, width, height = origin + (across + down) / 2, across.length, down.length
    if min(width, height) <= 10 * EPSILON:
        return Solid()
    is_square_cornered = abs(across.dot(down)) <= 1e-9 * width * height
    size = min(width, height)
    if is_square_cornered and rounding == _ELLIPSE and size >= _ROUND_ENOUGH * max(width, height):
        circle = Block("", *_tidy_rect(Rect(*centre, 0, 0).grown(size / 2)), "round")
        return Solid((circle,), "" if math.isclose(width, height) else "near circle")
    if is_square_cornered and math.isclose(rounding.x * width, rounding.y * height):
        (angle,) = _tidy(across.angle)
        box = Rect(centre.x - width / 2, centre.y - height / 2, width, height)
        if angle % 90 == 0:
            box, angle = Rect.around(*corners), 0.0
        box = _tidy_rect(box)
        return Solid((Block.from_rect("", box, angle, min(box[2:]) / 2 if rounding.x else 0.0),))
    if rounding == _SHARP:
        return _from_points(Shape(corners))
    oval = Shape(tuple(origin + across * x + down * y for x, y in _rounded_square(rounding)))
    return _from_points(oval)._replace(stand_in="oval")


def _rounded_square(radii: Vec) -> Iterable[Vec]:
    """Yield points round the unit square, whose corners are quarters of an ellipse."""
    steps = OVAL_SIDES // 4
    for quarter, corner in enumerate(((1, 1), (0, 1), (0, 0), (1, 0))):
        x, y = (abs(end - radius) for end, radius in zip(corner, radii, strict=True))
        for step in range(steps + 1):
            cos, sin = Vec.polar(1.0, 90 * (quarter + step / steps))
            yield Vec(x + radii.x * cos, y + radii.y * sin)


def _from_points(shape: Shape) -> Solid:
    path = _without_repeats(shape.points)
    if not shape.is_open and len(path) > 2 and (path[0] - path[-1]).length <= 10 * EPSILON:
        path.pop()
    if shape.is_open or len(path) < 3:
        return Solid(tuple(Block.from_points("", edge) for edge in pairwise(path)))
    if len(path) > limits.POINTS or find_flaw(path):
        return Solid(edges_as_blocks(tuple(path)), "tangle")
    box = Rect.around(*path)
    if set(clockwise_corners(path)) == set(box.corners()):
        return Solid((Block("", *_tidy_rect(box)),))
    return Solid((Block.from_points("", path),))


def _without_repeats(points: Polygon) -> list[Vec]:
    """Drop each point that lies on the one before, as a double click in the editor leaves."""
    kept: list[Vec] = []
    for point in points:
        if not kept or (point - kept[-1]).length > 10 * EPSILON:
            kept.append(Vec(*_tidy(*point)))
    return kept


def _tidy(*numbers: float) -> tuple[float, ...]:
    return tuple(round(number, _DIGITS) + 0.0 for number in numbers)


def _tidy_rect(rect: Rect) -> Rect:
    return Rect(*_tidy(*rect))
