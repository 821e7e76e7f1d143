"""Tell from a game's values which are its balls, bricks, paddles and walls."""

import numpy as np
from msgspec.structs import replace

from carom.run.game_log import Floats
from carom_games.capture import Capture
from carom_games.layout import Body, Layout, Ref
from carom_games.parts.arena import field_of, inside_lines, inside_walls, open_sides
from carom_games.parts.balls import Ball, find_balls, in_flight
from carom_games.parts.candidates import candidates
from carom_games.parts.names import well_named
from carom_games.parts.obstacles import Obstacles, find_obstacles
from carom_games.parts.sampling import sample_frames
from carom_games.parts.shape import corner_votes
from carom_games.parts.values import Values, sample
from carom_games.parts.view import as_kept

_MOST_TRIES = 3
_ROUND_VOTES = 3


def discover(capture: Capture) -> Layout | None:
    """Find the game's parts. Give None if nothing moves like a ball."""
    return discover_in(sample_frames(capture)) if capture.count else None


def discover_in(capture: Capture) -> Layout | None:
    """Do as `discover`, in what `sample_frames` gave."""
    if capture.window is None or capture.count < 3:
        return None
    window, y_up = np.array(capture.window.rect, float), capture.window.y_up
    with np.errstate(invalid="ignore", over="ignore"):
        found = _discover(Values(capture), window, y_up)
        return found or _discover(Values(capture, takes_long_lists=True), window, y_up)


def _discover(values: Values, window: Floats, y_up: bool) -> Layout | None:
    capture = values.capture
    bodies, shown = as_kept(candidates(values), values, window)
    flying = in_flight(bodies, values, shown)
    tries: list[tuple[list[Ball], Floats, Obstacles]] = []
    # What flies with no paddle and no brick about it may only decorate a menu.
    while len(tries) < _MOST_TRIES and (balls := find_balls(flying, values)):
        field = field_of(window, balls[0], capture) + (shown - window)
        tries.append((balls, field, find_obstacles(bodies, balls, values, field)))
        if tries[-1][2].paddles or tries[-1][2].blocks or balls[0].is_hinted:
            return _layout(*tries[-1], values, y_up)
        moves = balls[0].flight.moves
        flying = [found for found in flying if moves[found.flight.moves].mean() < 0.2]
    return _layout(*tries[0], values, y_up) if tries else None


def _layout(
    balls: list[Ball], window: Floats, found: Obstacles, values: Values, y_up: bool
) -> Layout:
    flight, capture = balls[0].flight, values.capture
    paddles, blocks, walls, loose_turns = found
    corners, wall_names = inside_walls(window, walls, flight)
    sides = open_sides(corners, paddles, flight, capture, y_up)
    if paddles:  # or else such a line may be a paddle that was not found
        corners, lines = inside_lines(corners, sides, loose_turns, flight)
        wall_names |= lines
    blocks = [body for body in blocks if not _is_outside(body, corners, capture)]
    (x, y), (width, height) = corners[0].tolist(), (corners[1] - corners[0]).tolist()
    of_balls = {ref for ball in balls for ref in ball.layout.refs}
    is_round = _is_round(balls[0], [*blocks, *paddles], capture)
    shaped = [replace(ball.layout.body, is_round=is_round) for ball in balls]
    every = [*shaped, *blocks, *paddles]
    return Layout(
        tuple(
            replace(ball.layout, body=well_named(body, shaped, every, capture))
            for ball, body in zip(balls, shaped, strict=True)
        ),
        tuple(well_named(body, blocks, every, capture) for body in blocks),
        tuple(well_named(body, paddles, every, capture) for body in paddles),
        tuple(ref for ref in _places(paddles, values) if ref not in of_balls),
        (x, y, width, height) if min(width, height) > 0 else None,
        sides,
        tuple(dict.fromkeys(wall_names.values())),
        y_up,
    )


def _is_outside(body: Body, corners: Floats, capture: Capture) -> bool:
    """The ball turns just short of what is behind a wall, such as a score, as if it struck it."""
    centres = body.by_change(capture)[sample(body.changes(capture), 50), :, :2]
    is_inside = ((centres > corners[0]) & (centres < corners[1])).all(axis=2)
    is_hinted = body.table.startswith("hints:")
    return bool(np.isfinite(centres).any()) and not (is_inside.any() or is_hinted)


def _is_round(ball: Ball, solids: list[Body], capture: Capture) -> bool:
    """As the game tests it, if the run shows that; and else as it is kept or drawn."""
    body, (width, height) = ball.layout.body, ball.flight.size
    if body.table.startswith("hints:") or abs(width - height) > 0.5:
        return body.is_round
    as_circle, as_box = corner_votes(ball.flight, solids, capture)
    if body.is_round:
        return as_box <= as_circle
    may_be_round = not (ball.drawn and ball.drawn.table.info.holds == "box")
    return may_be_round and as_circle >= _ROUND_VOTES and not as_box


def _places(paddles: list[Body], values: Values) -> list[Ref]:
    refs: list[Ref] = []
    for paddle in paddles:
        centres = paddle.by_frame(values.capture)[:, 0, :2]
        for path in centres.T:
            refs += values.following(path, np.abs(np.diff(path, prepend=np.nan)) > 0)
        if paddle.row and paddle.size is None:  # `values` knows only the first row of a list
            own = (
                (paddle.table, column) for part in paddle.box[:2] for column, _ in part.terms[:1]
            )
            refs += (ref for ref in own if not ref[0].startswith("drawn:"))
    return list(dict.fromkeys(refs))
