"""Sprites in two files. `bounce` serves the paddle too, and it sounds and speeds up."""

import pygame
from things import Ball, Block

pygame.init()
screen = pygame.display.set_mode((320, 300))
clock = pygame.time.Clock()
paddle, ball = Block(120, 270, 80, 10), Ball()
bricks = pygame.sprite.Group(
    Block(30 + 100 * c, 40 + 70 * r, 50, 30) for r in range(2) for c in range(3)
)
score = 0
while not pygame.event.get(pygame.QUIT):
    paddle.rect.centerx = pygame.mouse.get_pos()[0]
    ball.update()
    if pygame.sprite.collide_rect(ball, paddle) and ball.dy > 0:
        ball.bounce()
    for brick in pygame.sprite.spritecollide(ball, bricks, False):
        brick.kill()
        ball.bounce()
        score += 10
    screen.fill("black")
    pygame.sprite.Group(bricks, paddle, ball).draw(screen)
    pygame.display.flip()
    clock.tick(60)
