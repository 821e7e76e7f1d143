from carom.scene import Block, Blocks, MovingBall
from carom_visualizer.lessons.methods.exact import first_touch


def bounce(ball: MovingBall, nx: float, ny: float) -> None:
    # Bounce
    vn = ball.vx * nx + ball.vy * ny
    ball.vx -= 2 * vn * nx
    ball.vy -= 2 * vn * ny


# Not listed
def step(ball: MovingBall, blocks: Blocks) -> Block | None:
    t, n, block = first_touch(ball, blocks)
    if t > 1:
        ball.move()
        return None
    ball.position += ball.velocity * t
    bounce(ball, *n)
    ball.position += ball.velocity * (1 - t)
    return block
