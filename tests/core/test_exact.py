import math
from random import Random

import numpy as np
import pytest

import carom
from carom.solvers.contacts import sunk_in
from helpers import BRICK, all_hits, cases, last_state, random_scene, scene

PADDLE = {"id": "paddle", "rect": [100, 100, 80, 10], "paddle": True, "steer": 60}


@pytest.mark.parametrize("name", ["exact.jsonl", "clamp-dot.jsonl"])
def test_every_reference_case(name):
    for case in cases(name):
        run = carom.simulate(carom.Scene.from_dict(case["scene"]), case["solver"], case["frames"])
        assert last_state(run) == pytest.approx(
            case["position"] + case["velocity"], abs=1e-6, rel=0
        ), case
        assert sorted(all_hits(run)) == sorted(case["hits"]), case


@pytest.mark.parametrize("seed", range(60))
def test_it_never_ends_inside_a_still_block_and_keeps_its_speed(seed):
    run = carom.simulate(random_scene(Random(seed), moving=False), "exact", 60)
    speeds = np.hypot(run.states[:, :, 2], run.states[:, :, 3])
    assert speeds == pytest.approx(np.broadcast_to(speeds[0], speeds.shape), rel=1e-9)
    for frame in range(1, 61):
        assert not any(sunk_in(ball, run.blocks_at(frame)) for ball in run.balls_at(frame))


@pytest.mark.parametrize("seed", range(60))
@pytest.mark.parametrize("axis", [0, 1])
def test_a_mirrored_scene_gives_the_mirrored_result(seed, axis):
    random = Random(seed)
    rects = [
        [
            random.uniform(0, 200),
            random.uniform(0, 200),
            random.uniform(5, 60),
            random.uniform(5, 60),
        ]
        for _ in range(6)
    ]
    circle, velocity = (
        [random.uniform(0, 200), random.uniform(0, 200), 20],
        [random.uniform(5, 30), random.uniform(5, 30)],
    )
    size = [12, 9] if seed % 2 else None

    def run(sign):
        def flip(numbers, extent=0):
            return [n if i != axis or sign > 0 else -n - extent for i, n in enumerate(numbers)]

        blocks = [{"rect": flip(rect, rect[2 + axis]), "health": 2} for rect in rects]
        return carom.simulate(
            scene(flip([-30, -30]), flip(velocity), *blocks, {"circle": flip(circle)}, size=size),
            frames=15,
        )

    plain, mirrored = run(1), run(-1)
    mirrored.states[:, :, axis::2] *= -1
    assert mirrored.states == pytest.approx(plain.states, abs=1e-6)
    assert mirrored.hits == plain.hits


@pytest.mark.parametrize("size", [None, [16, 16]])
def test_sliding_along_a_face_is_no_contact(size):
    assert not carom.simulate(scene([80, 92], [10, 0], BRICK, size=size), frames=12).hits


def test_a_box_that_sinks_by_a_hair_does_not_bounce_off_a_seam():
    row = [{"rect": [100 + 64 * n, 100, 64, 24]} for n in range(4)]
    run = carom.simulate(scene([110, 92], [10, 1e-8], *row, size=[16, 16]), frames=20)
    assert last_state(run) == pytest.approx([310, 92, 10, 0], abs=1e-6)


@pytest.mark.parametrize(("x", "degrees"), [(140, 0), (160, 30), (100, -60), (180, 60)])
def test_a_paddle_steers_by_the_offset_at_the_old_speed(x, degrees):
    _, _, vx, vy = last_state(carom.simulate(scene([x, 90], [0, 5], PADDLE), frames=1))
    assert (math.degrees(math.atan2(vx, -vy)), math.hypot(vx, vy)) == pytest.approx((degrees, 5))


def test_an_upright_paddle_steers_and_a_short_face_does_not():
    upright = PADDLE | {"rect": [100, 100, 10, 80]}
    assert last_state(carom.simulate(scene([90, 160], [4, 0], upright), frames=1))[
        2:
    ] == pytest.approx([-4 * math.cos(math.pi / 6), 2])
    assert last_state(carom.simulate(scene([90, 107], [4, 0], PADDLE), frames=1))[2:] == [-4, 0]


def test_a_paddle_that_outruns_the_steered_ball_hits_it_once():
    run = carom.simulate(scene([160, 85], [0, 2], PADDLE | {"velocity": [0, -10]}), frames=3)
    assert (all_hits(run), last_state(run)[2:]) == (["paddle"], [0, -22])


@pytest.mark.parametrize(
    ("start", "blocks", "free"),
    [
        ([130, 103], [BRICK], [130, 92]),
        ([132, 116], [BRICK], [132, 92]),  # a tie goes to the least y
        ([110, 150], [{"rect": [100, 100, 20, 100]}], [92, 150]),  # then to the least x
        ([100, 100], [{"circle": [100, 100, 10]}], [100, 82]),
        ([130, 99], [BRICK, {"rect": [100, 60, 64, 32]}], [100 - 48**0.5, 96]),
    ],
)
def test_a_ball_that_starts_inside_moves_to_the_nearest_free_place(start, blocks, free):
    run = carom.simulate(
        scene(start, [0, 0], *(block | {"health": 1} for block in blocks)), frames=1
    )
    assert last_state(run)[:2] == pytest.approx(free)
    assert not run.hits


def test_the_free_place_is_never_beyond_a_closed_wall():
    run = carom.simulate(scene([-990, 50], [0, 0], arena={"rect": [0, 0, 100, 100]}), frames=1)
    assert last_state(run)[:2] == pytest.approx([8, 50])


def test_with_no_room_anywhere_the_ball_stays_and_the_trace_says_so():
    run = carom.simulate(scene([5, 5], [1, 1], arena={"rect": [0, 0, 10, 10]}), frames=2)
    assert last_state(run) == [5, 5, 1, 1]
    assert run.traces(1)[0].stages[-1].name == "Wedged"


def test_a_wedged_ball_stops_and_the_second_contact_does_no_damage():
    walls = (
        {"id": "left", "rect": [0, 0, 10, 99], "health": 9},
        {"id": "right", "rect": [26, 0, 10, 99], "health": 9},
    )
    run = carom.simulate(scene([18, 50], [3, 1], *walls), frames=1)
    assert (last_state(run), all_hits(run)) == ([18, 50, -3, 1], ["right"])
    assert run.traces(1)[0].stages[-1].name == "Wedged"


def test_it_stops_after_256_contacts():
    run = carom.simulate(scene([9, 50], [1e5, 0], arena={"rect": [0, 0, 20, 100]}), frames=1)
    assert len(run.hits[1]) == 256
    assert run.traces(1)[0].stages[-1].name == "Stopped"


def test_a_crushing_paddle_does_not_pump_the_ball():
    crusher = {"rect": [100, 0, 60, 100], "velocity": [30, 0]}
    run = carom.simulate(
        scene([186, 50], [1, 0], crusher, arena={"rect": [0, 0, 200, 100]}), frames=1
    )
    assert len(run.hits[1]) > 2
    assert last_state(run)[2:] == [1, 0]


def test_a_later_ball_does_not_meet_what_an_earlier_one_broke():
    balls = [{"position": [x, 90], "velocity": [0, 5], "radius": 8} for x in (120, 140)]
    run = carom.simulate(
        carom.Scene.from_dict({"balls": balls, "blocks": [BRICK | {"health": 1}]}), frames=1
    )
    assert run.states[1, :, 3].tolist() == [-5, 5]
