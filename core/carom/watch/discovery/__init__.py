"""Tell from a game's values which are its balls, bricks, paddles and walls."""

import numpy as np

from carom.run.game_log import Floats
from carom.watch.capture import Capture
from carom.watch.discovery.arena import inside_walls, open_sides
from carom.watch.discovery.balls import find_balls
from carom.watch.discovery.candidates import candidates
from carom.watch.discovery.obstacles import find_obstacles
from carom.watch.discovery.values import Values
from carom.watch.layout import Body, Layout, Ref


def discover(capture: Capture) -> Layout | None:
    """None if nothing moves like a ball."""
    if capture.window is None or capture.count < 3:
        return None
    with np.errstate(invalid="ignore", over="ignore"):
        return _discover(capture, np.array(capture.window.rect, float), capture.window.y_up)


def _discover(capture: Capture, window: Floats, y_up: bool) -> Layout | None:
    values = Values(capture)
    bodies = candidates(values)
    balls = find_balls(bodies, values, window)
    if not balls:
        return None
    flight, drawn = balls[0].flight, balls[0].drawn
    if drawn and len(size := drawn.table.of.split()[1:]) == 2:  # it may be scaled to the window
        window = np.array([0, 0, *size], dtype=float)
    paddles, blocks, walls = find_obstacles(bodies, balls, values, window)
    corners = inside_walls(window, walls, flight)
    (x, y), (width, height) = corners[0].tolist(), (corners[1] - corners[0]).tolist()
    of_balls = {ref for ball in balls for ref in ball.layout.refs}
    return Layout(
        tuple(ball.layout for ball in balls),
        tuple(blocks),
        tuple(paddles),
        tuple(ref for ref in _places(paddles, values) if ref not in of_balls),
        (x, y, width, height) if min(width, height) > 0 else None,
        open_sides(corners, paddles, flight, capture, y_up),
        tuple(dict.fromkeys(wall.body.name for wall in walls)),
        y_up,
    )


def _places(paddles: list[Body], values: Values) -> list[Ref]:
    refs: list[Ref] = []
    for paddle in paddles:
        centres = paddle.by_frame(values.capture)[:, 0, :2]
        for path in centres.T:
            refs += values.following(path, np.abs(np.diff(path, prepend=np.nan)) > 0)
    return list(dict.fromkeys(refs))
