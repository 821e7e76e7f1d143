"""A small Breakout with a deliberate bug: only the ball's centre is tested against the bricks."""

import pygame

FIELD = pygame.Rect(0, 0, 480, 360)
RADIUS = 10


def main() -> None:
    screen = pygame.display.set_mode(FIELD.size)
    clock = pygame.time.Clock()
    paddle = pygame.Rect(190, 330, 100, 10)
    bricks = [pygame.Rect(40 + 115 * x, 40 + 70 * y, 56, 22) for x in range(4) for y in range(3)]
    ball, velocity = pygame.Vector2(240, 300), pygame.Vector2(3, -4)

    while not pygame.event.get(pygame.QUIT):
        paddle.centerx = pygame.mouse.get_pos()[0]
        for axis in (0, 1):
            ball[axis] += velocity[axis]
            for brick in bricks:
                if brick.collidepoint(ball):
                    bricks.remove(brick)
                    ball[axis] -= velocity[axis]
                    velocity[axis] = -velocity[axis]
                    break
        if ball.x < RADIUS or ball.x > FIELD.right - RADIUS:
            velocity.x = abs(velocity.x) if ball.x < RADIUS else -abs(velocity.x)
        if ball.y < RADIUS:
            velocity.y = abs(velocity.y)
        nearest_x = max(paddle.left, min(ball.x, paddle.right))
        nearest_y = max(paddle.top, min(ball.y, paddle.bottom))
        if ball.distance_to((nearest_x, nearest_y)) < RADIUS:
            velocity.y = -abs(velocity.y)
        if ball.y > FIELD.bottom + RADIUS:
            ball.xy, velocity.y = (240, 300), -4

        screen.fill("#12151b")
        for brick in bricks:
            pygame.draw.rect(screen, "#56b4e9", brick)
        pygame.draw.rect(screen, "white", paddle)
        pygame.draw.circle(screen, "white", ball, RADIUS)
        pygame.display.flip()
        clock.tick(60)


if __name__ == "__main__":
    main()
