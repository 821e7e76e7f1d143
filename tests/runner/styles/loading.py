"""Loading makes the first frame long, so the ball is never seen in the window."""

import random

import pygame
from pygame import FRect, Vector2

random.seed(4)
pygame.init()
screen = pygame.display.set_mode((600, 450))
clock = pygame.time.Clock()
walls = [FRect(0, 0, 600, 12), FRect(0, 438, 600, 12), FRect(0, 0, 12, 450), FRect(588, 0, 12, 450)]
paddle = FRect(250, 390, 100, 14)
ball = FRect(293, 250, 14, 14)
velocity = Vector2(random.uniform(200, 260), 300)
bricks = []


def load_level():
    bricks.extend(FRect(70 + c * 120, 70 + r * 40, 100, 24) for r in range(2) for c in range(4))
    ball.topleft, velocity.y = (293, 250), 300
    pygame.time.wait(900)  # stands for reading pictures and music


def slide(axis, dt):
    ball[axis] += velocity[axis] * dt
    for thing in walls + bricks + [paddle]:
        if (
            ball.colliderect(thing)
            and (thing.center[axis] - ball.center[axis]) * velocity[axis] > 0
        ):
            ball[axis] -= velocity[axis] * dt
            velocity[axis] *= -1
            if thing in bricks:
                bricks.remove(thing)
            return


clock.tick()
while not pygame.event.get(pygame.QUIT):
    if not bricks:
        load_level()
    dt = clock.tick(60) / 1000
    keys = pygame.key.get_pressed()
    paddle.x += 480 * dt * (keys[pygame.K_RIGHT] - keys[pygame.K_LEFT])
    paddle.x = max(30, min(470, paddle.x))
    slide(0, dt)
    slide(1, dt)
    screen.fill("lightgray")
    for wall in walls:
        pygame.draw.rect(screen, "gray30", wall)
    for brick in bricks:
        pygame.draw.rect(screen, "slateblue", brick)
    pygame.draw.rect(screen, "navy", paddle)
    pygame.draw.rect(screen, "salmon", ball)
    pygame.display.flip()
