from random import random, uniform

import pygame
from pygame import Vector2

WIDTH, HEIGHT = 640, 480


class Thing(pygame.sprite.Sprite):
    def __init__(self, groups, pos, size, color, direction=(0, 0), speed=0):
        super().__init__(groups)
        self.image = pygame.Surface(size)
        self.image.fill(color)
        self.rect = self.image.get_rect(center=pos)
        self.pos, self.direction, self.speed = Vector2(pos), Vector2(direction), speed

    def update(self, dt):
        self.pos += self.direction * self.speed * dt
        self.rect.center = round(self.pos.x), round(self.pos.y)
        if not -20 < self.pos.y < HEIGHT + 20:
            self.kill()


class Player(Thing):
    def __init__(self, groups):
        super().__init__(groups, (WIDTH / 2, HEIGHT - 24), (100, 14), "skyblue", speed=450)

    def update(self, dt):
        keys = pygame.key.get_pressed()
        self.direction.x = keys[pygame.K_RIGHT] - keys[pygame.K_LEFT]
        self.pos.x = max(50, min(WIDTH - 50, self.pos.x))
        super().update(dt)


class Brick(Thing):
    def __init__(self, game, pos, health):
        super().__init__([game.all_sprites, game.bricks], pos, (42, 30), (80 * health, 120, 60))
        self.game, self.health = game, health

    def damage(self):
        self.health -= 1
        self.image.fill((80 * self.health, 120, 60))
        if self.health == 0:
            self.kill()
            everything = self.game.all_sprites
            for _ in range(6):
                Thing(
                    everything, self.pos, (4, 4), "orange", (uniform(-1, 1), 1), uniform(200, 400)
                )
            if random() < 0.3:
                Thing([everything, self.game.power_ups], self.pos, (16, 16), "green", (0, 1), 140)


class Ball(Thing):
    def __init__(self, game):
        super().__init__(game.all_sprites, (WIDTH / 2, HEIGHT - 38), (12, 12), "white", speed=380)
        self.game, self.active, self.direction = game, False, Vector2(0.6, -0.8)

    def strike(self, step):
        box = self.image.get_rect(center=[round(n) for n in self.pos + step])
        hits = [brick for brick in self.game.bricks if brick.rect.colliderect(box)]
        for brick in hits:
            brick.damage()
        if not hits:
            self.pos += step
        return hits

    def update(self, dt):
        player = self.game.player
        if self.active:
            step = self.direction * self.speed * dt
            if self.strike(Vector2(step.x, 0)):
                self.direction.y = -self.direction.y
            if self.strike(Vector2(0, step.y)):
                self.direction.y *= -1
        else:
            self.pos.update(player.rect.centerx, player.rect.top - 7)
        self.rect.center = round(self.pos.x), round(self.pos.y)
        if self.rect.left < 0 or self.rect.right > WIDTH:
            self.direction.x = 0.6 if self.rect.left < 0 else -0.6
        if self.rect.top < 0:
            self.direction.y = 0.8
        if self.rect.colliderect(player.rect):
            self.direction.y = -0.8
        if self.rect.top > HEIGHT:
            self.active, self.direction.y = False, -0.8
