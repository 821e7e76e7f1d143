"""What a game's solid map says of its log: which steps cannot be judged, and which turns can."""

import numpy as np

from carom.geometry import Rect
from carom.run.game_log import Flags, GameLog, lengths
from carom.run.house_rules.bounces import Bounce
from carom.run.measured import Measured
from carom.run.motion import Motion

ANOTHER_BALL = "with another ball in reach"


def near_unknown_shapes(log: GameLog, motion: Motion, measured: Measured) -> Flags:
    """Find the steps in reach of something solid that is no shape which Carom knows."""
    near, last = np.zeros_like(log.marked), len(log.positions) - 1
    reach = 2 * lengths(motion.velocities) * motion.paces[:, None] + log.radius
    for dot in measured.dots:
        near |= lengths(log.positions - dot) <= 1.5 * measured.spacing + reach
    if any(outline.form == "unknown" for outline in measured.outlines):
        for block in log.block_log.index().blocks:
            if (outline := measured.outline_of(block)) and outline.form == "unknown":
                points = [*outline.around(block), *block.rect.grown(log.radius).corners()]
                far = max((point - block.rect.centre).length for point in points)
                rects = log.block_log.history.rects(block, 0, last)[:, None]
                near |= lengths(log.positions - rects[..., :2] - rects[..., 2:] / 2) <= far + reach
    near[1:] |= near[:-1].copy()
    return near


def near_other_balls(log: GameLog, motion: Motion) -> Flags:
    """Find the turns that may be bounces off another ball."""
    near = np.zeros_like(log.marked)
    for frame, ball in np.argwhere(motion.turns).tolist() if near.shape[1] > 1 else ():
        others = np.delete(log.positions[frame], ball, axis=0)
        step = np.nanmax(lengths(motion.velocities[frame - 1 : frame + 1])) * motion.paces[frame]
        gaps = lengths(others - log.positions[frame, ball]) - log.sizes[frame, ball].max()
        near[frame, ball] = (gaps <= 2 * step).any()
    return near


def is_in_a_hitbox(log: GameLog, bounce: Bounce, measured: Measured) -> bool:
    """Tell whether a turn is where a brick or a paddle was measured to be solid."""
    wrong = [o for o in measured.outlines if o.form not in ("whole", "unknown") and o.points]
    margin = 2 * bounce.ball.velocity.length
    far = max((max(Rect.around(*outline.points)[2:]) for outline in wrong), default=0.0)
    for block in log.blocks_at(bounce.frame - 1).near(bounce.ball.rect, far) if wrong else ():
        outline = measured.outline_of(block)
        if outline in wrong and Rect.around(*outline.around(block)).grown(margin).contains(
            bounce.end
        ):
            return True
    return False
