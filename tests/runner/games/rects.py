import pygame

WIDTH, HEIGHT = 640, 480
COLORS = ["red", "orange", "yellow", "green", "cyan", "violet"]

pygame.init()
screen = pygame.display.set_mode((WIDTH, HEIGHT))
pygame.display.set_caption("Brick Breaker")
clock = pygame.time.Clock()

paddle = pygame.Rect(270, 450, 100, 12)
ball = pygame.Rect(314, 300, 12, 12)
dx, dy = 5, -4

bricks = []
for row in range(6):
    for col in range(8):
        bricks.append(pygame.Rect(28 + col * 78, 50 + row * 30, 38, 28))

running = True
while running:
    for event in pygame.event.get():
        if event.type == pygame.QUIT:
            running = False

    keys = pygame.key.get_pressed()
    if keys[pygame.K_LEFT]:
        paddle.x -= 8
    if keys[pygame.K_RIGHT]:
        paddle.x += 8
    paddle.clamp_ip(screen.get_rect())

    ball.x += dx
    ball.y += dy

    # bricks
    hits = ball.collidelistall(bricks)
    if hits:
        dy = -dy
        for i in reversed(hits):
            del bricks[i]

    # walls
    if ball.left <= 0:
        dx = abs(dx)
    if ball.right >= WIDTH:
        dx = -abs(dx)
    if ball.top <= 0:
        dy = abs(dy)
    if ball.top > HEIGHT:
        ball.topleft = (314, 300)
        dx, dy = 5, -4

    # paddle
    if ball.colliderect(paddle) and dy > 0:
        dy = -abs(dy)

    screen.fill("black")
    for brick in bricks:
        pygame.draw.rect(screen, COLORS[(brick.y - 50) // 30], brick)
    pygame.draw.rect(screen, "white", paddle)
    pygame.draw.ellipse(screen, "white", ball)
    pygame.display.flip()
    clock.tick(60)

pygame.quit()
