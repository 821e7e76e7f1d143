"""Do a game's balls bounce off each other, or fly through?"""

import numpy as np

from carom.run.game_log import GameLog, dots, lengths
from carom.run.motion import Motion
from carom.tolerances import TOLERANCES

_MOST_FRAMES_TRIED = 400


def balls_collide(log: GameLog, motion: Motion) -> bool:
    """Tell whether two balls that touch turn each other more often than they pass."""
    if log.positions.shape[1] < 2:
        return False
    flying = ~np.isnan(log.moves[..., 0]) & ~motion.jumps
    turns = motion.turns & flying
    frames = np.flatnonzero(turns.sum(axis=1) > 1)[:_MOST_FRAMES_TRIED].tolist()
    bounces = sum(_count_bounces(log, motion, f, np.flatnonzero(turns[f])) for f in frames)
    if not bounces:
        return False
    passes, calm = 0, flying & ~turns & ~motion.still
    for ball in range(1, min(log.positions.shape[1], _MOST_FRAMES_TRIED // 20)):
        is_deep = lengths(log.positions[:, :ball] - log.positions[:, ball, None]) < log.radius
        begins = is_deep[1:] & ~is_deep[:-1] & calm[1:, :ball] & calm[1:, ball, None]
        passes += int(begins.sum())
    return bounces > passes


def _count_bounces(log: GameLog, motion: Motion, frame: int, balls: np.ndarray) -> int:
    """Count the pairs of these balls that touch, and are turned away from each other."""
    pace, places = motion.paces[frame - 1], log.positions[frame, balls]
    before = (motion.velocities[frame - 1, balls] + np.multiply(motion.gravity, pace)) * pace
    changes = motion.velocities[frame, balls] * pace - before
    apart, halves = places[:, None] - places, log.sizes[frame, balls].max(axis=1) / 2
    reach = halves[:, None] + halves + lengths(before[:, None] - before) + motion.rounding
    is_pushed = (dots(changes[:, None], apart) > 0) & (lengths(apart) <= reach)
    sizes = lengths(changes)
    is_opposite = dots(changes[:, None], changes) < -TOLERANCES.along_normal * np.outer(
        sizes, sizes
    )
    # One of the two may meet a wall in the same frame. No wall turns the other along a slant.
    is_along = dots(changes[:, None], apart) > (1 - TOLERANCES.speed) * sizes[:, None] * lengths(
        apart
    )
    is_along &= is_pushed & (np.abs(changes).min(axis=1) > TOLERANCES.unseen * sizes)[:, None]
    return int(np.triu((is_pushed & is_pushed.T & is_opposite) | is_along | is_along.T).sum())
