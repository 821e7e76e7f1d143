"""Notice when a game logs in its own terms, so that one slip is not blamed on every bounce."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from carom.geometry import Vec
from carom.run.run import Run

_FEWEST_STEPS = 8
_FEWEST_TURNS = 2
_MOST_TURNS = 160
_AGREEMENT = 0.7

Range = tuple[float, float]


class Calibration(NamedTuple):
    """What Carom adds to each logged position and size, and the words that say so."""

    shift: Vec = Vec(0.0, 0.0)
    growth: Vec = Vec(0.0, 0.0)
    hitbox: str = ""
    units: str = ""


def calibrate_units(
    states: NDArray[np.float64], paces: NDArray[np.float64], placed: NDArray[np.bool_], timed: bool
) -> tuple[NDArray[np.float64] | float, str]:
    """If steps are a multiple of the velocity: that multiple, frame by frame, and a warning."""
    moves = np.diff(states[:, 0, :2], axis=0)
    steps = states[:-1, 0, 2:] * paces[:-1, None]
    straight = (states[1:, 0, 2:] == states[:-1, 0, 2:]).all(axis=1) & ~placed[1:, 0]
    frames = np.flatnonzero(straight & (np.hypot(*steps.T) > 1e-12) & moves.any(axis=1))
    moves, steps = moves[frames], steps[frames]
    if len(frames) < _FEWEST_STEPS:
        return 1.0, ""
    ratios = (moves * steps).sum(axis=1) / (steps * steps).sum(axis=1)
    usual = float(np.median(ratios))
    # An integer rect moves in whole pixels, each within one of the velocity.
    rounded = (np.abs(moves - np.round(moves)) < 1e-6) & (np.abs(moves - steps) < 1)
    along = (np.abs(moves - steps * ratios[:, None]) <= 1).all(axis=1)
    if rounded.all(axis=1).mean() > 0.8 or abs(usual - 1) < 0.1 or usual <= 0 or along.mean() < 0.8:
        return 1.0, ""
    # A game that logs a direction may speed up, so the multiple is a running median.
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(ratios, 3, mode="reflect"), 7)
    scale = np.interp(np.arange(len(states)), frames, np.median(windows, axis=1))
    if np.abs(states[frames, 0, 2:]).max() <= 1.001 and usual > 1:
        cause = "The game seems to log a direction; log the direction times the speed"
    elif timed:
        cause = "With dt, velocities must be in pixels a second, and dt in seconds"
    elif usual < 0.2:
        cause = "The game seems to log pixels a second; add dt to each frame"
    else:
        cause = "Log it in pixels a frame, or in pixels a second with dt"
    return scale, (
        f"Each step is {usual:.3g} times the logged velocity, so the units differ. {cause}. "
        "Carom has scaled the velocities to match."
    )


def calibrate_hitbox(run: Run) -> Calibration:
    """Where the ball turns tells where its edges really are.

    A ball that turns in a step of s pixels, which began g pixels from a face, has its true edge
    between g − s and g beyond the logged one. A game that answers a frame early or late moves both
    sides of an axis alike; so half their difference is a shift, and half their sum is a size.
    """
    ball = next(ball for frame in range(len(run.states)) for ball in run.balls_at(frame))
    half = ball.width / 2, ball.height / 2
    shifts: list[Range | None] = []
    growths: list[float | None] = []
    usual_step = 0.0
    for axis in (0, 1):
        ahead, behind = (_true_edge(run, axis, sign) for sign in (1, -1))
        if ahead is None or behind is None:
            shifts.append(None)
            growths.append(None)
            continue
        (low_a, high_a, step_a), (low_b, high_b, step_b) = ahead, behind
        shifts.append(((low_a - high_b) / 2, (high_a - low_b) / 2))
        low, high, step = (low_a + low_b) / 2, (high_a + high_b) / 2, max(step_a, step_b)
        usual_step = max(usual_step, step)
        growths.append(low + high if low > step + 1 or high < -step - 1 else 0.0)

    known = [(span, h) for span, h in zip(shifts, half, strict=True) if span]
    if any(low > 1 or high < -1 for (low, high), _ in known):
        if all(low - 1 <= h <= high + 1 for (low, high), h in known):
            return Calibration(
                shift=Vec(*half),
                hitbox=f"Contacts are off by ({half[0]:g}, {half[1]:g}) px, half the ball: the "
                "game seems to log a corner for the centre. Log the centre. Carom has moved it.",
            )
        x, y = (sum(s) / 2 if s and (s[0] > 1 or s[1] < -1) else 0.0 for s in shifts)
        return Calibration(
            shift=Vec(x, y),
            hitbox=f"Contacts are off by a steady ({x:.3g}, {y:.3g}) px: the logged position is "
            "not the centre of the hitbox, or the arena is not where the walls are. Carom has "
            "moved the ball.",
        )
    found = [growth for growth in growths if growth is not None]
    if found and (all(growth > 0 for growth in found) or all(growth < 0 for growth in found)):
        growth = sum(found) / len(found)
        if growth < 1 - ball.width:
            return Calibration()  # the game tests only the centre: that is its method, not a slip
        # The measure is good to a step. The usual slip, a radius for a width, is exact.
        slip = ball.width if growth > 0 else -ball.width / 2
        return resized(ball.width, slip if abs(growth - slip) <= 2 * usual_step + 2 else growth)
    return Calibration()


def resized(width: float, growth: float) -> Calibration:
    return Calibration(
        growth=Vec(growth, growth),
        hitbox=f"Contacts are off by a steady {abs(growth) / 2:.3g} px: the game's hitbox is about "
        f"{width + growth:.3g} px wide, not the logged {width:g}. Log the shape that it collides "
        "with. Carom judges by that size.",
    )


def _true_edge(run: Run, axis: int, sign: int) -> tuple[float, float, float] | None:
    """The range on which most turns from this direction agree, and their usual step."""
    speeds = run.states[:, 0, 2 + axis] * sign
    placed = run.placed(0, run.last_frame)[1:, 0]
    frames = np.flatnonzero((speeds[:-1] > 0) & (speeds[1:] < 0) & ~placed)
    frames = frames[:: max(1, len(frames) * 4 // _MOST_TURNS)]
    ranges = [span for frame in frames.tolist() if (span := _edge_range(run, frame, axis, sign))]
    if len(ranges) < _FEWEST_TURNS:
        return None
    ends = sorted(end for span in ranges for end in span)
    votes = [sum(low - 0.5 <= end <= high + 0.5 for low, high in ranges) for end in ends]
    if max(votes) < _AGREEMENT * len(ranges):
        return None
    agreed = [end for end, count in zip(ends, votes, strict=True) if count >= 0.9 * max(votes)]
    return agreed[0], agreed[-1], float(np.median([high - low for low, high in ranges]))


def _edge_range(run: Run, frame: int, axis: int, sign: int) -> Range | None:
    ball = run.ball_at(frame)
    if ball is None:
        return None
    step, size = abs(ball.velocity[axis]), (ball.width, ball.height)
    gaps = []
    for block in run.blocks_at(frame).near(ball, margin=2 * max(size) + step):
        rect, across = block.rect, 1 - axis
        # Only a face that lies squarely in the way, even if the position is half a ball out.
        if (
            rect[across] <= ball.position[across] + size[across] / 2
            and ball.position[across] <= rect[across] + rect[across + 2]
        ):
            face = rect[axis] + (rect[axis + 2] if sign < 0 else 0)
            gaps.append((face - ball.position[axis]) * sign - size[axis] / 2)
    gap = min((gap for gap in gaps if gap > -size[axis] - 2 * step), default=None)
    return None if gap is None else (gap - step, gap)
