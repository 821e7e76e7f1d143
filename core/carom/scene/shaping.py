"""Give a block another shape or place, and keep the rest of it.

Each function raises `CaromError` if the result is no shape, such as one whose edges cross.
"""

from collections.abc import Iterable

from carom.geometry import Point, Rect, rotate
from carom.scene.bodies import Block, outline_offset


def own_rect(block: Block) -> Rect | None:
    """Return its rect as it was before it was turned. None for a circle, or one made of points."""
    if block.shape == "box":
        return block.rect
    if not (block.outline and (rect := block.outline.rect)):
        return None
    dx, dy = outline_offset(block)
    return Rect(rect.x + dx, rect.y + dy, rect.width, rect.height)


def with_rect(block: Block, rect: Rect, angle: float = 0.0, radius: float = 0.0) -> Block:
    """Make it this `rect`, turned by `angle` degrees, with corners of this `radius`."""
    return with_shape_of(block, Block.from_rect(block.id, rect, angle, radius))


def with_points(block: Block, points: Iterable[Point], radius: float = 0.0) -> Block:
    """Make it the segment or the polygon that has these `points`, grown by `radius`."""
    return with_shape_of(block, Block.from_points(block.id, points, radius))


def with_shape_of(block: Block, other: Block) -> Block:
    """Give it the shape and the place of `other`."""
    return block.replace(**other.rect._asdict(), shape=other.shape, outline=other.outline)


def turned_by(block: Block, degrees: float) -> Block:
    """Turn it further, from +x toward +y, about the centre of its bounding box."""
    if rect := own_rect(block):
        return with_rect(block, rect, block.angle + degrees, block.radius)
    if block.shape == "round":
        return block
    points = (rotate(point, degrees, block.rect.centre) for point in block.points)
    return with_points(block, points, block.radius)


def moved_by(block: Block, step: Point) -> Block:
    """Move it, so that whole numbers in its rect or its points stay whole when it is saved."""
    dx, dy = step
    if block.shape != "polygon":
        return block.replace(x=block.x + dx, y=block.y + dy)
    if rect := own_rect(block):
        moved = Rect(rect.x + dx, rect.y + dy, rect.width, rect.height)
        return with_rect(block, moved, block.angle, block.radius)
    return with_points(block, (point + step for point in block.points), block.radius)
