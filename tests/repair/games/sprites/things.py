import pygame


class Block(pygame.sprite.Sprite):
    def __init__(self, x, y, width, height):
        super().__init__()
        self.image = pygame.Surface((width, height))
        self.image.fill("white")
        self.rect = pygame.FRect(x, y, width, height)


class Ball(Block):
    def __init__(self):
        super().__init__(150, 220, 12, 12)
        self.dx, self.dy, self.hits = 3.3, -4.2, 0
        self.blip = pygame.mixer.Sound(buffer=bytes(4000))

    def bounce(self):
        self.dy *= -1
        self.hits += 1
        self.blip.play()

    def update(self):
        self.rect.move_ip(self.dx, self.dy)
        if self.rect.left < 0 or self.rect.right > 320:
            self.dx = abs(self.dx) if self.rect.left < 0 else -abs(self.dx)
        if self.rect.top < 0:
            self.dy = abs(self.dy)
        if self.rect.top > 300:
            self.rect.topleft, self.dy = (150, 220), -4.2
