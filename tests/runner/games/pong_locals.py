"""Two-player Pong. W/S on the left, Up/Down on the right."""

import random

import pygame

SIZE = (800, 500)
WHITE = (240, 240, 240)


class Paddle:
    def __init__(self, x, up, down):
        self.rect = pygame.Rect(x, 200, 5, 100)
        self.controls = {up: -9, down: 9}
        self.speed = 0
        self.score = 0

    def handle(self, event):
        if event.type == pygame.KEYDOWN:
            self.speed += self.controls.get(event.key, 0)
        elif event.type == pygame.KEYUP:
            self.speed -= self.controls.get(event.key, 0)

    def move(self):
        self.rect.y = max(0, min(SIZE[1] - self.rect.height, self.rect.y + self.speed))


class Ball:
    def __init__(self):
        self.rect = pygame.Rect(0, 0, 8, 8)
        self.serve(1)

    def serve(self, way):
        self.rect.center = (SIZE[0] // 2 + random.randint(-20, 20), SIZE[1] // 2)
        self.vx = way * random.randint(12, 15)
        self.vy = random.choice([-4, -3, 3, 4])

    def move(self, left, right):
        self.rect.move_ip(self.vx, self.vy)
        target = left if self.vx < 0 else right
        if self.rect.colliderect(target.rect):
            if target is left:
                self.rect.left = left.rect.right
            else:
                self.rect.right = right.rect.left
            pace = min(abs(self.vx) + 1, 20)
            self.vx = pace if target is left else -pace
        if (self.rect.top <= 0 and self.vy < 0) or (self.rect.bottom >= SIZE[1] and self.vy > 0):
            self.vy = -self.vy


def main():
    pygame.init()
    window = pygame.display.set_mode(SIZE)
    font = pygame.font.Font(None, 64)
    clock = pygame.time.Clock()
    left = Paddle(40, pygame.K_w, pygame.K_s)
    right = Paddle(SIZE[0] - 45, pygame.K_UP, pygame.K_DOWN)
    ball = Ball()

    while True:
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                return
            left.handle(event)
            right.handle(event)
        left.move()
        right.move()
        ball.move(left, right)
        if ball.rect.right < 0:
            right.score += 1
            ball.serve(1)
        elif ball.rect.left > SIZE[0]:
            left.score += 1
            ball.serve(-1)

        window.fill((0, 0, 0))
        for y in range(10, SIZE[1], 40):
            pygame.draw.rect(window, (90, 90, 90), (SIZE[0] // 2 - 2, y, 4, 20))
        window.blit(font.render(str(left.score), True, WHITE), (300, 20))
        window.blit(font.render(str(right.score), True, WHITE), (470, 20))
        for thing in (left, right, ball):
            pygame.draw.rect(window, WHITE, thing.rect)
        pygame.display.flip()
        clock.tick(60)


if __name__ == "__main__":
    main()
