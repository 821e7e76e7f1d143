"""Tell which of a game's values are its balls, bricks, paddles and walls.

Watching a play proposes them, and experiments on the game decide.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np

from carom_games.capture import Capture
from carom_games.game import Game
from carom_games.lab.ball import positions
from carom_games.lab.lab import Lab, NotReached, Start
from carom_games.layout import Layout
from carom_games.parts.experiments.moments import find_moments
from carom_games.parts.experiments.search import Tested, put_to_test
from carom_games.parts.later_play import is_same_ball, with_later_play
from carom_games.parts.proposal import Proposal, proposals, propose
from carom_games.parts.sampling import sample_frames
from carom_games.protocol import Advance


class Parts(NamedTuple):
    layout: Layout
    proposed: Layout
    """As watching alone had it."""
    tested: Tested | None
    """None if no experiment could be made."""


def find_parts(
    game: Game, capture: Capture, by_hand: bool, earlier: Parts | None = None
) -> Parts | None:
    """Find the parts of a game that has been played. Give None if nothing moves like a ball.

    What was found in an `earlier` play is not tested again, unless this play has another ball.
    """
    sampled = sample_frames(capture) if capture.count else None
    first = sampled and propose(sampled)
    if not (sampled and first):
        return earlier
    with np.errstate(invalid="ignore", over="ignore"):
        if earlier and earlier.tested and is_same_ball(earlier.proposed, earlier.tested, first):
            layout = with_later_play(earlier.tested, first)
            return earlier._replace(layout=first.finish(layout))
        found = Parts(first.finish(first.layout), first.layout, None)
        for proposal, tested in _tests(game, capture, by_hand, first, sampled):
            if found.tested is None or _merit(tested) > _merit(found.tested):
                layout = proposal.finish(with_later_play(tested, proposal))
                found = Parts(layout, proposal.layout, tested)
            if tested.layout.controls and (tested.can_put_ball or proposal is first):
                break
    return earlier if earlier and earlier.layout.controls and not found.layout.controls else found


def _merit(tested: Tested) -> tuple[bool, ...]:
    layout = tested.layout
    return bool(layout.controls), bool(layout.paddles or layout.blocks), tested.can_shoot


def _tests(
    game: Game, capture: Capture, by_hand: bool, first: Proposal, sampled: Capture
) -> Iterator[tuple[Proposal, Tested]]:
    """Test the likeliest proposal early in the play, then late in it, and then the others."""

    def test(proposal: Proposal, most: int) -> Iterator[tuple[Proposal, Tested]]:
        summary = partial(positions, Layout(tuple(ball.layout for ball in proposal.balls)))
        for moment in find_moments(proposal, capture)[:most]:
            start = Start.of(game, moment.play, Advance(moment.frame), by_hand)
            with suppress(NotReached):
                with Lab(start, summary) as lab:
                    tested = put_to_test(game, lab, proposal, moment)
                yield proposal, tested

    yield from test(first, 2)
    for other in proposals(sampled):
        if other.balls[0].layout.body != first.balls[0].layout.body:
            yield from test(other, 1)


def discover(capture: Capture) -> Layout | None:
    """Guess the parts by watching alone. Give None if nothing moves like a ball."""
    return discover_in(sample_frames(capture)) if capture.count else None


def discover_in(capture: Capture) -> Layout | None:
    """Do as `discover`, in what `sample_frames` gave."""
    proposal = propose(capture)
    with np.errstate(invalid="ignore", over="ignore"):
        return proposal.finish(proposal.layout) if proposal else None
