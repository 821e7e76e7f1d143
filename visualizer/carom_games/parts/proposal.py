"""Propose a game's parts from a play that was watched."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from carom.run.game_log import Floats
from carom_games.capture import Capture
from carom_games.layout import Body, Layout, Ref
from carom_games.parts.arena import field_of, sides_behind
from carom_games.parts.balls import Ball, Found, find_balls, in_flight
from carom_games.parts.candidates import Candidate, Trust, candidates
from carom_games.parts.names import well_named
from carom_games.parts.obstacles import possible_obstacles, propose_obstacles
from carom_games.parts.shape import corner_votes
from carom_games.parts.values import Values
from carom_games.parts.view import as_kept

_MOST_BALLS_TRIED = 3
_ROUND_VOTES = 3
_AT_ONCE = 0.2
"""Two things fly at once if they share so many of their frames."""


@dataclass
class Proposal:
    """One choice of the ball, and what goes with it."""

    values: Values
    balls: list[Ball]
    field: Floats
    """The window, in the coordinates of the game's own variables."""
    candidates: list[Candidate]
    """All that may be a paddle, a brick or a wall."""
    y_up: bool

    @cached_property
    def layout(self) -> Layout:
        """The parts as they seem to be. `finish` names them, and shapes the ball."""
        balls, capture = tuple(ball.layout for ball in self.balls), self.values.capture
        paddles, blocks = propose_obstacles(self.candidates, self.balls, self.values, self.field)
        of_balls = {ref for ball in balls for ref in ball.refs}
        x, y, width, height = self.field.tolist()
        return Layout(
            balls,
            tuple(blocks),
            tuple(paddles),
            tuple(ref for ref in _places(paddles, self.values) if ref not in of_balls),
            (x, y, width, height) if min(width, height) > 0 else None,
            sides_behind(paddles, self.field, capture, self.y_up),
            y_up=self.y_up,
        )

    @property
    def is_likely(self) -> bool:
        """What flies with no paddle and no brick about it may only decorate a menu."""
        return bool(self.layout.paddles or self.layout.blocks or self.balls[0].is_hinted)

    def finish(self, layout: Layout) -> Layout:
        """Give each body its name, and the ball its shape."""
        capture, blocks, paddles = self.values.capture, layout.blocks, layout.paddles
        is_round = _is_round(
            self.balls[0], [b for b in (*blocks, *paddles) if not b.has_points], capture
        )
        shaped = [replace(ball.body, is_round=is_round) for ball in layout.balls]
        every = [*shaped, *blocks, *paddles]
        return replace(
            layout,
            balls=tuple(
                replace(ball, body=well_named(body, shaped, every, capture))
                for ball, body in zip(layout.balls, shaped, strict=True)
            ),
            blocks=tuple(well_named(body, blocks, every, capture) for body in blocks),
            paddles=tuple(well_named(body, paddles, every, capture) for body in paddles),
        )


def likeliest_first(capture: Capture) -> Iterator[Proposal]:
    """Give one for each thing that flies like a ball, in what `sample_frames` gave."""
    unlikely = []
    for proposal in _proposals(capture):
        if proposal.is_likely:
            yield proposal
        else:
            unlikely.append(proposal)
    yield from unlikely


def _proposals(capture: Capture) -> Iterator[Proposal]:
    if capture.window is None or capture.count < 3:
        return
    window = np.array(capture.window.rect, float)
    for is_last_resort in (False, True):
        values = Values(capture, takes_long_lists=is_last_resort)
        bodies, shown = as_kept(candidates(values), values, window)
        flying = in_flight(bodies, values, shown, may_be_outside=is_last_resort)
        has_found = False
        for _ in range(_MOST_BALLS_TRIED):
            if not (balls := find_balls(flying, values)):
                break
            field = field_of(window, balls[0], capture) + (shown - window)
            others = possible_obstacles(bodies, balls[0], values, field)
            yield Proposal(values, balls, field, others, capture.window.y_up)
            flying = [found for found in flying if _may_be_another(found, balls[0])]
            has_found = True
        if has_found:
            return


def _may_be_another(found: Found, ball: Ball) -> bool:
    """It flies at other times; or it is kept in variables, and that ball is only a picture."""
    is_picture = ball.layout.body.is_drawn and not all(ball.layout.places)
    is_kept = found.candidate.trust != Trust.DRAWN
    return (is_picture and is_kept) or bool(ball.flight.moves[found.flight.moves].mean() < _AT_ONCE)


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
