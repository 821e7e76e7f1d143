"""A small Breakout that logs itself with `carom.Recorder`. It has a deliberate bug.

python examples/with_recorder.py           # play it with the mouse
python examples/with_recorder.py --auto    # let it play itself, with no window
"""

import sys

import pygame

import carom


def bounce(ball: pygame.Rect, velocity: pygame.Vector2, brick: pygame.Rect) -> None:
    velocity.y = -velocity.y


def main(auto: bool) -> None:
    field = pygame.Rect(0, 0, 480, 360)
    screen = pygame.Surface(field.size) if auto else pygame.display.set_mode(field.size)
    clock = pygame.time.Clock()
    paddle = pygame.Rect(200, 330, 80, 10)
    ball, velocity = pygame.Rect(236, 300, 10, 10), pygame.Vector2(3, -4)
    bricks = [pygame.Rect(30 + 110 * x, 40 + 50 * y, 80, 26) for x in range(4) for y in range(3)]
    recorder = carom.Recorder("run.jsonl", arena=field)

    for _ in range(4000 if auto else 10**9):
        if not auto and any(event.type == pygame.QUIT for event in pygame.event.get()):
            break
        paddle.centerx = ball.centerx if auto else pygame.mouse.get_pos()[0]
        ball.move_ip(velocity)
        if ball.left < 0 or ball.right > field.right:
            velocity.x = abs(velocity.x) if ball.left < 0 else -abs(velocity.x)
        if ball.top < 0 or ball.colliderect(paddle):
            velocity.y = abs(velocity.y) if ball.top < 0 else -abs(velocity.y)
        struck = ball.collidelist(bricks)
        if struck >= 0:
            bounce(ball, velocity, bricks.pop(struck))
        recorder.frame(ball, velocity, blocks=bricks, paddles=[paddle])
        if not bricks or ball.top > field.bottom:
            break

        if not auto:
            screen.fill("#12151b")
            for rect in (*bricks, paddle, ball):
                pygame.draw.rect(screen, "white" if rect is ball else "#56b4e9", rect)
            pygame.display.flip()
            clock.tick(60)


if __name__ == "__main__":
    main(auto="--auto" in sys.argv)
