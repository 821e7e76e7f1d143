"""Eight points on the rim. Each that is in a cell takes it and negates an axis. Then it moves."""

import math
import random

dice = random.Random(1)


def turn(ball, blocks, jitter):
    hits, r = [], ball.radius
    for k in range(8):
        c, s = math.cos(k * math.pi / 4), math.sin(k * math.pi / 4)
        for b in blocks.near(ball):
            if (
                b.health
                and b not in hits
                and b.left <= ball.x + r * c < b.right
                and b.top <= ball.y + r * s < b.bottom
            ):
                hits.append(b)
                if k % 4 < 2:  # not |c| > |s|, which on a diagonal differs between systems
                    ball.vx = -ball.vx
                else:
                    ball.vy = -ball.vy
                ball.vx += dice.uniform(-jitter, jitter)
                ball.vy += dice.uniform(-jitter, jitter)
    if not r <= ball.x + ball.vx <= 600 - r:
        ball.vx = -ball.vx
    if not r <= ball.y + ball.vy <= 600 - r:
        ball.vy = -ball.vy
    ball.move()
    return hits


def step(ball, blocks):
    return turn(ball, blocks, 0.15)


def steady(ball, blocks):
    return turn(ball, blocks, 0)
