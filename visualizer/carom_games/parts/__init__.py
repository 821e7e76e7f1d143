"""Tell which of a game's values are its balls, bricks, paddles and walls.

Watching a play proposes them, and experiments on the game decide.
"""

from collections.abc import Iterator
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
from carom_games.parts.later_play import is_same_game, with_later_play
from carom_games.parts.proposal import Proposal, likeliest_first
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

    What was found in an `earlier` play is not tested again, unless this play suggests otherwise.
    """
    with np.errstate(invalid="ignore", over="ignore"):
        options = likeliest_first(sample_frames(capture)) if capture.count else iter(())
        found = None
        for proposal in options:
            if (
                earlier
                and earlier.tested
                and earlier.tested.can_shoot
                and is_same_game(earlier.proposed, earlier.tested, proposal)
            ):
                layout = proposal.finish(with_later_play(earlier.tested, proposal))
                return earlier._replace(layout=layout)
            found = found or Parts(proposal.finish(proposal.layout), proposal.layout, None)
            for tested in _tests(game, capture, by_hand, proposal):
                if found.tested is None or _merit(tested) > _merit(found.tested):
                    layout = proposal.finish(with_later_play(tested, proposal))
                    found = Parts(layout, proposal.layout, tested)
            if found.layout.controls and found.tested and found.tested.can_put_ball:
                break
    is_worse = not found or (earlier and earlier.layout.controls and not found.layout.controls)
    return earlier if is_worse else found


def _merit(tested: Tested) -> tuple[bool, ...]:
    layout = tested.layout
    return bool(layout.controls), bool(layout.paddles or layout.blocks), tested.can_shoot


def _tests(game: Game, capture: Capture, by_hand: bool, proposal: Proposal) -> Iterator[Tested]:
    """Test a proposal early in the play; and late, if the ball or a paddle could not be steered."""
    summary = partial(positions, Layout(tuple(ball.layout for ball in proposal.balls)))
    for moment in find_moments(proposal, capture)[: 1 + proposal.is_likely]:
        try:
            with Lab(Start.of(game, moment.play, Advance(moment.frame), by_hand), summary) as lab:
                tested = put_to_test(game, lab, proposal, moment)
        except NotReached:
            return
        yield tested
        is_enough = tested.layout.controls and tested.can_shoot
        if is_enough or lab.starts > 2:  # a game that needs new starts is slow to test
            return


def discover(capture: Capture) -> Layout | None:
    """Guess the parts by watching alone. Give None if nothing moves like a ball."""
    return discover_in(sample_frames(capture)) if capture.count else None


def discover_in(capture: Capture) -> Layout | None:
    """Do as `discover`, in what `sample_frames` gave."""
    with np.errstate(invalid="ignore", over="ignore"):
        proposal = next(likeliest_first(capture), None)
        return proposal.finish(proposal.layout) if proposal else None
