from carom.geometry import rect_hits_rect
from carom.scene import Block, Blocks, MovingBall


def step(ball: MovingBall, blocks: Blocks) -> Block | None:
    # Move
    ball.move()
    # Overlap
    for block in blocks.near(ball):
        box, rect = ball.rect, block.rect
        if rect_hits_rect(box, rect):
            # Shortest push
            up = rect.top - box.bottom
            down = rect.bottom - box.top
            left = rect.left - box.right
            right = rect.right - box.left
            dy = min(up, down, key=abs)
            dx = min(left, right, key=abs)
            # Flip
            if abs(dy) <= abs(dx):
                ball.y += dy
                ball.vy = -ball.vy
            else:
                ball.x += dx
                ball.vx = -ball.vx
            return block
    return None
