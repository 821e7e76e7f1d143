"""Shots aimed where bugs live. Shot number n depends on the seed and on n alone."""

import math
from dataclasses import dataclass
from functools import cached_property
from random import Random

from carom.errors import CaromError
from carom.geometry import Vec
from carom.scene import Ball, Block, Scene
from carom.solvers.contacts import past_wall, sunk_in

LAYOUTS = ("brick", "seam", "stack", "inner corner", "gap", "thin wall", "paddle", "moving paddle")
AIMS = ("corner", "corner", "face", "exact touch", "graze")
SPEEDS = {(1.5, 4.0): 2, (4.0, 12.0): 5, (12.0, 30.0): 2, (30.0, 80.0): 1}
"""Ranges in pixels a frame, and how often each is drawn."""
_MOST_FRAMES = 48


@dataclass(frozen=True)
class AimedShots:
    """Without a `source`, each shot brings its own few blocks and its own ball."""

    seed: int
    source: Scene | None = None
    speeds: tuple[float, float] | None = None

    @staticmethod
    def into(source: Scene, seed: int, speeds: tuple[float, float] | None = None) -> "AimedShots":
        moving = [speed for ball in source.balls if (speed := ball.velocity.length)]
        if not source.all_blocks:
            raise CaromError("this scene has no block or wall to shoot at")
        if not (moving or speeds):
            raise CaromError("no ball in this scene moves, so there is no speed to shoot at")
        return AimedShots(seed, source, speeds or (min(moving), max(moving)))

    def __getitem__(self, number: int) -> Scene:
        random = Random(f"{self.seed} {number}")
        for _ in range(50):
            scene = self.source or _layout(random)
            ball = self._aim(random, scene)
            walls = scene.arena.index.blocks if scene.arena else ()
            if not sunk_in(ball, scene.all_blocks) and all(
                past_wall(ball.position, w) < 0 for w in walls
            ):
                break
        # Long enough to get there, to pass right through, and to be seen going on.
        across = (2 * ball.width + 40) / ball.velocity.length
        return scene.replace(balls=(ball,), frames=min(_MOST_FRAMES, 6 + math.ceil(across)))

    @cached_property
    def _targets(self) -> list[Block]:
        return list(self.source.all_blocks) if self.source else []

    def _aim(self, random: Random, scene: Scene) -> Ball:
        ball, block = random.choice(scene.balls), random.choice(self._targets or scene.blocks)
        rect = scene.arena.rect if block.wall and scene.arena else block.rect
        face = random.choice(rect.faces())
        n = -face.normal if block.wall else face.normal
        along, aim = (face.end - face.start).unit(), random.choice(AIMS)
        whole = aim == "exact touch" or random.random() < 0.5

        if aim in ("corner", "graze"):
            place = random.choice((face.start, face.end)) + along * (
                random.uniform(-1.1, 1.1) * ball.radius
            )
        else:
            place = face.start + (face.end - face.start) * random.random()
        off_normal = random.choice((-1, 1)) * (
            random.uniform(78, 90) if aim == "graze" else random.uniform(0, 75)
        )
        velocity = self._velocity(random, ball, (-n).angle + off_normal, whole)
        frames_away = random.randint(1, 2) + (0 if aim == "exact touch" else random.random())
        start = place + ball.reach(n) - (velocity - block.velocity) * frames_away
        if whole:  # but an exact touch stays exact
            start = Vec(
                *(
                    c if aim == "exact touch" and way else round(c)
                    for c, way in zip(start, n, strict=True)
                )
            )
        return ball.at(start).going(velocity)

    def _velocity(self, random: Random, ball: Ball, angle: float, whole: bool) -> Vec:
        low, high = self.speeds or random.choices(list(SPEEDS), list(SPEEDS.values()))[0]
        velocity = Vec.polar(random.uniform(low, high), angle)
        if not whole:
            return velocity
        rounded = Vec(float(round(velocity.x)), float(round(velocity.y)))
        if rounded.length and (self.speeds is None or low <= rounded.length <= high):
            return rounded
        # The scene's own velocity, mirrored to point this way, is what its game really meets.
        mirrored = Vec(math.copysign(ball.vx, velocity.x), math.copysign(ball.vy, velocity.y))
        return mirrored if low <= mirrored.length <= high else velocity


def _layout(random: Random) -> Scene:
    radius = float(random.choice((4, 5, 6, 8, 8, 10)))
    ball = Ball(0, 0, 0, 0, 2 * radius, 2 * radius, "round" if random.random() < 0.7 else "box")
    w, h = float(random.choice((32, 40, 64, 80))), float(random.choice((16, 20, 24, 32)))
    layout = random.choice(LAYOUTS)
    if layout.endswith("paddle"):
        slide = random.choice((-1, 1)) * random.randint(2, 14) if layout == "moving paddle" else 0
        return Scene(
            (ball,), (Block("paddle", 100.0, 100.0, 80.0, 12.0, vx=float(slide), paddle=True),)
        )
    gap = round(ball.width * random.uniform(0.3, 1.6))
    layouts: dict[str, list[tuple[float, float, float, float]]] = {
        "brick": [(0, 0, w, h)],
        "seam": [(0, 0, w, h), (w, 0, w, h)],
        "stack": [(0, 0, w, h), (0, h, w, h)],
        "inner corner": [(0, h, w, h), (w, 0, w, h), (w, h, w, h)],
        "gap": [(0, 0, w, h), (w + gap, 0, w, h)],
        "thin wall": [(0, 0, float(random.choice((2, 4, 10))), 100.0)],
    }
    rects = layouts[layout]
    random.shuffle(rects)
    health = random.choice((1, 1, None))
    blocks = (
        Block("abc"[n], 100.0 + x, 100.0 + y, wide, high, health=health)
        for n, (x, y, wide, high) in enumerate(rects)
    )
    return Scene((ball,), tuple(blocks))
