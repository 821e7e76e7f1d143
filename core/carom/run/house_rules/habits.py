"""What is said once about how a game moves its ball, and how it logs."""

from collections.abc import Iterator

import numpy as np

from carom.run.game_log import Flags, GameLog, either_axis, lengths
from carom.run.house_rules.bounces import Bounce
from carom.run.house_rules.record import Remark
from carom.run.motion import Motion, gravity_per_frame
from carom.tolerances import TOLERANCES
from carom.wording import listed, number, pair, times

_SMALLEST_IN_PIXELS = 0.5
_MILLISECONDS = 1e-3


def share_kept(bounces: list[Bounce], motion: Motion) -> float | None:
    """Find the share of its speed that the ball keeps, if the bounces that lose some all agree.

    A game may take it from the whole speed, or from the part along the normal.
    """
    fall, shares = gravity_per_frame(motion).length, []
    noise = 2 * fall + 2 * motion.velocity_error
    for bounce in bounces:
        before, after = bounce.ball.velocity, bounce.after
        about = motion.turns[max(0, bounce.frame - 1) : bounce.frame + 2, bounce.number]
        if motion.fitted and about.sum() > 1:
            continue  # a velocity that is fitted to one step says little
        if after.length < (1 - TOLERANCES.speed) * before.length - noise:
            n = (after - before).unit()
            arriving = -before.dot(n)
            shares.append((after.length / before.length, after.dot(n) / arriving, noise / arriving))
    if len(shares) < TOLERANCES.several:
        return None
    *kinds, errors = np.array(shares).T
    for kept in sorted(kinds, key=np.std):
        usual = float(np.median(kept))
        is_alike = np.abs(kept - usual) <= TOLERANCES.speed + errors
        if usual > TOLERANCES.unseen and is_alike.mean() >= TOLERANCES.most:
            return usual
    return None


def remarks_on_motion(
    log: GameLog, motion: Motion, flying: Flags, share: float | None
) -> Iterator[str]:
    """`share` is what `share_kept` gave."""
    if any(motion.gravity) and not any(log.settings.gravity):
        yield (
            f"The ball's flight curves: gravity adds {pair(gravity_per_frame(motion))} to its "
            "velocity in each frame."
        )
    if share is not None and not log.speed_is_given:
        yield f"A bounce keeps about {share:.0%} of the speed each time, so that is on purpose."
    if motion.source == "absent":
        yield "The log has no velocities, so they are fitted to the path. Speed is not judged."
    elif not (log.speed_is_given or motion.fitted or share):
        speeds = lengths(motion.velocities)
        allowed = (
            TOLERANCES.speed * speeds[:-1] + 3 * motion.gravity.length * motion.paces[1:, None]
        )
        changed = (np.abs(np.diff(speeds, axis=0)) > allowed) & flying[1:]
        if changed.any():
            seen = (speeds[1:][changed], speeds[:-1][changed])
            yield (
                f"The speed changes, between {number(np.min(seen))} and {number(np.max(seen))}. "
                'To have that judged, give the rule speed = "constant".'
            )
    keeps_its_signs = ~either_axis(motion.velocities[1:] * motion.velocities[:-1] < 0)
    bends = ((motion.gradual | motion.soft) & flying)[1:] & keeps_its_signs
    reversals = (motion.turns & ~motion.soft & flying).sum()
    if bends.sum() > max(TOLERANCES.rest, reversals) and not any(motion.gravity):
        yield "The ball's flight curves. Only its sudden turns are judged."
    if motion.uneven:
        yield "Frames differ in length. Each is measured by how far the ball goes in it."
    if motion.rounding:
        unit = "whole pixels" if motion.rounding == 1 else number(motion.rounding)
        yield f"Positions are rounded to {unit}, so a miss by that much counts as a touch."
    if log.radius < _SMALLEST_IN_PIXELS:
        yield 'The ball is too small to be in pixels. Read "px" as the log\'s own unit.'


def remarks_on_blocks(log: GameLog) -> Iterator[str]:
    block_log = log.block_log
    if block_log.ids_are_places:
        yield "The ids of blocks are places in a list, so blocks are known by their rects."
    if block_log.slides_without_ids:
        yield "Blocks with no ids move. Each is taken for the nearest one of the frame before."
    if not log.measured and any(block.angle for block in block_log.index().blocks):
        # Libraries differ in both, and a wrong guess would make every bounce there a fault.
        yield 'A block\'s "angle" is taken to be in degrees, from +x toward +y.'
    added = block_log.history.added.items()
    levels = [f for f, count in added if count >= TOLERANCES.several and not log.marked[f].any()]
    if levels:
        yield f"A new level begins {times(len(levels))}, from frame {levels[0]} on."


def warnings_on_units(log: GameLog, motion: Motion) -> Iterator[Remark]:
    if motion.source == "contradicted":
        yield Remark(
            "units",
            "The ball does not go the way of its logged velocity: an axis may be reversed, or the "
            "value out of date. Carom has fitted velocities to the path instead.",
        )
    if motion.multiple == 1:
        return
    is_timed = not np.isnan(log.durations).all()
    if np.nanmax(np.abs(log.velocities)) <= 1.001 and motion.multiple > 1:
        cause = "The game seems to log a direction; log the direction times the speed"
    elif is_timed and 0.5 < motion.multiple / _MILLISECONDS < 2:
        cause = "The game seems to log dt in milliseconds; log seconds"
    elif is_timed:
        cause = "With dt, velocities must be in pixels a second, and dt in seconds"
    elif motion.multiple < 0.2:
        cause = "The game seems to log pixels a second; add dt to each frame"
    else:
        cause = "Log it in pixels a frame, or in pixels a second with dt"
    yield Remark(
        "units",
        f"Each step is {motion.multiple:.3g} times the logged velocity, so the units differ. "
        f"{cause}. Carom has scaled the velocities to match.",
    )


def near_unread_geometry(log: GameLog, motion: Motion) -> tuple[Flags, list[Remark]]:
    """The steps in reach of a block whose true shape is not known, however it may be turned."""
    near, remarks = np.zeros_like(log.marked), []
    index, last = log.block_log.index(), len(log.positions) - 1
    reach = 2 * log.radius + 2 * lengths(motion.velocities) * motion.paces[:, None]
    for key, names in log.unknown_keys.items():
        blocks = [
            index.blocks[index.numbers[name]] for name in sorted(names & index.numbers.keys())
        ]
        for block in blocks:
            rects = log.block_log.history.rects(block, 0, last)[:, None]
            apart = lengths(log.positions - rects[..., :2] - rects[..., 2:] / 2)
            near |= apart <= 1.5 * lengths(rects[..., 2:]) + reach
        near |= "" in names
        owners = "the ball or the arena" if "" in names else _some_of([b.id for b in blocks])
        remarks.append(
            Remark(
                "unknown-key",
                f"The key {key[:40]!r} changes the shape of {owners}, and Carom does not read it. "
                "Bounces there are not judged.",
            )
        )
    near[1:] |= near[:-1].copy()
    return near, remarks


def _some_of(ids: list[str]) -> str:
    more = [f"{len(ids) - 3:,} more"] * (len(ids) > 3)
    return f"block{'s' * (len(ids) > 1)} {listed([*ids[:3], *more])}"
