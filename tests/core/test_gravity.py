"""Gravity, and balls that collide."""

import math
from random import Random

import numpy as np
import pytest

import carom
from helpers import all_hits, last_state, scene, write
from shapes import depth, gap, heights, random_field

ARENA = {"rect": [0, 0, 400, 300]}
DOWN = [0, 0.3]


def balls(*rows, **more):
    listed = [{"position": row[:2], "velocity": row[2:], "radius": 8} for row in rows]
    return carom.Scene.from_dict({"balls": listed, "balls_collide": True, **more})


@pytest.mark.parametrize("solver", ["exact", "min-overlap"])
def test_gravity_is_added_before_each_straight_step(solver):
    run = carom.simulate(scene([0, 0], [1, 0], gravity=[0, 0.5]), solver, 3)
    assert run.states[1:, 0].tolist() == [[1, 0.5, 1, 0.5], [2, 1.5, 1, 1], [3, 3, 1, 1.5]]
    assert run.traces(2)[0].stages[0].checks[0].values["v"] == (1, 1)


def test_a_dropped_ball_always_rises_to_where_it_began():
    run = carom.simulate(scene([50, 41.7], [0, 0], arena=ARENA, gravity=DOWN), frames=5000)
    tops = run.states[1:, 0, 1].reshape(-1, 100).min(axis=1)
    assert tops == pytest.approx(41.7, abs=0.04)


@pytest.mark.parametrize("seed", range(25))
def test_no_height_is_gained_or_lost_among_shapes(seed):
    random = Random(seed)
    gravity = random.choice([DOWN, [0.2, -0.1], [0, 2]])
    made = random_field(random, 1 + seed % 3, gravity=gravity, balls_collide=True)
    run = carom.simulate(made, frames=200)
    assert np.ptp(heights(run)[1:]) < math.hypot(*gravity)
    assert max(depth(b, block) for b in run.balls_at(200) for block in made.blocks) < 1e-6


@pytest.mark.parametrize("size", [None, [16, 16]])
def test_a_ball_on_a_row_of_bricks_slides_over_the_seams_and_breaks_none(size):
    row = ({"rect": [x, 100, 20, 9], "health": 1} for x in range(0, 400, 20))
    run = carom.simulate(scene([10, 92], [2, 0], *row, size=size, gravity=DOWN), frames=150)
    assert run.states[:, 0, 1:] == pytest.approx(np.tile([92, 2, 0], (151, 1)), abs=1e-9)
    assert all_hits(run) == []


def test_a_ball_slides_down_a_slope_at_g_times_its_sine():
    slope = {"points": [[0, 0], [4000, 3000]]}
    run = carom.simulate(scene([44.8, 23.6], [0, 0], slope, gravity=DOWN), frames=100)
    assert last_state(run)[2:] == pytest.approx([18 * 0.8, 18 * 0.6])
    assert all_hits(run) == []


@pytest.mark.parametrize(
    ("place", "blocks"),
    [
        ([50, 100 - 8 * math.sqrt(2)], [[[0, 50], [50, 100]], [[50, 100], [100, 50]]]),
        ([8, 84], [[[0, 100], [80, 40]], [[0, 0], [0, 100]]]),
        ([50, 100 - 8 * math.sqrt(2)], [[[0, 50], [50, 100], [100, 50], [50, 150]]]),
    ],
    ids=["a V", "a slope and a wall", "a notch"],
)
def test_a_ball_in_a_hollow_stays_still(place, blocks):
    made = scene(place, [0, 0], *({"points": points} for points in blocks), gravity=DOWN)
    run = carom.simulate(made, frames=50)
    assert run.states[:, 0] == pytest.approx(np.tile([*place, 0, 0], (51, 1)), abs=1e-6)
    assert all_hits(run) == []
    assert len(run.traces(50)[0].bounces) <= 2


@pytest.mark.parametrize("width", [16, 10])
def test_a_wedged_ball_gathers_no_speed(width):
    run = carom.simulate(scene([8, 50], [3, 0], arena={"rect": [0, 0, width, 99]}, gravity=DOWN))
    assert run.states[:, 0, 1::2] == pytest.approx(np.tile([50, 0], (61, 1)))


def test_a_rising_paddle_carries_a_ball_and_does_not_steer_it():
    lift = {"rect": [0, 100, 80, 9], "velocity": [0, -1], "paddle": True, "steer": 60}
    run = carom.simulate(scene([70, 92], [0, -1], lift, gravity=DOWN), frames=50)
    assert last_state(run) == pytest.approx([70, 42, 0, -1])


def test_balls_swap_speeds_at_the_true_time_of_impact():
    run = carom.simulate(balls([0, 0, 100, 0], [66, 0, -100, 0]), frames=1)
    assert run.states[1].tolist() == [[-50, 0, -100, 0], [116, 0, 100, 0]]
    (bounce,) = run.traces(1)[0].bounces
    assert (bounce.block, bounce.t, bounce.point, bounce.normal) == (
        "ball 1",
        0.25,
        (33, 0),
        (-1, 0),
    )
    assert run.path(1, 0, 1) == [(66, 0), (41, 0), (116, 0)]


def test_by_default_balls_pass_through_each_other():
    run = carom.simulate(balls([0, 0, 9, 0], [20, 0, 0, 0], balls_collide=False), frames=4)
    assert last_state(run) == [36, 0, 9, 0]


def test_a_blow_runs_along_a_row_and_off_a_wall_within_one_frame():
    row = ([x, 50, 0, 0] for x in (350, 366, 382))
    run = carom.simulate(balls([324, 50, 40, 0], *row, arena=ARENA), frames=1)
    assert run.states[1, :, ::2].tolist() == [[324, -40], [350, 0], [366, 0], [382, 0]]
    assert all_hits(run) == ["wall-right"]


def test_the_ball_that_comes_first_breaks_the_brick():
    brick = {"rect": [0, 0, 99, 2], "health": 1}
    run = carom.simulate(balls([20, 19, 0, -10], [70, 12, 0, -10], blocks=[brick]), frames=1)
    assert run.states[1, :, 3].tolist() == [-10, 10]


def test_balls_that_start_overlapped_part_and_do_not_cling():
    run = carom.simulate(
        balls([0, 0, 1, 0], [6, 0, -1, 0], [99, 0, 0, 1], [99, 0, 0, -1]), frames=9
    )
    assert run.states[9].tolist() == [[-9, 0, -1, 0], [15, 0, 1, 0], [99, 9, 0, 1], [99, -9, 0, -1]]


def test_a_stack_of_balls_stays_calm():
    made = balls(*([50, 292 - 16 * n, 0, 0] for n in range(4)), arena=ARENA, gravity=DOWN)
    run = carom.simulate(made, frames=100)
    assert run.states[100] == pytest.approx(run.states[0], abs=1e-9)


@pytest.mark.parametrize("seed", range(8))
def test_a_crowd_keeps_its_energy_and_never_overlaps(seed):
    random = Random(seed)
    crowd = [
        {
            "position": [30 + n % 5 * 25, 30 + n // 5 * 25],
            "velocity": [random.uniform(-15, 15), random.uniform(-15, 15)],
            **random.choice([{"radius": 9}, {"radius": 4}, {"size": [14, 10]}]),
        }
        for n in range(random.choice([8, 20]))
    ]
    data = {"balls": crowd, "balls_collide": True, "arena": {"rect": [0, 0, 160, 140]}}
    run = carom.simulate(carom.Scene.from_dict(data), frames=30)
    energies = (run.states[:, :, 2:] ** 2).sum(axis=(1, 2))
    assert energies == pytest.approx(energies[0], rel=1e-9)
    for frame in range(0, 31, 3):
        now = run.balls_at(frame)
        for number, one in enumerate(now):
            for other in now[:number]:
                shrunk = other.replace(width=other.width - 1e-4, height=other.height - 1e-4)
                block = carom.Block("other", *shrunk.rect, shrunk.shape)
                assert gap(one, one.position, block.points, block.radius) > 0


def test_a_solver_file_moves_every_ball_but_those_that_meet():
    write("drift.py", "def step(ball, blocks):\n    ball.move()\n    ball.y += 1\n")
    made = balls([0, 0, 10, 0], [21, 0, 0, 0], [0, 99, 1, 0], gravity=[0, 0.5])
    solver = carom.solver_file("drift.py")
    run = carom.simulate(made, solver, 1)
    assert run.states[1].tolist() == [[5, 0.5, 0, 0.5], [26, 0.5, 10, 0.5], [1, 100.5, 1, 0.5]]
    assert [line.number for line in run.lines(1, 2)] == [2, 3]
    world = carom.World(made, solver)
    world.step()
    assert world.balls == run.balls_at(1)


@pytest.mark.parametrize("gravity", [0.3, [0, math.nan], [1, 2, 3]])
def test_bad_gravity_is_refused(gravity):
    with pytest.raises(carom.CaromError, match="gravity: "):
        scene([0, 0], [0, 0], gravity=gravity)
    with pytest.raises(carom.CaromError, match="gravity: "):
        scene([0, 0], [0, 0]).replace(gravity=gravity)
