import os
import sys

import pygame

speed = int(input("Speed? ")) + len(sys.argv)
best = int(open("best.txt").read()) if os.path.exists("best.txt") else 0
screen, clock = pygame.display.set_mode((320, 240)), pygame.time.Clock()
ball, dx, dy = pygame.Rect(100, 100, 10, 10), speed, 3 + best
for _ in range(100):
    pygame.event.get()
    ball.move_ip(dx + clock.tick(200) % 2, dy)
    dx = abs(dx) if ball.left < 0 else -abs(dx) if ball.right > 320 else dx
    dy = abs(dy) if ball.top < 0 else -abs(dy) if ball.bottom > 240 else dy
    pygame.display.flip()
with open("best.txt", "w") as file:
    file.write(str(best + 1))
