"""The ball is a sprite in a group, and it keeps a note of where it started."""

import math

import pygame

screen = pygame.display.set_mode((400, 360))
clock = pygame.time.Clock()


class Block(pygame.sprite.Sprite):
    def __init__(self, *rect):
        super().__init__()
        self.rect = pygame.Rect(rect)
        self.image = pygame.Surface(self.rect.size)


class Ball(Block):
    def __init__(self):
        self.starting_pos = (200, 220)
        super().__init__(*self.starting_pos, 10, 10)
        self.x, self.y = self.starting_pos
        self.direction = 35

    def update(self):
        self.x += 5 * math.sin(math.radians(self.direction))
        self.y -= 5 * math.cos(math.radians(self.direction))
        self.rect.topleft = self.x, self.y
        if not 0 < self.x < 390:
            self.x, self.direction = max(1, min(self.x, 389)), -self.direction % 360
        if self.y < 0:
            self.y = 1
            self.bounce()

    def bounce(self):
        self.direction = (180 - self.direction) % 360


ball, paddle = Ball(), Block(160, 330, 80, 12)
bricks = pygame.sprite.Group(Block(5 + 50 * (n % 8), 40 + 25 * (n // 8), 45, 20) for n in range(16))
sprites = pygame.sprite.Group(ball, paddle, bricks)
while not pygame.event.get(pygame.QUIT):
    keys = pygame.key.get_pressed()
    paddle.rect.x += 6 * (keys[pygame.K_RIGHT] - keys[pygame.K_LEFT])
    ball.update()
    if ball.rect.colliderect(paddle.rect):
        ball.y = paddle.rect.top - 11
        ball.bounce()
    if pygame.sprite.spritecollide(ball, bricks, True):
        ball.bounce()
    if ball.y > 360:
        ball.kill()
        sprites.add(ball := Ball())
    screen.fill("white")
    sprites.draw(screen)
    pygame.display.flip()
    clock.tick(60)
