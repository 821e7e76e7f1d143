from carom.scene import Blocks, MovingBall


def move(ball: MovingBall) -> None:
    ball.x += ball.vx
    ball.y += ball.vy


# Not listed
def step(ball: MovingBall, blocks: Blocks) -> None:
    move(ball)
