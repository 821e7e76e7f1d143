import math

import pygame

WIDTH, HEIGHT, RADIUS = 300, 300, 14


class Ball:
    def __init__(self, x, y, vx, vy):
        self.x, self.y, self.vx, self.vy = x, y, vx, vy


def collide(a, b):
    dx, dy = b.x - a.x, b.y - a.y
    distance = math.hypot(dx, dy)
    if 0 < distance < 2 * RADIUS:
        nx, ny = dx / distance, dy / distance
        swap = 0.85 * ((a.vx - b.vx) * nx + (a.vy - b.vy) * ny)
        a.vx -= swap * nx
        a.vy -= swap * ny
        b.vx += swap * nx
        b.vy += swap * ny


screen = pygame.display.set_mode((WIDTH, HEIGHT))
clock = pygame.time.Clock()
paddle = pygame.Rect(100, 276, 100, 12)
balls = [Ball(80, 120, 3.1, -2.6), Ball(200, 180, -2.2, -3.4)]
while not pygame.event.get(pygame.QUIT):
    paddle.centerx = pygame.mouse.get_pos()[0]
    for ball in balls:
        ball.x += ball.vx
        ball.y += ball.vy
        if ball.x < RADIUS:
            ball.vx = abs(ball.vx)
        if ball.x > WIDTH - RADIUS:
            ball.vx = -abs(ball.vx)
        if ball.y < RADIUS:
            ball.vy = abs(ball.vy)
        if ball.vy > 0 and paddle.inflate(2 * RADIUS, 2 * RADIUS).collidepoint(ball.x, ball.y):
            ball.vy = -ball.vy
        if ball.y > HEIGHT + RADIUS:
            ball.x, ball.y, ball.vx, ball.vy = 150, 100, 3.1, -2.6
    collide(*balls)
    screen.fill("black")
    pygame.draw.rect(screen, "white", paddle)
    for ball in balls:
        pygame.draw.circle(screen, "orange", (ball.x, ball.y), RADIUS)
    pygame.display.flip()
    clock.tick(60)
