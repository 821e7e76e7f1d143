"""A Rect is moved by steps that have fractions."""

import pygame


class Ball:
    def __init__(self):
        self.rect = pygame.Rect(150, 100, 12, 12)
        self.dx, self.dy = 4.6, 3.4

    def update(self, paddle):
        self.rect.x += self.dx
        self.rect.y += self.dy
        if self.rect.top < 0:
            self.dy = abs(self.dy)
        if self.rect.bottom > 240:
            self.dy = -abs(self.dy)
        if self.rect.right > 320:
            self.dx = -abs(self.dx)
        if self.rect.colliderect(paddle):
            self.dx = abs(self.dx)
        if self.rect.right < 0:
            self.rect.center, self.dx = (160, 120), 4.6


screen = pygame.display.set_mode((320, 240))
clock = pygame.time.Clock()
paddle, ball = pygame.Rect(20, 90, 12, 60), Ball()
while not pygame.event.get(pygame.QUIT):
    paddle.centery = pygame.mouse.get_pos()[1]
    ball.update(paddle)
    screen.fill("black")
    for box in (paddle, ball.rect):
        pygame.draw.rect(screen, "white", box)
    pygame.display.flip()
    clock.tick(60)
