"""Which other balls does a step meet, where balls collide?"""

import math

import numpy as np

from carom.geometry import Vec
from carom.referee.records import Meeting
from carom.referee.steps import BallStep
from carom.run.game_log import lengths
from carom.run.run import get_steps
from carom.scene.bodies import ball_as_block
from carom.tolerances import TOLERANCES


def find_meetings(step: BallStep) -> list[Meeting]:
    """List the balls in reach, if this one was turned or pushed."""
    run = step.run
    if not run.scene.balls_collide:
        return []
    slip = math.dist(step.p0 + step.v0, step.p1) - 2 * run.rounding_error
    if not step.turned and max(slip, math.dist(step.v0, step.v1)) <= step.touch:
        return []
    steps, frame = get_steps(run), step.frame
    (before, after), pace = run.states[frame - 1 : frame + 1], steps.pace(frame - 1)
    v0, v1 = before[:, 2:] * pace + step.gravity, after[:, 2:] * pace
    sizes = steps.sizes(frame - 1, frame - 1)[0]
    halves = (sizes[:, 0] if step.ball.shape == "round" else lengths(sizes)) / 2
    reach = halves + np.fmax(lengths(v0), lengths(v1))
    is_near = lengths(before[:, :2] - step.p0) <= reach + reach[step.number] + step.slack
    return [
        Meeting(
            step,
            other,
            _turns_back(step, other, Vec(*v0[other]), Vec(*v1[other])),
            _has_clung(step, other),
        )
        for other in np.flatnonzero(is_near).tolist()
        if other != step.number
    ]


def _has_clung(step: BallStep, number: int) -> bool:
    """Under gravity, balls may rightly lie in a heap."""
    first = step.frame - TOLERANCES.rest
    if first < 0 or any(step.gravity) or not step.turned:
        return False
    places = step.run.states[first : step.frame + 1, [step.number, number], :2]
    sizes = get_steps(step.run).sizes(step.frame, step.frame)[0, [step.number, number]]
    touching = sizes.min(axis=1).sum() / 2 - step.touch - step.run.rounding_error
    return bool((lengths(places[:, 0] - places[:, 1]) < touching).all())


def _turns_back(step: BallStep, number: int, v0: Vec, v1: Vec) -> bool:
    """Tell whether the two overlap and were parting, and are now turned toward each other."""
    first, last = (step.run.ball_at(frame, number) for frame in (step.frame - 1, step.frame))
    if not (first and last) or (step.v1 - step.v0).dot(v1 - v0) >= 0:
        return False
    shapes = [ball_as_block(ball, number).grown_by(step.ball) for ball in (first, last)]
    if shapes[0].distance(step.p0) >= -step.touch - step.run.rounding_error:
        return False
    parting, after = step.v0 - v0, step.v1 - v1
    least = TOLERANCES.turn * parting.length + 2 * step.run.velocity_error
    n = shapes[1].outward(step.p1)
    return parting.dot(n) > least and after.dot(n) < -least
