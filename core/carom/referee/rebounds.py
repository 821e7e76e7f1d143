"""Measure what a bounce does to the ball's speed, and under gravity to the height that it reaches.

A state's velocity v is that of its frame's middle, so |v + g/2|²/2 − g·p stays the same in free
flight. So does its part along any one direction. Over |g|, a change in it is a change of height.
"""

import math
from typing import NamedTuple

from carom.geometry import Vec
from carom.referee.records import Contact, Turn
from carom.referee.slants import find_normals
from carom.referee.steps import BallStep
from carom.run.run import get_steps
from carom.scene.balls import NO_GRAVITY
from carom.tolerances import TOLERANCES


class Rebound(NamedTuple):
    """A bounce off one face, taken apart along the normal that the game used."""

    turn: Turn
    face: Contact
    normal: Vec
    arriving: float
    leaving: float
    """Both are speeds along the normal."""
    is_along_normal: bool
    """The speed along the face is just as it was."""

    @property
    def weight(self) -> float:
        """How much gravity adds toward the face in a frame."""
        return -self.turn.step.gravity.dot(self.normal)

    @property
    def normal_length(self) -> float:
        """The length of the n with which v − 2(v·n)n gives this bounce."""
        return math.sqrt(max(0.0, self.arriving + self.leaving) / (2 * self.arriving))

    @property
    def height_gained(self) -> float:
        """What a paddle adds by steering does not count."""
        step = self.turn.step
        return min(energy_gained(step), energy_gained(step, self.normal)) / step.gravity.length


def measure_rebound(turn: Turn) -> Rebound | None:
    """Return None unless the ball met one block squarely, and the block did not run into it."""
    step = turn.step
    if turn.unexplained or len({face.block.id for face in turn.bounced_off}) != 1:
        return None
    if get_steps(step.run).is_rough(step.frame, step.number):
        return None
    face, change = turn.bounced_off[0], step.v1 - step.v0
    n = face.normal
    if abs(change.cross(n)) > step.touch and not turn.is_exact:
        n = max([n, *(found.direction for found in find_normals(step, [face]))], key=change.dot)
    centres = [place.rect.centre.dot(n) for place in step.places(face.block)]
    arriving = -step.v0.dot(n)
    least = TOLERANCES.unseen * step.v0.length + TOLERANCES.weight * step.gravity.length
    if arriving <= least or max(centres) - min(centres) > step.touch:
        return None
    is_along = abs(change.cross(n)) <= TOLERANCES.turn * change.length + step.run.velocity_error
    return Rebound(turn, face, n, arriving, step.v1.dot(n), is_along)


def energy_gained(step: BallStep, along: Vec | None = None) -> float:
    """Measure the change of energy in a step: all of it, or its part `along` a unit vector."""
    g, lead = step.gravity, _lead(step)
    before, after, moved = step.v0 + lead - g / 2, step.v1 + lead + g / 2, step.p1 - step.p0
    if along:
        before, after, moved = (along * v.dot(along) for v in (before, after, moved))
    return (after.dot(after) - before.dot(before)) / 2 - g.dot(moved)


def _lead(step: BallStep) -> Vec:
    """Measure by how many halves of gravity the next step outruns the velocity.

    That is none, unless the log is part old code and part new, which add gravity at other times.
    """
    run, g = step.run, step.gravity
    if not run.may_be_interrupted or step.frame == run.last_frame:
        return NO_GRAVITY
    lead = Vec(*run.states[step.frame + 1, step.number, :2].tolist()) - step.p1 - step.v1 - g
    leads = (g * (halves / 2) for halves in (-2, -1, 1, 2))
    return next((v for v in leads if (lead - v).length <= TOLERANCES.speed * g.length), NO_GRAVITY)


def speeds_under_gravity(step: BallStep) -> tuple[float, float] | None:
    """Give the speeds before and after, if they differ by more than stepping accounts for.

    A game that bounces at a frame's end is out by up to one step of height, either way.
    """
    before, after, fall = step.v0.length, step.v1.length, step.gravity.length
    step_of_height = fall * (before + fall + 2 * step.run.rounding_error)
    allowed = TOLERANCES.speed * before**2 + step_of_height + fall * step.radius
    is_changed = abs(after - before) > TOLERANCES.speed * before + 2 * fall
    return (before, after) if is_changed and abs(energy_gained(step)) > allowed else None
