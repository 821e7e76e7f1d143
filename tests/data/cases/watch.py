"""One-paddle Pong on a 240 px screen. The far wall also changes vy by -1, 0 or 1."""

import random

dice = random.Random(1)


def step(ball, blocks):
    ball.move()
    if not 9 < ball.y < 230:
        ball.vy = -ball.vy
    if ball.x >= 231:
        ball.vx, ball.vy = -ball.vx, max(-5, min(5, ball.vy + dice.choice([-1, 0, 1])))
    for b in blocks:
        if b.paddle and ball.vx < 0 and 4 <= ball.x <= 12 and b.top - 4 <= ball.y <= b.bottom + 4:
            ball.vx = -ball.vx
            return b
