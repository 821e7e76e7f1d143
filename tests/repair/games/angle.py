"""Angle and speed. A brick always mirrors the angle as a floor would."""

import math

import pygame

screen = pygame.display.set_mode((320, 300))
clock = pygame.time.Clock()
paddle = pygame.Rect(120, 270, 80, 10)
bricks = [pygame.Rect(30 + 100 * c, 40 + 70 * r, 50, 30) for r in range(2) for c in range(3)]
x, y, angle, speed, size = 150.0, 220.0, 35.0, 5.0, 10

while not pygame.event.get(pygame.QUIT):
    paddle.centerx = pygame.mouse.get_pos()[0]
    x += speed * math.sin(math.radians(angle))
    y -= speed * math.cos(math.radians(angle))
    ball = pygame.FRect(x, y, size, size)
    across, up = math.sin(math.radians(angle)), math.cos(math.radians(angle))
    if (x <= 0 and across < 0) or (x >= 310 and across > 0):
        angle = (360 - angle) % 360
    if (y <= 0 and up > 0) or (ball.colliderect(paddle) and up < 0):
        angle = (180 - angle) % 360
    for brick in bricks:
        if ball.colliderect(brick):
            angle = (180 - angle) % 360
            bricks.remove(brick)
            break
    if y > 300:
        x, y, angle = 150.0, 220.0, 35.0
    screen.fill("black")
    for box in (*bricks, paddle, ball):
        pygame.draw.rect(screen, "white", box)
    pygame.display.flip()
    clock.tick(60)
