"""Dust flies from each bounce, a struck paddle shrinks for a time, and scores cover the top."""

import random

import pygame
from pygame import Rect, Vector2

pygame.init()
screen = pygame.display.set_mode((400, 300))
clock = pygame.time.Clock()
ball, vx, vy = Rect(190, 150, 16, 16), 6, 7
left, right = Rect(20, 120, 12, 90), Rect(368, 120, 12, 90)
score_left, score_right = Rect(0, 0, 170, 40), Rect(230, 0, 170, 40)
dust, poses, wait = [], [], 0

while True:
    pygame.event.get()
    keys = pygame.key.get_pressed()
    left.y += 9 * (keys[pygame.K_s] - keys[pygame.K_w])
    right.centery += max(-9, min(9, ball.centery - right.centery))
    before = vx, vy
    ball.move_ip(vx, vy)
    if ball.top < 40 or ball.bottom > 300:
        vy = 7 if ball.top < 40 else -7
    if ball.colliderect(left) or ball.colliderect(right):
        vx = 6 if ball.x < 200 else -6
    if not -16 < ball.x < 400:
        ball.x = 190
    if (vx, vy) != before:
        for _ in range(8):
            place = Vector2(ball.center) - (vx, vy) + (random.uniform(-9, 9), random.uniform(-9, 9))
            dust.append([place, Vector2(2, 0).rotate(random.uniform(0, 360)), 10])
    if vx > before[0]:
        poses, wait = [Rect(20, left.y + 9 * n, 12, 90 - 4 * n) for n in range(-6, 7)], 20
    wait -= 1
    poses = poses if wait > 0 else []
    dust = [[place + way, way, age - 1] for place, way, age in dust if age]

    screen.fill("black")
    for rect in (score_left, score_right):
        pygame.draw.rect(screen, "gray", rect)
    for rect in (left, right, ball):
        pygame.draw.rect(screen, "white", rect)
    for place, _, _ in dust:
        pygame.draw.rect(screen, "yellow", (*place, 5, 5))
    pygame.display.flip()
    clock.tick(60)
