"""What a sweep finds, and the way into a rounded corner, which all swept shapes share."""

import math
from typing import Literal, NamedTuple

from carom.geometry.shapes import Vec


class Touch(NamedTuple):
    """The result of `sweep`: the point reaches the outline at start + `t`·velocity.

    The unit `normal` points out of the shape there. `feature` is "face", "arc" or "corner".
    """

    t: float
    normal: Vec
    feature: Literal["face", "arc", "corner"]
    """A flat face, a rounded corner, or a sharp corner met head on."""


Entry = tuple[float, float, float, Literal["face", "arc"]]
"""A `Touch` in plain numbers, which are quicker to make: t, the normal's x and y, the feature."""


def enter_circle(x: float, y: float, vx: float, vy: float, radius: float) -> Entry | None:
    """Enter a circle about the origin, from (`x`, `y`).

    The path passes nearest to the centre after `ahead` pixels, `aside` pixels from it, and enters
    half a chord sooner. Unlike the quadratic formula, this keeps its digits from far away.
    """
    speed = math.hypot(vx, vy)
    along_x, along_y = vx / speed, vy / speed
    ahead, aside = -(along_x * x + along_y * y), along_x * y - along_y * x
    if ahead <= 0 or abs(aside) >= radius:
        return None
    half_chord = math.sqrt((radius - aside) * (radius + aside))
    t = 0.0
    if ahead > half_chord:
        t = (ahead - half_chord) / speed
        x, y = -along_y * aside - along_x * half_chord, along_x * aside - along_y * half_chord
    length = math.hypot(x, y) or 1.0
    return t, x / length, y / length, "arc"
