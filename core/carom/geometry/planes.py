"""What the dot product says about a moving point and a plane."""

from typing import NamedTuple

from carom.geometry.shapes import Point, Vec


class PlaneTest(NamedTuple):
    """The result of `plane_test`: `dot1` and `dot2`, in pixels along the plane's normal."""

    dot1: float
    """From the start to the plane: how far there is to go."""
    dot2: float
    """From the start to the end: how far this step goes."""

    @property
    def ratio(self) -> float | None:
        """The share of the step that reaches the plane. None if the step is parallel to it."""
        return self.dot1 / self.dot2 if self.dot2 else None

    @property
    def hit(self) -> bool:
        """Does the step reach the plane? A step that starts on it does not count."""
        ratio = self.ratio
        return ratio is not None and 0 < ratio <= 1


def plane_test(start: Point, end: Point, on_plane: Point, normal: Point) -> PlaneTest:
    """Does the step from `start` to `end` cross the plane through `on_plane` with this `normal`?

    The step's points are start + t·(end − start), and the plane's have n·(m − point) = 0.
    Put one into the other: t = n·(m − start) / n·(end − start) = dot1 / dot2.

    >>> test = plane_test((0, 97), (2, 102), on_plane=(50, 100), normal=(0, -1))
    >>> test, test.ratio, test.hit
    (PlaneTest(dot1=-3, dot2=-5), 0.6, True)
    """
    n = Vec(*normal)
    return PlaneTest(n.dot(Vec(*on_plane) - start), n.dot(Vec(*end) - start))


def reflect(velocity: Point, normal: Point) -> Vec:
    """The `velocity` after a bounce off a surface with this unit `normal`: v' = v − 2(v·n)n.

    >>> reflect((3, 7), (0, -1))
    Vec(x=3, y=-7)
    """
    (vx, vy), (nx, ny) = velocity, normal
    twice = 2 * (vx * nx + vy * ny)
    return Vec(vx - nx * twice, vy - ny * twice)
