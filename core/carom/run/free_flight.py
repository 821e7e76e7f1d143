"""How long a ball is sure to meet nothing, so that the run loop need not ask the solver."""

import math

from carom.geometry import slab
from carom.scene import Ball, Blocks

_LOOK_PIXELS = 160.0
_MOST_FRAMES = 256
CLEARANCE = 1e-3
"""Far more than the rounding that adds up over `_MOST_FRAMES` steps, in pixels."""


def free_frames(ball: Ball, blocks: Blocks, sweeps: bool, margin: float = 0.0) -> int:
    """The ball's box stays `margin` clear of every block's for this many whole frames."""
    x, y, vx, vy = ball.x, ball.y, ball.vx, ball.vy
    wide, high = ball.width / 2 + margin + CLEARANCE, ball.height / 2 + margin + CLEARANCE
    if not sweeps:
        # Such a solver may take a box for a circle, or look anywhere within a step of the path.
        wide, high = wide + abs(vx), max(wide, high) + abs(vy)
    free = float(min(_MOST_FRAMES, max(1, int(_LOOK_PIXELS / (math.hypot(vx, vy) + 1e-9)))))
    end_x, end_y = x + vx * free, y + vy * free
    left, right = (x, end_x) if vx > 0 else (end_x, x)
    top, bottom = (y, end_y) if vy > 0 else (end_y, y)
    for block in blocks.within(left - wide, top - high, right + wide, bottom + high, free + 1):
        reach_x, reach_y = wide, high
        if not sweeps:
            reach_x, reach_y = wide + abs(block.vx), high + abs(block.vy)
        enter_x, leave_x = slab(x - block.x, vx - block.vx, -reach_x, block.width + reach_x)
        if enter_x < free and leave_x >= 0:
            enter_y, leave_y = slab(y - block.y, vy - block.vy, -reach_y, block.height + reach_y)
            enter = enter_x if enter_x > enter_y else enter_y
            if enter < free and leave_y >= 0 and enter <= leave_x and enter <= leave_y:
                if enter < 1:
                    return 0
                free = enter
    return int(free)
