"""Turn a block, resize it in its own frame, and move, add or remove its points.

Each function gives a new block, or refuses with a `CaromError`.
"""

from carom import Block, CaromError, Rect, Vec
from carom.geometry import Point, nearest_on_segment, rotate
from carom.geometry.polygons import edges_of
from carom.scene.shaping import own_rect, with_points, with_rect

FORMS = ("box", "round", "segment", "polygon")
_DECIMALS = 6
"""Enough to keep an angle true, and few enough to read in a saved scene."""


def form_of(block: Block) -> str:
    """Name which of `FORMS` it has. A turned or rounded rect is a box."""
    if own_rect(block):
        return "box"
    return "round" if block.shape == "round" else FORMS[2 + (len(block.points) > 2)]


def has_points(block: Block) -> bool:
    """Was it given as points, and not as a rect or a circle?"""
    return block.outline is not None and block.outline.rect is None


def pivot_of(block: Block) -> Vec:
    """Find the point that it turns about. Unlike its bounding box's centre, a turn leaves this."""
    if has_points(block):
        return sum(block.points, Vec(0.0, 0.0)) / len(block.points)
    return (own_rect(block) or block.rect).centre


def angle_of(block: Block) -> float:
    """Give a rect's angle, or the direction from the first point to the second, in degrees."""
    if has_points(block):
        first, second, *_ = block.points
        return round((second - first).angle, _DECIMALS - 2) + 0.0
    return block.angle


def with_angle(block: Block, degrees: float) -> Block:
    degrees = round(180 - (180 - degrees) % 360, _DECIMALS) + 0.0
    if rect := own_rect(block):
        return with_rect(block, rect, degrees, block.radius)
    if degrees == angle_of(block) or not has_points(block):
        return block
    turn, pivot = degrees - (block.points[1] - block.points[0]).angle, pivot_of(block)
    return _with(block, [rotate(point, turn, pivot) for point in block.points])


def with_radius(block: Block, radius: float) -> Block:
    if rect := own_rect(block):
        return with_rect(block, rect, block.angle, radius)
    return with_points(block, block.points, radius)


def with_own_rect(block: Block, rect: Rect) -> Block:
    """Keep its angle, and as much of its radius as `rect` has room for."""
    return with_rect(block, rect, block.angle, max(0.0, min(block.radius, min(rect[2:]) / 2)))


def resized(block: Block, size: Point, side: tuple[int, int]) -> Block:
    """Give a rect this `size` by moving one `side`, in its own frame. The far side stays."""
    rect = own_rect(block)
    assert rect
    growth = Vec(size[0] - rect.width, size[1] - rect.height)
    centre = rect.centre + rotate((growth.x * side[0] / 2, growth.y * side[1] / 2), block.angle)
    return with_own_rect(block, Rect(*_short(centre - Vec(*size) / 2), *size))


def with_point(block: Block, number: int, at: Vec) -> Block:
    return _with(block, [*block.points[:number], at, *block.points[number + 1 :]])


def with_new_point(block: Block, after: int, at: Vec) -> Block:
    return _with(block, [*block.points[: after + 1], at, *block.points[after + 1 :]])


def without_point(block: Block, number: int) -> Block:
    if len(block.points) == 2:
        raise CaromError("A segment needs both of its points.")
    return _with(block, [*block.points[:number], *block.points[number + 1 :]])


def with_edge_split(block: Block, after: int, near: Vec | None = None) -> Block:
    """Add a point on the edge that follows point `after`: by default, at its middle."""
    start, end = list(edges_of(block.points))[after]
    along, share = end - start, 0.5
    if near is not None:
        share = min(0.9, max(0.1, (near - start).dot(along) / along.dot(along)))
    # Three points in a line are no polygon, so a segment's third stands off it.
    off = along.perpendicular() * (0.25 if len(block.points) == 2 else 0.0)
    return with_new_point(block, after, start + along * share + off)


def nearest_edge(block: Block, to: Vec) -> int:
    gaps = [(nearest_on_segment(to, *edge) - to).length for edge in edges_of(block.points)]
    return gaps.index(min(gaps))


def with_form(block: Block, form: str) -> Block:
    """Make it another of `FORMS`, in about the same place and of about the same size."""
    if form == form_of(block):
        return block
    if form == "polygon" and form_of(block) == "segment":
        return with_edge_split(block, 0)
    rect, angle = _rect_like(block)
    if form == "round":
        return with_rect(block, rect).replace(shape="round", height=rect.width)
    if form == "box":
        return with_rect(block, rect, angle)
    if form == "polygon":
        points = [rotate(corner, angle, rect.centre) for corner in rect.corners()]
        return with_points(block, map(_short, points))
    radius = min(rect[2:]) / 2
    half = Vec.polar(max(max(rect[2:]) / 2 - radius, radius), angle + 90 * (rect[3] > rect[2]))
    return with_points(block, map(_short, (rect.centre - half, rect.centre + half)), radius)


def shortened(block: Block) -> Block:
    """Round off the noise that adding has left in its numbers."""
    if rect := own_rect(block):
        return with_own_rect(block, Rect(*_short(Vec(rect.x, rect.y)), rect.width, rect.height))
    return _with(block, list(block.points))


def _rect_like(block: Block) -> tuple[Rect, float]:
    """Find the rect round it that lies along its first edge, and that rect's angle."""
    if not has_points(block):
        return own_rect(block) or block.rect, block.angle
    angle = angle_of(block)
    level = Rect.around(*(rotate(point, -angle) for point in block.points)).grown(block.radius)
    size = _short(Vec(level.width, level.height or level.width / 10))
    return Rect(*_short(rotate(level.centre, angle) - size / 2), *size), angle


def _short(point: Vec) -> Vec:
    return Vec(round(point.x, _DECIMALS) + 0.0, round(point.y, _DECIMALS) + 0.0)


def _with(block: Block, points: list[Vec]) -> Block:
    try:
        return with_points(block, map(_short, points), block.radius)
    except CaromError as error:
        # The rest of the message is advice for one who types a file.
        cause = str(error).removeprefix("points: ").partition(";")[0]
        raise CaromError(f"That would be no shape: {cause}.") from None
