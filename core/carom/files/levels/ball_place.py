"""Find a free place for a ball, from which it can reach the bricks."""

import math
from collections.abc import Sequence

import numpy as np

from carom.files.levels.flood import flood
from carom.geometry import Rect, Vec
from carom.geometry.polygons import edges_of
from carom.run.game_log import Flags, Floats
from carom.scene import Block

_MOST_STEPS = 250
_CLEARANCE = 1.25
"""In radii, from the ball's centre."""
_LEAST_FIELD = 1 / 8
"""Of the level's area."""


def free_place(blocks: Sequence[Block], area: Rect, radius: float, wanted: Vec) -> Vec | None:
    """The place nearest to `wanted` that no unbreakable block parts from the bricks."""
    inner = area.grown(-_CLEARANCE * radius)
    if inner.width < 0 or inner.height < 0:
        return None
    xs, ys = (
        np.linspace(start, start + length, min(_MOST_STEPS, math.ceil(2 * length / radius) + 1))
        for start, length in ((inner.x, inner.width), (inner.y, inner.height))
    )

    def near(chosen: Sequence[Block], margin: float) -> Flags:
        marked = np.zeros((len(ys), len(xs)), bool)
        upright = [block.rect for block in chosen if not block.outline]
        x, y, width, height = np.array(upright).reshape(-1, 4).T
        columns = np.searchsorted(xs, [x - margin, x + width + margin])
        rows = np.searchsorted(ys, [y - margin, y + height + margin])
        for top, bottom, left, right in np.unique(np.vstack([rows, columns]), axis=1).T.tolist():
            marked[top:bottom, left:right] = True
        for block in chosen:
            if block.outline:
                across = slice(*np.searchsorted(xs, [block.x - margin, block.right + margin]))
                down = slice(*np.searchsorted(ys, [block.y - margin, block.bottom + margin]))
                if (part := marked[down, across]).size:
                    part |= _near_outline(block, xs[across], ys[down, None], margin)
        return marked

    free = ~near(blocks, _CLEARANCE * radius)
    # On a large level the steps are long, and a thin wall must not fall between two of them.
    reach = max(radius, max(inner[2:]) / _MOST_STEPS / 1.9)
    passable = ~near([block for block in blocks if not block.health], reach)
    reached = flood(passable, near([block for block in blocks if block.health], reach))
    if not any(block.health or block.paddle for block in blocks):
        reached = _enclosed(passable)
    rows, columns = np.nonzero(free & reached if (free & reached).any() else free)
    if not len(rows):
        return None
    best = np.hypot(xs[columns] - wanted.x, ys[rows] - wanted.y).argmin()
    digits = 1 - math.floor(math.log10(2 * radius))
    return Vec(round(float(xs[columns[best]]), digits), round(float(ys[rows[best]]), digits))


def _near_outline(block: Block, xs: Floats, ys: Floats, margin: float) -> Flags:
    """Mark the places that are inside a block's outline, or within `margin` of it."""
    close = np.zeros((len(ys), len(xs)), bool)
    inside = close.copy()
    for start, end in edges_of(block.points):
        (dx, dy), x, y = end - start, xs - start.x, ys - start.y
        t = np.clip((x * dx + y * dy) / (dx * dx + dy * dy), 0, 1)
        close |= np.hypot(x - t * dx, y - t * dy) <= margin + block.radius
        if dy:  # a ray from inside crosses an odd number of edges
            inside ^= ((ys < start.y) != (ys < end.y)) & (x < y * dx / dy)
    return close | inside


def _enclosed(passable: Flags) -> Flags:
    """Mark the field that walls close in, unless it is only a small pocket."""
    rim = np.ones_like(passable)
    rim[1:-1, 1:-1] = False
    inside = passable & ~flood(passable, rim)
    return inside if inside.mean() >= _LEAST_FIELD else np.zeros_like(inside)
