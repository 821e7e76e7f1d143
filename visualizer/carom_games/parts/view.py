"""A game may draw its field away from where it keeps it, or shake the picture."""

import numpy as np
from msgspec.structs import replace

from carom.run.game_log import Floats
from carom_games.layout import Sum
from carom_games.parts.balls import Found, in_flight
from carom_games.parts.candidates import Candidate, Trust
from carom_games.parts.values import Values

_A_WALL = 6
"""Rows."""


def as_kept(
    bodies: list[Candidate], values: Values, window: Floats
) -> tuple[list[Candidate], Floats]:
    """What is drawn, and the window, in the coordinates of the game's own variables."""
    flying = in_flight(bodies, values, window)
    kept = next((f for f in flying if f.candidate.trust in (Trust.NAMED_SIZE, Trust.RECT)), None)
    drawn = [found for found in flying if found.candidate.trust == Trust.DRAWN]
    if kept is None or not drawn:
        return bodies, window
    offsets = [offset for found in drawn if (offset := _offset(found, kept)) is not None]
    offset = min(offsets, key=lambda pair: float(np.abs(pair).max()), default=np.zeros(2))
    if np.abs(offset).max() <= kept.flight.size.max() + kept.flight.speed:
        offset = np.zeros(2)
    is_shaken = any(_shakes(body, values) for body in bodies if body.trust == Trust.DRAWN)
    bodies = [
        _moved(body, -offset) if body.trust == Trust.DRAWN and offset.any() else body
        for body in bodies
        if not (is_shaken and body.trust == Trust.DRAWN)
    ]
    return bodies, window - (*offset, 0, 0)


def _offset(drawn: Found, kept: Found) -> Floats | None:
    at = np.flatnonzero(kept.flight.moves[:-1])
    for lag in (0, 1):
        offsets = drawn.flight.centres[at + lag] - kept.flight.centres[at]
        offsets = offsets[np.isfinite(offsets).all(axis=1)]
        usual: Floats = np.median(offsets, axis=0) if len(offsets) else np.zeros(2)
        if (np.abs(offsets - usual) <= 1.01).all(axis=1).sum() > 0.6 * len(at):
            return np.round(usual)
    return None


def _shakes(drawn: Candidate, values: Values) -> bool:
    """All its rows move as one, to and fro from frame to frame."""
    if drawn.body.size or drawn.table.array.shape[1] < _A_WALL:
        return False
    steps = np.diff(values.boxes(drawn.body)[:, :_A_WALL, :2], axis=0)
    is_whole = (np.ptp(steps, axis=1) < 0.01).all(axis=1)
    is_next = np.diff(drawn.table.frames)[1:] == 1
    turns = (steps[1:, 0] * steps[:-1, 0] < 0).any(axis=1) & is_whole[1:] & is_whole[:-1] & is_next
    return bool((turns[1:] & turns[:-1]).sum() > 2)


def _moved(drawn: Candidate, by: Floats) -> Candidate:
    x, y, width, height = drawn.body.box
    box = x.plus(Sum(float(by[0])), 1), y.plus(Sum(float(by[1])), 1), width, height
    return drawn._replace(body=replace(drawn.body, box=box))
