"""What a picture is of: one step of a run, or a stage or an instant within it."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Literal, NamedTuple

from carom.geometry import Point, Vec, nearest_on_segment
from carom.referee import Finding
from carom.run import Run
from carom.run.measured import Measured
from carom.run.run import blocks_in_motion, get_steps
from carom.scene import Ball, Block, Blocks
from carom.trace import Bounce, Check, FullTrace, Stage
from carom_visualizer.figure.run_parts import RunPart, part_at
from carom_visualizer.figure.sketch import Sketch

CheckKey = tuple[int, int]
"""A test's stage, and its place in that stage."""


class Waypoint(NamedTuple):
    t: float
    at: Vec


def in_step(run: Run, ball: Ball) -> Ball:
    """Give a ball the velocity of its next step. A state's own does not yet have gravity in it."""
    gravity = run.scene.gravity
    return ball.going(ball.velocity + gravity) if any(gravity) else ball


@dataclass(frozen=True)
class Moment:
    run: Run
    frame: int
    stage: int | None = None
    """Show the step only as far as this stage."""
    t: float | None = None
    """Show the ball at this time within the step."""
    ball: int = 0
    """Whose tests are drawn."""
    traced: bool = True
    known_traces: dict[int, FullTrace] | None = None
    focus: CheckKey | None = None
    finding: Finding | None = None
    beside: Finding | None = None
    """A fault that is shown elsewhere. With none of its own, it shows the same frames."""
    explains: Finding | None = None
    """A fault whose measured cause is drawn, though the fault itself is not."""
    is_outdated: bool = False
    """The game's code no longer does this."""
    may_tell_a_story: bool = True
    rivals: Sequence[Run] = ()
    """Other solvers' runs of the scene, drawn over this one."""
    heading: str = ""
    stretch: float | None = None
    """How many frames long the velocity's arrow is. None picks a length that shows."""
    posed: Ball | None = None
    """The ball as a line of the solver's code leaves it, shown in place of the step's end."""
    arrow: Literal["", "bare", "labelled"] = ""
    """The velocity's arrow on a ball in flight, which is not `traced`."""
    broken: Sequence[Block] = ()
    """Blocks that are drawn only as outlines, since they have been seen to break."""
    solid_map: Measured | None = None
    """In place of the run's own, if the game's code has changed."""
    block_names: Mapping[str, str] | None = None
    """By id: what the game's code calls its bricks in this frame. Other bricks get no name."""
    underlay: Callable[[Sketch], None] | None = None
    overlay: Callable[[Sketch], None] | None = None

    @property
    def part(self) -> RunPart:
        return part_at(self.run, self.frame)

    @property
    def names(self) -> Mapping[str, str] | None:
        """Give `block_names`, or else those that the run has stored."""
        measured = self.run.house_rules.measured
        if self.block_names is None and measured and measured.names is not None:
            return measured.names.get(str(self.frame), {})
        return self.block_names

    @cached_property
    def start_frame(self) -> int:
        return max(self.part.first, self.frame - 1)

    @property
    def has_step(self) -> bool:
        return self.frame > self.part.first

    @cached_property
    def blocks(self) -> Blocks:
        return blocks_in_motion(self.run, self.start_frame)

    @cached_property
    def trace(self) -> FullTrace | None:
        if not self.traced:
            return None
        traces = self.run.traces(self.frame) if self.known_traces is None else self.known_traces
        return traces.get(self.ball)

    @cached_property
    def stages(self) -> list[Stage]:
        stages = self.trace.stages if self.trace else []
        return stages if self.stage is None else stages[: self.stage + 1]

    @cached_property
    def bounces(self) -> list[Bounce]:
        return [bounce for stage in self.stages for bounce in stage.bounces]

    @cached_property
    def meetings(self) -> list[tuple[Ball, Ball]]:
        """List the chosen ball with each other ball that it bounces off, as the two touch."""
        ball, pairs = self.before(self.ball), []
        for bounce in self.bounces:
            word, _, number = bounce.block.partition(" ")
            is_a_ball = word == "ball" and number.isdecimal() and not self.blocks.get(bounce.block)
            if not (ball and is_a_ball and (other := self.before(int(number)))):
                continue
            place = bounce.point - other.reach(bounce.normal)
            if other.shape == "box":  # the normal gives its face, but not the place along it
                guess = self.place_at(int(number), bounce.t) or place
                place = guess + bounce.normal * (place - guess).dot(bounce.normal)
            pairs.append((ball.at(bounce.centre), other.at(place)))
        return pairs

    @cached_property
    def checks(self) -> dict[CheckKey, Check]:
        stages = enumerate(self.stages)
        return {(s, c): check for s, stage in stages for c, check in enumerate(stage.checks)}

    def before(self, number: int) -> Ball | None:
        return (
            self.run.ball_at(self.start_frame, number)
            if number < self.run.states.shape[1]
            else None
        )

    def setting_out(self, number: int) -> Ball | None:
        """Give the ball before the step, with the step's own velocity."""
        ball = self.before(number)
        return ball and in_step(self.run, ball)

    def is_slanted(self, bounce: Bounce) -> bool:
        """Is it off a slant or another ball? Then the normal's numbers are worth showing."""
        block = self.blocks.get(bounce.block)
        return all(bounce.normal) and (block is None or block.outline is not None)

    def after(self, number: int) -> Ball | None:
        """None at the first frame, where no step has been taken."""
        if number == self.ball and self.posed:
            return self.posed
        if number == self.ball and self.stage is not None and self.stages:
            return self.stages[-1].ball
        return self.run.ball_at(self.frame, number) if self.has_step else None

    @property
    def leaves_from(self) -> Vec | None:
        """The last bounce, if the ball has flown straight on from there; else where it was put."""
        if (after := self.after(self.ball)) is None:
            return None
        for bounce in self.bounces[-1:]:
            if ((after.position - bounce.centre).unit() - after.velocity.unit()).length < 1e-6:
                return bounce.centre
        return after.position

    def waypoints(self, number: int) -> list[Waypoint]:
        """The centre's way through the step. Two at one time are a jump, such as a push."""
        before, after = self.before(number), self.after(number)
        if (
            before is None
            or after is None
            or get_steps(self.run).placed(self.frame, self.frame)[0, number]
        ):
            return [Waypoint(0.0, ball.position) for ball in (after or before,) if ball]
        if number == self.ball and self.posed:
            return [Waypoint(0.0, before.position), Waypoint(1.0, after.position)]
        bends: list[Point] = self.run.bends.get(self.frame, {}).get(number, [])
        if number == self.ball and self.trace:
            # A bend that is no bounce is a push out of a block, before the step proper.
            pushes = self.trace.bends[: len(self.trace.bends) - len(self.trace.bounces)]
            inner = [Waypoint(0.0, Vec(*place)) for place in pushes]
            inner += [Waypoint(bounce.t, bounce.centre) for bounce in self.bounces]
            return [Waypoint(0.0, before.position), *inner, Waypoint(1.0, after.position)]
        places = [before.position, *(Vec(*bend) for bend in bends), after.position]
        gone = [0.0]
        for a, b in pairwise(places):
            gone.append(gone[-1] + (b - a).length)
        return [Waypoint(far / (gone[-1] or 1), at) for far, at in zip(gone, places, strict=True)]

    def place_at(self, number: int, t: float) -> Vec | None:
        way = self.waypoints(number)
        for a, b in pairwise(way):
            if a.t <= t < b.t:
                return a.at + (b.at - a.at) * ((t - a.t) / (b.t - a.t))
        return way[-1].at if way else None

    def time_at(self, number: int, place: Vec) -> float:
        """Give the first time in the step at which the ball is as near to `place` as it gets."""
        found = [(math.inf, 1.0)]
        for a, b in pairwise(self.waypoints(number)):
            if leg := (b.at - a.at).length:
                near = nearest_on_segment(place, a.at, b.at)
                t = a.t + (b.t - a.t) * (near - a.at).length / leg
                found.append((round((near - place).length, 6), t))
        return min(found)[1]

    def velocity_at(self, number: int) -> Vec:
        """At the time `t`: the old one until the ball has turned."""
        before, after, way = self.setting_out(number), self.after(number), self.waypoints(number)
        ball = after if after and (self.t or 0) > way[min(1, len(way) - 1)].t else before or after
        return ball.velocity if ball else Vec(0, 0)


def side_by_side(moments: Sequence[Moment]) -> list[Moment]:
    """One step under several solvers."""
    faults = (one.finding for one in moments if one.finding and one.finding.severity == "fault")
    fault = next(faults, None) if moments[0].stage is None else None
    return [replace(moment, beside=fault) for moment in moments] if fault else list(moments)
