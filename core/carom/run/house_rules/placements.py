"""The steps in which the game holds the ball, or puts it somewhere: waits, rides and serves."""

from typing import NamedTuple

import numpy as np

from carom.geometry import Rect
from carom.run.game_log import Flags, Floats, GameLog, either_axis, lengths, stretches
from carom.run.house_rules.record import Remark
from carom.run.house_rules.sides import SIDES, is_guarded
from carom.run.house_rules.walls import bounds_of
from carom.run.motion import Motion
from carom.scene import Arena, Block
from carom.tolerances import TOLERANCES
from carom.wording import counted, times


class Placements(NamedTuple):
    placed: Flags
    remarks: list[Remark]


def learn_placements(log: GameLog, motion: Motion, arena: Arena | None) -> Placements:
    waits, rides = np.zeros_like(log.marked), np.zeros_like(log.marked)
    for ball in range(log.marked.shape[1]):
        waits[:, ball], rides[:, ball] = _waits(log, motion, ball), _rides(log, motion, ball)
    held = waits | rides
    serves = _serves(log, motion, arena, held)
    placed = held | serves
    # Taking the ball up and letting it go are turns or jumps too.
    beside = _beside(placed | _beside(rides))  # a paddle may take a frame to seat the ball
    beside[list(log.block_log.history.damaged)] = False
    placed |= beside & (motion.turns | motion.jumps | motion.still) | _beside(rides)

    said = []
    if frames := np.flatnonzero(serves.any(axis=1)).tolist():
        said.append(f"The ball is served {times(len(frames))}, from frame {frames[0]} on.")
    if count := int(rides.any(axis=1).sum()):
        said.append(f"The ball rides the paddle for {counted(count, 'frame')}.")
    if count := int((waits & ~rides).any(axis=1).sum()):
        said.append(f"The ball waits, or the game is paused, for {counted(count, 'frame')}.")
    return Placements(placed | log.marked, [Remark("house-rule", text) for text in said])


def _beside(flags: Flags) -> Flags:
    beside = np.zeros_like(flags)
    beside[1:] |= flags[:-1]
    beside[:-1] |= flags[1:]
    return beside


def _is_jitter(motion: Motion, ball: int, start: int, stop: int) -> bool:
    sure = motion.turns[start:stop, ball] & ~motion.soft[start:stop, ball]
    return bool(sure.sum() >= max(TOLERANCES.several, (stop - start) / TOLERANCES.repeat))


def _waits(log: GameLog, motion: Motion, ball: int) -> Flags:
    """It has no velocity; or it stands still for long, or next to a jump or an end of the log."""
    waits = np.zeros(len(log.moves), dtype=np.bool_)
    flying = ~np.isnan(log.moves[:, ball, 0])
    waits[1:] = flying[1:] & ~either_axis(motion.velocities[:-1, ball] != 0)
    if any(motion.gravity):  # at the top of its flight it has none either
        waits &= motion.still[:, ball]
    breaks = np.append(motion.jumps[:, ball] | ~flying, True)
    for start, stop in stretches(motion.still[:, ball]):
        is_long = stop - start >= TOLERANCES.rest
        is_at_a_break = stop - start > 1 and (breaks[start - 1] or breaks[stop])
        if (is_long or is_at_a_break) and not _is_jitter(motion, ball, start, stop):
            waits[start:stop] = True
    return waits


def _rides(log: GameLog, motion: Motion, ball: int) -> Flags:
    """It moves along one axis only, as a paddle does."""
    rides = np.zeros(len(log.moves), dtype=np.bool_)
    error = motion.rounding + TOLERANCES.near_miss * log.radius
    # A slow ball in a rounded log often keeps one coordinate for a few frames of true flight.
    is_slow = np.mean(lengths(log.moves[:, ball]) <= 2 * motion.rounding) > TOLERANCES.most
    shortest = TOLERANCES.rest if motion.rounding and is_slow else TOLERANCES.ride
    for axis in (0, 1):
        level = np.abs(log.moves[:, ball, 1 - axis]) <= TOLERANCES.touch * log.radius
        for start, stop in stretches(level & ~motion.jumps[:, ball]):
            is_new = motion.jumps[start - 1, ball] or np.isnan(log.moves[start - 1, ball, 0])
            is_short = stop - start < shortest and not is_new
            if is_short or motion.still[start:stop, ball].all():
                continue
            frames = slice(start, stop)
            if log.paddles:
                for paddle, rects in log.paddles:
                    if paddle.rect[2 + axis] >= paddle.rect[3 - axis]:
                        rides[frames] |= _keeps_its_place(log, ball, rects, axis, frames, error)
            elif is_new and stop - start >= TOLERANCES.ride:
                # With no paddle logged: it stops and starts, or ignores its velocity.
                is_off_course = motion.velocities[start - 1 : stop - 1, ball, 1 - axis].all()
                stops = len(stretches(~motion.still[frames, ball])) > 1
                rides[frames] |= is_off_course or stops
    return rides


def _keeps_its_place(
    log: GameLog, ball: int, rects: Floats, axis: int, frames: slice, error: float
) -> Flags:
    """The ball is on the paddle, and most of its steps are the paddle's, or a frame off them."""
    centres, halves = rects[:, :2] + rects[:, 2:] / 2, rects[:, 2:] / 2
    apart = np.abs(log.positions[frames, ball] - centres[frames]) - halves[frames]
    on_it = ~either_axis(~(apart <= TOLERANCES.paddle_depth * log.radius))
    own = log.moves[frames, ball, axis]
    carried = np.diff(centres[:, axis], prepend=np.nan, append=np.nan)
    at = np.arange(frames.start, frames.stop)
    alike = np.any(
        [np.abs(own - carried[at + lag]) <= np.fmin(error, np.abs(own) / 2) for lag in (-1, 0, 1)],
        axis=0,
    )
    keeps = np.zeros_like(on_it)
    for start, stop in stretches(on_it):
        together = alike[start:stop] | (own[start:stop] == 0)
        is_long = stop - start >= min(TOLERANCES.ride, len(on_it))
        keeps[start:stop] = is_long and together.mean() >= TOLERANCES.most
    return keeps


def _serves(log: GameLog, motion: Motion, arena: Arena | None, held: Flags) -> Flags:
    """A jump is a serve if something marks it as one. Any other is left to be called a teleport."""
    serves = motion.jumps & _beside(held)
    jumps = np.argwhere(motion.jumps).tolist()
    history = log.block_log.history
    landings = [log.positions[np.argmax(~np.isnan(log.positions[:, 0, 0])), 0]]
    field = arena or Arena(bounds_of(log), tuple(SIDES))
    guarded = [side for side in field.open if jumps and is_guarded(side, log)]
    for frame, ball in jumps:
        reach = 2 * log.radius + 2 * lengths(motion.velocities[frame, ball]) * motion.paces[frame]
        others = np.delete(log.positions[frame - 1], ball, axis=0)
        near = lengths(np.array([*landings[-20:], *others]) - log.positions[frame, ball]) <= reach
        is_new_level = any(frame + lag in history.added for lag in (-1, 0, 1))
        struck = _blocks_in_the_way(log, motion, frame, ball)
        # A jump from a block is a push. From a paddle it may be a serve, if it goes far.
        is_a_push = any(
            not b.paddle or lengths(log.moves[frame, ball]) <= min(b.width, b.height) + reach
            for b in struck
        )
        if log.measured and log.measured.lost_at:
            is_lost = _is_past_the_line(log, motion, log.measured.lost_at, frame, ball)
            about = log.blocks_at(frame).near(log.ball_at(frame - 1, ball).rect, float(reach))
            struck += [block for block in about if not block.wall]
        else:
            is_lost = _is_lost(log, motion, field, guarded, frame, ball) and not is_a_push
        serves[frame, ball] |= is_new_level or is_lost or (near.any() and not struck)
        if serves[frame, ball]:
            landings.append(log.positions[frame, ball])
    return serves


def _blocks_in_the_way(log: GameLog, motion: Motion, frame: int, number: int) -> list[Block]:
    step = motion.velocities[frame - 1, number] * motion.paces[frame - 1]
    near = log.blocks_at(frame - 1).near(log.ball_at(frame - 1, number).going(step.tolist()))
    return [block for block in near if not block.wall]


def _is_past_the_line(
    log: GameLog, motion: Motion, lost_at: dict[str, float], frame: int, ball: int
) -> bool:
    """Before the jump it had come to where the game was measured to take it for lost."""
    step = np.abs(motion.velocities[frame - 1, ball]) * motion.paces[frame - 1]
    for side, (axis, sign) in SIDES.items():
        beyond = sign * (log.positions[frame - 1, ball, axis] - lost_at.get(side, np.nan))
        if beyond + step[axis] >= -log.radius / 2:
            return True
    return False


def _is_lost(
    log: GameLog, motion: Motion, field: Arena, guarded: list[str], frame: int, ball: int
) -> bool:
    """Before the jump it was on its way out by an open side: at the edge, or by the paddles."""
    place = log.positions[frame - 1, ball]
    step = motion.velocities[max(0, frame - 2), ball] * motion.paces[frame - 1]
    if not field.rect.contains(place.tolist()):
        return True
    for side in field.open:
        axis, sign = SIDES[side]
        edge = sign * getattr(field.rect, side) - 2 * log.radius
        if side in guarded:
            rects = (Rect(*rects[frame - 1].tolist()) for _, rects in log.paddles)
            fronts = [sign * rect.centre[axis] - rect[2 + axis] / 2 for rect in rects]
            edge = min(edge, np.fmax.reduce(fronts) - log.radius)
        if sign * step[axis] > 0 and sign * place[axis] + 2 * lengths(step) >= edge:
            return True
    return False
