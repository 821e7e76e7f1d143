import math

from carom.geometry import Vec, reflect, sweep
from carom.scene import Block, Blocks, MovingBall


def step(ball: MovingBall, blocks: Blocks) -> list[Block]:
    hits: list[Block] = []
    left = 1.0
    while len(hits) < 100:
        # Sweep
        t, n, block = first_touch(ball, blocks)
        if block is None or t > left:
            break
        # Bounce
        ball.position += ball.velocity * t
        ball.velocity = reflect(ball.velocity, n)
        hits.append(block)
        left -= t
    # Move on
    ball.position += ball.velocity * left
    return hits


# Not listed
def first_touch(ball: MovingBall, blocks: Blocks) -> tuple[float, Vec, Block | None]:
    touches = (
        (touch.t, touch.normal, block)
        for block in blocks.near(ball)
        if (touch := sweep(ball.position, ball.velocity, block.grown_by(ball)))
    )
    return min(touches, key=lambda touch: touch[0], default=(math.inf, Vec(0, 0), None))
