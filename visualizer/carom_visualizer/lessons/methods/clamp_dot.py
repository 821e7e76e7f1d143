from carom.geometry import reflect
from carom.scene import Block, Blocks, MovingBall
from carom.solvers.contacts_by_edge import distance_to, faces_of


def step(ball: MovingBall, blocks: Blocks) -> Block | None:
    # Move
    ball.move()
    p0, p1 = ball.previous, ball.position
    # Clamp
    hit, least = None, ball.radius
    for block in blocks.near(ball):
        d = distance_to(p1, block)
        if d < least:
            hit, least = block, d
    if hit is None:
        return None
    # Which face?
    v, r = ball.velocity, ball.radius
    for face in faces_of(hit):
        n, m = face.normal, face.midpoint
        e0, e1 = p0 - n * r, p1 - n * r
        dot1 = n.dot(m - e0)
        dot2 = n.dot(e1 - e0)
        if dot2 != 0 and 0 < dot1 / dot2 <= 1:
            # Reflect
            ball.velocity = reflect(v, n)
            ball.position = p1 + n * r
            return hit
    # No face
    return None
