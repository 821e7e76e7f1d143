from carom.geometry import reflect
from carom.scene import Block, Blocks, MovingBall
from carom_visualizer.lessons.methods.segment import crossings


def step(ball: MovingBall, blocks: Blocks) -> Block | None:
    # Move
    ball.move()
    v, hit, least = ball.velocity, None, 2.0
    # Edges that the path crosses
    for ratio, n, at, block in crossings(ball, blocks):
        if v.dot(n) < 0 and ratio < least:
            hit, least = (n, at, block), ratio
    if hit is None:
        return None
    # Back off
    n, at, block = hit
    u = v.unit()
    back = ball.radius / abs(u.dot(n))
    ball.position = at - u * back
    # Reflect
    ball.velocity = reflect(v, n)
    return block
