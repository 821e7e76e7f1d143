"""A small Breakout whose collisions are right, for tests to plant one fault in."""

import json
from pathlib import Path

_GAME = """\
import random
import pygame

screen = pygame.display.set_mode((320, 300))
clock = pygame.time.Clock()
paddle, ball = pygame.Rect(120, 260, 80, 16), pygame.FRect(150, 200, 12, 12)
bricks = [pygame.Rect(25 + 70 * c, 40 + 44 * r, 60, 24) for r in range(2) for c in range(4)]
velocity, speed = [2.6, -3.7], 1.0


def touches(box):
    return ball.colliderect(box)


def move(axis, step):
    ball[axis] += step
    struck = [brick for brick in bricks if touches(brick)]
    if struck:
        ball[axis] -= step
        velocity[axis] = -velocity[axis]
    for brick in struck:
        bricks.remove(brick)


while not pygame.event.get(pygame.QUIT):
    clock.tick(60)
    keys = pygame.key.get_pressed()
    paddle.x += 5 * (keys[pygame.K_RIGHT] - keys[pygame.K_LEFT])
    paddle.clamp_ip(screen.get_rect())
    move(0, velocity[0])
    move(1, velocity[1])
    if ball.left <= 0:
        velocity[0] = abs(velocity[0])
    if ball.right >= 320:
        velocity[0] = -abs(velocity[0])
    if ball.top <= 0:
        velocity[1] = abs(velocity[1])
    if ball.colliderect(paddle) and velocity[1] > 0:
        velocity[1] = -velocity[1]
    if ball.top > 300:
        ball.center, velocity[:] = (160, 200), (2.6, -3.7)
    screen.fill("black")
    for box in (*bricks, paddle, ball):
        pygame.draw.rect(screen, "white", box)
    pygame.display.flip()
"""
BRICK_TEST = "return ball.colliderect(box)"
PADDLE_TEST = "if ball.colliderect(paddle) and velocity[1] > 0:"
PADDLE_BOUNCE = "velocity[1] = -velocity[1]"
RATTLE = PADDLE_TEST, "if ball.colliderect(paddle):"


def write_game(*edits):
    text = _GAME
    for old, new in edits:
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    Path("game.py").write_text(text, encoding="utf-8")


def check(cli, *words):
    """Gives the exit status, the faults, and the whole report."""
    status, out, err = cli("check", *words, "--json")
    assert out, err
    report = json.loads(out)
    return status, [found for found in report["findings"] if found["severity"] == "fault"], report


def play_and_check(cli, *edits, frames=300):
    write_game(*edits)
    return check(cli, "--game", "game.py", "--frames", frames)
