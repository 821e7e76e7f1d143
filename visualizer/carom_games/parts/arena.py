"""Propose the field: the window, open behind each paddle."""

from collections.abc import Sequence

import numpy as np

from carom.run.game_log import Floats
from carom_games.capture import Capture
from carom_games.layout import Body
from carom_games.parts.balls import Ball
from carom_games.parts.flight import Flight

SIDES = (("left", "right"), ("top", "bottom"))
"""By axis: the side toward less, and the side toward more."""
_SMALLEST_FIELD = 100


def field_of(window: Floats, ball: Ball, capture: Capture) -> Floats:
    """A game may be played on a surface of another size, which it scales to the window."""
    if ball.drawn and (size := ball.drawn.table.info.canvas):
        return np.array([0, 0, *size], dtype=float)

    def turns_at(size: Floats) -> int:
        fits = size.min() >= _SMALLEST_FIELD and _holds(np.zeros(2), size, ball.flight)
        return sum(len(_turns_at(ball.flight, a, 1, size[a])) for a in (0, 1)) if fits else 0

    surfaces = (table for table in capture.tables.values() if table.info.holds == "picture")
    sizes = [table.array[-1, 0, :2] for table in surfaces if len(table.columns) == 2]
    best = max((window[2:], *sizes), key=turns_at)
    is_scaled = abs(best[0] * window[3] / (best[1] * window[2]) - 1) < 0.02
    return np.array([*window[:2], *best]) if is_scaled or turns_at(best) > 2 else window


def _holds(least: Floats, most: Floats, flight: Flight) -> bool:
    centres = flight.centres[flight.moves]
    return bool(((centres >= least) & (centres <= most)).all(axis=1).mean() > 0.9)


def _turns_at(flight: Flight, axis: int, way: int, edge: float) -> list[int]:
    reach = flight.size[axis] / 2 + 2 * flight.speed
    return [
        frame
        for frame, on, sign in flight.turns
        if (on, sign) == (axis, way) and abs(flight.centres[frame, axis] - edge) <= reach
    ]


def sides_behind(
    paddles: Sequence[Body], field: Floats, capture: Capture, y_up: bool
) -> tuple[str, ...]:
    """With no paddle, give the floor."""
    sides = set()
    for boxes in (paddle.by_frame(capture)[:, 0] for paddle in paddles):
        if len(known := boxes[np.isfinite(boxes).all(axis=1)]):
            box = np.median(known, axis=0)
            axis = int(box[3] <= box[2])
            sides.add((axis, int(box[axis] > field[axis] + field[2 + axis] / 2)))
    return tuple(SIDES[axis][end] for axis, end in sorted(sides or {(1, int(not y_up))}))
