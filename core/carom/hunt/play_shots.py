"""Shots that play can produce. Shot number n depends on the seed and on n alone."""

import dataclasses
import math
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from random import Random
from typing import NamedTuple

from carom.errors import CaromError
from carom.geometry import Rect, Vec
from carom.hunt.court import Lane
from carom.hunt.play import Level, Play, off_axis
from carom.hunt.shots import (
    Aim,
    Shot,
    aim_at,
    frames_to_see,
    is_among,
    require_something_to_shoot,
    start_for,
)
from carom.scene import Ball, Block, Scene
from carom.scene.grid import index_grid, with_health
from carom.scene.model import replace_unchecked

SHARES = {"brick": 40, "paddle": 35, "pinch": 10, "wall": 15}
"""Of those that a level has."""
FLIGHT_EVERY = 20

_TRIES = 40
_CLEARANCE = 0.25
"""In radii. A shot does not start nearer to a block, where a game may take it to be touching."""
_MOST_BLOCKS = 400
"""Of a larger level, each shot has only the part about it."""


class _Draft(NamedTuple):
    ball: Ball
    frames: int
    paddle: Block | None = None
    broken: Collection[str] = ()


@dataclass(frozen=True)
class PlayShots:
    seed: int
    play: Play

    @staticmethod
    def of(play: Play, seed: int, speeds: tuple[float, float] | None = None) -> "PlayShots":
        require_something_to_shoot(play.levels[0].scene, max(speeds or play.speeds) > 0)
        if not play.levels[0].court.reach.cells.any():
            raise CaromError("the ball has no room to move between this scene's walls and blocks")
        if speeds:
            play = dataclasses.replace(play, speeds=speeds, is_rally_assumed=False)
        return PlayShots(seed, play)

    @cached_property
    def _shooters(self) -> list["_Shooter"]:
        return [_Shooter(self.play, level) for level in self.play.levels]

    def shot(self, number: int) -> Shot:
        random = Random(f"{self.seed} {number}")
        shooter = random.choice(self._shooters) if number else self._shooters[0]
        level = shooter.level
        is_flight = number % FLIGHT_EVERY == 0 and shooter.has_a_goal
        scene = None if number else shooter.serve()
        scene = scene or shooter.fire(random, is_flight)
        return Shot(scene, self.play.speeds, level.walls, level.court, is_flight=is_flight)


class _Shooter:
    def __init__(self, play: Play, level: Level) -> None:
        self.play, self.level, self.court = play, level, level.court
        blocks = level.scene.all_blocks
        self._walls = [block for block in blocks if block.id in level.walls]
        self._bricks = [b for b in blocks if not b.paddle and b.id not in level.walls]
        self._breakable = [block.id for block in self._bricks if block.health]
        self._order = {block.id: place for place, block in enumerate(blocks)}
        self._is_large = len(blocks) > _MOST_BLOCKS
        self._corners = [
            (lane, end)
            for lane in self.court.lanes
            for end in (0, 1)
            if (lane.walls[end] - lane.ends[end]) * (1 if end else -1) < level.scene.balls[0].width
        ]
        present = (self._bricks, self.court.lanes, self._corners, self._walls)
        self._shares = dict(compress(SHARES.items(), present))
        arena = level.scene.arena
        self.has_a_goal = bool(self._breakable or self.court.lanes or (arena and arena.open))
        """There is something that a ball in an endless orbit would never get to."""

    def serve(self) -> Scene | None:
        """The scene's own first ball, if it is a shot like the others."""
        scene = self.level.scene
        draft = _Draft(scene.balls[0], scene.frames)
        speed = draft.ball.velocity.length
        is_usual = is_among(speed, self.play.speeds) and scene.frames > 0
        return self._scene_of(draft, 0.0, crops=False) if is_usual and self.has_a_goal else None

    def fire(self, random: Random, is_flight: bool) -> Scene:
        aims: dict[str, Callable[[Random, Ball, int], _Draft | None]] = {
            "brick": self._at_a_brick,
            "paddle": self._at_a_paddle,
            "pinch": self._into_a_pinch,
            "wall": self._at_a_wall,
        }
        targets = random.choices(list(self._shares), list(self._shares.values()), k=3)
        for target in targets:
            for tried in range(_TRIES):
                ball = random.choice(self.level.scene.balls)
                draft = aims[target](random, ball, tried)
                if draft and is_flight:
                    draft = self._as_a_flight(random, draft)
                clearance = _CLEARANCE * ball.radius * (tried < _TRIES // 2)
                if draft and (scene := self._scene_of(draft, clearance, not is_flight)):
                    return scene
        # There is no room for a run-up, as in a narrow gap, so it leaves from where it is.
        ball = self.level.scene.balls[0]
        ball = ball.going(self._velocity(random, ball, random.uniform(0, 360), whole=False))
        return self._with(_Draft(ball, frames_to_see(ball)), not is_flight)

    # Aiming

    def _at_a_wall(self, random: Random, ball: Ball, tried: int) -> _Draft | None:
        return self._at_a_block(random, ball, random.choice(self._walls))

    def _at_a_brick(self, random: Random, ball: Ball, tried: int) -> _Draft | None:
        """Half the shots find the level whole, and half with a way broken through to the brick."""
        brick = random.choice(self._bricks)
        draft = self._at_a_block(random, ball, brick)
        if draft is None or (tried < _TRIES // 4 and random.random() < 0.5):
            return draft
        ball = draft.ball
        start = ball.position - ball.velocity.unit() * 2 * max(brick.width, brick.height)
        end = ball.position + ball.velocity * random.choice((0, 1))
        around = self.level.scene.all_blocks.near(Rect.around(start, end), ball.width + ball.height)
        broken = [
            block.id
            for block in around
            if block.health
            and block is not brick
            and not block.paddle
            and block.grown_by(ball).least_distance(start, end) < _CLEARANCE * ball.radius
        ]
        return draft._replace(broken=broken)

    def _at_a_block(self, random: Random, ball: Ball, block: Block) -> _Draft | None:
        aim = aim_at(random, self.level.scene, block, ball)
        ball = ball.going(self._velocity(random, ball, aim.heading, aim.is_whole))
        # With no bricks, only a paddle can give the ball its angle.
        if self.court.lanes and not self._bricks and self._is_too_steep(ball):
            return None
        ball = self._placed(ball, start_for(random, aim, ball, block.velocity)[0], aim)
        return _Draft(ball, frames_to_see(ball))

    def _at_a_paddle(self, random: Random, ball: Ball, tried: int) -> _Draft | None:
        lane = random.choice(self.court.lanes)
        side, way = self._side(random, lane), random.choice((-1, 1))
        speed = way * random.choice(lane.speeds) if lane.speeds and random.random() < 0.6 else 0.0
        paddle = lane.moved(random.uniform(lane.ends[0], lane.ends[1] - lane.length), speed)
        part = random.choice(("face", "face", "face", "exact touch", "corner", "corner", "end"))
        outward = lane.direction * random.choice((-1, 1))
        place, normal = _corner(paddle, side, outward), side
        if part == "end":
            place, normal = place - side * (random.random() * _thickness(lane)), outward
        elif part == "corner":
            place += outward * (random.uniform(-1.1, 1.1) * ball.radius)
        else:
            place -= outward * (random.random() * lane.length)
        is_touch = part == "exact touch"
        aim = Aim(place, normal, 0.0, is_touch, is_touch or random.random() < 0.5)
        return self._to_a_paddle(random, ball, lane, paddle, side, aim, frames_after=3)

    def _into_a_pinch(self, random: Random, ball: Ball, tried: int) -> _Draft | None:
        """The paddle closes on a ball that is beside the wall, or waits for it in the corner."""
        lane, end = random.choice(self._corners)
        side, outward = self._side(random, lane), lane.direction * (1 if end else -1)
        width, closes = ball.rect[2 + lane.along], bool(lane.speeds) and random.random() < 0.5
        gap = width * (random.uniform(1, 1.5) if closes else random.choice((0, random.random())))
        place = lane.walls[1] - gap - lane.length if end else lane.walls[0] + gap
        place = min(max(place, lane.ends[0]), lane.ends[1] - lane.length)
        speed = random.choice(lane.speeds) * (1 if end else -1) if closes else 0.0
        paddle = lane.moved(place, speed)
        corner = _corner(paddle, side, outward)
        if closes:
            depth = random.uniform(-ball.radius, _thickness(lane))
            aim = Aim(corner - side * depth, outward, 0.0, False, random.random() < 0.5)
        else:
            to_wall = abs(lane.walls[end] - corner[lane.along])
            spot = corner + outward * (to_wall - width * random.uniform(0.5, 0.75))
            aim = Aim(spot, side, 0.0, False, random.random() < 0.5)
        return self._to_a_paddle(random, ball, lane, paddle, side, aim, frames_after=1)

    def _to_a_paddle(
        self,
        random: Random,
        ball: Ball,
        lane: Lane,
        paddle: Block,
        side: Vec,
        aim: Aim,
        frames_after: int,
    ) -> _Draft | None:
        """`paddle` is where it is at the touch. The ball comes from the court on this `side`."""
        heading = (-side).angle + random.uniform(-1, 1) * self.play.steepest
        ball = ball.going(self._velocity(random, ball, heading, aim.is_whole))
        toward = -ball.velocity.dot(side)
        is_closing = (ball.velocity - paddle.velocity).dot(aim.normal) < 0
        if toward <= 0 or not is_closing or self._is_too_steep(ball):
            return None
        start, lead = start_for(random, aim, ball, Vec(0.0, 0.0))
        short = _CLEARANCE * ball.radius - lane.ahead(start - ball.reach(side), side)
        sooner = max(0, math.ceil(short / toward))
        ball, lead = self._placed(ball, start - ball.velocity * sooner, aim), lead + sooner
        place = paddle.after(-lead).rect[lane.along]
        is_whole = aim.is_whole or self.play.on_whole_pixels
        paddle = lane.moved(
            float(round(place)) if is_whole else place, float(paddle.velocity[lane.along])
        )
        frames = int(min(sooner + frames_to_see(ball), lane.frames_left(paddle)))
        return _Draft(ball, frames, paddle) if frames >= int(lead) + frames_after else None

    def _side(self, random: Random, lane: Lane) -> Vec:
        return lane.front if lane.is_last or random.random() < 0.75 else -lane.front

    def _as_a_flight(self, random: Random, draft: _Draft) -> _Draft | None:
        """Late in a level, few bricks are left to end an orbit."""
        if self._is_too_steep(draft.ball) or (draft.paddle and draft.paddle.moves):
            return None
        if self._is_large or not self._breakable:
            return draft
        count = len(self._breakable)
        broken = {*draft.broken, *random.sample(self._breakable, random.randrange(count))}
        return draft._replace(broken=broken) if len(broken) < count else draft

    # The ball

    def _velocity(self, random: Random, ball: Ball, heading: float, whole: bool) -> Vec:
        low, high = self.play.speeds
        free = Vec.polar(random.uniform(low, high), heading)
        known = random.choice(self.play.velocities or (ball.velocity,))
        known = Vec(math.copysign(known.x, free.x), math.copysign(known.y, free.y))
        is_in_range = low - 1e-9 <= known.length <= high + 1e-9
        if self.play.velocities:
            return known if is_in_range else known.unit() * free.length
        if is_in_range and random.random() < 0.2:
            return known
        rounded = Vec(float(round(free.x)), float(round(free.y)))
        if whole and rounded.length and low <= rounded.length <= high:
            return rounded
        return known if whole and is_in_range and low == high else free

    def _is_too_steep(self, ball: Ball) -> bool:
        return off_axis(ball.velocity, self.court.main_axis) > self.play.steepest + 1e-9

    def _placed(self, ball: Ball, start: Vec, aim: Aim) -> Ball:
        """An integer rect has its corner on whole pixels."""
        ball = ball.at(start)
        if self.play.on_whole_pixels:
            x, y, _, _ = ball.rect
            return ball.at((round(x) + ball.width / 2, round(y) + ball.height / 2))
        return ball.at(aim.on_whole_pixels(start))

    # The scene

    def _scene_of(self, draft: _Draft, clearance: float, crops: bool) -> Scene | None:
        ball = draft.ball
        if not self.court.contains(ball.position):
            return None
        near = self.level.scene.all_blocks.near(ball.going((0, 0)), clearance)
        paddles = [lane.paddle for lane in self.court.lanes]
        others = [b for b in near if not b.paddle and b.id not in draft.broken]
        for block in (*others, *(_now(paddle, draft) for paddle in paddles)):
            if block.grown_by(ball).distance(ball.position) < clearance:
                return None
        scene = self._with(draft, crops)
        return scene if self.court.admits(scene) else None

    def _with(self, draft: _Draft, crops: bool) -> Scene:
        scene, ball = self.level.scene, draft.ball
        blocks, grid = scene.blocks, scene.grid
        if self._is_large and crops:
            near = scene.all_blocks.near(ball, 2 * ball.velocity.length * draft.frames)
            always = (*self._walls, *(lane.paddle for lane in self.court.lanes))
            kept = {self._order[b.id]: b for b in (*near, *always) if not b.wall}
            blocks, grid = tuple(kept[place] for place in sorted(kept)), None
        elif grid and any(kind.get("paddle") for kind in grid.legend.values()):
            blocks, grid = (*blocks, *index_grid(grid).blocks), None
        if grid and draft.broken:
            grid = with_health(grid, dict.fromkeys(draft.broken, 0))
        if self.court.lanes or draft.broken:
            blocks = tuple(_now(b, draft) for b in blocks if b.id not in draft.broken)
        return replace_unchecked(
            scene, balls=(ball,), blocks=blocks, grid=grid, frames=draft.frames
        )


def _now(block: Block, draft: _Draft) -> Block:
    """Each paddle but the one that is shot at stands still."""
    if draft.paddle and block.id == draft.paddle.id:
        return draft.paddle
    return block.replace(vx=0.0, vy=0.0) if block.paddle else block


def _thickness(lane: Lane) -> float:
    return lane.paddle.rect[3 - lane.along]


def _corner(paddle: Block, side: Vec, outward: Vec) -> Vec:
    way = side + outward
    return paddle.rect.centre + (way.x * paddle.width / 2, way.y * paddle.height / 2)
