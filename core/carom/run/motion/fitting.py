"""The ball's motion through a log. A logged velocity is evidence, and may be absent or wrong."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from carom.geometry import Vec
from carom.run.game_log import Flags, Floats, GameLog, either_axis, lengths, stretches
from carom.run.motion.arcs import fit_arcs
from carom.run.motion.gravity import gravity_from_path, gravity_from_velocities, share_added_late
from carom.run.motion.lines import fit_velocities
from carom.run.motion.pace import follows, measure_pace
from carom.run.motion.rounding import is_smooth, measure_rounding
from carom.run.motion.turns import changes_direction, find_turns, is_gradual
from carom.scene.balls import NO_GRAVITY
from carom.tolerances import TOLERANCES

Source = Literal["logged", "absent", "contradicted"]
_FEWEST_STEPS = 30


@dataclass(frozen=True)
class Motion:
    """Arrays are by frame and ball. What is said of a step stands at the frame where it ends."""

    velocities: Floats
    """Under gravity they are as in a scene: a step is the velocity before it, plus gravity."""
    paces: Floats
    """By frame: a velocity times this is the step that begins there."""
    source: Source
    """Where the velocities come from. Unless they are "logged", they are fitted to the path."""
    turns: Flags
    soft: Flags
    """Turns that are too small to be sure of, or that reverse nothing."""
    gradual: Flags
    """Changes of direction that are part of a curve, and so are no turns."""
    still: Flags
    jumps: Flags
    rounding: float
    """The unit to which positions are rounded, or 0: how unsure each position is."""
    multiple: float
    """Of the logged velocity, the usual step. It is 1 if the units are right."""
    uneven: bool
    """Frames differ in length, by more than any dt says."""
    gravity: Vec = NO_GRAVITY
    """This times a step's pace is added to the velocity as the step begins."""

    @property
    def fitted(self) -> bool:
        return self.source != "logged"

    @property
    def velocity_error(self) -> float:
        """In pixels a frame: a unit of rounding, over the few steps of a short run."""
        return self.rounding / TOLERANCES.several if self.fitted else 0.0


def fit_motion(log: GameLog) -> Motion:
    times = _frame_times(log.durations)
    still = lengths(log.moves) <= TOLERANCES.touch * log.radius
    moves = np.where(still[..., None], np.nan, log.moves)
    spans = times[:, None, None]
    gravity, logged = _read_gravity(log, moves, times)
    meant = (_before(logged) + gravity * spans) * spans
    rounding = measure_rounding(moves, meant, log.radius)
    if gravity.any() and is_smooth(moves, gravity * spans**2, log.radius):
        rounding = 0.0
    # Each coordinate of two points may be half a unit out: √2 units between them.
    error = 1.5 * rounding + TOLERANCES.straight * log.radius

    source = _source(log, moves, meant, error)
    if source == "contradicted":
        gravity = _gravity_of_path(log, times)
    if source == "logged":
        velocities = logged
    elif gravity.any():
        velocities = _fit_falling(log, still, times, error, gravity)
    else:
        velocities = _fit(log, moves, times, error)
    changed = find_turns(_before(velocities), velocities, gravity * spans)
    before = _before(velocities) + gravity * spans
    meant = before * spans
    pace = measure_pace(moves, meant, ~changed, error, source != "logged")
    scaled = times * pace.scales

    speeds = lengths(velocities)
    usual_speed = float(np.median(speeds[speeds > 0])) if (speeds > 0).any() else 0.0
    gradual = changed & is_gradual(velocities - before, usual_speed)
    small = lengths(velocities - before) < TOLERANCES.soft * usual_speed
    turns = changed & ~gradual
    longest = np.fmax(speeds, lengths(before)) * scaled[:, None]
    return Motion(
        velocities,
        np.append(scaled[1:], np.median(scaled)),
        source,
        turns,
        turns & (small | ~either_axis(before * velocities < 0)),
        gradual,
        still,
        lengths(moves) > longest + np.fmax(log.sizes[..., 0], log.sizes[..., 1]),
        rounding,
        pace.usual if source == "logged" else 1.0,
        pace.uneven,
        Vec(*(gravity / pace.usual).tolist()),
    )


def gravity_per_frame(motion: Motion, first_frame: int = 0) -> Vec:
    """Return the gravity as a scene has it: in pixels a frame, added in each usual frame."""
    return motion.gravity * float(np.median(motion.paces[first_frame:])) ** 2


def _read_gravity(log: GameLog, moves: Floats, times: Floats) -> tuple[Floats, Floats]:
    """Give the gravity, and the logged velocities less any that was added after the move."""
    logged = log.velocities
    if np.isnan(logged[~np.isnan(log.positions)]).any() or not np.nan_to_num(logged).any():
        return _gravity_of_path(log, times), logged
    gravity = np.array(log.settings.gravity, dtype=np.float64)
    if not gravity.any():
        gravity = gravity_from_velocities(logged, moves, times)
    if not gravity.any():
        return gravity, logged
    late = share_added_late(logged, moves, times, gravity) * gravity * np.median(times)
    is_held = ~either_axis(logged != 0) & ~either_axis(_before(logged) != 0)
    return gravity, np.where(is_held[..., None], 0.0, logged - late)


def _gravity_of_path(log: GameLog, times: Floats) -> Floats:
    stated = np.array(log.settings.gravity, dtype=np.float64)
    return stated if stated.any() else gravity_from_path(log.moves, times, log.radius)


def _before(velocities: Floats) -> Floats:
    return np.concatenate([np.full_like(velocities[:1], np.nan), velocities[:-1]])


def _frame_times(durations: Floats) -> Floats:
    timed = durations > 0
    return np.where(timed, durations, np.median(durations[timed]) if timed.any() else 1.0)


def _source(log: GameLog, moves: Floats, meant: Floats, error: float) -> Source:
    in_play, moving = ~np.isnan(log.positions[..., 0]), ~np.isnan(moves[..., 0])
    logged = log.velocities[in_play]
    if np.isnan(logged).any() or (moving.any() and not logged.any()):
        return "absent"
    # A ball that rides a paddle moves along one axis only, whatever its velocity.
    usable = moving & ~either_axis((moves == 0) & (meant != 0)) & either_axis(meant != 0)
    usable &= ~changes_direction(_before(log.velocities), log.velocities)
    agreeing = follows(moves[usable], meant[usable], error)
    contradicted = len(agreeing) >= _FEWEST_STEPS and agreeing.mean() < 0.5
    return "contradicted" if contradicted else "logged"


def _fit(log: GameLog, moves: Floats, times: Floats, error: float) -> Floats:
    velocities = np.where(np.isnan(log.positions), np.nan, 0.0)
    for ball in range(moves.shape[1]):
        for start, stop in stretches(~np.isnan(log.moves[:, ball, 0])):
            frames = start + np.flatnonzero(~np.isnan(moves[start:stop, ball, 0]))
            if not len(frames):
                continue
            steps, durations = moves[frames, ball], times[frames]
            usual_speed = float(np.median(lengths(steps) / durations))
            jumps = _find_jumps(steps, durations, error, 2 * log.radius)
            for first, end in stretches(~jumps):
                flight = slice(first, end)
                at_a_slant = partial(_is_at_a_slant, log, ball, frames[flight])
                fitted = fit_velocities(
                    steps[flight], durations[flight], error, usual_speed, at_a_slant
                )
                since = frames[first - 1] if first else start - 1
                until = frames[end] if end < len(frames) else stop
                velocities[since:until, ball] = fitted[_step_to_come(frames[flight], since, until)]
    return velocities


def _is_at_a_slant(log: GameLog, ball: int, frames: NDArray[np.intp], step: int) -> bool:
    """Tell whether this step of a flight is in reach of a block with an outline."""
    frame = int(frames[step])
    there = log.ball_at(frame, ball)
    reach = log.radius + float(np.nanmax(lengths(log.moves[frame - 1 : frame + 2, ball])))
    return any(
        block.outline and block.grown_by(there).distance(there.position) <= reach
        for block in log.blocks_at(frame - 1).near(there.rect, reach)
    )


def _fit_falling(
    log: GameLog, still: Flags, times: Floats, error: float, gravity: Floats
) -> Floats:
    velocities = np.where(np.isnan(log.positions), np.nan, 0.0)
    for ball in range(still.shape[1]):
        moves = log.moves[:, ball]
        flying = ~np.isnan(moves[:, 0])
        for start, stop in stretches(still[:, ball]):  # a short halt is the top of an arc
            flying[start:stop] = stop - start < TOLERANCES.rest
        for start, stop in stretches(flying):
            jumps = _find_jumps(moves[start:stop], times[start:stop], error, 2 * log.radius)
            for first, end in stretches(~jumps):
                flight = slice(start + first, start + end)
                fitted = fit_arcs(moves[flight], times[flight], error, gravity)
                velocities[flight.start - 1 : flight.stop - 1, ball] = (
                    fitted - gravity * times[flight, None]
                )
                velocities[flight.stop - 1, ball] = fitted[-1]
    return velocities


def _step_to_come(moving: NDArray[np.intp], since: int, until: int) -> NDArray[np.intp]:
    """For each frame, which of the moving steps is next. A long wait keeps the step before it."""
    frames = np.arange(since, until)
    to_come = np.minimum(np.searchsorted(moving, frames, "right"), len(moving) - 1)
    waits = np.diff(moving, prepend=moving[0]) > TOLERANCES.rest
    return to_come - (waits[to_come] & (frames < moving[to_come] - 1))


def _find_jumps(steps: Floats, durations: Floats, error: float, size: float) -> Flags:
    """Steps that belong to no flight: far longer than those about them, and off their course."""
    speeds = np.pad(lengths(steps) / durations, 3, mode="reflect" if len(steps) > 1 else "edge")
    medians = np.sort(sliding_window_view(speeds, 3), axis=1)[:, 1]
    usual = np.fmax(medians[:-4], medians[4:])
    on_course = np.zeros(len(steps), dtype=np.bool_)
    on_course[1:] = follows(steps[:-1], steps[1:], error)
    on_course[:-1] &= on_course[1:]
    is_long: Flags = lengths(steps) > 2 * usual * durations + size
    return is_long & ~on_course
