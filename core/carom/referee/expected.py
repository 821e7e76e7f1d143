"""What should have happened: the exact sweep, from the last state before a finding."""

import math

from carom.geometry import Rect
from carom.referee.findings import Finding
from carom.run import Run, simulate
from carom.run.run import blocks_in_motion
from carom.scene import Scene


def expected(run: Run, finding: Finding, frames: int) -> Run | None:
    """Its frame 0 is the frame before the finding's. None if the finding is not about a place.

    The finding's ball is its ball 0.
    """
    start = finding.frame - 1
    if finding.point is None or not 0 <= start <= run.last_frame:
        return None
    ball = run.ball_at(start, finding.ball)
    if ball is None:
        return None
    scene = run.scene
    balls = [ball]
    if scene.balls_collide:
        others = (run.ball_at(start, n) for n in range(run.states.shape[1]) if n != finding.ball)
        balls += filter(None, others)
    fastest = max(b.velocity.length for b in balls) + math.hypot(*scene.gravity) * frames
    reach = Rect.around(*(c for b in balls for c in b.rect.corners())).grown(fastest * frames)
    blocks = blocks_in_motion(run, start).within(
        reach.left, reach.top, reach.right, reach.bottom, frames
    )
    return simulate(
        Scene(
            tuple(balls), tuple(blocks), gravity=scene.gravity, balls_collide=scene.balls_collide
        ),
        "exact",
        frames,
    )
