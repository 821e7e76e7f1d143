"""A correct pygame game with slanted walls, and the edits that give it other shapes or a fault."""

from pathlib import Path

_GAME = """\
import pygame
from pygame import Vector2 as V

W, H, R = 400, 320, 6
screen = pygame.display.set_mode((W, H))
walls = [(V(0, 90), V(120, 0)), (V(280, 0), V(W, 90))]
bricks = []
paddle = pygame.Rect(150, 290, 100, 20)
gravity = 0


class Ball:
    def __init__(self, x, y, vx, vy):
        self.pos, self.vel = V(x, y), V(vx, vy)


class Brick:
    def __init__(self, x, y):
        self.centre, self.angle = V(x, y), 25

    def nearest(self, point):
        x, y = (point - self.centre).rotate(-self.angle)
        return self.centre + V(max(-25, min(25, x)), max(-9, min(9, y))).rotate(self.angle)

    def draw(self):
        corners = (V(-25, -9), V(25, -9), V(25, 9), V(-25, 9))
        pygame.draw.polygon(screen, "red", [self.centre + c.rotate(self.angle) for c in corners])


def on_segment(point, a, b):
    return a + (b - a) * max(0, min(1, (point - a).dot(b - a) / (b - a).length_squared()))


def bounce(ball, nearest, reach):
    away = ball.pos - nearest
    if not 0 < away.length() < reach:
        return False
    normal = away.normalize()
    if ball.vel.dot(normal) < 0:
        ball.vel -= 2 * ball.vel.dot(normal) * normal
    return True


def at_walls(ball):
    for a, b in walls:
        bounce(ball, on_segment(ball.pos, a, b), R)


def at_paddle(ball):
    a, b = V(paddle.left + 10, paddle.centery), V(paddle.right - 10, paddle.centery)
    away = ball.pos - on_segment(ball.pos, a, b)
    if 0 < away.length() < R + 10:
        ball.pos += away.normalize() * (R + 10) - away
        if ball.vel.dot(away) < 0:
            ball.vel.reflect_ip(away)


def meet(one, other):
    apart = one.pos - other.pos
    if 0 < apart.length() < 2 * R:
        closing = (one.vel - other.vel).dot(apart.normalize())
        if closing < 0:
            one.vel -= apart.normalize() * closing
            other.vel += apart.normalize() * closing


balls = [Ball(200, 230, 2.3, -3.1)]
while not pygame.event.get(pygame.QUIT):
    keys = pygame.key.get_pressed()
    paddle.x += 5 * (keys[pygame.K_RIGHT] - keys[pygame.K_LEFT])
    paddle.clamp_ip(screen.get_rect())
    for ball in balls:
        ball.vel.y += gravity
        ball.pos += ball.vel
        if ball.pos.x < R:
            ball.vel.x = abs(ball.vel.x)
        if ball.pos.x > W - R:
            ball.vel.x = -abs(ball.vel.x)
        if ball.pos.y < R:
            ball.vel.y = abs(ball.vel.y)
        at_walls(ball)
        at_paddle(ball)
        for brick in bricks:
            if bounce(ball, brick.nearest(ball.pos), R):
                bricks.remove(brick)
                break
        if ball.pos.y > H + R:
            ball.pos, ball.vel = V(200, 230), V(2.3, -3.1)
    if len(balls) > 1:
        meet(*balls)
    screen.fill("black")
    pygame.draw.line(screen, "gray30", (40, 200), (360, 140))
    for a, b in walls:
        pygame.draw.line(screen, "white", a, b, 2)
    for brick in bricks:
        brick.draw()
    pygame.draw.rect(screen, "white", paddle, border_radius=10)
    for ball in balls:
        pygame.draw.circle(screen, "white", ball.pos, R)
    pygame.display.flip()
"""

REFLECTION = "ball.vel -= 2 * ball.vel.dot(normal) * normal"
NORMAL = "normal = away.normalize()"
BRICKS = (
    "balls = [",
    "bricks = [Brick(x, y) for x in (120, 200, 280) for y in (70, 120)]\nballs = [",
)
TWO_BALLS = "2.3, -3.1)]", "2.3, -3.1), Ball(90, 180, 3.2, 2.1)]"
GRAVITY = "gravity = 0", "gravity = 0.02"
CLINGING = "if closing < 0:", "if True:"


def write_game(*edits):
    """Write game.py, with each (old text, new text) applied."""
    text = _GAME
    for old, new in edits:
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    Path("game.py").write_text(text, encoding="utf-8")
