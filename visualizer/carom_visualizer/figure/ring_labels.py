"""Labels for outlines that lie one within another. Each stands outside them all, on a free side."""

from collections.abc import Sequence
from itertools import pairwise

from carom.geometry import Rect, Vec, clamp_point, rect_overlap
from carom_visualizer.figure.sketch import Sketch
from carom_visualizer.figure.text import Line, block_size

_ALONG_A_SIDE = (0.5, 0.2, 0.8)
_ROOM_ENOUGH = 45
"""Between a label and other ink, in the picture's pixels."""
_LEADER_PRICE = 0.2
_OUT_OF_VIEW_PRICE = 2.0


class RingLabels:
    def __init__(
        self, sketch: Sketch, around: Rect, busy: Sequence[Vec], blocks: Sequence[Rect]
    ) -> None:
        """`around` bounds all the outlines, and `busy` are places that will be drawn on."""
        self._sketch, self._around, self._busy = sketch, around, list(busy)
        self._taken = list(blocks)

    def add(self, words: list[Line], ring: Sequence[Vec], rank: int) -> None:
        """Label the mark that is being drawn, from a place on its outline."""
        sketch, middle = self._sketch, Rect.around(*ring).centre
        size, choices = Vec(*block_size(words, sketch.size)), []
        for a, b in pairwise([*ring, ring[0]]):
            out = (b - a).perpendicular()
            out = -out if out.dot(a - middle) < 0 else out
            axis = int(abs(out.y) > abs(out.x))
            way = Vec(1 - axis, axis) * (1 if out[axis] > 0 else -1)
            for at in filter(None, (sketch.visible_middle(a, b, n) for n in _ALONG_A_SIDE)):
                choices.append((at, way, self._spot(at, way, size)))
        if choices:
            at, way, spot = max(choices, key=lambda choice: self._merit(choice[0], choice[2]))
            self._busy += [at, spot.centre, *spot.corners()]
            self._taken.append(spot)
            sketch.tag(words, at, rank=rank, toward=way * 4)

    def _spot(self, at: Vec, way: Vec, size: Vec) -> Rect:
        edge = clamp_point(at + way * max(self._around[2:]), self._around)
        centre = edge + way * (abs(way.dot(size)) / 2 + 6 * self._sketch.scale)
        return Rect(*(centre - size / 2), *size)

    def _merit(self, at: Vec, spot: Rect) -> float:
        def gap(point: Vec, rect: Rect) -> float:
            return (clamp_point(point, rect) - point).length

        sketch = self._sketch
        room = min([_ROOM_ENOUGH * sketch.scale, *(gap(point, spot) for point in self._busy)])
        beyond = max(gap(corner, sketch.view) for corner in spot.corners())
        if any(min(rect_overlap(spot, rect)) > 0 for rect in self._taken):
            room -= _ROOM_ENOUGH * sketch.scale
        return room - _LEADER_PRICE * gap(at, spot) - _OUT_OF_VIEW_PRICE * beyond
