"""A small Breakout with habits that can be switched on. It logs no hints."""

import json
from dataclasses import dataclass
from random import Random

import carom
from carom import Ball, Block, Vec
from helpers import write_lines

WIDTH, HEIGHT = 400, 360


@dataclass
class Game:
    solver: object = "exact"
    frames: int = 1500
    seed: int = 0
    speed: float = 5.3
    box: bool = False
    # What the game does on purpose
    speeds_up: bool = False
    misses: bool = False
    pauses: bool = False
    rides: bool = False
    levels: bool = False
    lasers: bool = False
    explodes: bool = False
    slides: bool = False
    gravity: float = 0.0
    uneven: bool = False
    # How it is logged
    velocity: bool = True
    arena: bool = True
    paddle: bool = True
    dt: bool = False
    ids: str = "own"
    digits: int | None = None
    scale: float = 1.0
    repeats: int = 1

    def record(self, path="run.jsonl"):
        return carom.load_recording(write_lines(path, self.lines()))

    def lines(self):
        rect = [0, 0, WIDTH * self.scale, HEIGHT * self.scale]
        if self.arena:
            yield {"arena": {"rect": rect, "open": ["bottom"]}}
        for ball, blocks, pace in self._play():
            line = self._line(ball, blocks, pace)
            yield from [json.loads(json.dumps(line))] * self.repeats

    def _line(self, ball, blocks, pace):
        def scaled(numbers, digits=None):
            return [n * self.scale if digits is None else round(n, digits) for n in numbers]

        entry = {"position": scaled(ball.position, self.digits)}
        entry |= {"size": scaled((12, 12))} if self.box else {"radius": 6 * self.scale}
        if self.velocity:
            entry["velocity"] = scaled(ball.velocity * (60 if self.dt else 1))
        bricks = [block for block in blocks if block.health]
        names = {"own": [b.id for b in bricks], "places": range(99), "none": [None] * 99}[self.ids]
        line = {
            "balls": [entry],
            "blocks": [
                {"id": name, "rect": scaled(brick.rect)}
                for name, brick in zip(names, bricks, strict=False)
            ],
        }
        if self.paddle:
            line["paddles"] = [{"rect": scaled(blocks.get("paddle").rect, self.digits)}]
        return line | ({"dt": pace / 60} if self.dt else {})

    def _bricks(self, level):
        rows = range(1 if self.levels else 3)
        columns = range(1, 3) if self.levels else range(6)
        width = 100 if self.levels else 48
        cells = ((x, y) for y in rows for x in columns)
        return [
            Block(
                f"{level}-{x}-{y}",
                56 * (not self.levels) + width * x,
                70 + 22 * y,
                width,
                22,
                health=1,
            )
            for x, y in cells
        ]

    def _serve(self, random, x, y):
        velocity = Vec.polar(self.speed, random.choice([-1, 1]) * random.uniform(20, 40) - 90)
        return Ball(x, y, *velocity, 12, 12, "box" if self.box else "round")

    def _play(self):
        random, level, waiting = Random(self.seed), 0, 40 * self.rides
        paddle = Block("paddle", 160, 330, 80, 10, paddle=True, steer=50)
        ball = self._serve(random, 200, 324 if self.rides else 250)
        arena = carom.Arena(carom.Rect(0, 0, WIDTH, HEIGHT), ("bottom",))
        scene = carom.Scene((ball,), (*self._bricks(0), paddle), arena=arena)
        world, aim = carom.World(scene, self.solver), 0.0
        yield ball, world.blocks, 1.0
        for frame in range(1, self.frames):
            pace = random.choice([0.6, 0.8, 1.0, 1.0, 1.3, 1.7]) if self.uneven else 1.0
            if self.pauses and frame % 400 > 370:
                yield ball, world.blocks, pace
                continue
            wanted = paddle.x + 4 * (-1) ** (waiting // 9) if waiting else ball.x - 40 + aim
            if waiting or ball.y < 300:
                paddle = paddle.replace(x=paddle.x + max(-12, min(12, wanted - paddle.x)))
            elif ball.vy > 0 and abs(aim) < 50:
                paddle = paddle.replace(x=wanted + ball.vx * pace)
            paddle = paddle.replace(x=max(-30, min(WIDTH - 50, paddle.x)))
            world.place(paddle)
            if waiting:
                waiting, ball = waiting - 1, ball.at((paddle.x + 40, 324))
                yield ball, world.blocks, pace
                continue

            for brick in [block for block in world.blocks if block.health and self.slides]:
                world.place(brick.replace(vx=0.5 * (-1) ** (frame // 60)))
            world.balls[0] = ball.going(ball.velocity * pace)
            hits = world.step()
            ball = world.balls[0].going(world.balls[0].velocity / pace + (0, self.gravity))
            if any(hit.block.paddle for hit in hits):
                lets_it_by = self.misses and random.random() < 0.4
                aim = 130 * random.choice([-1, 1]) if lets_it_by else random.uniform(-25, 25)
                if self.gravity:
                    ball = ball.going(ball.velocity.unit() * 1.6 * self.speed)
            if hits and self.speeds_up and ball.velocity.length < 9:
                ball = ball.going(ball.velocity * 1.02)

            bricks = [block for block in world.blocks if block.health]
            far = [b for b in bricks if (b.rect.centre - ball.position).length > 90]
            taken = far[:1] if self.lasers and frame % 170 == 0 else []
            for hit in hits if self.explodes and frame % 2 else ():
                taken += [b for b in bricks if hit.broke and b.y == hit.block.y and b not in taken][
                    :2
                ]
            for brick in taken:
                world.remove(brick.id)
            is_new_level = self.levels and not bricks and not hits
            if is_new_level:
                level += 1
                for brick in self._bricks(level):
                    world.place(brick)
            if is_new_level or ball.y > HEIGHT + 6:
                waiting, aim = 40 * self.rides, 0.0
                ball = self._serve(random, *((paddle.x + 40, 324) if self.rides else (200, 250)))
            yield ball, world.blocks, pace
