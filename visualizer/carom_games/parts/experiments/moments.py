"""Pick the frames of a play in which to experiment: the ball is in free flight in them."""

from typing import NamedTuple

import numpy as np

from carom.geometry import Vec
from carom.run.game_log import lengths
from carom_games.capture import Capture, Play
from carom_games.parts.proposal import Proposal
from carom_games.parts.sampling import sampled_spans

_ENOUGH_STEPS = 12
_SEARCH_EVERY = 70
"""Frames, at most."""
_CLEAR = 3.0
"""Sizes of the ball, by which it has left whatever it last struck."""


class Moment(NamedTuple):
    play: Play
    frame: int
    """In its play."""
    step: Vec
    """The ball's, on average."""
    period: int
    """The ball moves once in so many frames."""


def find_moments(proposal: Proposal, capture: Capture) -> list[Moment]:
    """Give the first such frame, and the last: the first may be of a demonstration in a menu."""
    flight, field = proposal.balls[0].flight, proposal.field
    at = np.flatnonzero(flight.moves)
    flights = [
        frames[1:]
        for frames in np.split(at, np.flatnonzero(~flight.straight[at]))
        if frames[1:].size
    ]

    def merit(frames: np.ndarray) -> tuple[bool, bool, int]:
        middle = flight.centres[frames[len(frames) // 2]]
        is_inside = bool((np.abs(middle - field[:2] - field[2:] / 2) < field[2:] / 2).all())
        # A ball that rides on the paddle moves along one axis.
        is_aslant = bool(flight.steps[frames].any(axis=0).all())
        return is_inside, is_aslant and len(frames) > 3, min(len(frames), _ENOUGH_STEPS)

    best = max(map(merit, flights), default=None)
    flights = [frames for frames in flights if merit(frames) == best]
    # A new list is reported only from the runtime's next search of the game's variables.
    tables = proposal.values.capture.tables.values()
    births = [table.frames[1] for table in tables if table.kind != "drawn" and table.frames[1:]]
    born = max((f for f in births if flights and f <= flights[0][0] + _SEARCH_EVERY), default=0)
    later = (frames[frames >= born] for frames in flights)
    flights = [frames for frames in later if frames.size and merit(frames) == best] or flights
    sampled = np.concatenate([np.arange(s.start, s.stop) for s in sampled_spans(capture)])
    moments = []
    for frames in flights[:1] + flights[1:][-1:]:
        gone = lengths(flight.centres[frames] - flight.centres[frames[0]])
        place = min(int(np.searchsorted(gone, _CLEAR * flight.size.max())), len(frames) // 3)
        frame = int(sampled[frames[place]])
        play = next(play for play in reversed(capture.plays) if play.first_frame <= frame)
        period = int(np.diff(frames).max(initial=1))
        step = flight.steps[frames].sum(axis=0) / max(len(frames), np.ptp(frames) + 1)
        moments.append(Moment(play, frame - play.first_frame, Vec(*step.tolist()), period))
    return moments
