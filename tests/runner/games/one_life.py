"""Breakout with one life. Needs pygame-ce, for FRect."""

import sys
import time

import pygame

AREA = pygame.Rect(0, 0, 640, 520)


def rebound(before, obstacle, velocity):
    """The velocity of a ball that was at `before`, and has now run into `obstacle`."""
    vx, vy = velocity
    if before.bottom > obstacle.top and before.top < obstacle.bottom:
        return vx, -vy
    return -vx, vy


def keep_inside(box, velocity):
    vx, vy = velocity
    if box.left < AREA.left:
        vx = abs(vx)
    if box.right > AREA.right:
        vx = -abs(vx)
    if box.top < AREA.top:
        vy = abs(vy)
    return vx, vy


pygame.init()
surface = pygame.display.set_mode(AREA.size)
player = pygame.FRect(260, 490, 120, 12)
puck = pygame.FRect(314, 380, 12, 12)
velocity = (190, -300)
targets = [pygame.FRect(1 + 40 * i, 50 + 36 * j, 38, 20) for j in range(5) for i in range(16)]
last = time.time()

while targets:
    now = time.time()
    dt = min(now - last, 0.025)
    last = now
    if any(event.type == pygame.QUIT for event in pygame.event.get()):
        sys.exit()
    held = pygame.key.get_pressed()
    player.x += (held[pygame.K_RIGHT] - held[pygame.K_LEFT]) * 480 * dt
    player.clamp_ip(AREA)

    before = puck.copy()
    puck.move_ip(velocity[0] * dt, velocity[1] * dt)
    hit = [target for target in targets if puck.colliderect(target)]
    if hit:
        velocity = rebound(before, hit[0], velocity)
        targets = [target for target in targets if target not in hit]
    velocity = keep_inside(puck, velocity)
    if puck.colliderect(player) and velocity[1] > 0:
        velocity = (velocity[0], -velocity[1])
    if puck.top > AREA.bottom:
        print(f"Missed, with {len(targets)} bricks left.")
        sys.exit()

    surface.fill("midnightblue")
    for target in targets:
        pygame.draw.rect(surface, "salmon", target)
    pygame.draw.rect(surface, "white", player)
    pygame.draw.rect(surface, "yellow", puck)
    pygame.display.flip()
    time.sleep(1 / 60)

print("You win!")
