"""A struck brick shrinks away, and is solid until it has gone."""

import random

import pygame

random.seed(7)
pygame.init()
screen = pygame.display.set_mode((400, 360))
clock = pygame.time.Clock()


class Brick:
    def __init__(self, x, y):
        self.rect = pygame.Rect(x, y, 46, 22)
        self.fading = None  # frames left to show, once it has been struck


paddle = pygame.Rect(150, 335, 100, 10)
ball = pygame.Rect(194, 220, 12, 12)
step = [random.choice([-4, 4]), -5]
bricks = [Brick(2 + c * 50, 70 + r * 26) for r in range(4) for c in range(8)]


def advance(axis):
    ball[axis] += step[axis]
    struck = [b for b in bricks if ball.colliderect(b.rect)]
    if struck:
        ball[axis] -= step[axis]
        step[axis] = -step[axis]
    for brick in struck:
        brick.fading = 90


while not pygame.event.get(pygame.QUIT):
    keys = pygame.key.get_pressed()
    paddle.x += 7 * (keys[pygame.K_RIGHT] - keys[pygame.K_LEFT])
    paddle.clamp_ip(screen.get_rect())
    advance(0)
    advance(1)
    if ball.left <= 0:
        step[0] = abs(step[0])
    if ball.right >= 400:
        step[0] = -abs(step[0])
    if ball.top <= 0:
        step[1] = abs(step[1])
    if ball.colliderect(paddle):
        step[1] = -abs(step[1])
    if ball.top > 360:
        ball.center, step[1] = (200, 220), -5
    screen.fill("black")
    for brick in bricks:
        if brick.fading is None:
            pygame.draw.rect(screen, "orchid", brick.rect)
        else:
            brick.fading -= 1
            size = brick.fading / 90
            pygame.draw.rect(screen, "gray40", brick.rect.scale_by(size * size))
    bricks = [b for b in bricks if b.fading != 0]
    pygame.draw.rect(screen, "white", paddle)
    pygame.draw.rect(screen, "yellow", ball)
    pygame.display.flip()
    clock.tick(60)
