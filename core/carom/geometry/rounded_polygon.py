"""A moving point against a convex polygon with rounded corners, or against several as one.

Growing such a polygon by a round or a box ball (their Minkowski sum) gives another. So a ball
against a slanted wall, a turned brick or a capsule is this one problem. The sweep clips the path by
each face's plane, as in Ericson's "Real-Time Collision Detection", 5.3.8.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from carom.geometry.polygons import Polygon, edges_of
from carom.geometry.shapes import EPSILON, Point, Rect, Vec
from carom.geometry.touch import Entry, Touch, enter_circle

_Edge = tuple[float, float, float, float, float]
"""The x and y of its start, the x and y of its outward unit normal, and its length."""


class RoundedPolygon(NamedTuple):
    """Every point within `radius` of a convex core, whose `corners` run clockwise on the screen.

    With two corners it is a capsule. Make one with `around`, which works out the `edges`.
    """

    corners: Polygon
    radius: float
    edges: tuple[_Edge, ...]

    @staticmethod
    def around(corners: Polygon, radius: float) -> RoundedPolygon:
        """Make the shape whose core has these `corners`, with this `radius` in pixels."""
        edges = []
        for (ax, ay), (bx, by) in edges_of(corners):
            length = math.hypot(bx - ax, by - ay)
            edges.append((ax, ay, (by - ay) / length + 0.0, (ax - bx) / length + 0.0, length))
        return RoundedPolygon(corners, radius, tuple(edges))

    @property
    def pieces(self) -> tuple[RoundedPolygon]:
        """Its convex parts: only itself."""
        return (self,)

    @property
    def bounds(self) -> Rect:
        """The smallest rectangle that holds it."""
        return Rect.around(*self.corners).grown(self.radius)

    def moved(self, dx: float, dy: float) -> RoundedPolygon:
        """A copy that lies `dx` and `dy` pixels further on."""
        return RoundedPolygon(
            tuple([Vec(x + dx, y + dy) for x, y in self.corners]),
            self.radius,
            tuple([(x + dx, y + dy, nx, ny, length) for x, y, nx, ny, length in self.edges]),
        )

    def distance(self, point: Point) -> float:
        """How many pixels `point` is from the outline; negative inside.

        >>> RoundedPolygon.around((Vec(0, 0), Vec(8, 6)), radius=2).distance((1, 7))
        3.0
        """
        return self._locate(*point)[0] - self.radius

    def outward(self, point: Point) -> Vec:
        """The unit normal of the outline where it is nearest to `point`."""
        _, nx, ny, _ = self._locate(*point)
        return Vec(nx, ny)

    def least_distance(self, start: Point, end: Point) -> float:
        """The least `distance` along the segment from `start` to `end`, in pixels.

        It lies at an end, where the segment passes nearest to a corner, or where it is deepest
        behind all the faces' planes.
        """
        (x, y), dx, dy = start, end[0] - start[0], end[1] - start[1]
        times = [0.0, 1.0]
        if span := dx * dx + dy * dy:
            times += [((a - x) * dx + (b - y) * dy) / span for a, b in self.corners]
        # Each plane's distance is a line in t. Follow the highest of them while it falls.
        lines = [((x - a) * nx + (y - b) * ny, dx * nx + dy * ny) for a, b, nx, ny, _ in self.edges]
        height, slope = max(lines, default=(0.0, 0.0))
        while slope < 0 and (later := [line for line in lines if line[1] > slope]):
            t, height, slope = min(((height - h) / (s - slope), h, s) for h, s in later)
            times.append(t)
        return min(self.distance((x + dx * t, y + dy * t)) for t in times if 0 <= t <= 1)

    def sweep(self, start: Point, velocity: Point) -> Touch | None:
        """Do what `carom.geometry.sweep` does, from `start` at this `velocity`."""
        (x, y), (vx, vy), radius = start, velocity, self.radius
        if not (vx or vy):
            return None
        if radius <= EPSILON:
            return self._sweep_sharp(x, y, vx, vy)
        if self._enter(x, y, vx, vy, radius - EPSILON) is None:
            return None
        if (entry := self._enter(x, y, vx, vy, radius)) is None:
            return None
        t, nx, ny, feature = entry
        return Touch(t, Vec(nx, ny), feature)

    def _locate(self, x: float, y: float) -> tuple[float, float, float, Vec | None]:
        """Give the distance from the core, the normal, and the corner if a corner is nearest."""
        out, nx, ny = -math.inf, 0.0, -1.0
        inside = len(self.edges) > 2
        for ax, ay, ex, ey, length in self.edges:
            ahead = (x - ax) * ex + (y - ay) * ey
            if ahead >= 0:
                if 0 <= (y - ay) * ex - (x - ax) * ey <= length:
                    return ahead, ex, ey, None
                inside = False
            elif ahead > out:
                out, nx, ny = ahead, ex, ey
        if inside:
            return out, nx, ny, None
        away, corner = min([(math.hypot(x - c[0], y - c[1]), c) for c in self.corners])
        if len(self.edges) == 2 and -out < away:  # rounding can leave it behind both sides
            ax, ay, ex, ey, length = self.edges[0]
            if 0 <= (y - ay) * ex - (x - ax) * ey <= length:
                return -out, nx, ny, None
        if away:
            nx, ny = (x - corner[0]) / away, (y - corner[1]) / away
        return away, nx, ny, corner

    def _enter(self, x: float, y: float, vx: float, vy: float, radius: float) -> Entry | None:
        """Enter the shape as if its corners were mitred. Beside a corner, its circle decides."""
        t, leave, face = 0.0, math.inf, None
        for edge in self.edges:
            ax, ay, nx, ny, _ = edge
            gap, closing = (x - ax) * nx + (y - ay) * ny - radius, -(vx * nx + vy * ny)
            if closing > 0:
                if gap > t * closing:
                    t, face = gap / closing, edge
            elif gap >= 0:
                return None
            elif closing and gap / closing < leave:
                leave = gap / closing
        if t >= leave:
            return None
        corner: Point | None
        if face is None:
            _, nx, ny, corner = self._locate(x, y)
        else:
            ax, ay, nx, ny, length = face
            along = (y + vy * t - ay) * nx - (x + vx * t - ax) * ny
            corner = None
            if along < 0:
                corner = ax, ay
            elif along > length:
                corner = self.corners[(self.edges.index(face) + 1) % len(self.edges)]
        if corner:
            return enter_circle(x - corner[0], y - corner[1], vx, vy, radius)
        return (t, nx, ny, "face") if nx * vx + ny * vy < 0 else None

    def _sweep_sharp(self, x: float, y: float, vx: float, vy: float) -> Touch | None:
        """With no radius there are only the planes, and the question is which face was met."""
        entries, leave = [], math.inf
        for ax, ay, nx, ny, _ in self.edges:
            gap, closing = (x - ax) * nx + (y - ay) * ny, -(vx * nx + vy * ny)
            if closing > 0:
                entries.append((gap / closing, (gap + EPSILON) / closing, nx, ny))
            elif gap + EPSILON >= 0:
                return None
            elif closing:
                leave = min(leave, (gap + EPSILON) / closing)
        # The face through which it becomes ε deep, as for a box.
        _, deep, nx, ny = max(entries, key=lambda entry: entry[1])
        if deep >= leave:
            return None
        *others, last = sorted(entries)
        t, v = max(last[0], 0.0), Vec(vx, vy)
        if not others or (last[0] - others[-1][0]) * v.length > EPSILON:
            return Touch(t, Vec(nx, ny), "face")
        # Any normal between the two faces' own is true of a corner. Take the most head on.
        normals = Vec(*last[2:]), Vec(*others[-1][2:])
        is_head_on = v.cross(normals[0]) * v.cross(normals[1]) < 0
        return Touch(t, -v.unit() if is_head_on else min(normals, key=v.dot), "corner")


class Compound(NamedTuple):
    """A concave shape: every point that is in one of its convex `pieces`."""

    pieces: tuple[RoundedPolygon, ...]

    @property
    def radius(self) -> float:
        """The radius of its corners."""
        return self.pieces[0].radius

    @property
    def bounds(self) -> Rect:
        """The smallest rectangle that holds it."""
        return Rect.around(*(c for piece in self.pieces for c in piece.corners)).grown(self.radius)

    def moved(self, dx: float, dy: float) -> Compound:
        """A copy that lies `dx` and `dy` pixels further on."""
        return Compound(tuple(piece.moved(dx, dy) for piece in self.pieces))

    def distance(self, point: Point) -> float:
        """How many pixels `point` is from the outline. Inside, it is minus the depth in a piece."""
        return min(piece.distance(point) for piece in self.pieces)

    def outward(self, point: Point) -> Vec:
        """The unit normal of the piece that is nearest to `point`."""
        return min(self.pieces, key=lambda piece: piece.distance(point)).outward(point)

    def least_distance(self, start: Point, end: Point) -> float:
        """The least `distance` along the segment from `start` to `end`, in pixels."""
        return min(piece.least_distance(start, end) for piece in self.pieces)

    def sweep(self, start: Point, velocity: Point) -> Touch | None:
        """Do what `carom.geometry.sweep` does, from `start` at this `velocity`."""
        touches = [touch for piece in self.pieces if (touch := piece.sweep(start, velocity))]
        if not touches:
            return None
        # Where a cut meets a face, the corners of the pieces are no corners of the whole.
        until = min(touch.t for touch in touches) + EPSILON / math.hypot(*velocity)
        tied = [touch for touch in touches if touch.t <= until]
        return min(tied, key=lambda touch: ("face", "arc", "corner").index(touch.feature))
