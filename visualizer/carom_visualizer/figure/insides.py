"""Places within a turned, rounded or polygon block: for its name, and for its inner line."""

import math
from functools import lru_cache

from carom.errors import CaromError
from carom.geometry import Outline, Rect, Vec
from carom.geometry.polygons import edges_of
from carom.scene import Block
from carom.scene.bodies import outline_offset
from carom_visualizer.figure.camera import Camera
from carom_visualizer.figure.clipping import clip_polygon, clip_segment
from carom_visualizer.figure.contours import turns


def middle_of(block: Block) -> Vec:
    """Find a central point that lies in the block. A concave one's bounding box gives none."""
    if not block.outline:
        return block.rect.centre
    piece = max(block.outline.pieces, key=_area)
    return _mean(piece) + outline_offset(block)


def place_for_name(block: Block, camera: Camera, size: Vec, away_from: Vec) -> Vec | None:
    """Find an anchor on the screen for a label of this `size`. None if the block is out of view.

    It lies toward the end that is far from `away_from`, if the label fits inside there.
    """
    assert block.outline
    view, offset = camera.viewport.grown(-4), outline_offset(block)
    pieces = [[camera.to_screen(p + offset) for p in piece] for piece in block.outline.pieces]
    if len(pieces[0]) == 2:
        if not (ends := clip_segment(pieces[0][0], pieces[0][1], view.grown(*size / -2))):
            return None
        seen = [Vec(*end) for end in ends]
    else:
        seen = max(([Vec(*p) for p in clip_polygon(one, view)] for one in pieces), key=_area)
    if not seen:
        return None
    middle, far = _mean(seen), max(seen, key=lambda point: (point - away_from).length)
    for share in (0.6, 0.4, 0.2, 0.0):
        place = middle + (far - middle) * share
        corners = map(camera.to_scene, Rect(*place, 0, 0).grown(*size / 2).corners())
        if all((block.nearest(corner) - corner).length * camera.zoom < 1 for corner in corners):
            return place
    return middle + (far - middle) * 0.6 if len(seen) == 2 else middle


def shrunk(block: Block, by: float, least: float) -> Block | None:
    """Move its outline in `by` pixels. None if it has no room for that and for `least` more."""
    assert block.outline
    if not (_shrink(block.outline, by + least) and (inner := _shrink(block.outline, by))):
        return None
    dx, dy = outline_offset(block)
    return inner.replace(x=inner.x + dx, y=inner.y + dy)


@lru_cache(maxsize=2048)
def _shrink(outline: Outline, by: float) -> Block | None:
    if by <= outline.radius:
        inner = Outline(outline.points, outline.radius - by)
        return Block("", *inner.bounds, "polygon", outline=inner)
    if len(outline.corners) < 3:
        return None
    depth = by - outline.radius
    points = [
        corner - Vec.polar(depth / math.cos(turn / 2), math.degrees(start + turn / 2))
        for corner, start, turn in turns(outline.corners)
    ]
    pairs = zip(edges_of(outline.corners), edges_of(points), strict=True)
    if any((b - a).dot(d - c) <= 0 for (a, b), (c, d) in pairs):
        return None  # an edge has shrunk to nothing
    try:
        return Block.from_points("", points)
    except CaromError:  # a neck has closed
        return None


def _mean(points: tuple[Vec, ...] | list[Vec]) -> Vec:
    return sum(points, Vec(0.0, 0.0)) / len(points)


def _area(points: tuple[Vec, ...] | list[Vec]) -> float:
    return abs(sum((a - points[0]).cross(b - points[0]) for a, b in edges_of(points))) / 2
