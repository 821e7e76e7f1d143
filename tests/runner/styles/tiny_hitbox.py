"""The paddle is drawn 16 by 80, and tested as 1 by 1."""

import random

import pygame

random.seed(9)
pygame.init()
W, H = 480, 360
PADDLE_W, PADDLE_H, RADIUS = 16, 80, 9
screen = pygame.display.set_mode((W, H))
clock = pygame.time.Clock()
picture = pygame.Surface((PADDLE_W, PADDLE_H))
picture.fill("white")


class Paddle:
    def __init__(self, x):
        self.x, self.y = x, H / 2
        self.width, self.height = 1, 1

    def reaches(self, ball):
        return (
            abs(ball.x - self.x) < self.width / 2 + RADIUS
            and abs(ball.y - self.y) < self.height / 2 + RADIUS
        )


class Ball:
    def __init__(self):
        self.x, self.y = W / 2, H / 2
        self.vx, self.vy = 7, random.uniform(-4, 4)


paddle, ball = Paddle(30), Ball()
while not pygame.event.get(pygame.QUIT):
    keys = pygame.key.get_pressed()
    paddle.y += 6 * (keys[pygame.K_DOWN] - keys[pygame.K_UP])
    paddle.y = max(PADDLE_H / 2, min(H - PADDLE_H / 2, paddle.y))
    ball.x += ball.vx
    ball.y += ball.vy
    if (ball.y < RADIUS and ball.vy < 0) or (ball.y > H - RADIUS and ball.vy > 0):
        ball.vy = -ball.vy
    if ball.x > W - RADIUS and ball.vx > 0:
        ball.vx = -ball.vx
    if ball.vx < 0 and paddle.reaches(ball):
        ball.vx = -ball.vx
    if ball.x < -RADIUS:
        ball = Ball()
    screen.fill("black")
    screen.blit(picture, (paddle.x - PADDLE_W / 2, paddle.y - PADDLE_H / 2))
    pygame.draw.circle(screen, "white", (ball.x, ball.y), RADIUS)
    pygame.display.flip()
    clock.tick(60)
