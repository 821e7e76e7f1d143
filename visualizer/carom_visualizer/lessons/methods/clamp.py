import math

from carom.scene import Block, Blocks, MovingBall
from carom_visualizer.lessons.methods import clamp_dot


def overlaps(ball: MovingBall, block: Block) -> bool:
    # Clamp
    qx = max(block.left, min(ball.x, block.right))
    qy = max(block.top, min(ball.y, block.bottom))
    d = math.hypot(ball.x - qx, ball.y - qy)
    return d < ball.radius


# Not listed
def step(ball: MovingBall, blocks: Blocks) -> Block | None:
    moved = MovingBall(ball.frozen(), ball.rounding)
    moved.move()
    # These lines clamp to an upright box, and to no other shape.
    if (nearest := blocks.nearest(moved.position)) and not nearest.outline:
        overlaps(moved, nearest)
    return clamp_dot.step(ball, blocks)
