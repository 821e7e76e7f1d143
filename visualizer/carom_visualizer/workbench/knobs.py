"""The small handles of a chosen block: one that turns it, and one for each point and edge."""

from typing import NamedTuple

from carom import Block, Vec
from carom.geometry.polygons import edges_of
from carom_visualizer.figure.camera import Camera
from carom_visualizer.figure.clipping import clip_segment
from carom_visualizer.workbench.reshaping import angle_of, has_points, pivot_of

KINDS = ("turn", "point", "new-point")
SMALLEST_SHAPED = 22.0
"""On the screen. A smaller block can only be moved."""
_STALK = 28.0
_SHORTEST_SPLIT = 56.0
"""On the screen. A shorter edge has no room for a knob between those of its ends."""


class Knob(NamedTuple):
    kind: str
    number: int
    """Of the point; or of the one after which a new point would come."""
    at: Vec
    """On the screen."""
    root: Vec | None = None
    """Where its stalk meets the block."""


def knobs_of(block: Block, camera: Camera) -> list[Knob]:
    if block.shape == "round" or max(block.rect[2:]) * camera.zoom <= SMALLEST_SHAPED:
        return []
    knobs = []
    if has_points(block):
        points = [camera.to_screen(point) for point in block.points]
        knobs += [Knob("point", number, at) for number, at in enumerate(points)]
        # A segment has none, since its middle is where it is picked up.
        for number, (a, b) in enumerate(edges_of(points) if len(points) > 2 else ()):
            if (b - a).length >= _SHORTEST_SPLIT:
                knobs.append(Knob("new-point", number, (a + b) / 2))
    return [*knobs, *filter(None, [_turning_knob(block, camera)])]


def _turning_knob(block: Block, camera: Camera) -> Knob | None:
    """It points along the block's angle. If that end is out of view, it stands where it shows."""
    pivot, view, stalks = pivot_of(block), camera.viewport.grown(-16), []
    for quarter in (0, 180, 90, 270):
        way = Vec.polar(1, angle_of(block) + quarter)
        reach = max((point - pivot).dot(way) for point in block.points) + block.radius
        root = camera.to_screen(block.nearest(pivot + way * reach))
        stalks.append((root, camera.to_screen(pivot + way * (reach + _STALK / camera.zoom))))
    for face in block.faces():
        if seen := clip_segment(camera.to_screen(face.start), camera.to_screen(face.end), view):
            far = max(seen, key=lambda end: (camera.to_screen(pivot) - end).length)
            root = (Vec(*seen[0]) + seen[1] + Vec(*far) * 4) / 6
            stalks.append((root, root + camera.turned(face.normal) * _STALK))
    return next((Knob("turn", 0, at, root) for root, at in stalks if view.contains(at)), None)
