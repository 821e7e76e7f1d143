"""Find what ends the ball's flight. Shots at such a thing show no bounce to judge."""

from collections.abc import Sequence
from itertools import groupby

from carom.run.recording import Recording, last_played
from carom_games.recording.stored_shots import Outcome, Shot
from carom_games.shots.field import Paddle

_AROUND_A_REST = 3
"""Frames. A push out of the paddle takes fewer."""


def where_the_ball_stops(
    fired: Sequence[tuple[Shot, Outcome]], paddles: Sequence[Paddle], play: Recording
) -> str:
    """Name a thing at which most shots stop. A paddle may hold the ball, if it also lets it go."""
    stops: dict[tuple[str, Paddle | None], list[bool]] = {}
    for shot, outcome in fired:
        if outcome.is_judged and (shot.surface in ("brick", "paddle") or shot.is_square_on):
            has_stopped = outcome.ending == "stops" and not outcome.fault
            stops.setdefault(_target_of(shot, paddles), []).append(has_stopped)
    for (name, paddle), own in stops.items():
        if 2 * sum(own) > len(own) and not (paddle and _lets_the_ball_go(paddle, play)):
            return name
    return ""


def _target_of(shot: Shot, paddles: Sequence[Paddle]) -> tuple[str, Paddle | None]:
    if shot.surface == "paddle" and (box := shot.target):
        paddle = min(paddles, key=lambda one: abs(box[one.across] - one.box[one.across]))
        return "a paddle" if shot.is_square_on else shot.aim, paddle
    return "a brick" if shot.surface == "brick" else shot.aim, None


def _lets_the_ball_go(paddle: Paddle, play: Recording) -> bool:
    """Tell whether a ball in the play came to this paddle, rested on it, and flew back."""
    axis, size = paddle.across, max((max(b.width, b.height) for b in play.scene.balls), default=0)
    reach = paddle.box[2 + axis] / 2 + 2 * size
    for places in play.states[: last_played(play) + 1, :, axis].T:
        depths = ((places - paddle.box[axis]) * paddle.out).tolist()
        stays = [(depth, len(list(frames))) for depth, frames in groupby(depths)]
        for n in range(_AROUND_A_REST, len(stays) - _AROUND_A_REST):
            (before, _), (rest, frames) = stays[n - _AROUND_A_REST], stays[n]
            if frames > _AROUND_A_REST and abs(rest) <= reach and before < rest:
                first, second = rest - stays[n + 1][0], stays[n + 1][0] - stays[n + 2][0]
                if 0 < first <= 2 * second + size:  # a longer step is a new serve
                    return True
    return False
