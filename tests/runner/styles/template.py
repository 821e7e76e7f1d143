"""The bricks are in three lists, which were cut from one that never changes."""

import pygame

pygame.init()
win = pygame.display.set_mode((640, 640))
tick = pygame.time.Clock().tick


def play():
    bat = pygame.Rect(270, 610, 110, 10)
    ball = pygame.Rect(230, 400, 10, 10)
    vx, vy = 3, -4
    plan = [pygame.Rect(80 * c, 24 * r, 80, 24) for r in range(6) for c in range(8)]
    upper, middle, lower = plan[:16], plan[16:32], plan[32:]

    def smash(*bands):
        found = False
        for band in bands:
            for k in reversed(ball.collidelistall(band)):
                del band[k]
                found = True
        return found

    for _ in range(900):  # a timed round
        if pygame.event.get(pygame.QUIT):
            raise SystemExit
        bat.centerx = pygame.mouse.get_pos()[0]
        ball.x += vx
        if smash(upper, middle, lower) or ball.left < 0 or ball.right > 640:
            ball.x -= vx
            vx = -vx
        ball.y += vy
        if smash(upper, middle, lower) or ball.top < 0:
            ball.y -= vy
            vy = -vy
        if ball.colliderect(bat):
            vy = -abs(vy)
        if ball.top > 640:
            ball.center, vy = (230, 400), -4
        win.fill("black")
        for r in upper + middle + lower + [bat, ball]:
            pygame.draw.rect(win, "white", r)
        pygame.display.flip()
        tick(60)
    for _ in range(60):  # a pause between rounds
        pygame.event.pump()
        win.fill("black")
        pygame.display.flip()
        tick(60)


while True:
    play()
