"""A direction apart from a speed, and no limit to a frame. The paddle has no direction test."""

import pygame

screen = pygame.display.set_mode((320, 240))
clock = pygame.time.Clock()
paddle, ball = pygame.FRect(20, 90, 16, 60), pygame.FRect(150, 100, 12, 12)
direction, speed = pygame.Vector2(0.8, 0.6), 300

while not pygame.event.get(pygame.QUIT):
    dt = clock.tick(60) / 1000
    keys = pygame.key.get_pressed()
    paddle.y += 400 * dt * (keys[pygame.K_DOWN] - keys[pygame.K_UP])
    paddle.clamp_ip(screen.get_rect())
    ball.x += direction.x * speed * dt
    ball.y += direction.y * speed * dt
    if ball.top < 0:
        ball.top, direction.y = 0, abs(direction.y)
    if ball.bottom > 240:
        ball.bottom, direction.y = 240, -abs(direction.y)
    if ball.right > 320:
        ball.right, direction.x = 320, -abs(direction.x)
    if ball.colliderect(paddle):
        direction.x *= -1
    if ball.right < 0:
        ball.center, direction.x = (160, 120), 0.8
    screen.fill("black")
    for box in (paddle, ball):
        pygame.draw.rect(screen, "white", box)
    pygame.display.flip()
