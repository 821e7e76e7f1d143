"""Flags say which way the ball goes. The bat moves on two axes, and one thing never breaks."""

import pygame
from pygame import Rect


class Brick:
    def __init__(self, rect, strength):
        self.rect, self.a, self.b = rect, strength, False


pygame.init()
screen = pygame.display.set_mode((400, 400))
clock = pygame.time.Clock()
ball, going_right, going_down, speed = Rect(200, 250, 10, 10), True, False, 5
bat, bumper, logo = Rect(0, 360, 60, 50), Rect(40, 180, 50, 30), Rect(300, 180, 50, 30)
bricks = [Brick(Rect(5 + 66 * n, 35, 60, 20), 1 + n % 3) for n in range(6)]


def strike():
    for brick in bricks:
        if not brick.b and ball.colliderect(brick.rect):
            brick.a -= 1
            brick.b = brick.a == 0
            return True
    return ball.colliderect(bumper) or ball.left < 0 or ball.right > 400 or ball.top < 33


while True:
    pygame.event.get()
    keys = pygame.key.get_pressed()
    bat.x += 8 * (keys[pygame.K_RIGHTBRACKET] - keys[pygame.K_LEFTBRACKET])
    bat.y += 3 * (keys[pygame.K_PAGEDOWN] - keys[pygame.K_PAGEUP])
    bat.clamp_ip((0, 300, 400, 120))
    before = ball.copy()
    ball.x += speed if going_right is True else -speed
    if strike():
        ball.x, going_right = before.x, not going_right
    ball.y += speed if going_down else -speed
    if strike():
        ball.y, going_down = before.y, not going_down
    if ball.colliderect(bat):
        going_down = False
    if ball.top > 400:
        ball.y, going_down = 250, False
    screen.fill("black")
    for rect in (logo, bumper, bat, ball, *(brick.rect for brick in bricks)):
        pygame.draw.rect(screen, "white", rect)
    pygame.display.flip()
    clock.tick(60)
