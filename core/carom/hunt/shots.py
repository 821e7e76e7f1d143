"""Shots aimed where bugs live. Shot number n depends on the seed and on n alone."""

import math
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import NamedTuple, Protocol

from carom.errors import CaromError
from carom.geometry import Vec
from carom.hunt.court import Court, walls_of
from carom.scene import Ball, Block, Scene
from carom.scene.parts import index_walls
from carom.solvers.contacts import past_wall, sunk_in
from carom.tolerances import TOLERANCES

LAYOUTS = ("brick", "seam", "stack", "inner corner", "gap", "thin wall", "paddle", "moving paddle")
AIMS = ("corner", "corner", "face", "exact touch", "graze")
SPEEDS = {(1.5, 4.0): 2, (4.0, 12.0): 5, (12.0, 30.0): 2, (30.0, 80.0): 1}
"""Ranges in pixels a frame, and how often each is drawn."""
_MOST_FRAMES = 48
_SLOWEST_ARC = 0.25


class Shot(NamedTuple):
    """A scene with one ball, and what a smaller scene must keep of it."""

    scene: Scene
    speeds: tuple[float, float] | None = None
    walls: frozenset[str] = frozenset()
    court: Court | None = None
    is_in_a_level: bool = True
    """The blocks are the user's, so a solver may have their places and sizes written into it."""
    is_flight: bool = False
    """It runs on beyond the scene's frames, to see if the ball ever comes back."""
    long_frame: float = 1.0
    """Its frames are so many times as long as those of the `usual` shot."""
    usual: "Shot | None" = None

    def admits(self, scene: Scene) -> bool:
        """Could this have been fired in its place?"""
        speed = scene.balls[0].velocity.length / self.long_frame
        is_in_range = self.speeds is None or is_among(speed, self.speeds)
        return is_in_range and (self.court is None or self.court.admits(scene))


def is_among(speed: float, speeds: tuple[float, float]) -> bool:
    low, high = speeds
    margin = high * TOLERANCES.speed if low == high else 1e-9
    return low - margin <= speed <= high + margin


class ShotSource(Protocol):
    def shot(self, number: int, /) -> Shot: ...


class Aim(NamedTuple):
    place: Vec
    normal: Vec
    heading: float
    is_touch: bool
    """A frame is to end with the ball exactly touching."""
    is_whole: bool

    def on_whole_pixels(self, start: Vec) -> Vec:
        """If it is to be. An exact touch stays exact."""
        if not self.is_whole:
            return start
        ways = zip(start, self.normal, strict=True)
        return Vec(*(c if self.is_touch and way else round(c) for c, way in ways))


def aim_at(random: Random, scene: Scene, block: Block, ball: Ball) -> Aim:
    """Pick one of `AIMS`. A corner is missed by up to about a radius, and a graze is under 12°.

    Six aims in ten ask for whole pixels.
    """
    rect = scene.arena.rect if block.wall and scene.arena else block.rect
    face = random.choice((block.outline and block.faces()) or rect.faces())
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
    return Aim(place, n, (-n).angle + off_normal, aim == "exact touch", whole)


def start_for(random: Random, aim: Aim, ball: Ball, carried: Vec) -> tuple[Vec, float]:
    """Where to start for a block with the velocity `carried`, and how many frames away that is."""
    frames = random.randint(1, 2) + (0 if aim.is_touch else random.random())
    return aim.place + ball.reach(aim.normal) - (ball.velocity - carried) * frames, frames


def frames_to_see(ball: Ball) -> int:
    """Long enough to get there, to pass right through, and to be seen going on."""
    return min(_MOST_FRAMES, 6 + math.ceil((2 * ball.width + 40) / ball.velocity.length))


def speeds_in(scene: Scene) -> list[float]:
    """List each moving ball's speed; or under gravity, a slow arc's and the longest fall's."""
    if not any(scene.gravity):
        return [speed for ball in scene.balls if (speed := ball.velocity.length)]
    rects = [scene.arena.rect] if scene.arena else [block.rect for block in scene.all_blocks]
    lowest = max((scene.gravity.dot(c) for rect in rects for c in rect.corners()), default=0.0)
    top = max(
        math.sqrt(b.velocity.dot(b.velocity) + 2 * max(0.0, lowest - scene.gravity.dot(b.position)))
        for b in scene.balls
    )
    return [top * _SLOWEST_ARC, top] if top else []


def require_something_to_shoot(scene: Scene, has_a_speed: bool) -> None:
    if not scene.all_blocks:
        raise CaromError("this scene has no block or wall to shoot at")
    if not has_a_speed:
        raise CaromError("no ball in this scene moves, so there is no speed to shoot at")


@dataclass(frozen=True)
class AimedShots:
    """From any side. Without a `source`, each shot brings its own few blocks and its own ball."""

    seed: int
    source: Scene | None = None
    speeds: tuple[float, float] | None = None

    @staticmethod
    def into(source: Scene, seed: int, speeds: tuple[float, float] | None = None) -> "AimedShots":
        moving = speeds_in(source)
        require_something_to_shoot(source, bool(moving or speeds))
        return AimedShots(seed, source, speeds or (min(moving), max(moving)))

    def __getitem__(self, number: int) -> Scene:
        random = Random(f"{self.seed} {number}")
        for _ in range(50):
            scene = self.source or _layout(random)
            ball = self._aim(random, scene)
            walls = index_walls(scene.arena).blocks if scene.arena else ()
            if not sunk_in(ball, scene.all_blocks) and all(
                past_wall(ball.position, w) < 0 for w in walls
            ):
                break
        return scene.replace(balls=(ball,), frames=frames_to_see(ball))

    def shot(self, number: int) -> Shot:
        return Shot(self[number], self.speeds, self._walls, is_in_a_level=bool(self.source))

    @cached_property
    def _targets(self) -> list[Block]:
        return list(self.source.all_blocks) if self.source else []

    @cached_property
    def _walls(self) -> frozenset[str]:
        return walls_of(self.source) if self.source else frozenset()

    def _aim(self, random: Random, scene: Scene) -> Ball:
        ball, block = random.choice(scene.balls), random.choice(self._targets or scene.blocks)
        aim = aim_at(random, scene, block, ball)
        ball = ball.going(self._velocity(random, ball, aim.heading, aim.is_whole))
        return ball.at(aim.on_whole_pixels(start_for(random, aim, ball, block.velocity)[0]))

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
