"""Is the ball tested as a circle or as a box? The two differ only at a corner.

Many games draw a circle and test its bounding box, and some keep a rect and test a circle.
"""

from collections.abc import Iterator

import numpy as np

from carom.run.game_log import Floats, lengths
from carom_games.capture import Capture
from carom_games.layout import Body
from carom_games.parts.flight import Flight
from carom_games.parts.values import in_parts

_CLEAR = 0.6
"""Pixels by which one shape must touch, and the other miss."""


def corner_votes(flight: Flight, solids: list[Body], capture: Capture) -> tuple[int, int]:
    """How often the game acted as for a circle, and how often as for a box."""
    frames = np.flatnonzero(flight.moves[2:-2]) + 2
    is_turn = np.zeros(capture.count, dtype=np.bool_)
    is_turn[[frame for frame, _, _ in flight.turns]] = True
    is_calm = ~np.convolve(is_turn, np.ones(5), "same").astype(bool)
    as_circle = as_box = 0
    listed = [(b.by_change(capture), b.changes(capture)) for b in solids if not b.is_round]
    for boxes, changes in listed:
        counts = np.isfinite(boxes[..., 0]).sum(axis=1)[changes]
        calm = frames[is_calm[frames] & (counts[frames - 2] == counts[frames + 2])][:3000]
        for part in in_parts(calm, boxes.shape[1]):
            box, circle = _depths(flight.centres[part, None], flight.size[0], boxes[changes[part]])
            as_circle += int(((box > 1 + _CLEAR) & (circle < 0)).any(axis=1).sum())
    for frame, struck in _hits(flight, listed):
        at, step = flight.centres[frame - 1], flight.steps[frame - 1]
        # A game may test a step, or one axis of it, and then take it back.
        tested = [at, at + step, at + step * (1, 0), at + step * (0, 1), flight.centres[frame]]
        tested.append(np.array([flight.centres[frame, 0], at[1] + step[1]]))
        box, circle = _depths(np.array(tested)[:, None], flight.size[0], struck)
        as_box += bool((box > 0).any() and not (circle > -_CLEAR).any())
    return as_circle, as_box


def _hits(flight: Flight, listed: list[tuple[Floats, np.ndarray]]) -> Iterator[tuple[int, Floats]]:
    """Each frame in which a brick broke, with that brick; and each turn, with every solid."""
    for boxes, changes in listed:
        counts = np.isfinite(boxes[..., 0]).sum(axis=1)[changes]
        for frame in np.flatnonzero(np.diff(counts) < 0)[:200] + 1:
            before, after = boxes[changes[frame - 1]], boxes[changes[frame]]
            left = set(map(tuple, after.tolist()))
            for gone in [box for box in before.tolist() if tuple(box) not in left][:4]:
                if np.isfinite(gone).all():
                    yield int(frame), np.array([gone])
    for frame, _, _ in flight.turns[:300] if listed else ():
        last = min(frame + 1, len(flight.moves) - 1)
        about = [boxes[changes[at]] for boxes, changes in listed for at in (frame - 1, frame, last)]
        yield last, np.concatenate(about)


def _depths(centres: Floats, size: float, boxes: Floats) -> tuple[Floats, Floats]:
    """How deep a square ball is in each box, and how deep a round one."""
    apart = np.abs(centres - boxes[..., :2]) - boxes[..., 2:] / 2
    return size / 2 - apart.max(axis=-1), size / 2 - lengths(np.maximum(apart, 0))
