"""A ball with little or no room takes little work. Work is counted in calls, never in seconds."""

import sys
from random import Random

import pytest

import carom
from carom.geometry import free_place
from helpers import kinds, last_state, scene


def calls_in(work):
    count = 0

    def note(frame, event, argument):
        nonlocal count
        count += event == "call"

    sys.setprofile(note)
    try:
        work()
    finally:
        sys.setprofile(None)
    return count


def packed(*blocks, rows=("a" * 10,) * 10, height=180, **size):
    grid = {"cell": [40, 18], "rows": list(rows), "legend": {"a": {}}}
    return scene([203, 91], [1, 2], *blocks, grid=grid, arena={"rect": [0, 0, 400, height]}, **size)


def gap(size):
    walls = {"rect": [60, 0, 40, 480]}, {"rect": [116.01, 0, 40, 480]}
    return scene([108, 100], [3, 0.1], *walls, size=size)


@pytest.fixture(autouse=True)
def _nothing_cached():
    free_place._nearest_in.cache_clear()


@pytest.mark.parametrize(
    "start",
    [
        packed(),
        packed(radius=0.01),
        packed(size=[16, 16]),
        packed(radius=150, height=400),
        packed(size=[300, 300], height=400),
        packed(rows=["aaaaaaaaaa", "a.a.a.a.a."] * 5, radius=20),
    ],
    ids=["small", "tiny", "box", "large", "large box", "with holes"],
)
def test_no_room_is_found_quickly_and_only_once(start):
    run = carom.simulate(start, frames=0)
    assert calls_in(lambda: run.extend(1)) < 40_000
    assert calls_in(lambda: run.extend(11)) < 10 * 2_000
    assert calls_in(lambda: carom.judge(run)) < 11 * 3_000
    assert (last_state(run), kinds(run)) == ([203, 91, 1, 2], ["wedged"])


def test_no_room_while_a_block_moves():
    start = packed({"rect": [0, 200, 80, 10], "velocity": [1, 0]}, radius=150, height=400)
    assert calls_in(lambda: carom.simulate(start, frames=10)) < 10 * 10_000


def test_the_only_free_place_is_found_though_the_ball_just_fits():
    run = carom.simulate(packed(rows=["a" * 10] * 9 + ["aa.aaaaaaa"], size=[40, 18]), frames=1)
    assert last_state(run)[:2] == [100, 171]


@pytest.mark.parametrize("size", [None, [16, 16]])
def test_bounces_in_a_narrow_gap_need_no_sweep(size):
    run = carom.simulate(gap(size=size), frames=0)
    assert calls_in(lambda: run.extend(1)) < 256 * 15
    assert len(run.hits[1]) == 256


@pytest.mark.parametrize("seed", range(60))
def test_a_narrow_gap_gives_the_same_bits_as_the_traced_sweep(seed):
    random = Random(seed)
    width = random.choice([1e-6, 1e-4, 0.01, 0.1, 1])

    def pair(*numbers):
        return [numbers[i ^ seed % 2] for i in range(len(numbers))]

    walls = [
        {"rect": pair(x, y, 40, 40), "health": random.choice([None, random.randint(1, 200)])}
        for x in (60, 116 + width)
        for y in (40, 80, 120)
    ]
    peg = {"rect": pair(100, random.uniform(100, 140), 1, 5), "velocity": pair(0, -(seed % 3))}
    velocity = pair(random.uniform(-30, 30), random.uniform(-9, 9))
    size = random.choice([None, [16, 16]])
    start = scene(pair(108, random.uniform(75, 95)), velocity, *walls, peg, size=size)
    quick, traced = carom.World(start), carom.World(start)
    for _ in range(3):
        assert quick.step() == traced.step([])
        assert (quick.balls, quick.bends) == (traced.balls, traced.bends)
