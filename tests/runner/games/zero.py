# ruff: noqa: F821
# Run with: pgzrun zero.py

TITLE = "Wall"
WIDTH = 600
HEIGHT = 480

bat = ZRect(250, 450, 100, 12)
ball = ZRect(200, 300, 16, 16)
ball.vel = (220, -290)

bricks = []
for row in range(6):
    for column in range(20):
        brick = ZRect(column * 30 + 1, row * 22 + 50, 28, 20)
        brick.colour = (240 - row * 30, 60 + row * 30, 120)
        bricks.append(brick)


def draw():
    screen.fill((15, 15, 30))
    for brick in bricks:
        screen.draw.filled_rect(brick, brick.colour)
    screen.draw.filled_rect(bat, "orange")
    screen.draw.filled_rect(ball, "white")
    screen.draw.text(f"{len(bricks)} to go", (10, 10))


def touching():
    return [brick for brick in bricks if ball.colliderect(brick)]


def update(dt):
    dt = min(dt, 1 / 30)
    if keyboard.left:
        bat.left = max(0, bat.left - 450 * dt)
    if keyboard.right:
        bat.right = min(WIDTH, bat.right + 450 * dt)

    vx, vy = ball.vel
    x, y = ball.topleft

    ball.x += vx * dt
    beside = touching()
    if beside:
        ball.x = x
        vx = -vx
        for brick in beside:
            bricks.remove(brick)

    ball.y += vy * dt
    for brick in touching():
        bricks.remove(brick)
        ball.y = y
        vy = -vy

    if ball.left < 0:
        vx = abs(vx)
    elif ball.right > WIDTH:
        vx = -abs(vx)
    if ball.top < 0:
        vy = abs(vy)
    elif ball.colliderect(bat):
        vy = -abs(vy)
    elif ball.top > HEIGHT:
        ball.topleft = (200, 300)
        vx, vy = 220, -290
    ball.vel = (vx, vy)
