"""Convex shapes, and their shadows on an axis."""

from typing import NamedTuple

from carom.geometry import Vec


class Convex(NamedTuple):
    """Every point within `radius` of the point, segment or convex polygon with these `corners`."""

    corners: tuple[Vec, ...]
    radius: float

    def shadow(self, axis: Vec) -> tuple[float, float]:
        """Project it onto a unit `axis`, and give the least and the greatest value."""
        dots = [axis.dot(corner) for corner in self.corners]
        return min(dots) - self.radius, max(dots) + self.radius


class Shadows(NamedTuple):
    """The ball must go `depth` along `n` to part the two shadows. A negative depth is a gap."""

    n: Vec
    depth: float


def cast_shadows(ball: Convex, block: Convex, axis: Vec) -> Shadows:
    """Compare the shadows on `axis`, and point n the shorter way out."""
    (ball_low, ball_high), (block_low, block_high) = ball.shadow(axis), block.shadow(axis)
    forward, back = block_high - ball_low, ball_high - block_low
    n, depth = (axis, forward) if forward <= back else (-axis, back)
    return Shadows(n + (0.0, 0.0), depth)
