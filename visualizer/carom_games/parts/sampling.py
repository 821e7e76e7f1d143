"""Pick the frames to find a game's parts in, so that a long or a large game fits in memory."""

import numpy as np

from carom_games.capture import Capture

_MOST_FRAMES, _LEAST_FRAMES = 40_000, 500
_STRETCHES = 4
_A_LARGE_WALL = 300
"""Rows. Each is held against the ball in each frame, so fewer of its changes are taken."""
_NUMBERS, _NUMBERS_OF_A_LARGE_WALL, _MOST_NUMBERS = 6_000_000, 1_000_000, 10_000_000


def sample_frames(capture: Capture) -> Capture:
    """Take all the frames, or else a few stretches that are spread from the first to the last."""
    spans = sampled_spans(capture)
    frames = np.concatenate([np.arange(span.start, span.stop) for span in spans])
    keys = {
        key
        for key, table in capture.tables.items()
        if not table.is_dropped and table.count_numbers(frames)[1] <= _MOST_NUMBERS
    }
    return capture.excerpt(spans, keys)


def sampled_spans(capture: Capture) -> list[range]:
    count, frames = capture.count, np.arange(capture.count)
    wanted = float(min(count, _MOST_FRAMES))
    for table in capture.tables.values():
        rows, numbers = table.count_numbers(frames)
        most = _NUMBERS_OF_A_LARGE_WALL if rows > _A_LARGE_WALL else _NUMBERS
        wanted = min(wanted, max(_LEAST_FRAMES, count * most / max(numbers, 1)))
    if wanted >= count:
        return [range(count)]
    length = int(wanted) // _STRETCHES
    starts = np.linspace(0, count - length, _STRETCHES).astype(int).tolist()
    return [range(start, start + length) for start in starts]
