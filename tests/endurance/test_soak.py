"""`exact` over closed levels: no escape, no sinking, no hang. scripts/soak is the long form."""

from random import Random

import numpy as np
import pytest

import carom
from carom.solvers.contacts import sunk_in
from helpers import LONG
from shapes import depth, heights, random_ball, random_field

SPEEDS = (0, 1e-9, 0.3, 2, 6, 6, 15, 60, 1e3, 1e5)
SEEDS = range(400 if LONG else 20)  # 400 levels come to 11.6 million frames


def closed_level(seed):
    random = Random(seed)
    speed, crushing = SPEEDS[seed // 2 % len(SPEEDS)], seed % 3 == 0
    rows = ["".join(random.choice("aab#...") for _ in range(12)) for _ in range(6)]
    blocks = [
        {"circle": [random.uniform(50, 590), random.uniform(250, 350), random.uniform(3, 30)]}
        for _ in range(3)
    ]
    if crushing:
        # They sweep the floor and the side from end to end, and grind the ball into the corners.
        blocks.append(
            {
                "rect": [-80, 380, 80, 100],
                "velocity": [random.choice([0.5, 3, 11]), 0],
                "paddle": True,
            }
        )
        blocks.append(
            {
                "rect": [540, -60, 100, 14],
                "velocity": [0, random.choice([0.4, 2, 9])],
                "paddle": True,
                "steer": 60,
            }
        )
    size = (
        {"radius": random.choice([0.5, 5, 10])}
        if seed % 2
        else {"size": [random.choice([1, 10, 20]), random.choice([10, 20])]}
    )
    angle = random.choice([45, 90, random.uniform(0, 360), random.uniform(0, 360)])
    # A frame at 1e5 px holds 256 bounces, so the fastest balls get the fewest frames.
    frames = (36_000 if LONG else 1500) // (1 if speed <= 60 else 20 if speed <= 1e3 else 500)
    return carom.Scene.from_dict(
        {
            "frames": frames,
            "arena": {"rect": [0, 0, 640, 480]},
            "balls": [
                {"position": [320, 430], "velocity": list(carom.Vec.polar(speed, angle)), **size}
            ],
            "blocks": blocks,
            "grid": {
                "origin": [80, 60],
                "cell": [40, 20],
                "rows": rows,
                "legend": {"a": {"health": 1}, "b": {"health": 50}, "#": {}},
            },
        }
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_no_escape_and_no_sinking(seed):
    scene = closed_level(seed)
    run, ball = carom.simulate(scene), scene.balls[0]
    assert run.last_frame == scene.frames
    places, half = run.states[:, 0, :2], np.array([ball.width, ball.height]) / 2
    assert np.isfinite(run.states).all()
    assert (places >= half - 1e-6).all()
    assert (places <= (640, 480) - half + 1e-6).all()
    for block in scene.all_blocks:
        if not (block.moves or block.wall):
            box, stands = block.grown_by(ball), places[: run.history.gone.get(block.id)]
            out = np.maximum(box[:2] - stands, stands - box[2:4])
            distance = (
                np.where((out > 0).all(axis=1), np.hypot(*out.T), out.max(axis=1)) - box.radius
            )
            assert distance.min() >= -1e-6, block.id
    # Only a wedged ball may be left inside a moving block.
    for frame in run.hits if any(block.moves for block in scene.blocks) else ():
        if sunk_in(run.ball_at(frame), run.blocks_at(frame)):
            assert run.traces(frame)[0].stages[-1].name in ("Wedged", "Stopped")


@pytest.mark.parametrize("seed", range(120 if LONG else 6))
def test_no_escape_from_a_ring_of_bare_segments(seed):
    random = Random(seed)
    count = random.randint(3, 14)
    ring = [
        carom.Vec.polar(random.uniform(120, 400), (n + random.uniform(0, 0.3)) * 360 / count)
        for n in range(count)
    ]
    speed = random.choice([3, 40, 900])
    scene = carom.Scene.from_dict(
        {
            "gravity": [0, random.choice([0, 0.3])],
            "balls": [random_ball(random, (0, 0), speed)],
            "blocks": [{"points": [ring[n - 1], ring[n]]} for n in range(count)],
        }
    )
    run = carom.simulate(scene, frames=(20_000 if LONG else 1000) // (10 if speed > 40 else 1))
    room = carom.Block.from_points("room", ring)
    assert all(room.nearest(place) == tuple(place) for place in run.states[:, 0, :2].tolist())


@pytest.mark.parametrize("seed", range(12 if LONG else 2))
def test_no_height_is_gained_or_lost_in_a_long_run(seed):
    scene = random_field(Random(seed), 1 + seed % 2, gravity=[0, 0.3], balls_collide=True)
    run = carom.simulate(scene, frames=100_000 if LONG else 2000)
    assert np.ptp(heights(run)[1:]) < 0.5
    for frame in range(1, run.last_frame, 97):
        assert max(depth(b, block) for b in run.balls_at(frame) for block in scene.blocks) < 1e-6
