"""Find a free place for a ball, from which it can reach the bricks."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from carom.files.levels.flood import flood
from carom.geometry import Rect, Vec
from carom.scene import Block

_MOST_STEPS = 250
_CLEARANCE = 1.25
"""In radii, from the ball's centre."""


def free_place(blocks: Sequence[Block], area: Rect, radius: float, wanted: Vec) -> Vec | None:
    """The place nearest to `wanted` that no unbreakable block parts from the bricks."""
    inner = area.grown(-_CLEARANCE * radius)
    if inner.width < 0 or inner.height < 0:
        return None
    xs, ys = (
        np.linspace(start, start + length, min(_MOST_STEPS, math.ceil(2 * length / radius) + 1))
        for start, length in ((inner.x, inner.width), (inner.y, inner.height))
    )

    def near(chosen: Sequence[Block], margin: float) -> NDArray[np.bool_]:
        marked = np.zeros((len(ys), len(xs)), bool)
        x, y, width, height = np.array([block.rect for block in chosen]).reshape(-1, 4).T
        columns = np.searchsorted(xs, [x - margin, x + width + margin])
        rows = np.searchsorted(ys, [y - margin, y + height + margin])
        for top, bottom, left, right in np.unique(np.vstack([rows, columns]), axis=1).T.tolist():
            marked[top:bottom, left:right] = True
        return marked

    free = ~near(blocks, _CLEARANCE * radius)
    # On a large level the steps are long, and a thin wall must not fall between two of them.
    reach = max(radius, max(inner[2:]) / _MOST_STEPS / 1.9)
    passable = ~near([block for block in blocks if not block.health], reach)
    reached = flood(passable, near([block for block in blocks if block.health], reach))
    rows, columns = np.nonzero(free & reached if (free & reached).any() else free)
    if not len(rows):
        return None
    best = np.hypot(xs[columns] - wanted.x, ys[rows] - wanted.y).argmin()
    digits = 1 - math.floor(math.log10(2 * radius))
    return Vec(round(float(xs[columns[best]]), digits), round(float(ys[rows[best]]), digits))
