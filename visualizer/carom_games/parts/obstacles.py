"""Find the paddles, the bricks and the walls among the bodies that are not the ball."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from carom.run.game_log import Floats
from carom_games.layout import Body
from carom_games.parts.balls import Ball
from carom_games.parts.candidates import Candidate, Trust
from carom_games.parts.evidence import Evidence, Witness
from carom_games.parts.values import Values, in_parts, sample
from carom_games.parts.variables import as_drawn, held_in_variables, named_by_its_list
from carom_games.parts.words import suggests

_MOST_PADDLES = 4
_MOST_PIECES = 12
_LONGEST_PADDLE = 0.6
_WALL = 0.55
"""A wall is at least this share of the window's side."""


class Obstacle(NamedTuple):
    candidate: Candidate
    body: Body
    evidence: Evidence
    boxes: Floats
    """By row, in a sample of the frames."""
    moves: Floats
    """By axis, the share of its frames in which one of its first rows takes a step."""
    jumps: int
    has_named_size: bool

    @property
    def rows(self) -> int:
        return int(np.isfinite(self.boxes[..., 0]).sum(axis=1).max())

    @property
    def size(self) -> Floats:
        return np.median(self.boxes[np.isfinite(self.boxes).all(axis=2)][:, 2:], axis=0)

    @property
    def along(self) -> int:
        """The axis of its length."""
        return int(self.size[1] > self.size[0])

    @property
    def slides(self) -> bool:
        along, across = self.moves[self.along], self.moves[1 - self.along]
        return bool(along > 0.003 and across < along / 4)


_Test = Callable[[Obstacle, int], bool]
"""It is given the number of turns that only this obstacle accounts for."""


class Obstacles(NamedTuple):
    paddles: list[Body]
    blocks: list[Body]
    walls: list[Obstacle]
    loose_turns: np.ndarray
    """Those that none of them accounts for."""


def find_obstacles(
    candidates: list[Candidate], balls: list[Ball], values: Values, window: Floats
) -> Obstacles:
    flight, capture = balls[0].flight, values.capture
    witness, frames = Witness(values, flight, window), sample(np.flatnonzero(flight.moves), 24)
    drawn_lag = _drawn_lag(balls[0], values)
    taken = [ball.layout.body.by_frame(capture)[frames] for ball in balls]
    left: list[Obstacle] = []
    slats: list[Obstacle] = []
    for candidate in candidates:
        if candidate.trust == Trust.DRAWN:
            candidate = candidate._replace(body=replace(candidate.body, lag=drawn_lag))
        if candidate.hint and not candidate.is_spelt_out:
            candidate = as_drawn(candidate, candidates, int(frames[0]), values)
        if candidate.trust > Trust.GUESSED_SIZE or candidate.hint in ("blocks", "paddles"):
            left += _examine(candidate, witness, frames, values, window)
            for one in _rows_of(candidate, values):
                slats += _examine(one, witness, frames, values, window)
    left, slats = (
        [o for o in found if not any(_follows(o.boxes, boxes, flight.speed) for boxes in taken)]
        for found in (left, slats)
    )
    explained: set[int] = set()

    def pick(options: list[Obstacle], is_wanted: _Test) -> Iterator[Obstacle]:
        for obstacle in options:
            is_new = not any(_overlaps(obstacle.boxes, boxes) for boxes in taken)
            if is_new and is_wanted(obstacle, len(obstacle.evidence.turns - explained)):
                taken.append(obstacle.boxes)
                explained.update(obstacle.evidence.turns)
                yield obstacle

    def options(role: str, among: list[Obstacle]) -> list[Obstacle]:
        is_hinted = any(candidate.hint == role for candidate in candidates)
        found = [o for o in among if o.candidate.hint == (role if is_hinted else "")]
        return found or [o for o in among if not o.candidate.hint]

    def is_paddle(obstacle: Obstacle, new_turns: int) -> bool:
        return bool(obstacle.candidate.hint) or _is_paddle(obstacle, new_turns, paddles, window)

    paddles: list[Obstacle] = []
    singles = options("paddles", [o for o in left + slats if o.boxes.shape[1] == 1])
    for paddle in pick(sorted(singles, key=_paddle_rank), is_paddle):
        paddles.append(paddle)  # at once, since each is held against those before it
    left = [o for o in left if o.candidate.hint or not _is_a_pile(o)]
    in_order = sorted(options("walls", left), key=_wall_rank)
    walls = list(pick(in_order, lambda o, new: _is_wall(o, new, balls[0], window)))
    blocks = list(pick(sorted(options("blocks", left), key=_rank), _is_block))
    blocks += pick(options("blocks", left), lambda o, _: any(_is_like(o, b) for b in blocks))
    paddles.sort(key=lambda paddle: float(np.nanmedian(paddle.boxes[:, 0, int(not paddle.along)])))
    return Obstacles(
        [_paddle_body(_twins(paddle, singles)[0], values) for paddle in paddles],
        [_block_body(twin, values) for block in blocks for twin in _twins(block, left)],
        walls,
        witness.turns_but(explained),
    )


def _rows_of(candidate: Candidate, values: Values) -> list[Candidate]:
    """Each row of a short list may be a paddle; or its rows may touch, and make up one."""
    boxes = values.boxes(candidate.body)
    rows = boxes.shape[1]
    if not 1 < rows <= _MOST_PIECES:
        return []
    joined = replace(candidate.body, is_joined=True)
    covered = np.nansum(boxes[..., 2:].prod(axis=2), axis=1)
    shares = covered / values.boxes(joined)[:, 0, 2:].prod(axis=1)
    if len(boxes) > 5 and (np.abs(shares - 1) < 0.2).mean() > 0.8:
        return [candidate._replace(body=joined)]
    bodies = (replace(candidate.body, row=row) for row in range(rows))
    return [candidate._replace(body=body) for body in bodies if rows <= _MOST_PADDLES]


def _drawn_lag(ball: Ball, values: Values) -> int:
    """1 if the game draws before it moves."""
    if ball.drawn is None:
        return 0
    drawn = ball.drawn.body.by_frame(values.capture)[:, 0, :2]
    at = np.flatnonzero(ball.flight.moves[:-1])
    errors = [np.nansum(np.abs(drawn[at + lag] - ball.flight.centres[at])) for lag in (0, 1)]
    return int(errors[1] < errors[0])


def _examine(
    candidate: Candidate, witness: Witness, frames: np.ndarray, values: Values, window: Floats
) -> Iterator[Obstacle]:
    capture, body = values.capture, candidate.body
    if body.row is None and values.boxes(body).shape[1] > 1:
        x, y, width, height = window.tolist()
        body = replace(body, within=(x, y, width, height))
        candidate = candidate._replace(body=body)
    sizes = values.boxes(body)[body.changes(capture)[frames]]
    sizes = sizes[np.isfinite(sizes).all(axis=2)][:, 2:]
    if not len(sizes) or np.median(sizes.prod(axis=1)) > window[2:].prod() / 4:
        return
    # Dead bricks may stay in their list, so try each column as the mark of them.
    tried = [(other, witness.test(other)) for other in (body, *_with_flags(candidate))]
    body, evidence = max(tried, key=lambda pair: (pair[1].score, pair[1].breaks > 0))
    boxes, changes = values.boxes(body), body.changes(capture)
    with np.errstate(invalid="ignore"):
        changed = np.abs(np.diff(boxes[:, :_MOST_PADDLES][changes], axis=0))
    # Text moves its centre when it grows.
    steps = np.where(changed[..., 2:] > 0.01, 0, changed[..., :2])
    for play in capture.plays[1:]:
        steps[play.first_frame - 1 : play.first_frame] = 0
    # The mouse may take a paddle anywhere along its length.
    across = int(np.median(sizes[:, 1] - sizes[:, 0]) <= 0)
    is_jump = (steps > window[2:] / 4).any(axis=2) & (steps[..., across] > 0)
    is_there = np.isfinite(steps[..., 0]).any(axis=1)
    moves = (steps > 0).any(axis=1).sum(axis=0) / max(1, is_there.sum())
    if np.isfinite(boxes[changes[frames]]).all(axis=2).any():
        is_named = values.has_size(float(sizes[0].max()))
        yield Obstacle(
            candidate, body, evidence, boxes[changes[frames]], moves, int(is_jump.sum()), is_named
        )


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


def _follows(boxes: Floats, ball: Floats, speed: float) -> bool:
    sizes = np.nanmedian(boxes[..., 2:], axis=(0, 1))
    if sizes.max() > 2.5 * max(sizes.min(), np.nanmax(ball[..., 2:], initial=0)):
        return False  # a paddle that the ball is stuck in
    return _share_near(boxes[:, :50], ball, ball[:, None, :, 2:] + 2 * speed) > 0.3


def _overlaps(boxes: Floats, others: Floats) -> bool:
    """It is the same thing under another name, a part of its picture, or a list that holds it."""
    some, few = (b[:, sample(np.arange(b.shape[1]), 50)] for b in (boxes, others))
    if _share_near(some, others, others[:, None, :, 2:] * 0.5 + 1) > 0.5:
        return True
    return _share_near(few, boxes, few[:, :, None, 2:] * 0.25 + 1) > 0.6


def _is_a_pile(obstacle: Obstacle) -> bool:
    """Its rows lie on one another, as the pictures of an animation do."""
    boxes = wall_boxes(obstacle)
    centres, sizes = np.hsplit(np.unique(boxes, axis=0), 2)  # a game may list a brick twice
    low, high = centres - sizes / 2, centres + sizes / 2
    if sizes.prod(axis=1).sum() > 3 * (high.max(axis=0) - low.min(axis=0)).prod():
        return True
    is_one_place = any((np.ptp(at, axis=0) < obstacle.size / 2).all() for at in (centres, low))
    return len(boxes) > 1 and is_one_place


def _twins(drawn: Obstacle, others: list[Obstacle]) -> list[Obstacle]:
    """For what is drawn, the game's own lists of the same things. They have the sizes it tests."""
    if drawn.candidate.trust != Trust.DRAWN:
        return [drawn]
    # What is drawn may be a frame old.
    margin = 3 + 30 * drawn.slides * (np.arange(2) == drawn.along)
    twins: list[Obstacle] = []
    for other in sorted(others, key=_paddle_rank if drawn.slides else _rank):
        is_part = (
            other.candidate.trust not in (Trust.DRAWN, Trust.GUESSED_SIZE)
            and (other.size >= drawn.size).all()
            and _share_near(other.boxes, drawn.boxes, margin) > 0.99
            and (not drawn.slides or _is_centred_on(other, drawn))
        )
        if is_part and not any(_overlaps(other.boxes, twin.boxes) for twin in twins):
            twins.append(other)
    together = np.concatenate([twin.boxes for twin in twins or [drawn]], axis=1)
    return twins if twins and _share_near(drawn.boxes, together, margin) > 0.99 else [drawn]


def _is_centred_on(paddle: Obstacle, other: Obstacle) -> bool:
    apart = paddle.boxes[:, 0, :2] - other.boxes[:, 0, :2]
    return bool(paddle.slides and (np.abs(np.nanmedian(apart, axis=0)) <= 3).all())


def _rank(obstacle: Obstacle) -> tuple[object, ...]:
    candidate, evidence = obstacle.candidate, obstacle.evidence
    # A picture may be a little smaller than its hitbox, and so be passed through less often.
    bonus = 1 + 0.1 * len(evidence.turns) if candidate.trust == Trust.RECT else 0
    return (
        candidate.suggests("old"),
        -(evidence.score + bonus),
        -obstacle.rows,
        -candidate.trust,
        not (suggests("brick", candidate.body.name) or suggests("wall", candidate.body.name)),
        len(candidate.body.name),
    )


def _wall_rank(obstacle: Obstacle) -> tuple[object, ...]:
    return not obstacle.candidate.suggests("wall"), bool(obstacle.body.size), *_rank(obstacle)


def _paddle_rank(obstacle: Obstacle) -> tuple[object, ...]:
    candidate = obstacle.candidate
    return (
        not obstacle.slides,
        np.isfinite(obstacle.boxes[:, 0, 0]).mean() < 0.9,
        not obstacle.evidence.turns,
        candidate.suggests("old"),
        -candidate.trust,
        candidate.table.array.shape[1] > 1,
        bool(obstacle.body.size),
        obstacle.jumps > 2,
        not suggests("paddle", candidate.body.name),
        candidate.table.array.shape[1],
        not obstacle.has_named_size,
        -obstacle.size.prod(),
        len(candidate.body.name),
    )


def _is_paddle(obstacle: Obstacle, new_turns: int, found: list[Obstacle], window: Floats) -> bool:
    """It is long, and slides along its length. Those that slide are `found` first."""
    candidate, evidence, size = obstacle.candidate, obstacle.evidence, obstacle.size
    along, slides = obstacle.along, obstacle.slides
    is_named = candidate.suggests("paddle") and not candidate.suggests("scenery")
    is_long = size[along] >= 1.5 * size[1 - along]
    is_solid = evidence.passes <= 1 + new_turns / 2
    if size[along] > _LONGEST_PADDLE * window[2 + along] and not slides:
        return False
    # Such numbers may be a colour, or the place where a paddle starts.
    is_only_numbers = not slides and candidate.trust <= Trust.NAMED_SIZE
    if not (slides or is_long) or (is_only_numbers and found and obstacle.body.name.isupper()):
        return False
    if evidence.breaks > 1 or (candidate.suggests("brick") and not is_named):
        return bool(is_long and slides and is_named)
    if any(_is_opposite(obstacle, paddle, window) for paddle in found):
        return bool(slides or is_solid or is_named)
    if found and new_turns < 2:  # a copy, a place to start from, or a picture
        return False
    if is_named:
        is_placed = candidate.trust > Trust.NAMED_SIZE or new_turns > 0
        return bool(is_long and (slides or (is_solid and is_placed))) or (
            new_turns > 1 and is_solid
        )
    is_doubtful = candidate.suggests("scenery") or obstacle.jumps > 2 + new_turns
    return bool(
        is_long and slides and (is_solid or new_turns > 3) and (new_turns or not is_doubtful)
    )


def _is_opposite(obstacle: Obstacle, paddle: Obstacle, window: Floats) -> bool:
    """A second player's paddle, which may not have moved, nor met the ball."""
    across = 1 - paddle.along
    here, there = (np.nanmedian(one.boxes[:, 0, across]) for one in (obstacle, paddle))
    off_centre = (here + there) / 2 - window[across] - window[2 + across] / 2
    is_across = abs(off_centre) < 0.07 * window[2 + across] < abs(here - there) / 4
    is_alike = obstacle.along == paddle.along and obstacle.size.max() >= 1.5 * obstacle.size.min()
    is_one = obstacle.body.row is None or obstacle.body.table == paddle.body.table
    is_like_it = is_one and np.allclose(obstacle.size, paddle.size)
    is_likely = obstacle.slides or (
        is_like_it and obstacle.candidate.trust == paddle.candidate.trust
    )
    return bool(is_across and is_alike and is_likely and not obstacle.candidate.suggests("scenery"))


def _is_wall(obstacle: Obstacle, new_turns: int, ball: Ball, window: Floats) -> bool:
    """Each row is long, stands still, and has the ball on one side of it."""
    centres = ball.flight.centres[ball.flight.straight]  # a ball may be stuck for most of a run
    inside = (np.abs(centres - window[:2] - window[2:] / 2) <= window[2:] / 2).all(axis=1)
    for box in wall_boxes(obstacle):
        across = int(box[3] < box[2])
        share = float((centres[inside, across] > box[across]).mean()) if inside.any() else 0.5
        is_a_net = abs(box[across] - window[across] - window[2 + across] / 2) < box[2 + across]
        if box[3 - across] < _WALL * window[3 - across] or 0.02 < share < 0.98 or is_a_net:
            return False
    is_solid = new_turns or obstacle.candidate.suggests("wall")
    return bool(is_solid) and obstacle.moves.max() < 0.005 and obstacle.evidence.score >= 0


def wall_boxes(wall: Obstacle) -> Floats:
    is_there = np.isfinite(wall.boxes.sum(axis=2))
    fullest = int(np.argmax(is_there.sum(axis=1)))
    boxes: Floats = wall.boxes[fullest][is_there[fullest]]
    return boxes


def _is_block(obstacle: Obstacle, new_turns: int) -> bool:
    candidate, (_, passes, breaks) = obstacle.candidate, obstacle.evidence
    if candidate.hint:
        return True
    if obstacle.size.max() > 8 * obstacle.size.min() and not breaks and new_turns < 2:
        return False
    is_still = obstacle.moves.max() < 0.1
    is_doubtful = candidate.suggests("scenery") and not candidate.suggests("brick")
    if is_doubtful and (not is_still or obstacle.rows == 1):  # a score may stand behind a wall
        return False
    if is_doubtful or (obstacle.rows == 1 and obstacle.moves.any()) or not is_still:
        is_a_loop_variable = obstacle.rows == 1 and obstacle.jumps > 0
        is_a_wall = obstacle.rows >= 6 and breaks > 0 and not is_doubtful
        return (
            new_turns >= (1 if is_a_wall else 4)
            and passes <= new_turns / 3
            and not is_a_loop_variable
        )
    if obstacle.rows == 1:
        if candidate.trust <= Trust.NAMED_SIZE and candidate.suggests("colour"):
            return False
        return (new_turns >= 2 or (breaks > 0 and new_turns > 0)) and passes <= new_turns / 3
    is_named = candidate.suggests("brick") and not obstacle.evidence.turns
    is_grid = obstacle.rows >= 6 and not obstacle.evidence.turns and obstacle.size.min() >= 8
    is_grid &= bool(np.ptp(wall_boxes(obstacle)[:, :2], axis=0).min() > 0)  # not a net, or lives
    if new_turns or (breaks and (obstacle.rows > _MOST_PADDLES or candidate.suggests("brick"))):
        # Bricks that break may be passed through by a fault. Other things must be solid.
        most = 2 * new_turns + breaks if breaks or candidate.suggests("brick") else new_turns / 3
        return passes <= most and (new_turns > 1 or breaks > 0 or not passes)
    return (is_named or is_grid) and not passes


def _is_like(obstacle: Obstacle, block: Obstacle) -> bool:
    """Bricks may be in variables of their own, and the ball may not have met this one."""
    kinds = {
        (info.class_name, info.holds)
        for info in (o.candidate.table.info for o in (obstacle, block))
    }
    is_alike = len(kinds) == 1 and np.allclose(obstacle.size, block.size)
    is_still = not obstacle.moves.any() or obstacle.rows > 1
    is_doubtful = obstacle.candidate.suggests("scenery") or obstacle.candidate.suggests("old")
    # A variable that was left over from building the wall stays when its brick has gone.
    is_apart = (
        _share_near(obstacle.boxes[:1], block.boxes[:1], 1) == 0 and block.rows <= obstacle.rows
    )
    return bool(
        is_alike and is_still and is_apart and not (is_doubtful or obstacle.evidence.passes)
    )


def _paddle_body(paddle: Obstacle, values: Values) -> Body:
    if paddle.candidate.trust != Trust.DRAWN or paddle.body.is_joined:
        return paddle.body
    return held_in_variables(replace(paddle.body, lag=0), values) or paddle.body


def _block_body(block: Obstacle, values: Values) -> Body:
    body, table = block.body, block.candidate.table
    if block.candidate.trust == Trust.DRAWN:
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
