"""A menu where an arrow picks Quit, falling snow, and objects that keep the window's size."""

import random

import pygame

WIDTH, HEIGHT = 500, 300
BALL_W = BALL_H = 12
ONE_X, ONE_Y, TWO_X, TWO_Y = 20, 20, 470, 200


class Paddle:
    BAT_W, BAT_H = 10, 80

    def __init__(self, x, y, keys):
        self.x, self.y, self.keys, self.height = x, y, keys, HEIGHT

    def box(self):
        return pygame.Rect(self.x, self.y, self.BAT_W, self.BAT_H)


class Ball:
    def __init__(self):
        self.x, self.y, self.dx, self.dy = 244, 144, 7, 5
        self.width, self.height, self.flies = WIDTH, HEIGHT, False


def wait_in_menu():
    item = 0
    while True:
        for event in pygame.event.get():
            if event.type == pygame.KEYDOWN and event.key == pygame.K_RETURN:
                return item
            if event.type == pygame.KEYDOWN and event.key in (pygame.K_UP, pygame.K_DOWN):
                item = 1
        pygame.display.flip()


screen = pygame.display.set_mode((WIDTH, HEIGHT))
border = pygame.Rect(247, 0, 6, HEIGHT)
if wait_in_menu():
    raise SystemExit
one = Paddle(ONE_X, ONE_Y, (pygame.K_w, pygame.K_s))
two = Paddle(TWO_X, TWO_Y, (pygame.K_UP, pygame.K_DOWN))
ball = Ball()
snow = [[random.randrange(WIDTH), random.randrange(HEIGHT)] for _ in range(60)]
while True:
    pygame.event.pump()
    held = pygame.key.get_pressed()
    ball.flies |= held[pygame.K_SPACE]
    for flake in snow:
        flake[1] = (flake[1] + 1) % HEIGHT
    if ball.flies:
        ball.x, ball.y = ball.x + ball.dx, ball.y + ball.dy
    for paddle in (one, two):
        paddle.y += 7 * (held[paddle.keys[1]] - held[paddle.keys[0]])
        paddle.y = max(0, min(paddle.height - paddle.BAT_H, paddle.y))
        if paddle.box().colliderect(ball.x, ball.y, BALL_W, BALL_H):
            ball.dx = 7 if paddle is one else -7
    if not 0 < ball.y < ball.height - BALL_H:
        ball.dy = 5 if ball.y <= 0 else -5
    if not -BALL_W < ball.x < ball.width:
        ball = Ball()
    screen.fill("black")
    for box in (border, one.box(), two.box(), (ball.x, ball.y, BALL_W, BALL_H)):
        pygame.draw.rect(screen, "white", box)
    pygame.display.flip()
