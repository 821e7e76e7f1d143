"""A fix may keep the ball slower. Find how fast it can get now, so that no shot is faster."""

import math

from msgspec.structs import replace

from carom.geometry import Vec
from carom_games.recording.stored_shots import Shot, StoredShots
from carom_games.replay.shooter import Shooter
from carom_games.shots.aiming import LEAD

SAME_SPEED = 1.02
_GAINS = 1.0005
_MOST_HITS = 300


def speed_of(shot: Shot) -> float:
    return math.hypot(*shot.placement.velocity)


def slowed(shot: Shot, speed: float, pace: float) -> Shot:
    """Make the same shot at another speed. It touches at the same point."""
    old, share = shot.placement, speed / speed_of(shot)
    velocity = Vec(*old.velocity)
    x, y = Vec(*old.centre) + velocity * (pace * (LEAD - 0.5) * (1 - share))
    ball = replace(old, centre=(x, y), velocity=(velocity.x * share, velocity.y * share))
    *steps, last = (replace(step, ball=ball) if step.ball else step for step in shot.steps)
    return replace(
        shot, steps=(*steps, replace(last, frames=math.ceil(last.frames / min(share, 1))))
    )


def find_limit(shooter: Shooter, stored: StoredShots, seen: float) -> float | None:
    """Give the top speed, if it is known to be below the recorded one.

    `seen` is the top speed in a replay on the new code. That may lose the ball before it has got
    fast, so the hits that sped it up are repeated, each at the speed that the last one gave.
    """
    fired = [(stored.shot(number), outcome) for number, (_, _, outcome) in enumerate(stored.shots)]
    speeds = [speed_of(shot) for shot, _ in fired]
    if not 0 < seen * SAME_SPEED < max(speeds):
        return None
    good = (pair for pair in fired if pair[0].is_square_on and not pair[1].fault)
    by_gain = sorted((pair for pair in good if pair[1].gain > _GAINS), key=lambda p: p[1].gain)
    hits = list({shot.surface: shot for shot, _ in by_gain}.values())
    if not hits:  # what sped it up is not known, unless nothing did
        return seen if max(speeds) <= min(speeds) * SAME_SPEED else None
    for _ in range(_MOST_HITS):
        results = shooter.fire([slowed(shot, seen, stored.pace) for shot in hits])
        after = [shooter.ball.velocity(r.frames[-1]).length for r in results if r.frames]
        if not after or not max(after) * SAME_SPEED < max(speeds):
            return None
        if max(after) <= seen * _GAINS:
            return seen
        seen = max(after)
    return None
