"""The field: the window, less the game's own walls, and open where the ball is lost."""

import numpy as np

from carom.run.game_log import Flags, Floats
from carom_games.capture import Capture
from carom_games.layout import Body
from carom_games.parts.balls import Ball
from carom_games.parts.flight import Flight
from carom_games.parts.obstacles import Obstacle, wall_boxes

Names = dict[str, str]
"""Of walls, by side."""
_SIDES = (("left", "right"), ("top", "bottom"))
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


def inside_walls(window: Floats, walls: list[Obstacle], flight: Flight) -> tuple[Floats, Names]:
    """The least and the greatest corner, and the walls that give them."""
    corners = np.array([window[:2], window[:2] + window[2:]])
    middle = np.median(flight.centres[flight.moves], axis=0)
    names: Names = {}
    for wall in walls:
        for box in wall_boxes(wall):
            axis = int(box[3] < box[2])
            end = int(box[axis] >= middle[axis])
            way = 2 * end - 1
            edge = box[axis] - way * box[2 + axis] / 2
            if way * (corners[end, axis] - edge) >= 0.5 * (_SIDES[axis][end] in names):
                corners[end, axis], names[_SIDES[axis][end]] = edge, wall.body.name
    return corners, names


def inside_lines(
    corners: Floats, sides: tuple[str, ...], loose_turns: np.ndarray, flight: Flight
) -> tuple[Floats, Names]:
    """A wall may be only a number in a test, as below a score: the ball turns there, every time.

    `sides` are those that are open, and `loose_turns` those that nothing accounts for.
    """
    corners, names = corners.copy(), Names()
    for axis, end in np.ndindex(2, 2):
        way = 2 * end - 1
        frames = loose_turns[(loose_turns[:, 1:] == (axis, way)).all(axis=1), 0]
        if _SIDES[axis][end] in sides or not len(frames):
            continue
        places = way * flight.centres[:, axis] + flight.size[axis] / 2
        edge = float(np.median(places[frames]))
        is_line = (np.abs(places[frames] - edge) <= flight.speed + 1).mean() >= 0.8
        is_near = way * corners[end, axis] - edge < np.ptp(corners[:, axis]) / 3
        is_inner = way * corners[end, axis] - edge > 1.5 * flight.speed + 2
        is_passed = (places[flight.moves] > edge + 2 * flight.speed + 1).any()
        if is_line and is_near and is_inner and not is_passed:
            corners[end, axis] = round(way * edge)
            names[_SIDES[axis][end]] = f"the line {'xy'[axis]} = {round(way * edge)}"
    return corners, names


def open_sides(
    corners: Floats, paddles: list[Body], flight: Flight, capture: Capture, y_up: bool
) -> tuple[str, ...]:
    """Those behind a paddle, unless the ball turns there. With no paddle, the floor.

    So is any other at which the ball never turns, and is served again.
    """
    guarded: dict[tuple[int, int], list[Floats]] = {}
    for boxes in (paddle.by_frame(capture) for paddle in paddles):
        for row in np.moveaxis(boxes, 1, 0):
            if len(known := row[np.isfinite(row).all(axis=1)]):
                box = np.median(known, axis=0)
                axis = int(box[3] <= box[2])
                guarded.setdefault((axis, int(box[axis] > corners[:, axis].mean())), []).append(row)
    # A game starts again at each play, and that is no serve.
    is_served = flight.jumps.copy()
    is_served[[play.first_frame for play in capture.plays if play.first_frame < capture.count]] = 0
    served_from = flight.centres[np.flatnonzero(is_served) - 1]
    # A ball that got through a wall, and was served only once it was behind a paddle, escaped.
    for axis, end in guarded:
        back = (2 * end - 1) * (served_from[:, axis] - corners[end, axis])
        served_from = served_from[back < -flight.size[axis] / 2 - 2 * flight.speed]
    is_a_pong = False
    for axis, end in np.ndindex(2, 2):
        way, edge = 2 * end - 1, float(corners[end, axis])
        reach = flight.size[axis] / 2 + 2 * flight.speed
        losses = (way * (served_from[:, axis] - edge) >= -reach).sum()
        turns = len(_turns_at(flight, axis, way, edge))
        is_likely = not paddles or (axis, 1 - end) in guarded or (losses > 1 and not turns)
        if is_likely and losses > 2 * turns:
            guarded.setdefault((axis, end), [])
            is_a_pong |= axis == 0
    if not paddles and not is_a_pong:
        guarded.setdefault((1, int(not y_up)), [])
    return tuple(
        _SIDES[axis][end]
        for (axis, end), rows in sorted(guarded.items())
        if not _is_closed(flight, axis, 2 * end - 1, corners[end, axis], rows, is_served)
    )


def _is_closed(
    flight: Flight, axis: int, way: int, edge: float, paddles: list[Floats], is_served: Flags
) -> bool:
    """The ball turns at this edge, clear of every paddle, and is never lost there."""
    reach = flight.size[axis] / 2 + 2 * flight.speed
    turns = np.array(_turns_at(flight, axis, way, edge), dtype=np.int_)
    for boxes in paddles:
        apart = np.abs(boxes[turns, :2] - flight.centres[turns]) - boxes[turns, 2:] / 2
        turns = turns[~(apart.max(axis=1) <= reach)]
    beyond = way * (flight.centres[:, axis] - edge)
    is_lost = (beyond[np.flatnonzero(is_served) - 1] >= -reach).any() or (beyond > reach).any()
    return bool(len(turns)) and not is_lost
