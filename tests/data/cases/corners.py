"""An integer box ball steered by an angle. Which of its corners are in a block picks the bounce."""

import math
import random

dice = random.Random(1)


def play(ball, blocks, mended, jitter=0.1):
    ball.move()
    h = ball.width / 2
    hits = [
        b
        for b in blocks.near(ball)
        if b.left < ball.x + h
        and ball.x - h < b.right
        and b.top < ball.y + h
        and ball.y - h < b.bottom
    ]
    if not hits:
        return None
    inside = [
        (i, j)
        for i in (-1, 1)
        for j in (-1, 1)
        if any(
            b.left <= ball.x + i * h < b.right and b.top <= ball.y + j * h < b.bottom for b in hits
        )
    ]
    vx, vy = ball.vx, ball.vy
    if mended and len(inside) == 1:  # a glancing corner is treated as a face
        i, j = inside[0]
        if vx * i < 0 < vy * j:
            inside.append((-i, j))
        elif vy * j < 0 < vx * i:
            inside.append((i, -j))
    extra = 0
    if len(inside) in (1, 3, 4):
        vx, vy = -vx, -vy
        extra = dice.uniform(-jitter, jitter) if mended and len(inside) == 1 else 0
    else:
        sx, sy = sum(i for i, _ in inside), sum(j for _, j in inside)
        if sy * vy > 0:
            vy = -vy
            extra = 0.35 * (mended and abs(vx) < 0.06 * abs(vy))
        elif sx * vx > 0:
            vx = -vx
            extra = 0.35 * (mended and abs(vy) < 0.06 * abs(vx)) * (-1 if vx > 0 > vy else 1)
        extra += dice.uniform(-jitter, jitter)
    speed, angle = math.hypot(vx, vy), math.atan2(vy, vx) + extra
    ball.vx, ball.vy = speed * math.cos(angle), speed * math.sin(angle)
    return hits


def step(ball, blocks):
    return play(ball, blocks, False)


def fixed(ball, blocks):
    return play(ball, blocks, True)
