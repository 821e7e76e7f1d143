"""Pick out the few steps worth a close look. All the others are plain free flight."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from carom.run import Run
from carom.run.game_log import Flags, Floats, either_axis
from carom.run.run import get_steps
from carom.scene.index import BlockIndex

_SLICE = 128
_MARGIN = 1e-3
"""In radii: a ball that only touches a block is near it."""


def judged_steps(run: Run, first: int, last: int) -> Flags:
    """By frame and ball: is the ball in play, and left to itself, all through the step?"""
    states = run.states[first - 1 : last + 1]
    x, y = states[:, :, 0], states[:, :, 1]
    playing = ~np.isnan(x[:-1] + x[1:])
    if (arena := run.scene.arena) and arena.open:
        rect, sizes = arena.rect, get_steps(run).sizes(first - 1, last - 1)
        out = {"left": rect.left - x, "right": x - rect.right}
        out |= {"top": rect.top - y, "bottom": y - rect.bottom}
        for side in arena.open:
            playing &= ~(out[side][:-1] > np.fmax(sizes[..., 0], sizes[..., 1]) / 2)
    return playing & ~get_steps(run).placed(first, last) & ~get_steps(run).skipped(first, last)


def eventful_steps(run: Run, first: int, last: int) -> Flags:
    """By frame and ball: did it turn, jump, or come near a block?"""
    states = run.states[first - 1 : last + 1]
    start, end = states[:-1, :, :2], states[1:, :, :2]
    velocities = states[:-1, :, 2:] + get_steps(run).falls(first - 1, last - 1)
    step = velocities * get_steps(run).paces(first - 1, last - 1)[:, None, None]
    half = get_steps(run).sizes(first - 1, last - 1) / 2 * (1 + _MARGIN)
    eventful = get_steps(run).turned(first, last) | either_axis(
        np.abs(end - start - step) > half / 2
    )
    low = np.fmin(np.fmin(start, end), start + step) - half
    high = np.fmax(np.fmax(start, end), start + step) + half
    frames = np.arange(first, last + 1)
    for part in run.parts:
        for number in range(states.shape[1]):
            eventful[:, number] |= _near_still(run, part, frames, low[:, number], high[:, number])
        for corner, far_corner in _movable_bounds(run, part, first, last):
            eventful |= ~either_axis(~((low <= far_corner[:, None]) & (high >= corner[:, None])))
    return eventful & ~get_steps(run).idle(first, last)


def _near_still(
    run: Run, part: BlockIndex, frames: NDArray[np.int64], low: Floats, high: Floats
) -> Flags:
    near = np.zeros(len(frames), dtype=np.bool_)
    left, top, width, height = part.rects.T
    right, bottom = left + width, top + height
    gone_at = np.full(len(left), np.inf)
    gone_at[part.movable] = -1
    for name, frame in run.history.gone.items():
        if (number := part.numbers.get(name)) is not None:
            gone_at[number] = min(gone_at[number], frame)
    size = _SLICE if len(left) > 8 else len(frames)
    for at in range(0, len(frames), size):
        (x0, y0), (x1, y1) = low[at : at + size].T, high[at : at + size].T
        around = np.flatnonzero(
            (gone_at >= frames[at])
            & (top <= np.fmax.reduce(y1))
            & (bottom >= np.fmin.reduce(y0))
            & (left <= np.fmax.reduce(x1))
            & (right >= np.fmin.reduce(x0))
        )[:, None]
        if len(around):
            touching = (left[around] <= x1) & (right[around] >= x0) & (top[around] <= y1)
            touching &= (bottom[around] >= y0) & (gone_at[around] >= frames[at : at + size])
            near[at : at + size] = touching.any(axis=0)
    return near


def _movable_bounds(
    run: Run, part: BlockIndex, first: int, last: int
) -> Iterator[tuple[Floats, Floats]]:
    """For each block that changes place, the corners of all that it covers in each step."""
    for number in part.movable:
        rects = run.history.rects(part.blocks[number], first - 1, last)
        corner, far_corner = rects[:, :2], rects[:, :2] + rects[:, 2:]
        yield np.fmin(corner[:-1], corner[1:]), np.fmax(far_corner[:-1], far_corner[1:])
