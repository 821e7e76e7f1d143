"""Everything is a blitted picture. The bricks are a grid of hit points, below a strip for lives."""

import random

import pygame

pygame.init()
screen = pygame.display.set_mode((640, 480))
clock, font = pygame.time.Clock(), pygame.font.Font(None, 24)
ball, bat, brick, heart = map(pygame.Surface, [(14, 14), (96, 14), (64, 24), (16, 16)])
level = [[random.choice((1, 1, 2)) for _ in range(10)] for _ in range(2)]
level[0][5] = level[1][5] = level[0][6] = level[1][6] = level[0][7] = level[1][7] = 0
x, y, dx, dy, score = 300, 300, 2, -6, 0


def strike():
    global score
    before = score
    for r, row in enumerate(level):
        for c, hits in enumerate(row):
            if hits and -14 < x - 64 * c < 64 and -14 < y - 100 - 24 * r < 24:
                row[c] -= 1
                score += 7
    return score > before


while True:
    pygame.event.get()
    px = max(0, min(544, pygame.mouse.get_pos()[0] - 48))
    x += dx
    if strike() or not 0 <= x <= 626:
        x, dx = x - dx, -dx
    y += dy
    if strike() or y < 42:
        y, dy = y - dy, -dy
    if dy > 0 and 436 < y < 464 and px - 14 < x < px + 96:
        dx, dy = random.choice((-4, -3, 3, 4)), -dy
    if y > 480:
        x, y, dy = 300, 300, -6

    screen.fill("black")
    for r, row in enumerate(level):
        for c, hits in enumerate(row):
            if hits:
                screen.blit(brick, (64 * c, 100 + 24 * r))
    for picture, place in [(bat, (px, 450)), (ball, (x, y))]:
        screen.blit(picture, place)
    for n in range(3):
        screen.blit(heart, (600 - 20 * n, 8))
    screen.blit(font.render(str(score), True, "white"), (8, 8))
    pygame.display.flip()
    clock.tick(60)
