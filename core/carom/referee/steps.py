"""One ball's step from frame n − 1 to n, and how deep it goes in a block."""

import math

from msgspec import Struct

from carom.geometry import EPSILON, Point, Vec
from carom.run import Run
from carom.run.run import get_steps
from carom.scene import Ball, Block, Blocks
from carom.tolerances import TOLERANCES


class BallStep(Struct, frozen=True, eq=False):
    run: Run
    frame: int
    tick: int
    """Its place among this ball's steps, in which idle frames do not count."""
    number: int
    ball: Ball
    """Its velocity is `v0`, which has this step's gravity in it."""
    p0: Vec
    v0: Vec
    p1: Vec
    v1: Vec
    turned: bool
    fresh: bool
    """The ball was put where it starts."""
    radius: float
    """Half the ball's short side."""
    touch: float
    slack: float
    blocks: Blocks
    near: list[Block]
    """Those beside its path. At a turn, the path runs a step further on the old course."""
    gravity: Vec

    @property
    def y_up(self) -> bool:
        return self.run.scene.y_axis == "up"

    def gap(self, block: Block, at: Point) -> float:
        return block.grown_by(self.ball).distance(at)

    def places(self, block: Block) -> list[Block]:
        """Where the game may have had a block: at either frame's place, or logged a step ahead."""
        may_turn = block.outline and block.id in self.run.history.tracks
        if not block.moves and (self.run.knows_block_motion or not (block.paddle or may_turn)):
            return [block]
        frames = range(max(0, self.frame - 2), min(self.frame + 1, self.run.last_frame) + 1)
        places = (self.run.blocks_at(frame).get(block.id) for frame in frames)
        return list(
            {(p.rect, p.outline): p.replace(vx=0.0, vy=0.0) for p in (block, *places) if p}.values()
        )

    def depth_along(self, block: Block, end: Vec) -> float:
        return -block.grown_by(self.ball).least_distance(self.p0, end - block.velocity)

    def depth_at_end(self, block: Block) -> float:
        return -self.gap(block.after(1), self.p1)

    def depth_in_passing(self, block: Block) -> float:
        """A log does not say when in a step its paddle moves. One that moves away may have gone."""
        at_end = self.depth_at_end(block)
        is_leaving = block.velocity.dot(block.rect.centre - self.p0) > 0
        is_unsure = block.paddle and is_leaving and not self.run.knows_block_motion
        if is_unsure and max(at_end, -self.gap(block, self.p0)) > 0:
            return at_end
        return self.depth_along(block, self.p1)


def read_step(
    run: Run, frame: int, number: int, turned: bool, fresh: bool, blocks: Blocks
) -> BallStep:
    ball = run.ball_at(frame - 1, number)
    assert ball is not None
    x, y, vx, vy = run.states[frame, number].tolist()
    pace = get_steps(run).pace(frame - 1)
    gravity = get_steps(run).gravity * pace**2
    if any(gravity):
        ball = ball.going(ball.velocity + gravity)
    radius = min(ball.width, ball.height) / 2
    slack = TOLERANCES.slack(radius, run.rounding_error)
    ahead = 1 + turned * TOLERANCES.early_or_late
    far_x, far_y = ball.x + ahead * ball.vx, ball.y + ahead * ball.vy
    wide, high = ball.width / 2 + slack, ball.height / 2 + slack
    near = blocks.within(
        min(ball.x, x, far_x) - wide,
        min(ball.y, y, far_y) - high,
        max(ball.x, x, far_x) + wide,
        max(ball.y, y, far_y) + high,
        ahead,
    )
    return BallStep(
        run,
        frame,
        get_steps(run).tick(frame, number),
        number,
        ball,
        Vec(ball.x, ball.y),
        Vec(ball.vx, ball.vy),
        Vec(x, y),
        Vec(vx * pace, vy * pace),
        turned,
        fresh,
        radius,
        max(TOLERANCES.touch * radius, 10 * EPSILON),
        slack,
        blocks,
        near,
        gravity,
    )


def blocks_in_reach(step: BallStep) -> list[Block]:
    """Every block within two steps, whichever way: a paddle may have stood elsewhere."""
    return step.blocks.near(step.ball, 2 * max(step.v0.length, step.v1.length) + step.slack)


def has_jumped(step: BallStep) -> bool:
    """It went further than its step, its own width, and any push from a block that moves."""
    moved = math.dist(step.p0, step.p1)
    allowed = max(step.v0.length, step.v1.length) + max(step.ball.width, step.ball.height)
    if moved <= allowed + step.touch:
        return False
    pushes = (
        (place.rect.centre - block.rect.centre).length + abs(place.width - block.width)
        for block in blocks_in_reach(step)
        for place in step.places(block)
    )
    return moved > allowed + max(pushes, default=0.0) + step.touch
