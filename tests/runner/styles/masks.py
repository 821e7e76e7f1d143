"""The ball is made after the first frame, and tested by its mask. Each paddle has several names."""

import pygame

PADDLE_START = (20, 200)
PADDLE_WIDTH, PADDLE_HEIGHT = 12, 100


class Thing(pygame.sprite.Sprite):
    def __init__(self, place, size):
        super().__init__(everything)
        self.image = pygame.Surface(size, pygame.SRCALPHA)
        pygame.draw.rect(self.image, "white", (0, 0, *size))
        self.rect = self.image.get_rect(topleft=place)


pygame.init()
screen = pygame.display.set_mode((500, 400))
clock = pygame.time.Clock()
everything = pygame.sprite.Group()
left = Thing(PADDLE_START, (PADDLE_WIDTH, PADDLE_HEIGHT))
right = Thing((468, 200), (PADDLE_WIDTH, PADDLE_HEIGHT))
paddles = [left, right]
ball, vx, vy = None, 6, 4

while True:
    for event in pygame.event.get():
        if event.type == pygame.KEYDOWN:  # one step for each press
            left.rect.y += 20 * ((event.key == pygame.K_z) - (event.key == pygame.K_q))
            if event.key == pygame.K_SPACE and ball is None:
                ball = Thing((250, 200), (12, 12))
    if ball:
        ball.rect.move_ip(vx, vy)
        right.rect.centery += max(-5, min(5, ball.rect.centery - right.rect.centery))
        if ball.rect.top < 0 or ball.rect.bottom > 400:
            vy = 4 if ball.rect.top < 0 else -4
        for paddle in paddles:
            if pygame.sprite.collide_mask(ball, paddle):
                vx = 6 if paddle is left else -6
        if not -12 < ball.rect.x < 500:
            ball.rect.x = 250

    screen.fill("black")
    for y in range(0, 400, 30):
        pygame.draw.rect(screen, "gray", (246, y, 8, 16))
    everything.draw(screen)
    pygame.display.flip()
    clock.tick(60)
