# my first game!!
import sys

import pygame

pygame.init()
win = pygame.display.set_mode((600, 500))

bx = 200
by = 320
vx = 3
vy = -5
px = 255
lives = 5
grid = [[1] * 15 for _ in range(5)]

while True:
    win.fill((10, 10, 40))
    for r in range(5):
        for c in range(15):
            if grid[r][c] == 1:
                pygame.draw.rect(
                    win, (250 - r * 40, 90, 50 + r * 40), (c * 40, 60 + r * 32, 38, 18)
                )
    pygame.draw.rect(win, (200, 200, 200), (px, 470, 90, 10))
    pygame.draw.rect(win, (255, 255, 0), (bx, by, 12, 12))
    for n in range(lives):
        pygame.draw.circle(win, (255, 80, 80), (15 + n * 18, 15), 6)
    pygame.display.update()
    pygame.time.delay(16)

    for e in pygame.event.get():
        if e.type == pygame.QUIT:
            pygame.quit()
            sys.exit()
    k = pygame.key.get_pressed()
    if k[pygame.K_a] and px > 0:
        px = px - 7
    if k[pygame.K_d] and px < 510:
        px = px + 7

    oldy = by
    bx = bx + vx
    by = by + vy

    if bx < 0:
        vx = 3
    if bx > 588:
        vx = -3
    if by < 0:
        vy = 5
    if vy > 0 and by + 12 > 470 and by < 480 and bx + 12 > px and bx < px + 90:
        vy = -5

    for r in range(5):
        for c in range(15):
            x = c * 40
            y = 60 + r * 32
            if grid[r][c] == 1 and bx + 12 > x and bx < x + 38 and by + 12 > y and by < y + 18:
                grid[r][c] = 0
                if oldy + 12 > y and oldy < y + 18:
                    vx = 3 if bx > x + 13 else -3
                else:
                    vy = -vy

    if by > 500:
        lives = lives - 1
        bx = 200
        by = 320
        vy = -5
        if lives == 0:
            print("game over")
            pygame.quit()
            sys.exit()
