"""Four paddles are in one list, and the computer has one. The ball's angle has no telling name."""

import math

import pygame
from pygame import Rect

pygame.init()
screen = pygame.display.set_mode((500, 500))
clock = pygame.time.Clock()
bats = [
    Rect(10, 200, 12, 90),
    Rect(478, 200, 12, 90),
    Rect(200, 10, 90, 12),
    Rect(200, 478, 90, 12),
]
x, y, q = 250.0, 250.0, 35
while True:
    pygame.event.get()
    keys = pygame.key.get_pressed()
    bats[0].y += 7 * (keys[pygame.K_a] - keys[pygame.K_q])
    bats[1].y += 7 * (keys[pygame.K_DOWN] - keys[pygame.K_UP])
    bats[2].x += max(-4, min(4, x - bats[2].centerx))
    bats[3].x += 7 * (keys[109] - keys[110])
    x, y = x + 5 * math.sin(math.radians(q)), y - 5 * math.cos(math.radians(q))
    struck = Rect(x - 6, y - 6, 12, 12).collidelist(bats)
    if struck >= 0:
        q = -q if struck < 2 else 180 - q
    if not screen.get_rect().collidepoint(x, y):
        x, y = 250.0, 250.0
    screen.fill("black")
    for bat in bats:
        pygame.draw.rect(screen, "white", bat)
    pygame.draw.circle(screen, "white", (x, y), 6)
    pygame.display.flip()
    clock.tick(60)
