"""A game with slants, gravity and several balls, as people write it: move, and then push out."""

from dataclasses import dataclass
from random import Random

import carom
from carom import Arena, Ball, Block, Rect, Scene, Vec
from carom.geometry import rotate
from carom.run.recording import Recording
from carom.scene.model import replace_unchecked

ARENA = Arena(Rect(0, 0, 400, 300))
RADIUS = 7
LEVELS = {
    "ramps": [
        Block.from_points("left", [(0, 190), (140, 300)], 6),
        Block.from_points("right", [(260, 0), (400, 110)], 6),
    ],
    "bricks": [
        Block.from_rect(f"{x}-{y}", (60 + 110 * x, 130 + 80 * y, 50, 20), 25 * x + 30, health=9)
        for x in range(3)
        for y in range(2)
    ],
    "capsules": [
        Block.from_points("a", [(60, 150), (170, 210)], 8),
        Block.from_rect("b", (240, 170, 90, 20), -20, 10),
    ],
    "polygons": [
        Block.from_points("convex", [(60, 200), (110, 130), (160, 190), (120, 240)]),
        Block.from_points("notch", [(220, 140), (280, 200), (340, 140), (340, 250), (220, 250)]),
    ],
    "joins": [
        Block.from_points(str(n), [(40 * n, 200 + 8 * n), (40 * n + 40, 208 + 8 * n)], 4)
        for n in range(10)
    ],
    "empty": [],
}


def reflect(v, n, depth=0.0):
    return v - n * (2 * v.dot(n))


def make_scene(level, seed=0, gravity=0.0, balls=1, shape="round"):
    random = Random(seed)
    starts = [
        Ball(30 + 35 * n, 60, *Vec.polar(4, random.uniform(0, 360)), 2 * RADIUS, 2 * RADIUS, shape)
        for n in range(balls)
    ]
    blocks = tuple(LEVELS[level])
    return Scene(
        tuple(starts), blocks, arena=ARENA, gravity=Vec(0, gravity), balls_collide=balls > 1
    )


def turn_scene(scene, degrees):
    """Turn all of a scene that has no arena about the origin."""

    def turned(point):
        return rotate(point, degrees, (0, 0))

    return scene.replace(
        balls=tuple(b.at(turned(b.position)).going(turned(b.velocity)) for b in scene.balls),
        blocks=tuple(
            Block.from_points(b.id, map(turned, b.points), b.radius, health=b.health)
            for b in scene.blocks
        ),
        gravity=turned(scene.gravity),
    )


@dataclass
class ShapedGame:
    scene: Scene
    frames: int = 600
    bounce: object = reflect
    """Gives the new velocity from the old, the unit normal and the depth. Walls only reflect."""
    walls_too: bool = False
    nearest_only: bool = True
    """False takes each block in turn, and so catches on the ends of segments."""
    gravity_late: bool = False
    """It is added after the move, and before the bounce."""
    guards_balls: bool = True

    def collide(self, ball, blocks):
        def gap(block):
            return block.grown_by(ball).distance(ball.position)

        struck, near = [], blocks.near(ball.rect, 1)
        for block in sorted(near, key=gap) if self.nearest_only else near:
            if (depth := -gap(block)) > 0:
                n = block.grown_by(ball).outward(ball.position)
                ball.position += n * depth
                if ball.velocity.dot(n) < 0:
                    bounce = reflect if block.wall and not self.walls_too else self.bounce
                    ball.velocity = bounce(ball.velocity, n, depth)
                    struck.append(block)
        return struck

    def simulated(self):
        def step(ball, blocks):
            ball.move()
            return self.collide(ball, blocks)

        return carom.simulate(self.scene, step, self.frames)

    def recorded(self, velocity=True, digits=9, **header):
        """Unless given, its header says nothing of gravity, of colliding balls or of speed."""
        scene, gravity = self.scene, Vec(*self.scene.gravity)
        settings = replace_unchecked(scene, blocks=(), gravity=Vec(0, 0), balls_collide=False)
        settings = replace_unchecked(settings, **header)
        recording, world = Recording(settings), carom.World(scene)
        recording.speed_is_given = False
        balls = [carom.MovingBall(ball) for ball in scene.balls]
        for _ in range(self.frames + 1):
            logged = [b.frozen().at((round(b.x, digits), round(b.y, digits))) for b in balls]
            logged = [b if velocity else b.going((float("nan"),) * 2) for b in logged]
            recording.add_frame(
                [(b, False) for b in logged], [b for b in world.blocks if not b.wall]
            )
            for ball in balls:
                ball.velocity += gravity * (not self.gravity_late)
                ball.move()
                ball.velocity += gravity * self.gravity_late
                for block in self.collide(ball, world.blocks):
                    if block.health == 1:
                        world.remove(block.id)
                    elif block.health:
                        world.place(block.replace(health=block.health - 1))
            if scene.balls_collide:
                self._collide_pairs(balls)
        recording.settle()
        return recording

    def _collide_pairs(self, balls):
        for at, a in enumerate(balls):
            for b in balls[:at]:
                if (a.position - b.position).length < a.width:
                    n = (a.position - b.position).unit()
                    closing = (a.velocity - b.velocity).dot(n)
                    if closing < 0 or not self.guards_balls:
                        a.velocity, b.velocity = a.velocity - n * closing, b.velocity + n * closing


BUGS = {
    "axis-for-normal": ("wrong-side", lambda v, n, _: Vec(v.x, -v.y)),
    "edge-for-normal": ("wrong-side", lambda v, n, _: reflect(v, n.perpendicular())),
    "wrong-normal": ("wrong-side", lambda v, n, _: reflect(v, rotate(n, -25, (0, 0)))),
    "normal-not-unit": ("speed", lambda v, n, _: reflect(v, n * 1.4)),
    "no-restitution": ("slide", lambda v, n, _: v - n * v.dot(n)),
}
"""By cause: the kind of fault, and the bounce that has it."""


def on_a_ramp(bug, gravity=0.0):
    ramp = Block.from_points("ramp", [(-200, 0), (400, 300)], 6)
    scene = Scene((Ball(0, 20, 1, 4, 14, 14),), (ramp,), gravity=Vec(0, gravity))
    return ShapedGame(scene, 45, BUGS[bug][1] if bug in BUGS else reflect)


def snagging():
    """The ball sinks into the second segment, beside the end of the first."""
    ends = [(-200, -40), (0, 0), (200, 40)]
    blocks = tuple(Block.from_points(str(n), ends[n : n + 2]) for n in range(2))
    return ShapedGame(Scene((Ball(65, -62.6, -3, 3, 14, 14),), blocks), 40, nearest_only=False)


def rising():
    scene = Scene((Ball(200, 220, 0.1, 0, 14, 14),), arena=ARENA, gravity=Vec(0, 0.5))
    return ShapedGame(scene, 300, gravity_late=True)


def clinging():
    """One has just split from the other, so they overlap by more than they part in a frame."""
    balls = Ball(0, 0, -0.6, 2, 14, 14), Ball(9, 0, 0.6, 2.2, 14, 14)
    return ShapedGame(Scene(balls, balls_collide=True), 80, guards_balls=False)
