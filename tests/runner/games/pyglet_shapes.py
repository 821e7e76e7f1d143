import math
import random

import pyglet
from pyglet import shapes
from pyglet.window import key

window = pyglet.window.Window(480, 560, caption="Bricks")
keys = key.KeyStateHandler()
window.push_handlers(keys)
batch = pyglet.graphics.Batch()

paddle = shapes.Rectangle(185, 30, 110, 14, color=(90, 200, 250), batch=batch)
ball = shapes.Circle(240, 200, 8, color=(255, 255, 255), batch=batch)
velocity = [330.0, 280.0]
bricks = [
    shapes.Rectangle(1 + 48 * i, 400 + 22 * j, 46, 20, color=(240, 50 + 40 * j, 70), batch=batch)
    for j in range(5)
    for i in range(10)
]


def overlaps(box):
    x = min(max(ball.x, box.x), box.x + box.width)
    y = min(max(ball.y, box.y), box.y + box.height)
    return math.dist((x, y), (ball.x, ball.y)) < ball.radius


def break_bricks():
    broken = [brick for brick in bricks if overlaps(brick)]
    for brick in broken:
        bricks.remove(brick)
        brick.delete()
    return bool(broken)


def update(dt):
    dt = min(dt, 1 / 30)
    paddle.x += (keys[key.RIGHT] - keys[key.LEFT]) * 600 * dt
    paddle.x = min(max(paddle.x, 0), window.width - paddle.width)

    x, y = ball.x, ball.y
    ball.x += velocity[0] * dt
    if break_bricks():
        ball.x = x
        velocity[0] *= -1
    ball.y += velocity[1] * dt
    if break_bricks():
        ball.y = y
        velocity[1] *= -1

    # The side walls are bumpy, so that the ball never repeats its path.
    if ball.x < ball.radius or ball.x > window.width - ball.radius:
        velocity[0] = -math.copysign(random.choice([150, 300, 480]), velocity[0])
    if ball.y > window.height - ball.radius:
        velocity[1] = -abs(velocity[1])
    if overlaps(paddle):
        velocity[1] = abs(velocity[1])
    if ball.y < -ball.radius:
        ball.position = (240, 200)
        velocity[1] = abs(velocity[1])


@window.event
def on_draw():
    window.clear()
    batch.draw()


pyglet.clock.schedule_interval(update, 1 / 60)
pyglet.app.run()
