"""A title with a ball of its own, walls, sparks, a field that is drawn apart and shakes, and dt."""

import random
from dataclasses import dataclass

import pygame
from pygame import Rect, Vector2


@dataclass
class Mover:
    pos: Vector2
    vel: Vector2
    radius: float


def title():
    logo, way = Rect(100, 100, 30, 30), [5, 4]
    while not any(
        e.type == pygame.KEYDOWN and e.key == pygame.K_RETURN for e in pygame.event.get()
    ):
        logo.move_ip(way)
        way = [step if 0 < logo[a] < 400 else -step for a, step in enumerate(way)]
        pygame.display.flip()
        clock.tick(60)


def touches(ball, rect):
    x, y = ball.pos
    nearest = min(max(x, rect.left), rect.right), min(max(y, rect.top), rect.bottom)
    return ball.pos.distance_to(nearest) < ball.radius


def play():
    ball, sparks, shake = Mover(Vector2(200, 300), Vector2(200, -380), 8), [], 0
    paddle = Rect(150, 380, 100, 12)
    bricks = [Rect(20 + 36 * c, 60 + 20 * r, 36, 20) for c in range(10) for r in range(4)]
    walls = [Rect(0, 0, 20, 420), Rect(380, 0, 20, 420), Rect(0, 0, 400, 20)]
    while True:
        clock.tick(60)
        dt = 0.017 if random.random() < 0.95 else 0.033
        pygame.event.get()
        keys = pygame.key.get_pressed()
        paddle.x += 8 * (keys[pygame.K_RIGHT] - keys[pygame.K_LEFT])
        for axis in (0, 1):
            ball.pos[axis] += ball.vel[axis] * dt
            struck = [brick for brick in bricks if touches(ball, brick)]
            if struck or any(touches(ball, wall) for wall in walls):
                ball.pos[axis] -= ball.vel[axis] * dt
                ball.vel[axis] *= -1
            for brick in struck:
                bricks.remove(brick)
                ways = (Vector2(150, 0).rotate(random.uniform(0, 360)) for _ in range(5))
                sparks, shake = [Mover(Vector2(brick.center), way, 3) for way in ways], 8
        if ball.vel.y > 0 and touches(ball, paddle):
            ball.vel = Vector2(random.choice((-200, -150, 150, 200)), -380)
        if ball.pos.y > 430:
            ball = Mover(Vector2(200, 300), Vector2(200, -380), 8)
        for spark in sparks:
            spark.pos += spark.vel * dt

        shake = max(0, shake - 1)
        view = Vector2(120 + shake * (-1) ** shake, 40)
        screen.fill("black")
        for rect in [*bricks, *walls, paddle]:
            pygame.draw.rect(screen, "white", rect.move(view))
        for mover in [ball, *sparks]:
            pygame.draw.circle(screen, "white", mover.pos + view, mover.radius)
        pygame.display.flip()


pygame.init()
screen = pygame.display.set_mode((640, 460))
clock = pygame.time.Clock()
title()
play()
