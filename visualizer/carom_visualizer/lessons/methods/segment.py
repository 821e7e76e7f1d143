from carom.geometry import Crossing, Vec, edge_crossing, reflect
from carom.scene import Block, Blocks, MovingBall
from carom.solvers.contacts_by_edge import faces_with_skin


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
    # Reflect
    n, at, block = hit
    ball.position = at
    ball.velocity = reflect(v, n)
    return block


# Not listed
def crossings(ball: MovingBall, blocks: Blocks) -> list[tuple[float, Vec, Vec, Block]]:
    found: list[tuple[Crossing, Block]] = [
        (crossing, block)
        for block in blocks.near(ball)
        for face in sorted(faces_with_skin(block), key=lambda face: face.normal.y == 0)
        if (crossing := edge_crossing(ball.previous, ball.position, face))
    ]
    return [(t, face.normal, at, block) for (face, at, t), block in found]
