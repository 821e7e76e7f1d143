from carom.scene import Block, Blocks, MovingBall
from carom.solvers.clamp_dot import bounce_off_first_face
from carom.solvers.contacts_by_edge import distance_to
from carom.trace import Trace


def step(ball: MovingBall, blocks: Blocks) -> Block | None:
    # Move
    ball.move()
    # Clamp
    for block in blocks.near(ball):
        p1 = ball.position
        d = distance_to(p1, block)
        if d < ball.radius:
            # Reflect, as in lesson 5
            return bounce(ball, block)
    return None


# Not listed
def bounce(ball: MovingBall, block: Block) -> Block | None:
    return bounce_off_first_face(ball, block, Trace(ball))
