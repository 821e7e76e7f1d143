"""Places are centres. One line draws all boxes, and the ball is drawn round but tested square."""

import random

import pygame

pygame.init()
screen = pygame.display.set_mode((600, 480))
clock = pygame.time.Clock()
ball, velocity = complex(300, 300), complex(5, -7)
paddle = {"x": 300, "y": 450, "w": 110, "h": 14}
bricks = [
    {"x": 30 + 60 * c, "y": 60 + 50 * r, "w": 30, "h": 20} for c in range(10) for r in range(4)
]


def touches(box):
    across, down = abs(ball.real - box["x"]), abs(ball.imag - box["y"])
    return across < box["w"] / 2 + 12 and down < box["h"] / 2 + 12


while True:
    pygame.event.get()
    keys = pygame.key.get_pressed()
    paddle["x"] += 9 * (keys[pygame.K_PERIOD] - keys[pygame.K_COMMA])
    for step in (velocity.real, velocity.imag * 1j):
        ball += step
        struck = list(filter(touches, bricks))
        for brick in struck:
            brick["x"] = 3000
        if struck or not 12 <= ball.real <= 588 or ball.imag < 12:
            ball, velocity = ball - step, velocity - 2 * step
    if velocity.imag > 0 and touches(paddle):
        velocity = complex(random.choice((-5, -4, 4, 5)), -7)
    if ball.imag > 492:
        ball, velocity = complex(300, 300), complex(5, -7)

    screen.fill("black")
    for box in [*bricks, paddle]:
        corner = box["x"] - box["w"] / 2, box["y"] - box["h"] / 2
        pygame.draw.rect(screen, "white", (*corner, box["w"], box["h"]))
    pygame.draw.circle(screen, "white", (ball.real, ball.imag), 12)
    pygame.display.flip()
    clock.tick(60)
