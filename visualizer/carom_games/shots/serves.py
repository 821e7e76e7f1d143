"""Find what causes a serve: miss the ball on purpose, and see where the game takes it for lost."""

import math
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from carom.geometry import Vec
from carom.run.house_rules.sides import SIDES
from carom.run.measured import Measured
from carom.wording import side_name
from carom_games.recording.stored_shots import Shot, Step
from carom_games.shots.field import Field, box_of, on_axes
from carom_games.shots.judging import Volley, judge_shots
from carom_games.shots.rig import Rig

_BEYOND = 150.0
"""Pixels past the field's edge, by which any game has noticed."""
_MOST_STEPS, _MOST_STEPS_BACK = 1500, 12


class Loss(NamedTuple):
    at: float
    """The last x or y of the ball's centre in play."""
    is_costly: bool
    """The game then has to be started again."""


def find_losses(rig: Rig) -> tuple[dict[str, Loss], list[Shot]]:
    """Give a loss for each open side at which a ball could be missed, and the shots that did."""
    field, losses, misses = rig.field(rig.settle), {}, []
    for side in field.open:
        for shot in _misses(rig, field, side):
            starts = rig.shooter.lab.starts
            result = rig.shooter.fire([shot])[0]
            last = last_in_flight(rig.path(result), shot, SIDES[side], rig.frames_per_step)
            if last is not None:
                is_costly = not rig.shooter.lab.is_running or rig.shooter.lab.starts > starts
                if last == shot.placement.centre[SIDES[side][0]] and not is_costly:
                    last = _first_lost_place(rig, field, side, shot)
                losses[side] = Loss(round(last, 1), is_costly)
                # A game may pull a ball back from behind the paddle, and then return it.
                volley = Volley(rig.shooter, [shot], [result], rig.pace, rig.frames_per_step)
                if not judge_shots(volley, Measured()).outcomes[0].has_turned:
                    misses.append(shot)
                break
    return losses, misses


def _first_lost_place(rig: Rig, field: Field, side: str, shot: Shot) -> float:
    """Back up a ball that was served from where it was put, and so had begun past the line."""
    (axis, sign), ball = SIDES[side], shot.placement
    place, far = ball.centre[axis], field.inside[2 + axis] / 4
    for _ in range(_MOST_STEPS_BACK):
        start = place - ball.velocity[axis] * rig.pace
        moved = replace(ball, centre=tuple(on_axes(axis, start, ball.centre[1 - axis])))
        (result,) = rig.shooter.fire([replace(shot, steps=(Step(rig.frames_per_step, moved),))])
        if not any(sign * (start - at[axis]) > far for at in rig.path(result)):
            break
        place = start
    return place


def _misses(rig: Rig, field: Field, side: str) -> list[Shot]:
    """Aim well wide of the paddle. A computer's may still get there, so then start behind it."""
    axis, sign = SIDES[side]
    along, inside = 1 - axis, field.inside
    flight = max(rig.reach.flights, key=lambda one: one.velocity[axis] / one.velocity.length)
    paddles = [p for p in field.paddles if (p.across, p.out) == (axis, sign)]
    way = 1 if paddles and paddles[0].box[along] < inside.centre[along] else -1
    velocity = on_axes(axis, sign * flight.velocity[axis], way * flight.velocity[along])
    step = velocity * rig.pace
    if not step[axis]:
        return []
    edge = getattr(inside, side)
    line = paddles[0].box[axis] if paddles else edge
    depth = (paddles[0].box[2 + axis] / 2 if paddles else 0) + field.half[axis] + 1
    lane = inside.centre[along] + way * inside[2 + along] * 0.35
    within = box_of(field.arena.grown(_BEYOND))
    shots = []
    for start in (line - sign * depth - 3 * step[axis], line + sign * depth):
        steps = min(_MOST_STEPS, math.ceil((sign * (edge - start) + _BEYOND) / abs(step[axis])) + 5)
        ball = rig.placement(rig.lattice.snap(on_axes(axis, start, lane)), velocity, flight)
        aim = f"a miss at the {side_name(side, rig.shooter.layout.y_up)}"
        shots.append(
            Shot(
                aim,
                "miss",
                (Step(steps * rig.frames_per_step, ball),),
                within,
                rig.settle,
                axis=axis,
            )
        )
    return shots


def last_in_flight(
    path: list[Vec], shot: Shot, out: tuple[int, int], frames_per_step: int
) -> float | None:
    """Find how far a ball got before it was served or stopped. Give None if it turned back."""
    axis, sign = out
    places = [shot.placement.centre[axis], *(at[axis] for at in path)][::frames_per_step]
    longest = 0.0
    for before, now in pairwise(places):
        step = sign * (now - before)
        if not step >= 0:
            is_a_bounce = -step <= 3 * longest + 2
            return None if is_a_bounce else before
        longest = max(longest, step)
    return places[-1] if longest else None
