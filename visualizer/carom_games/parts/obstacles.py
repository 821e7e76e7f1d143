"""Propose the paddles and the bricks, from what the ball was seen to turn at.

Experiments decide wherever they can be made. This is the guess for where they cannot.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from carom.run.game_log import Floats
from carom_games.layout import Body
from carom_games.parts.balls import Ball
from carom_games.parts.candidates import Candidate, Trust
from carom_games.parts.evidence import Evidence, Witness
from carom_games.parts.values import Values, in_parts, sample
from carom_games.parts.variables import (
    as_drawn,
    boxes_at,
    held_in_variables,
    named_by_its_list,
    sized_by_pictures,
)
from carom_games.parts.words import suggests

MOST_PADDLES = 4
LONG = 1.5
"""A long body's length is at least so many times its thickness."""
_MOST_PIECES = 12
_LARGEST = 0.25
"""Of the field's area. What is larger is a background."""
_SAMPLED_FRAMES, _SAMPLED_ROWS = 24, 50
_A_WALL = 6
"""Rows."""


class Obstacle(NamedTuple):
    candidate: Candidate
    evidence: Evidence
    boxes: Floats
    """By row, in a sample of the frames."""

    @property
    def rows(self) -> int:
        return int(np.isfinite(self.boxes[..., 0]).sum(axis=1).max())

    @property
    def size(self) -> Floats:
        return np.nanmedian(self.boxes[..., 2:], axis=(0, 1))

    @property
    def slides(self) -> bool:
        """It is long, and moves along its length."""
        along = int(self.size[1] > self.size[0])
        ranges = np.fmax.reduce(self.boxes[:, 0]) - np.fmin.reduce(self.boxes[:, 0])
        is_long = self.size[along] >= LONG * self.size[1 - along]
        return bool(is_long and ranges[along] > ranges[1 - along] + ranges[2 + along])


class Obstacles(NamedTuple):
    paddles: list[Body]
    blocks: list[Body]


def possible_obstacles(
    candidates: list[Candidate], ball: Ball, values: Values, field: Floats
) -> list[Candidate]:
    """List those that have a size, and are neither text nor a background."""
    x, y, width, height = field.tolist()
    lag, frame, found = drawn_lag(ball, values), int(ball.flight.moves.argmax()), []
    pictures = [boxes_at(c.body, frame, values) for c in candidates if c.trust == Trust.DRAWN]
    for candidate in candidates:
        is_plain = candidate.trust < Trust.DRAWN and not candidate.body.is_round
        if candidate.hint and not candidate.is_spelt_out:
            candidate = as_drawn(candidate, pictures, frame, values)
        elif is_plain and candidate.table.kind == "many" and not candidate.hint:
            candidate = sized_by_pictures(candidate, pictures, frame, values)
        is_sized = candidate.trust > Trust.GUESSED_SIZE and candidate.table.info.holds != "text"
        if not (candidate.hint in ("blocks", "paddles") if candidate.hint else is_sized):
            continue
        boxes, body = values.boxes(candidate.body), candidate.body
        sizes = sample(boxes, _SAMPLED_FRAMES)[..., 2:]
        areas = sizes[np.isfinite(sizes).all(axis=2)].prod(axis=1)
        if len(areas) and np.median(areas) <= _LARGEST * width * height:
            body = replace(body, lag=lag) if candidate.trust == Trust.DRAWN else body
            body = replace(body, within=(x, y, width, height)) if boxes.shape[1] > 1 else body
            found.append(candidate._replace(body=body))
    return found


def single_bodies(candidate: Candidate, values: Values) -> list[Candidate]:
    """List the ways to read it as one thing: itself, a row of it, or its rows if they touch."""
    body = replace(candidate.body, within=None)
    boxes = values.boxes(body)
    rows = boxes.shape[1]
    if not 1 < rows <= _MOST_PIECES:
        return [candidate] if rows == 1 else []
    joined = replace(body, is_joined=True)
    covered = np.nansum(boxes[..., 2:].prod(axis=2), axis=1)
    shares = (covered / values.boxes(joined)[:, 0, 2:].prod(axis=1))[covered > 0]
    if len(shares) and np.isclose(shares, 1, atol=0.2).mean() > 0.8:
        return [candidate._replace(body=joined)]
    bodies = (replace(body, row=row) for row in range(rows))
    return [candidate._replace(body=one) for one in bodies if rows <= MOST_PADDLES]


def propose_obstacles(
    candidates: list[Candidate], balls: list[Ball], values: Values, field: Floats
) -> Obstacles:
    """`candidates` are those that `possible_obstacles` gives."""
    flight, capture = balls[0].flight, values.capture
    witness = Witness(values, flight, field)
    frames = sample(np.flatnonzero(flight.moves), _SAMPLED_FRAMES)
    taken = [ball.layout.body.by_frame(capture)[frames] for ball in balls]
    explained: set[int] = set()

    def pick(role: str, among: list[Candidate]) -> Iterator[Obstacle]:
        options = [c for c in among if c.hint == role] or [c for c in among if not c.hint]
        examined = (_examine(option, witness, frames, values) for option in options)
        is_wanted = _is_paddle if role == "paddles" else _is_block
        for obstacle in sorted(filter(None, examined), key=_rank):
            if any(_overlaps(obstacle.boxes, boxes) for boxes in taken):
                continue
            new_turns = len(obstacle.evidence.turns - explained)
            if obstacle.candidate.hint or is_wanted(obstacle, new_turns):
                taken.append(obstacle.boxes)
                explained.update(obstacle.evidence.turns)
                yield obstacle

    paddles = list(pick("paddles", [one for c in candidates for one in single_bodies(c, values)]))
    paddles.sort(key=lambda paddle: np.nanmedian(paddle.boxes[:, 0, paddle.size.argmin()]))
    return Obstacles(
        [_paddle_body(paddle.candidate, values) for paddle in paddles],
        [_block_body(block.candidate, values) for block in pick("blocks", candidates)],
    )


def drawn_lag(ball: Ball, values: Values) -> int:
    """1 if the game draws before it moves."""
    if ball.drawn is None:
        return 0
    drawn = ball.drawn.body.by_frame(values.capture)[:, 0, :2]
    at = np.flatnonzero(ball.flight.moves[:-1])
    errors = [np.nansum(np.abs(drawn[at + lag] - ball.flight.centres[at])) for lag in (0, 1)]
    return int(errors[1] < errors[0])


def _examine(
    candidate: Candidate, witness: Witness, frames: np.ndarray, values: Values
) -> Obstacle | None:
    # Dead bricks may stay in their list, so try each column as the mark of them.
    tried = [(body, witness.test(body)) for body in (candidate.body, *_with_flags(candidate))]
    body, evidence = max(tried, key=lambda pair: (pair[1].score, pair[1].breaks > 0))
    boxes = values.boxes(body)[body.changes(values.capture)[frames]]
    is_there = np.isfinite(boxes).all(axis=2).any()
    return Obstacle(candidate._replace(body=body), evidence, boxes) if is_there else None


def _with_flags(candidate: Candidate) -> Iterator[Body]:
    """Those with a likely name come first."""
    table, body = candidate.table, candidate.body
    if table.array.shape[1] < 2 or body.row is not None or body.is_joined or table.kind == "drawn":
        return
    used = {column for formula in body.box for column, _ in formula.terms}
    for column in sorted(table.columns, key=lambda c: not suggests("alive", c)):
        values = table.column(column)
        is_whole = np.array_equal(values, np.round(values), equal_nan=True)
        if (
            column not in used
            and column not in table.info.headings
            and is_whole
            and (values > 0).any()
            and (values <= 0).any()
        ):
            # Rows shift as a list shrinks, and that changes every column.
            is_same_list = np.diff(np.isfinite(values).sum(axis=1)) == 0
            change = np.diff((values > 0).sum(axis=1))[is_same_list]
            is_named = suggests("alive", column) or suggests("dead", column)
            if is_named or change.any():
                is_on = not suggests("dead", column)
                is_on = bool((change < 0).sum() >= (change > 0).sum()) if change.any() else is_on
                yield replace(body, alive=(*body.alive, (column, is_on)))


def _share_near(boxes: Floats, others: Floats, margin: Floats | float) -> float:
    """The share of `boxes` whose centres are within `margin` of one of `others` at the time."""
    is_near = np.zeros(boxes.shape[:2], dtype=np.bool_)
    margins = np.broadcast_to(margin, (*boxes.shape[:2], others.shape[1], 2))
    for rows in in_parts(np.arange(boxes.shape[1]), others.shape[0] * others.shape[1]):
        with np.errstate(invalid="ignore"):
            apart = np.abs(boxes[:, rows, None, :2] - others[:, None, :, :2])
            is_near[:, rows] = np.any(np.all(apart <= margins[:, rows], axis=3), axis=2)
    is_there = np.isfinite(boxes[..., 0]) & np.isfinite(others[..., 0]).any(axis=1, keepdims=True)
    return float(is_near[is_there].mean()) if is_there.any() else 0.0


def _overlaps(boxes: Floats, others: Floats) -> bool:
    """It is the same thing under another name, a part of its picture, or a list that holds it."""
    some, few = (b[:, sample(np.arange(b.shape[1]), _SAMPLED_ROWS)] for b in (boxes, others))
    if _share_near(some, others, others[:, None, :, 2:] * 0.5 + 1) > 0.5:
        return True
    return _share_near(few, boxes, few[:, :, None, 2:] * 0.25 + 1) > 0.6


def _rank(obstacle: Obstacle) -> tuple[object, ...]:
    candidate = obstacle.candidate
    is_rect = candidate.trust == Trust.RECT
    return (
        candidate.suggests("old"),
        not (obstacle.rows > 1 or obstacle.slides),
        -(obstacle.evidence.score + obstacle.evidence.breaks + is_rect),
        -candidate.trust,
        -obstacle.rows,
        candidate.table.array.shape[1],
        len(candidate.body.name),
    )


def _is_paddle(obstacle: Obstacle, new_turns: int) -> bool:
    candidate = obstacle.candidate
    is_named = candidate.suggests("paddle") and not candidate.suggests("scenery")
    if obstacle.evidence.breaks:
        return False
    if obstacle.slides:
        return is_named or new_turns > 0
    is_long = obstacle.size.max() >= LONG * obstacle.size.min()
    return bool(is_named and is_long and (new_turns or candidate.trust == Trust.RECT))


def _is_block(obstacle: Obstacle, new_turns: int) -> bool:
    candidate, (turns, passes, breaks) = obstacle.candidate, obstacle.evidence
    if candidate.suggests("scenery") and not candidate.suggests("brick"):
        return False
    if obstacle.rows == 1 and candidate.trust < Trust.DRAWN:  # such numbers may be a colour
        return False
    if obstacle.rows < _A_WALL and not candidate.suggests("brick"):
        return new_turns > 1 and not passes
    # Bricks that break may be passed through by a fault.
    is_met = new_turns or breaks or (candidate.suggests("brick") and not turns)
    return bool(is_met) and passes <= 2 * new_turns + breaks


def _paddle_body(paddle: Candidate, values: Values) -> Body:
    if paddle.trust != Trust.DRAWN or paddle.body.is_joined:
        return paddle.body
    return held_in_variables(replace(paddle.body, lag=0), values) or paddle.body


def _block_body(block: Candidate, values: Values) -> Body:
    body, table = block.body, block.table
    if block.trust == Trust.DRAWN:
        return named_by_its_list(body, values)
    if body.size:  # its rows are not the table's
        return body
    flags = [column for column, is_on in body.alive if is_on]
    for column in (*flags, *(c for c in table.columns if suggests("health", c))):
        health = table.column(column)
        is_same_list = np.diff(np.isfinite(health).sum(axis=1)) == 0
        if (health > 1).any() and (np.diff(health, axis=0)[is_same_list] < 0).any():
            return replace(body, health=column)
    return body
