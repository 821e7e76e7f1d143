import math

import pygame

W, H, R = 360, 360, 7
screen = pygame.display.set_mode((W, H))
clock = pygame.time.Clock()
paddle = pygame.Rect(120, H - 24, 120, 12)
walls = [(0, 120, 150, 0), (230, 0, W, 90)]


class Ball:
    def __init__(self):
        self.x, self.y, self.dx, self.dy = 180.0, 260.0, 2.2, -4.5

    def bounce(self):
        self.dy = -self.dy


def hit_wall(ball, x1, y1, x2, y2):
    side = (x2 - x1) * (ball.y - y1) - (y2 - y1) * (ball.x - x1)
    if side / math.hypot(x2 - x1, y2 - y1) < R:
        ball.bounce()


ball = Ball()
while not pygame.event.get(pygame.QUIT):
    paddle.centerx = pygame.mouse.get_pos()[0]
    ball.x += ball.dx
    ball.y += ball.dy
    for wall in walls:
        hit_wall(ball, *wall)
    if ball.x < R:
        ball.dx = abs(ball.dx)
    if ball.x > W - R:
        ball.dx = -abs(ball.dx)
    if ball.y < R:
        ball.dy = abs(ball.dy)
    if ball.dy > 0 and paddle.inflate(2 * R, 2 * R).collidepoint(ball.x, ball.y):
        ball.bounce()
    if not -R < ball.y < H + R:
        ball = Ball()
    screen.fill("black")
    for x1, y1, x2, y2 in walls:
        pygame.draw.line(screen, "gold", (x1, y1), (x2, y2), 2)
    pygame.draw.rect(screen, "white", paddle)
    pygame.draw.circle(screen, "white", (ball.x, ball.y), R)
    pygame.display.flip()
    clock.tick(60)
