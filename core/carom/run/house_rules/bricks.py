"""How a game's bricks take damage, and from what."""

from collections.abc import Sized
from itertools import islice

import numpy as np

from carom.run.game_log import Flags, GameLog, either_axis, lengths
from carom.run.house_rules.bounces import Bounce
from carom.run.house_rules.record import Remark
from carom.run.motion import Motion
from carom.scene import Block
from carom.tolerances import TOLERANCES
from carom.wording import times

_MOST_BLOCKS_TRIED = 50


def damage_reach(log: GameLog, bounces: list[Bounce]) -> float:
    """How far off the ball usually may be, when it bounces and the nearest block is damaged."""
    damaged, gaps = log.block_log.history.damaged, []
    at_damage = (b for b in bounces if b.around and {b.frame, b.frame + 1} & damaged.keys())
    for bounce in islice(at_damage, _MOST_BLOCKS_TRIED):
        block = min(bounce.around, key=bounce.gap)
        frames = (f for f in (bounce.frame, bounce.frame + 1) if block.id in damaged.get(f, ()))
        gaps += [_gap_to_balls(log, frame, block) for frame in frames]
    if len(gaps) < TOLERANCES.several:
        return 0.0
    return max(0.0, float(np.quantile(gaps, TOLERANCES.most)))


def learn_other_damage(log: GameLog, motion: Motion, placed: Flags, reach: float) -> list[Remark]:
    """Does anything but the ball break blocks? At a bounce, a far block may be the wrong block."""
    history, frames = log.block_log.history, []
    bounces = np.any(motion.turns & ~motion.soft, axis=1)
    for frame, names in history.damaged.items():
        is_at_a_bounce = bool(bounces[frame - 1 : frame + 2].any())
        if placed[frame : frame + 2].any() or (is_at_a_bounce and _is_one_each(log, frame, names)):
            continue
        before, after = log.blocks_at(frame - 1), log.blocks_at(frame)
        # A log that lists what it removes has no way to list a loss of health.
        unlisted = [n for n in names if after.get(n) or not log.block_log.marks_removals]
        blocks = filter(None, map(before.get, unlisted))
        step = np.nanmax(lengths(motion.velocities[frame - 1]), initial=0) * motion.paces[frame - 1]
        far = reach + TOLERANCES.in_the_open * log.radius + is_at_a_bounce * step
        if any(_gap_to_balls(log, frame, block) > far for block in blocks):
            frames.append(frame)
    if not frames:
        return []
    text = (
        f"Blocks break with no ball in reach, {times(len(frames))} from frame "
        f"{frames[0]} on: by a laser, an explosion or a delay, or else by a bug."
    )
    return [Remark("house-rule", text)]


def _is_one_each(log: GameLog, frame: int, damaged: Sized) -> bool:
    """No more blocks were damaged than one, or than the balls touch."""
    if len(damaged) == 1:
        return True
    before, balls = log.blocks_at(frame - 1), np.flatnonzero(~np.isnan(log.moves[frame, :, 0]))
    touched = {
        block.id
        for ball in balls.tolist()
        for block in before.near(log.ball_at(frame, ball).rect, 0)
        if not (block.wall or block.paddle) and _gap_to_balls(log, frame, block) <= 0
    }
    return len(damaged) <= len(touched)


def hide_health(log: GameLog, bounces: list[Bounce], slack: float) -> bool:
    """Bricks that break in the end turn the ball, again and again, with no damage logged."""
    history = log.block_log.history
    undamaged = (
        bounce
        for bounce in bounces
        if not any(bounce.frame + lag in history.damaged for lag in (-1, 0, 1))
        and any(
            block.id in history.gone and not block.paddle and bounce.gap(block) <= slack
            for block in bounce.around
        )
    )
    return len(list(islice(undamaged, TOLERANCES.several))) == TOLERANCES.several


def flies_through_broken_blocks(log: GameLog) -> bool:
    history, index = log.block_log.history, log.block_log.index()
    for name, frame in islice(history.gone.items(), _MOST_BLOCKS_TRIED):
        block = index.blocks[index.numbers[name]]
        apart = np.abs(log.positions[frame + TOLERANCES.rest :] - block.rect.centre)
        inside = ~either_axis(~(apart < (block.width / 2, block.height / 2)))
        if block.outline:
            places = log.positions[frame + TOLERANCES.rest :][inside].tolist()
            inside = np.array([block.nearest(place) == tuple(place) for place in places])
        if frame and inside.sum() >= TOLERANCES.several:
            return True
    return False


def _gap_to_balls(log: GameLog, frame: int, block: Block) -> float:
    gaps = [np.inf]
    for ball in np.flatnonzero(~np.isnan(log.moves[frame, :, 0])).tolist():
        start, end = log.positions[frame - 1 : frame + 1, ball].tolist()
        gaps.append(block.grown_by(log.ball_at(frame, ball)).least_distance(start, end))
    return float(min(gaps))
