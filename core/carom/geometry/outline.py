"""The shape of a block that is neither an upright rectangle nor a circle."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from carom.geometry.polygons import (
    Polygon,
    clockwise_corners,
    convex_hull,
    convex_pieces,
    edges_of,
)
from carom.geometry.rounded_polygon import Compound, RoundedPolygon
from carom.geometry.shapes import EPSILON, Rect, Vec

_MOST_SIZES_KEPT = 8


@dataclass(frozen=True)
class Outline:
    """Every point within `radius` of the segment or the simple polygon that has these `points`.

    If it was given as a rectangle, `rect` is that rectangle before it was turned by `angle`.
    """

    points: Polygon
    radius: float = 0.0
    rect: Rect | None = None
    angle: float = 0.0

    @staticmethod
    def of_rect(rect: Rect, angle: float, radius: float) -> Outline:
        """Turn `rect` about its centre by `angle` degrees. A `radius` rounds it within its size."""
        (x, y), (cos, sin) = rect.centre, Vec.polar(1.0, angle)
        wide, high = rect.width / 2 - radius, rect.height / 2 - radius
        wide, high = wide * (wide > EPSILON), high * (high > EPSILON)
        # A capsule's corners coincide in pairs.
        ways = dict.fromkeys([(-wide, -high), (wide, -high), (wide, high), (-wide, high)])
        corners = [Vec(x + (a * cos - b * sin), y + (a * sin + b * cos)) for a, b in ways]
        return Outline(tuple(corners), radius, rect, angle)

    @cached_property
    def bounds(self) -> Rect:
        """The smallest upright rectangle that holds it."""
        return Rect.around(*self.points).grown(self.radius)

    @cached_property
    def corners(self) -> Polygon:
        """Its points, clockwise on the screen, without those that lie along an edge."""
        return self.points if self.rect else clockwise_corners(self.points)

    @cached_property
    def pieces(self) -> tuple[Polygon, ...]:
        """The convex polygons that make up its core. A convex outline has one."""
        return (self.points,) if self.rect else convex_pieces(self.corners)

    @cached_property
    def long_axis(self) -> Vec:
        """The direction of its longest edge."""
        steps = [end - start for start, end in edges_of(self.corners)]
        return max(steps, key=lambda step: step.length, default=Vec(1.0, 0.0)).unit()

    def grown(self, flat_x: float, flat_y: float, radius: float) -> RoundedPolygon | Compound:
        """Add a box that reaches `flat_x` and `flat_y` from its centre, and then a `radius`."""
        key = flat_x, flat_y, radius
        if (shape := self._sums.get(key)) is None:
            cores = self.pieces
            if flat_x or flat_y:
                box = Rect(-flat_x, -flat_y, 2 * flat_x, 2 * flat_y).corners()
                cores = tuple(convex_hull(p + c for p in core for c in box) for core in cores)
            pieces = tuple(RoundedPolygon.around(core, self.radius + radius) for core in cores)
            if len(self._sums) >= _MOST_SIZES_KEPT:
                self._sums.clear()
            shape = self._sums[key] = pieces[0] if len(pieces) == 1 else Compound(pieces)
        return shape

    @cached_property
    def _sums(self) -> dict[tuple[float, float, float], RoundedPolygon | Compound]:
        return {}
