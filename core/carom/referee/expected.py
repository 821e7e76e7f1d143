"""What should have happened: the exact sweep, from the last state before a finding."""

from carom.geometry import Rect
from carom.referee.findings import Finding
from carom.run import Run, simulate
from carom.run.run import blocks_in_motion
from carom.scene import Scene


def expected(run: Run, finding: Finding, frames: int) -> Run | None:
    """Its frame 0 is the frame before the finding's. None if the finding is not about a place."""
    start = finding.frame - 1
    if finding.point is None or not 0 <= start <= run.last_frame:
        return None
    ball = run.ball_at(start, finding.ball)
    if ball is None:
        return None
    reach = Rect(*ball.rect).grown(ball.velocity.length * frames)
    blocks = blocks_in_motion(run, start).within(
        reach.left, reach.top, reach.right, reach.bottom, frames
    )
    return simulate(Scene(balls=(ball,), blocks=tuple(blocks)), "exact", frames)
