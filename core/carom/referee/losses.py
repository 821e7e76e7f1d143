"""Balls that are lost with no step to show it: on the paddle's line, or in the first frame."""

from collections.abc import Iterator, Sequence

import numpy as np

from carom.referee.findings import Finding
from carom.referee.steps import BallStep
from carom.run import Run
from carom.run.house_rules.sides import SIDES
from carom.run.recording import Recording
from carom.run.run import get_steps
from carom.tolerances import TOLERANCES
from carom.wording import block_name, pair


def lost_on_a_paddle(
    run: Run, first: int, last: int, others: Sequence[Finding]
) -> Iterator[Finding]:
    """Find the serves of a ball that had met a paddle whose hitbox was measured to be wrong.

    A game may take the ball for lost as it reaches the paddle's line. Then it never sinks in.
    """
    measured = run.house_rules.measured
    if not (measured and isinstance(run, Recording) and last > first):
        return
    steps = get_steps(run)
    is_served = run.motion.jumps[first + 1 : last + 1] & steps.placed(first + 1, last)
    for frame, number in (np.argwhere(is_served) + np.array([first + 1, 0])).tolist():
        ball = run.ball_at(frame - 1, number)
        is_known = any(
            f.severity == "fault" and f.frame <= frame <= f.last_frame + 1 for f in others
        )
        if ball is None or is_known or not ball.velocity.length:
            continue
        radius, start = min(ball.width, ball.height) / 2, ball.position
        for block in run.blocks_at(frame - 1).near(ball.rect, ball.velocity.length):
            outline, grown = measured.outline_of(block), block.grown_by(ball)
            far = start + ball.velocity.unit() * (ball.velocity.length + 2 * radius)
            touches = grown.least_distance(start, start + ball.velocity) < 0
            is_square = grown.least_distance(start, far) <= -TOLERANCES.graze * radius
            is_in_front = -grown.distance(start) < TOLERANCES.graze * radius + ball.velocity.length
            if block.paddle and outline and outline.fact and touches and is_square and is_in_front:
                name = block_name(block, run.scene.y_axis == "up")
                message = f"Met {name} at {pair(start)}, and was taken for lost. {outline.fact}"
                begins = frame - 1 if grown.distance(start) < 0 else frame
                yield Finding(
                    "no-bounce",
                    begins,
                    frame,
                    [block.id],
                    message,
                    number,
                    frame - 1,
                    start,
                    outline.form,
                    "paddle",
                )


def is_being_lost(step: BallStep) -> bool:
    """Tell whether a step ends all but on the line where the game takes the ball for lost."""
    measured = step.run.house_rules.measured
    lines = ((*SIDES[side], at) for side, at in (measured.lost_at if measured else {}).items())
    return any(
        sign * step.v1[axis] > 0 and sign * (step.p1[axis] + 2.5 * step.v1[axis] - at) >= 0
        for axis, sign, at in lines
    )


def outside_since(run: Run, frame: int, number: int) -> int | None:
    """Find since when a ball has been outside the arena, if it was before this frame."""
    arena = run.scene.arena
    if arena is None or frame <= run.first_frame:
        return None
    first = run.first_frame
    places = run.states[first:frame, number, :2]
    is_out = (np.abs(places - arena.rect.centre) > np.array(arena.rect[2:]) / 2).any(axis=1)
    is_new = np.array([True, *get_steps(run).placed(first + 1, frame - 1)[:, number]])
    begins = np.flatnonzero(is_out & (is_new | ~np.roll(is_out, 1)))
    return first + int(begins[-1]) if is_out[-1] else None
