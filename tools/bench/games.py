"""Variants of the example game, and a turtle game, that are heavy in one way each."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
EXAMPLE = (ROOT / "examples/breakout.py").read_text("utf-8")
TURTLE = (ROOT / "tests/runner/games/turtle_breakout.py").read_text("utf-8")


def _edited(*pairs: tuple[str, str]) -> str:
    text = EXAMPLE
    for old, new in pairs:
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    return text


MANY_BRICKS = _edited(
    ("480, 360", "1200, 520"),
    ("30 + 110 * x, 40 + 50 * y, 80, 26", "15 * x, 40 + 16 * y, 14, 15"),
    ("x in range(4) for y in range(3)", "x in range(80) for y in range(25)"),
    ("200, 330, 80, 10", "200, 500, 80, 10"),
    ("234, 298", "234, 470"),
    ("Vector2(3, -4)", "Vector2(7, -9)"),
    ("312), -4", "484), -9"),
    ("brick.y // 50], brick, border_radius=6", "brick.y % 3], brick"),
)
PARTICLES = _edited(
    ("import pygame\n", "import random\n\nimport pygame\n"),
    (
        "def main() -> None:\n",
        """class Spark:
    def __init__(self):
        self.x, self.y = random.uniform(0, 480), random.uniform(0, 360)
        self.vx, self.vy = random.uniform(-2, 2), random.uniform(-2, 2)

    def move(self):
        self.x, self.y = (self.x + self.vx) % 480, (self.y + self.vy) % 360

    def draw(self, screen):
        pygame.draw.circle(screen, (90, 90, 90), (self.x, self.y), 2)


def main() -> None:
    sparks = [Spark() for _ in range(5000)]
""",
    ),
    (
        "        for brick in bricks:\n",
        """        for spark in sparks:
            spark.move()
            spark.draw(screen)
        for brick in bricks:
""",
    ),
)
MANY_BALLS = """
import random

import pygame


class Ball:
    def __init__(self):
        self.rect = pygame.Rect(random.randrange(20, 600), random.randrange(250, 400), 8, 8)
        self.dx, self.dy = random.choice((-4, -3, 3, 4)), random.choice((-4, -3))


screen, clock = pygame.display.set_mode((640, 480)), pygame.time.Clock()
paddle, balls = pygame.Rect(280, 460, 120, 10), [Ball() for _ in range(50)]
bricks = []
while not any(event.type == pygame.QUIT for event in pygame.event.get()):
    if not bricks:
        bricks = [pygame.Rect(40 * x, 40 + 20 * y, 38, 18) for x in range(16) for y in range(6)]
    paddle.centerx = pygame.mouse.get_pos()[0]
    screen.fill("black")
    for ball in balls:
        ball.rect.move_ip(ball.dx, ball.dy)
        if ball.rect.left < 0 or ball.rect.right > 640:
            ball.dx = abs(ball.dx) if ball.rect.left < 0 else -abs(ball.dx)
        if ball.rect.top < 0 or ball.rect.colliderect(paddle):
            ball.dy = abs(ball.dy) if ball.rect.top < 0 else -abs(ball.dy)
        if (struck := ball.rect.collidelist(bricks)) >= 0:
            del bricks[struck]
            ball.dy = -ball.dy
        if ball.rect.top > 480:
            ball.rect.midbottom, ball.dy = (paddle.centerx, 440), -abs(ball.dy)
        pygame.draw.rect(screen, "white", ball.rect)
    for rect in (paddle, *bricks):
        pygame.draw.rect(screen, "orange", rect)
    pygame.display.flip()
    clock.tick(60)
"""


FIXED_EXAMPLE = EXAMPLE.replace(
    "    velocity.y = -velocity.y\n",
    "    before = ball.move(-velocity)\n"
    "    velocity[int(before.right > brick.left and before.left < brick.right)] *= -1\n",
)
