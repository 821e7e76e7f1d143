"""The run loop's short cuts give the bits of the plain path, which a full trace always takes."""

from random import Random

import numpy as np
import pytest

import carom
from carom.solvers import exact
from helpers import BRICK, random_scene, scene
from tools.levels import lattice_data


def assert_same_as_traced(start, frames):
    run, world = carom.simulate(start, "exact", frames), carom.World(start, "exact")
    for frame in range(1, frames + 1):
        hits = [hit.block.id for hit in world.step([])]
        # Bytes and reprs, since 0.0 == -0.0.
        states = np.array([(b.x, b.y, b.vx, b.vy) for b in world.balls])
        assert run.states[frame].tobytes() == states.tobytes(), frame
        assert run.hits.get(frame, []) == hits
        assert repr(run.bends.get(frame, {})) == repr(world.bends)
    assert list(run.blocks_at(frames)) == list(world.blocks)


def level_on_whole_pixels(random):
    """Ties, seams, sharp corners and zeros of either sign are common here."""
    blocks = [
        {
            **random.choice([{"rect": [x, y, 20, 20]}] * 4 + [{"circle": [x + 10, y + 10, 10]}]),
            **random.choice([{}, {}, {"health": random.randint(1, 3)}]),
            "velocity": [random.choice([0.0, -0.0]) for _ in "xy"],
        }
        for x in range(20, 120, 20)
        for y in range(20, 120, 20)
        if random.random() < 0.3
    ]
    balls = [
        {
            "position": [random.randrange(10, 130, 5), random.randrange(10, 130, 5)],
            "velocity": [random.choice([-7, -5, -0.0, 0, 5, 5, 12]) for _ in "xy"],
            **random.choice([{"radius": 5}, {"size": [10, 10]}]),
        }
        for _ in range(random.choice([1, 1, 2, 3]))
    ]
    arena = {"rect": [0, 0, 140, 140]}
    return carom.Scene.from_dict({"balls": balls, "blocks": blocks, "arena": arena})


@pytest.mark.parametrize("seed", range(40))
@pytest.mark.parametrize("make", [random_scene, level_on_whole_pixels])
def test_a_run_has_the_same_bits_as_traced_steps(make, seed):
    assert_same_as_traced(make(Random(seed)), 50)


@pytest.mark.parametrize("health", [1, 2, 3])
def test_two_balls_strike_one_block_in_the_same_frame(health):
    balls = [{"position": [x, 90], "velocity": [0, 5], "radius": 8} for x in (120, 140)]
    blocks = [BRICK | {"health": health}]
    assert_same_as_traced(carom.Scene.from_dict({"balls": balls, "blocks": blocks}), 4)


def test_a_block_that_is_met_a_hair_sooner_is_still_a_tie():
    sooner = {"rect": [120, 100 - 5e-8, 64, 32]}
    assert_same_as_traced(scene([130, 90], [1, 5], BRICK, sooner), 2)


def test_a_box_goes_straight_back_from_a_sharp_corner():
    assert_same_as_traced(scene([92 - 1.5, 92 - 3.5], [3, 7], BRICK, size=[16, 16]), 2)


def test_a_block_from_far_away_is_met_in_the_middle_of_a_stretch():
    comer = {"rect": [900, 0, 20, 99], "velocity": [-20, 0]}
    floor = {"rect": [0, 108, 200, 9]}
    assert_same_as_traced(scene([50, 99], [0.1, 0.5], comer, floor), 60)


def test_a_ball_among_too_many_blocks_to_list_still_bounces():
    grid = {"origin": [100, 100], "cell": [1, 1], "rows": ["a" * 30] * 5, "legend": {"a": {}}}
    assert_same_as_traced(scene([110.3, 80], [1, 5], grid=grid), 6)


@pytest.mark.parametrize("as_grid", [False, True])
@pytest.mark.parametrize("balls", [1, 2])
def test_plain_bounces_seldom_need_the_solver(monkeypatch, as_grid, balls):
    start = carom.Scene.from_dict(lattice_data(4, as_grid))
    ball = start.balls[0]
    start = start.replace(balls=(ball, ball.replace(vx=2.9))[:balls])
    calls, solve = [], exact.solve
    monkeypatch.setattr(exact, "solve", lambda *given: calls.append(1) or solve(*given))
    run = carom.simulate(start, frames=1000)
    assert len(calls) < len(run.hits) / 10
