"""A frame of `exact` that leaves it nothing to decide.

In a clear frame the ball meets nothing, or bounces once off one fixed block. That is worked out
here with the same `sweep` and `reflect`, so the result is the same to the bit. A tie, a second
bounce, a start inside, and anything within the clearance of those, is left to the solver.
"""

import math

from carom.geometry import EPSILON, Point, reflect, sweep
from carom.run.free_flight import CLEARANCE
from carom.run.nearby import Obstacle, along
from carom.scene import Block
from carom.scene.blocks import Changes

State = tuple[float, float, float, float]
"""A ball's x, y, vx and vy."""


def clear_frame(
    state: State, near: list[Obstacle], around: list[Obstacle], changes: Changes
) -> tuple[State, Block | None, Point] | None:
    """The next state, the block struck if any, and the centre then. None if it is not clear.

    `near` are the obstacles along the straight step, and `around` all those within reach.
    """
    x, y, vx, vy = state
    start, slack = (x, y), CLEARANCE / math.hypot(vx, vy)
    first, t, next_t = None, math.inf, math.inf
    for left, top, right, bottom, box, original in near:
        if (block := changes.get(original.id, original)) is None:
            continue
        if left <= x <= right and top <= y <= bottom and box.distance(start) < -EPSILON:
            return None
        # A fixed block's velocity is 0 or −0, which can still change the sign of a zero.
        relative = vx - block.vx, vy - block.vy
        if touch := sweep(start, relative, box):
            if touch.t < t:
                first, t, next_t = (touch, block, relative), touch.t, t
            elif touch.t < next_t:
                next_t = touch.t
    if first is None or t > 1 + slack:
        return (x + vx, y + vy, vx, vy), None, start

    (_, normal, feature), block, relative = first
    rest = 1.0 - t
    if next_t - t < slack or feature == "corner" or -normal.dot(relative) * rest < CLEARANCE:
        return None
    x, y = centre = x + vx * t, y + vy * t
    vx, vy = reflect(relative, normal)
    vx, vy = block.vx + vx, block.vy + vy
    end_x, end_y = x + vx * rest, y + vy * rest
    for _, _, _, _, box, original in along(x, y, end_x, end_y, around):
        touch = sweep(centre, (vx, vy), box)
        if touch and touch.t <= rest + slack and changes.get(original.id, original):
            return None
    return (end_x, end_y, vx, vy), block, centre
