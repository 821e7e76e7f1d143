"""Find the ball: a small body that flies straight and far, and turns sharply."""

import math
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from carom.run.game_log import Floats
from carom_games.layout import BallLayout, Body, Ref, Sum
from carom_games.parts.candidates import Candidate, Trust
from carom_games.parts.flight import Flight
from carom_games.parts.values import Values, is_list
from carom_games.parts.variables import as_seldom_drawn, held_in_variables
from carom_games.parts.velocity import find_velocity
from carom_games.parts.words import suggests, words

_LEAST_FRAMES = 5
_ANOTHER_BALL = 0.3
"""The share of the best score that a second ball needs."""


class Found(NamedTuple):
    candidate: Candidate
    flight: Flight
    score: float


class Ball(NamedTuple):
    layout: BallLayout
    flight: Flight
    drawn: Candidate | None
    """Its picture, if the game draws it as a shape."""
    is_hinted: bool


def in_flight(
    candidates: list[Candidate], values: Values, window: Floats, may_be_outside: bool = False
) -> list[Found]:
    """Those that move like a ball, the likeliest first. `window` is its x, y, width and height."""
    capture, scored = values.capture, []
    for candidate in candidates:
        is_few = values.may_hold_balls(candidate.table) or candidate.body.size
        if is_few and len(candidate.table.frames) > 3:
            flight = Flight(values.boxes(candidate.body)[candidate.body.changes(capture), 0])
            score = _score(candidate, flight, window, may_be_outside)
            scored.append(Found(candidate, flight, score))
    return sorted((found for found in scored if found.score > 0), key=lambda found: -found.score)


def find_balls(scored: list[Found], values: Values) -> list[Ball]:
    hinted = [found for found in scored if found.candidate.hint == "ball"]
    left, balls = hinted or [found for found in scored if not found.candidate.hint], list[Ball]()
    best = left[0] if left else None
    while best and left and (not balls or _is_like(left[0], best)):
        alike = [(found, lag) for found in scored if (lag := _lag(found, left[0])) is not None]
        balls.append(_ball(alike, values))
        taken = [found for found, _ in alike]
        left = [
            found
            for found in left
            if not any(found is other for other in taken)
            and not _is_listed_in(found, balls[-1], values)
        ]
    return balls


def _score(candidate: Candidate, flight: Flight, window: Floats, may_be_outside: bool) -> float:
    inside = (np.abs(flight.centres - window[:2] - window[2:] / 2) <= window[2:] / 2).all(axis=1)
    is_named = candidate.suggests("ball") or candidate.hint == "ball"
    # A long first frame may throw the ball out of the window before it is ever seen.
    inside |= may_be_outside and (is_named or candidate.trust >= Trust.DRAWN)
    frames = int((flight.straight & inside).sum())
    reach = [flight.span(axis) / window[2 + axis] for axis in (0, 1)]
    if frames < _LEAST_FRAMES or max(reach) < 0.05 or flight.size.max() > window[2:].min() / 3:
        return 0.0
    is_long = flight.size.max() > 2 * flight.size.min()
    is_on_a_line = min(reach) < 0.01
    is_scenery = candidate.suggests("scenery") and not is_named
    if not is_named and (is_long or (is_on_a_line and not flight.turns)):
        return 0.0
    if is_on_a_line and not is_named and (candidate.trust == Trust.GUESSED_SIZE or is_scenery):
        return 0.0
    score = math.sqrt(frames) * frames / flight.moves.sum() * min(1.0, 2 * max(reach))
    score *= math.sqrt(1 + min(len(flight.turns), 8)) / (1 + 20 * flight.jumps.sum() / frames)
    score *= (4 if is_named else 1) * (0.1 if is_scenery else 1) * (0.2 if is_on_a_line else 1)
    return float(score * (0.2 if is_long else 1))


def _is_like(found: Found, best: Found) -> bool:
    """It is another ball, in a variable of its own."""
    same_size = np.allclose(found.flight.size, best.flight.size, rtol=0.01)
    is_alike = same_size and found.candidate.suggests("ball") == best.candidate.suggests("ball")
    is_sure = found.candidate.trust > Trust.GUESSED_SIZE and not found.candidate.suggests("old")
    is_sure &= not found.candidate.suggests("scenery") and len(found.flight.turns) > 1
    return is_alike and is_sure and found.score >= _ANOTHER_BALL * best.score


def _lag(found: Found, leader: Found) -> int | None:
    """How many frames late it follows the leader, if it does."""
    at, errors = np.flatnonzero(leader.flight.moves[2:-2]) + 2, {}
    for lag in (0, 1, -1, 2):
        offsets = found.flight.centres[at + lag] - leader.flight.centres[at]
        offsets = offsets[np.isfinite(offsets).all(axis=1)]
        if len(offsets) >= _LEAST_FRAMES:
            usual = np.median(offsets, axis=0)
            misses = np.abs(offsets - usual).max(axis=1)
            is_near = np.abs(usual).max() <= 2 * leader.flight.size.max() + found.flight.size.max()
            if is_near and (misses <= max(1.01, leader.flight.speed / 2)).mean() >= 0.7:
                errors[lag] = float(np.minimum(misses, 3 * leader.flight.speed).mean())
    return min(errors, key=errors.__getitem__) if errors else 0 if found is leader else None


def _is_listed_in(found: Found, ball: Ball, values: Values) -> bool:
    """As is the variable of a loop over the balls."""
    centres = ball.layout.body.by_frame(values.capture)[..., :2]
    gaps = np.abs(centres - found.flight.centres[:, None]).max(axis=2)[found.flight.moves]
    return bool((gaps <= ball.flight.size.max() + ball.flight.speed).any(axis=1).mean() > 0.7)


def _ball(alike: list[tuple[Found, int]], values: Values) -> Ball:
    """Of the values that move as one, the box is the most trusted that is not late."""
    given = [
        (f, lag) for f, lag in alike if f.candidate.hint == "ball" and f.candidate.is_spelt_out
    ]
    pairs = given or [(f, lag) for f, lag in alike if not f.candidate.hint] or alike
    held = [(f, lag) for f, lag in pairs if f.candidate.trust != Trust.DRAWN]
    now = [lag for f, lag in held if not f.candidate.suggests("old")]
    first = min(now or [lag for _, lag in pairs])

    def rank(pair: tuple[Found, int]) -> tuple[object, ...]:
        (candidate, flight, _), lag = pair
        rows, is_drawn = _rows(candidate.body, values), candidate.trust == Trust.DRAWN
        return (
            not candidate.suggests("scenery") or candidate.suggests("ball"),
            not _is_mixed(candidate.body, values) and not _is_trail(candidate.body, flight, values),
            is_drawn or not candidate.body.size,
            candidate.trust,
            rows if candidate.suggests("ball") or is_drawn or _has_speeds(candidate) else 1,
            lag == first,
            is_drawn and values.has_size(flight.size[0], flight.size[0] / 2),
            round(flight.moves.mean(), 1),
            suggests("ball", candidate.body.name),
            not is_list(candidate.table),
            -len(candidate.body.name),
        )

    found, lag = max(pairs, key=rank)
    body = found.candidate.body
    lists = [f for f, late in held if late == first and _is_list_of_balls(f.candidate, values)]
    if lists and (found.candidate.trust == Trust.DRAWN or _rows(body, values) == 1):
        body = _held_in_list(found, lag - first, max(lists, key=lambda f: f.candidate.trust))
    elif found.candidate.trust == Trust.DRAWN or lag > first:
        body = held_in_variables(body, values) or body
        body = _unrounded(body, [f for f, late in held if late == first], values)
    if found.candidate.trust == Trust.GUESSED_SIZE:
        body = replace(body, is_round=False)
    if not (given or any(f.candidate.trust >= Trust.DRAWN for f, _ in alike)):
        body = as_seldom_drawn(body, found.flight, values)
    flight = Flight(body.by_frame(values.capture)[:, 0])
    own_table = None
    if _rows(body, values) > 1:
        own_table = "" if body.size else body.table
        # A hint's rows may be worked out from a list, which is what has the velocities.
        for other in (f.candidate for f, _ in alike if given and not f.candidate.hint):
            if _is_list_of_balls(other, values) and _rows(other.body, values) == _rows(
                body, values
            ):
                own_table = other.table.key
    x, y = _places(flight, values, own_table)
    if not body.size and values.capture.tables[body.table].info.can_move:
        x, y = (*x, (body.table, ".x")), (*y, (body.table, ".y"))  # the game reads its place back
    layout = find_velocity(BallLayout(body, (x, y)), flight, values, own_table)
    drawn = next((f.candidate for f, _ in alike if f.candidate.trust == Trust.DRAWN), None)
    return Ball(layout, flight, drawn, any(f.candidate.hint == "ball" for f, _ in alike))


def _unrounded(body: Body, held: list[Found], values: Values) -> Body:
    """Prefer the game's own box, if the picture is only that, drawn at whole pixels."""
    shown = body.by_frame(values.capture)[:, 0]
    for candidate, flight, _ in held:
        own = candidate.body
        if candidate.trust == Trust.NAMED_SIZE and own.table == body.table and not own.size:
            gaps = np.abs(own.by_frame(values.capture)[:, 0] - shown)[flight.moves]
            if 0 < gaps[:, :2].max(initial=0) < 1 and not gaps[:, 2:].any():
                return replace(own, is_round=body.is_round)
    return body


def _rows(body: Body, values: Values) -> int:
    return int(values.boxes(body).shape[1])


def _is_mixed(body: Body, values: Values) -> bool:
    """It has rows of other sizes beside the first, as when one line draws all things."""
    sizes = values.boxes(body)[..., 2:]
    return bool((np.abs(sizes - sizes[:, :1]) > 1).any(axis=(1, 2)).mean() > 0.8)


def _is_trail(body: Body, flight: Flight, values: Values) -> bool:
    """Its second row keeps a step from its first."""
    gaps = np.abs(np.diff(values.boxes(body)[:, :2, :2], axis=1)).max(axis=2)
    return bool(gaps.size and (gaps <= 2 * flight.speed).mean() > 0.7)


def _has_speeds(candidate: Candidate) -> bool:
    return any(suggests("velocity", column) for column in candidate.table.columns)


def _is_list_of_balls(candidate: Candidate, values: Values) -> bool:
    body = candidate.body
    is_likely = _has_speeds(candidate) and not candidate.suggests("scenery") and not body.size
    may_grow = _rows(body, values) > 1 or words(body.name)[-1:] == ["balls"]
    return is_likely and may_grow and not _is_mixed(body, values)


def _held_in_list(shape: Found, lag: int, holder: Found) -> Body:
    """The size and the anchor of one ball, for each of those in a list."""
    body = holder.candidate.body
    if holder.candidate.trust >= shape.candidate.trust:
        return body
    offsets = np.roll(shape.flight.centres, -lag, axis=0) - holder.flight.centres
    dx, dy = np.round(2 * np.nanmedian(offsets[holder.flight.moves], axis=0)) / 2
    x, y = body.box[0].plus(Sum(float(dx)), 1), body.box[1].plus(Sum(float(dy)), 1)
    width, height = (Sum(length) for length in shape.flight.size.tolist())
    if np.allclose(shape.flight.size, holder.flight.size):
        width, height = body.box[2:]
    return replace(body, box=(x, y, width, height), is_round=shape.candidate.body.is_round)


def _places(flight: Flight, values: Values, table: str | None) -> list[tuple[Ref, ...]]:
    """With those that are a frame late, since a game may bounce by where the ball was."""
    x, y = (
        values.following(path, flight.moves) | values.following(path, flight.moves, 1)
        for path in flight.centres.T
    )
    found = [[ref for ref in refs if table in (None, ref[0])] for refs in values.apart(x, y)]
    return [tuple([r for r in refs if not r[0].startswith("hints:")] or refs) for refs in found]
