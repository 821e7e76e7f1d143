"""Find the turns that are off something which the game draws, and which is none of its parts."""

from collections.abc import Sequence

import numpy as np

from carom.geometry import Vec
from carom_games.capture import Capture
from carom_games.layout import Layout
from carom_games.parts.candidates import Trust, candidates
from carom_games.parts.values import Values

_STILL = 5
"""Frames on each side of the turn in which it must stand, as a trail or a spark does not."""
_LARGEST = 0.25
"""Of the field's area. Anything larger is a background."""


def is_by_scenery(capture: Capture, layout: Layout, frame: int, at: Vec, reach: float) -> bool:
    """Tell whether something stands within `reach` of a point in this frame."""
    if not (layout.arena and _STILL <= frame < capture.count - _STILL):
        return False
    part = capture.excerpt([range(frame - _STILL, frame + _STILL + 1)])
    bodies = (*(ball.body for ball in layout.balls), *layout.blocks, *layout.paddles)
    known = np.concatenate([body.by_frame(part)[_STILL] for body in bodies])
    with np.errstate(invalid="ignore"):
        drawn = (c.body for c in candidates(Values(part)) if c.trust >= Trust.DRAWN)
        for boxes in (body.by_frame(part) for body in drawn):
            still = boxes[0, (boxes == boxes[0]).all(axis=(0, 2))]
            still = still[still[:, 2:].prod(axis=1) < _LARGEST * layout.arena[2] * layout.arena[3]]
            near = still[(np.abs(still[:, :2] - at) <= still[:, 2:] / 2 + reach).all(axis=1)]
            if any(not _is_among(box, known) for box in near):
                return True
    return False


def _is_among(box: Sequence[float], others: np.ndarray) -> bool:
    return bool((np.abs(others[:, :2] - box[:2]) <= others[:, 2:] / 2).all(axis=1).any())
