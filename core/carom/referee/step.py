"""One ball's step from frame n − 1 to n, and the faces that lay in its way."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from carom.geometry import Point, Vec, sweep
from carom.run import Run
from carom.scene import Block, MovingBall
from carom.solvers import exact
from carom.solvers.contacts import contact_point, sunk_in
from carom.trace import Trace

TOUCHING = 1e-6
"""Less overlap than this is none."""

_LEAST_TURN = math.radians(0.5)


@dataclass
class Meeting:
    """A ball's dealings with one block, from the first touch until it is clear again."""

    block: Block
    frame: int
    t: float
    centre: Vec
    """Where the ball was at the first touch."""
    point: Vec
    normal: Vec
    ways_out: set[tuple[int, int]]
    """Each axis and sign along which a bounce may leave. Beside a corner there are two."""
    hidden: bool = False
    """The face lies behind another block: the ball reached it only by sinking into that."""
    started_inside: bool = False
    turns: list[int] = field(default_factory=list)
    answered: bool = False
    depth: float = 0.0
    sunk: float = 0.0
    """The deepest that it stood at a frame's end."""
    first_sunk: int | None = None
    deep_frames: int = 0

    @property
    def at_corner(self) -> bool:
        return len(self.ways_out) > 1


class Reference(NamedTuple):
    """What `exact` does from the same state."""

    agrees: bool
    hits: list[Block]
    bends: list[Point]
    wedged: bool
    """It found no room to move."""
    freed: bool
    """It began by leaving a block that it was in."""


class Step:
    def __init__(self, run: Run, frame: int, number: int) -> None:
        before = run.ball_at(frame - 1, number)
        assert before is not None
        self.run, self.frame, self.number, self.ball = run, frame, number, before
        x, y, vx, vy = run.states[frame, number].tolist()
        pace = float(run.paces(frame - 1, frame - 1)[0]) if run.recorded else 1.0
        self.p0, self.v0 = before.position, before.velocity
        self.p1, self.v1 = Vec(x, y), Vec(vx * pace, vy * pace)
        self.blocks = run.blocks_in_motion(frame - 1)

    @cached_property
    def turned(self) -> bool:
        v0, v1 = self.v0, self.v1
        if v0 == v1:
            return False
        if not (v0.length and v1.length):
            return True
        flipped = v0.x * v1.x < 0 or v0.y * v1.y < 0
        return flipped or abs(math.atan2(v0.cross(v1), v0.dot(v1))) > _LEAST_TURN

    @cached_property
    def half(self) -> float:
        """The ball's radius, or half the short side of a box."""
        return min(self.ball.width, self.ball.height) / 2

    @cached_property
    def slack(self) -> float:
        """A gap that no player could see, and that an integer rect can hide."""
        return min(1.0, self.half / 2)

    @cached_property
    def reference(self) -> Reference:
        unpushed = self.p1 in (self.p0 + self.v0, self.p0 + self.v1) and self.p1 != self.p0
        if unpushed and any(self.gap(block, self.p0) < -0.01 for block in self.inside_at_start):
            return Reference(
                False, [], [], False, True
            )  # `exact` would first push it out, at some cost
        ball = MovingBall(self.ball)
        trace = _StageNames(ball)
        hits = exact.step(ball, self.blocks, trace)
        off = abs(ball.x - self.p1.x) + abs(ball.y - self.p1.y)
        off += abs(ball.vx - self.v1.x) + abs(ball.vy - self.v1.y)
        return Reference(
            off <= (2e-3 if self.run.recorded else 1e-6),
            hits,
            trace.bends,
            "Wedged" in trace.stages,
            "Get free" in trace.stages,
        )

    @cached_property
    def near(self) -> list[Block]:
        """Every block within two steps."""
        reach = 2 * max(self.v0.length, self.v1.length) + self.slack
        return self.blocks.near(self.ball, reach)

    @cached_property
    def inside_at_start(self) -> list[Block]:
        return sunk_in(self.ball, self.blocks)

    def places(self, block: Block) -> list[Block]:
        """Where the game may have had a block: at either frame's place, or logged a step ahead."""
        if not self.run.recorded and not block.moves:
            return [block]
        frames = range(max(0, self.frame - 2), min(self.frame + 1, self.run.last_frame) + 1)
        places = (
            [self.run.blocks_at(frame).get(block.id) for frame in frames]
            if block.paddle or block.moves
            else []
        )
        return list({p.rect: p.replace(vx=0.0, vy=0.0) for p in (block, *places) if p}.values())

    def gap(self, block: Block, at: Point) -> float:
        return block.grown_by(self.ball).distance(at)

    def depth_at_end(self, block: Block) -> float:
        """How deep the ball ends in a block. A recorded paddle gets the benefit of the doubt."""
        depth = -self.gap(block.after(1), self.p1)
        return min(depth, -self.gap(block, self.p1)) if self.run.recorded else depth

    def depth_in_passing(self, block: Block) -> float:
        """The most that is sure. A game may have tested its paddle at a later frame's place."""
        if not (self.run.recorded and (block.paddle or block.moves)):
            return self.depth_along(block, self.p1)
        later = self.run.blocks_at(min(self.frame + 1, self.run.last_frame)).get(block.id)
        if self.gap(block, self.p0) > 0 and self.gap(block.after(1), self.p1) > 0:
            # Clear at both ends, it may have jumped right through: at either frame's place.
            return min(self.depth_along(place, self.p1) for place in self.places(block))
        return min(self.depth_at_end(block), -self.gap(later or block, self.p1))

    def depth_along(self, block: Block, end: Vec) -> float:
        return -block.grown_by(self.ball).least_distance(self.p0, end - block.velocity)

    def meet(self, block: Block, move: Vec, until: float) -> Meeting | None:
        """The ball's first touch with a block, if it starts inside or comes by time `until`."""
        grown = block.grown_by(self.ball)
        if grown.distance(self.p0) < -TOUCHING:
            return self.meeting(block, 0.0, self.p0, grown.outward(self.p0))
        touch = sweep(self.p0, move - block.velocity, grown)
        if touch is None or touch.t > until + 1e-9:
            return None
        return self.meeting(block.after(touch.t), touch.t, self.p0 + move * touch.t, touch.normal)

    def meeting(self, block: Block, t: float, centre: Vec, normal: Vec) -> Meeting:
        ways = {
            (axis, 1 if normal[axis] > 0 else -1) for axis in (0, 1) if abs(normal[axis]) > 1e-9
        }
        point = contact_point(self.ball.at(centre), block, normal)
        return Meeting(block, self.frame, t, centre, point, normal, ways | overhang(block, centre))


def overhang(block: Block, centre: Vec) -> set[tuple[int, int]]:
    """The axes on which the centre is beyond a block's ends."""
    if block.wall:
        return set()
    ends = ((block.left, block.right), (block.top, block.bottom))
    return {
        (axis, -1 if centre[axis] <= low else 1)
        for axis, (low, high) in enumerate(ends)
        if not low < centre[axis] < high
    }


def is_hidden(step: Step, meeting: Meeting, earlier: list[Meeting]) -> bool:
    """Lift the ball out of the blocks that it has sunk into. Does this face still bar its way?"""
    centre = meeting.centre
    for other in earlier:
        if step.gap(other.block, centre) < -TOUCHING:
            lifted = sweep(
                centre + other.normal * 1e4, -other.normal, other.block.grown_by(step.ball)
            )
            if lifted:
                centre += other.normal * (1e4 - lifted.t)
    if centre is meeting.centre:
        return False
    probe = step.slack / 2
    return step.gap(meeting.block, centre - meeting.normal * probe) > -probe / 2


class _StageNames(Trace):
    stages: tuple[str, ...] = ()

    def stage(self, name: str, note: str = "") -> None:
        if name not in self.stages:
            self.stages += (name,)
