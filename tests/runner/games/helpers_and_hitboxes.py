import pygame

pygame.init()
screen = pygame.display.set_mode((400, 300))
clock = pygame.time.Clock()
RADIUS = 9


class Ball:
    def __init__(self):
        self.x, self.y, self.dx, self.dy = 200.0, 200.0, 3.1, -4.0

    def bounce_x(self):
        self.dx = -self.dx

    def bounce_y(self):
        self.dy = -self.dy


def touches(box):
    return box.left < ball.x < box.right and box.top < ball.y < box.bottom


def break_one():
    for brick in bricks:
        if touches(brick):
            bricks.remove(brick)
            return True
    return False


ball = Ball()
paddle = pygame.Rect(160, 250, 80, 24)
bricks = [pygame.Rect(40 + 110 * c, 40 + 60 * r, 50, 26) for r in range(2) for c in range(3)]
running = True
while running:
    running = not pygame.event.get(pygame.QUIT)
    paddle.centerx = pygame.mouse.get_pos()[0]
    ball.x += ball.dx
    if break_one():
        ball.bounce_x()
    ball.y += ball.dy
    if break_one():
        ball.bounce_y()
    if (ball.x < RADIUS and ball.dx < 0) or (ball.x > 400 - RADIUS and ball.dx > 0):
        ball.bounce_x()
    if ball.y < RADIUS and ball.dy < 0:
        ball.bounce_y()
    if paddle.inflate(2 * RADIUS, 2 * RADIUS).collidepoint(ball.x, ball.y):
        ball.bounce_y()
    if ball.y > 320:
        ball.x, ball.y, ball.dy = 200.0, 200.0, -4.0
    screen.fill("black")
    for box in [*bricks, paddle]:
        pygame.draw.rect(screen, "white", box)
    pygame.draw.circle(screen, "red", (ball.x, ball.y), RADIUS)
    pygame.display.flip()
    clock.tick(60)
