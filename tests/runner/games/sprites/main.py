import pygame
from things import HEIGHT, WIDTH, Ball, Brick, Player

LEVEL = ["2.1.2.1.2.1.2", "1.2.1.2.1.2.1", "1.1.3.1.3.1.1", "2.1.1.2.1.1.2", "1.2.1.1.1.2.1"]


class Game:
    def __init__(self):
        pygame.init()
        self.screen = pygame.display.set_mode((WIDTH, HEIGHT))
        self.clock = pygame.time.Clock()
        self.all_sprites = pygame.sprite.Group()
        self.bricks = pygame.sprite.Group()
        self.power_ups = pygame.sprite.Group()
        self.player = Player(self.all_sprites)
        for row, line in enumerate(LEVEL):
            for col, char in enumerate(line):
                if char != ".":
                    Brick(self, (56 + col * 44, 70 + row * 32), int(char))
        self.ball = Ball(self)

    def run(self):
        while True:
            dt = min(self.clock.tick(60) / 1000, 0.03)
            for event in pygame.event.get():
                if event.type == pygame.QUIT:
                    return
                if event.type == pygame.KEYDOWN and event.key == pygame.K_SPACE:
                    self.ball.active = True

            self.all_sprites.update(dt)
            for _ in pygame.sprite.spritecollide(self.player, self.power_ups, True):
                self.player.speed += 20

            self.screen.fill("gray10")
            self.all_sprites.draw(self.screen)
            pygame.display.update()


if __name__ == "__main__":
    Game().run()
    pygame.quit()
