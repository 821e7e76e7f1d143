import math
import random

import pygame

W, H = 700, 520


def away_from(rect, x, y):
    return x - max(rect.left, min(x, rect.right)), y - max(rect.top, min(y, rect.bottom))


class Ball:
    radius = 7

    def __init__(self):
        self.x = random.uniform(150, W - 150)
        self.y = random.uniform(260, 380)
        self.angle = -math.pi / 2 + random.choice([-1, 1]) * random.uniform(0.3, 0.8)
        self.speed = 8

    def touches(self, rect, x, y):
        return math.hypot(*away_from(rect, x, y)) < self.radius

    def creep(self, nearby):
        """Go one pixel, or smash whatever is in the way."""
        x, y = self.x + math.cos(self.angle), self.y + math.sin(self.angle)
        block = min(nearby, key=lambda b: math.hypot(*away_from(b, x, y)), default=None)
        if block and self.touches(block, x, y):
            out_x, out_y = away_from(block, x, y)
            self.angle = 2 * math.atan2(out_y, out_x) + math.pi - self.angle
            nearby.remove(block)
            blocks.remove(block)
        else:
            self.x, self.y = x, y

    def update(self):
        nearby = [block for block in blocks if math.dist(block.center, (self.x, self.y)) < 40]
        for _ in range(self.speed):
            self.creep(nearby)

        if self.x < self.radius and math.cos(self.angle) < 0:
            self.angle = math.pi - self.angle
        if self.x > W - self.radius and math.cos(self.angle) > 0:
            self.angle = math.pi - self.angle
        if self.y < self.radius and math.sin(self.angle) < 0:
            self.angle = -self.angle

        if self.touches(bat, self.x, self.y):
            # steep shots come back flat and flat ones steep, to keep it interesting
            steep = abs(math.sin(self.angle)) > 0.7
            slope = random.uniform(1.0, 1.2) if steep else random.uniform(0.15, 0.4)
            lean = math.copysign(slope, math.cos(self.angle))
            self.angle = -math.copysign(math.pi / 2 - lean, math.sin(self.angle))


pygame.init()
display = pygame.display.set_mode((W, H))
fps = pygame.time.Clock()
bat = pygame.Rect(W // 2 - 80, H - 40, 160, 10)
blocks = [pygame.Rect(x, y, 33, 18) for y in range(40, 230, 40) for x in range(1, W, 35)]
balls = []

while all(event.type != pygame.QUIT for event in pygame.event.get()):
    pressed = pygame.key.get_pressed()
    bat.x += 11 * (pressed[pygame.K_RIGHT] - pressed[pygame.K_LEFT])
    bat.clamp_ip(display.get_rect())

    if not balls:
        balls = [Ball() for _ in range(3)]
    for ball in balls:
        ball.update()
    balls = [ball for ball in balls if ball.y < H + 20]

    display.fill((20, 25, 35))
    for block in blocks:
        pygame.draw.rect(display, (60, block.y + 40, 220), block)
    pygame.draw.rect(display, (230, 230, 230), bat)
    for ball in balls:
        pygame.draw.circle(display, (255, 210, 80), (ball.x, ball.y), ball.radius)
    pygame.display.flip()
    fps.tick(60)
