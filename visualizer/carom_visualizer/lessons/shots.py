"""The shots that check an exercise. The same exercise always gets the same shots."""

import itertools
import random
from collections.abc import Iterator
from typing import NamedTuple

from carom import Ball, Block, Scene, Vec
from carom.geometry import sweep
from carom.scene.markup import NO_MARKUP
from carom_visualizer.lessons.lesson import Exercise

Speeds = tuple[float, float]

_ORDINARY, _OF_EACH_KIND = 60, 8
_TRIES = 3000
_MOST_FRAMES = 12
_BOUNCES_IN_A_GAP = (3, 6, 12, 60, 250)
"""In one frame. `exact` itself stops after 256."""


class Shot(NamedTuple):
    scene: Scene
    kind: str = ""
    """What is unusual about it. The author may not have had such a shot in mind."""


def shots_for(exercise: Exercise, scene: Scene) -> list[Shot]:
    """Give the scene's own shot, then some from every side, and then the unusual ones."""
    scene = scene.replace(frames=max(1, min(scene.frames, _MOST_FRAMES)))
    speeds, chance = exercise.speeds, random.Random(0)
    shots = [Shot(one) for one in (scene, *_first(_ORDINARY - 1, _aimed(scene, speeds, chance)))]
    scene = scene.replace(frames=min(scene.frames, 3))
    tall, wide = _another_block(scene, 3.7, 8.3), _another_block(scene, 13.1, 2.3)
    unusual = {
        "slow": _first(_OF_EACH_KIND, _slow(scene, speeds, chance, exercise.like)),
        "straight": _first(_OF_EACH_KIND, _aimed(scene, speeds, chance, is_straight=True)),
        "touching": _first(_OF_EACH_KIND // 2, _touching(tall, speeds, chance)),
        "a tall block": _first(_OF_EACH_KIND, _aimed(tall, speeds, chance)),
        "a wide block": _first(_OF_EACH_KIND, _aimed(wide, speeds, chance)),
        "a row": _first(2 * _OF_EACH_KIND, _at_a_row(scene, speeds, chance)),
    }
    if exercise.like in (None, "exact"):  # no other solver can bounce twice in a frame
        unusual["a corner"] = [_into_a_corner(scene)]
        first, *unusual["a gap"] = (_in_a_gap(scene, bounces) for bounces in _BOUNCES_IN_A_GAP)
        shots.insert(1, Shot(first, "a gap"))  # it shows a missing loop better than any other
    return shots + [Shot(one, kind) for kind, scenes in unusual.items() for one in scenes]


def _first(count: int, scenes: Iterator[Scene]) -> list[Scene]:
    return list(itertools.islice(scenes, count))


def _targets(scene: Scene) -> list[Block]:
    return [block for block in scene.all_blocks if not block.wall]


def _aimed(
    scene: Scene, speeds: Speeds, chance: random.Random, is_straight: bool = False
) -> Iterator[Scene]:
    """Yield shots that hit a block or just miss it. Straight ones have a 0 in their velocity."""
    blocks, ball, targets = scene.all_blocks, scene.balls[0], _targets(scene)
    for count in range(_TRIES):
        target = chance.choice(targets)
        x, y, width, height = target.rect.grown(ball.radius)
        aim = Vec(x + width * chance.random(), y + height * chance.random())
        if target.outline:  # most of a slant's bounding box is empty
            q = target.nearest(aim)
            aim = q + (aim - q).unit() * (1.4 * ball.radius * chance.random())
        v = Vec.polar(chance.uniform(*speeds), chance.uniform(0, 360))
        if is_straight:
            v = Vec.polar(v.length, 90 * count)
        start = aim - v * chance.uniform(0.5, min(3.0, scene.frames))
        # Two decimals read well, and make it rare to land exactly on an edge.
        shot = ball.at(_rounded(start, 2)).going(_rounded(v, 2))
        room = min(1.0, v.length / 4)
        near = blocks.near(shot, room)
        is_free = all(block.grown_by(shot).distance(shot.position) > room for block in near)
        if is_free and (scene.arena is None or scene.arena.rect.contains(shot.position)):
            yield scene.replace(balls=(shot,))


def _rounded(point: Vec, digits: int) -> Vec:
    return Vec(round(point.x, digits) + 0.0, round(point.y, digits) + 0.0)


def _slow(scene: Scene, speeds: Speeds, chance: random.Random, like: str | None) -> Iterator[Scene]:
    """Yield shots that hit in their first frame, each at a third of the speed of the last."""
    speed = scene.balls[0].radius
    for shot in _aimed(scene, speeds, chance):
        ball = body = shot.balls[0]
        if like and like.startswith("segment"):  # these turn the ball only at its centre
            body = ball.replace(width=0.0, height=0.0)
        grown = (block.grown_by(body) for block in shot.all_blocks.near(ball))
        touches = filter(None, (sweep(ball.position, ball.velocity, one) for one in grown))
        if t := min((touch.t for touch in touches), default=0):
            v, speed = ball.velocity.unit() * speed, speed / 3
            start = ball.position + ball.velocity * t - v * 0.4
            yield shot.replace(balls=(ball.at(_rounded(start, 5)).going(_rounded(v, 5)),))


def _touching(scene: Scene, speeds: Speeds, chance: random.Random) -> Iterator[Scene]:
    """Yield shots that start on the face of its one block, and so meet it at t = 0."""
    for shot in _aimed(scene, speeds, chance, is_straight=True):
        ball = shot.balls[0]
        touch = sweep(ball.position, ball.velocity, shot.blocks[0].grown_by(ball))
        if touch and touch.feature == "face":
            start = _rounded(ball.position + ball.velocity * touch.t, 9)
            yield shot.replace(balls=(ball.at(start),))


def _with_only(scene: Scene, ball: Ball, blocks: list[Block], frames: int) -> Scene:
    bare = scene.replace(grid=None, arena=None, notes=(), markup=NO_MARKUP, blocks=())
    return bare.replace(balls=(ball,), blocks=tuple(blocks), frames=frames)


def _another_block(scene: Scene, wide: float, high: float) -> Scene:
    """Change every size and place, for code that has the scene's own numbers written into it.

    `wide` and `high` are in radii.
    """
    ball, like = scene.balls[0], _targets(scene)[0]
    r = ball.radius
    ball = ball.replace(width=ball.width * 1.5, height=ball.height * 1.5)
    block = Block(like.id, -3 * r, -2 * r, wide * r, high * r, health=like.health)
    return _with_only(scene, ball, [block], scene.frames)


def _at_a_row(scene: Scene, speeds: Speeds, chance: random.Random) -> Iterator[Scene]:
    """Yield shots at bricks so narrow that a ball overlaps three, listed in any order."""
    ball, health = scene.balls[0], _targets(scene)[0].health
    r = ball.radius
    row = [Block(name, n * r, 0, r, 3 * r, health=health) for n, name in enumerate("ABCDE")]
    for shot in _aimed(_with_only(scene, ball, row, scene.frames), speeds, chance):
        yield shot.replace(blocks=tuple(chance.sample(row, len(row))))


def _into_a_corner(scene: Scene) -> Scene:
    """Make a shot that meets a floor and a wall at the same instant."""
    ball, r = scene.balls[0], scene.balls[0].radius
    blocks = [Block("floor", -9 * r, 0, 10 * r, r), Block("wall", 0, -9 * r, r, 9 * r)]
    start = -ball.width / 2 - 3 * r, -ball.height / 2 - 3 * r
    return _with_only(scene, ball.at(start).going((8 * r, 8 * r)), blocks, 1)


def _in_a_gap(scene: Scene, bounces: int) -> Scene:
    """Make a shot that bounces so many times in one frame, from the middle of a gap."""
    ball, r = scene.balls[0], scene.balls[0].radius
    room = 6 * r
    side = (room + ball.width) / 2
    walls = [Block("left wall", -side - r, 0, r, 17 * r), Block("right wall", side, 0, r, 17 * r)]
    return _with_only(scene, ball.at((0, 2 * r)).going((bounces * room, 10 * r)), walls, 1)
