"""A block as the methods that know edges see it: at the frame's end, and with straight sides."""

from carom.geometry import EPSILON, Face, Point, Vec, clamp_point, distance_to_rect
from carom.geometry.shapes import name_face
from carom.scene import Block

SKIN = 10 * EPSILON
"""Half the thickness that a segment is given, so that a ball put on it is on one of its sides."""


def has_own_edges(block: Block) -> bool:
    """Tell whether it has an outline with edges. For any other block, its box stands in."""
    return block.outline is not None and len(block.outline.corners) > 1


def nearest_point(point: Point, block: Block) -> Vec:
    """Clamp `point` to the block."""
    if has_own_edges(block):
        return block.after(1).nearest(point)
    return clamp_point(point, block.end_rect)


def distance_to(point: Point, block: Block) -> float:
    """Measure from `point` to the block, in pixels. It is 0 inside."""
    if has_own_edges(block):
        return (nearest_point(point, block) - point).length
    return distance_to_rect(point, block.end_rect)


def faces_of(block: Block) -> tuple[Face, ...]:
    """List the block's edges. A straight cut stands in for each rounded corner."""
    if not has_own_edges(block):
        return block.end_rect.faces()
    faces = block.after(1).faces()
    if block.radius < SKIN:
        return faces
    cuts = []
    for face, following in zip(faces, (*faces[1:], faces[0]), strict=True):
        cut = following.start - face.end
        if cut.dot(face.normal) < 0 and face.normal.cross(following.normal) > -EPSILON:
            normal = -cut.unit().perpendicular() + (0.0, 0.0)
            cuts.append(Face(name_face(normal), face.end, following.start, normal))
    return (*faces, *cuts)


def faces_with_skin(block: Block) -> tuple[Face, ...]:
    """List the block's edges, with the two sides of a bare segment set apart by `SKIN`."""
    faces = faces_of(block)
    if len(faces) != 2:
        return faces
    sides = []
    for name, start, end, normal in faces:
        # Longer too, or the sides of two segments would leave a crack at their join.
        out, along = normal * SKIN, (end - start).unit() * (10 * SKIN)
        sides.append(Face(name, start + out - along, end + out + along, normal))
    return tuple(sides)
