"""The field: the window, less the game's own walls, and open where the ball is lost."""

import numpy as np

from carom.run.game_log import Floats
from carom.watch.capture import Capture
from carom.watch.discovery.flight import Flight
from carom.watch.discovery.obstacles import Obstacle, wall_boxes
from carom.watch.layout import Body

_SIDES = (("left", "right"), ("top", "bottom"))


def inside_walls(window: Floats, walls: list[Obstacle], flight: Flight) -> Floats:
    """The least and the greatest corner."""
    corners = np.array([window[:2], window[:2] + window[2:]])
    middle = np.median(flight.centres[flight.moves], axis=0)
    for box in (box for wall in walls for box in wall_boxes(wall)):
        axis = int(box[3] < box[2])
        if box[axis] < middle[axis]:
            corners[0, axis] = max(corners[0, axis], box[axis] + box[2 + axis] / 2)
        else:
            corners[1, axis] = min(corners[1, axis], box[axis] - box[2 + axis] / 2)
    return corners


def open_sides(
    corners: Floats, paddles: list[Body], flight: Flight, capture: Capture, y_up: bool
) -> tuple[str, ...]:
    """Those behind a paddle, unless the ball turns there. With no paddle, the floor."""
    guarded: dict[tuple[int, int], float] = {}
    for boxes in (paddle.by_frame(capture) for paddle in paddles):
        for row in np.moveaxis(boxes, 1, 0):
            if len(row := row[np.isfinite(row).all(axis=1)]):
                box = np.median(row, axis=0)
                axis = int(box[3] <= box[2])
                end = int(box[axis] > corners[:, axis].mean())
                guarded[axis, end] = box[axis] + (2 * end - 1) * box[2 + axis] / 2
    if not guarded:
        guarded[1, int(not y_up)] = corners[:, 1].mean()
    return tuple(
        _SIDES[axis][end]
        for (axis, end), back in guarded.items()
        if not _is_closed(flight, axis, 2 * end - 1, back, corners[end, axis])
    )


def _is_closed(flight: Flight, axis: int, way: int, back: float, edge: float) -> bool:
    """The ball turns at this edge, past the `back` of the paddle, and is never lost there."""
    places = way * flight.centres[:, axis]
    reach = flight.size[axis] / 2 + 2 * flight.speed
    turns = [
        frame
        for frame, on, sign in flight.turns
        if (on, sign) == (axis, way)
        and places[frame] >= way * edge - reach
        and places[frame] + flight.size[axis] / 2 > way * back + flight.speed
    ]
    is_served = (places[np.flatnonzero(flight.jumps) - 1] >= way * back).any()
    return bool(turns) and not is_served and not (places > way * edge + reach).any()
