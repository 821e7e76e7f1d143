from carom.geometry import rect_overlap
from carom.scene import Block, Blocks, MovingBall


def step(ball: MovingBall, blocks: Blocks) -> list[Block]:
    # Move
    ball.move()
    # Overlap
    hits = []
    for block in blocks.near(ball):
        box, rect = ball.rect, block.rect
        wide, high = rect_overlap(box, rect)
        if wide > 0 and high > 0:
            # Flip
            ball.vy = -ball.vy
            hits.append(block)
    return hits
