"""The methods that people really write, each with its faults kept."""

from collections import Counter
from random import Random

import pytest

import carom
from carom import names
from carom.solvers import BUILT_IN
from helpers import BRICK, all_hits, last_state, random_scene, scene

LEFT, RIGHT = {"id": "left", "rect": [36, 100, 64, 24]}, {"id": "right", "rect": [100, 100, 64, 24]}
BOX = {"size": [10, 10]}
PADDLE, WALLS = BRICK | {"paddle": True}, {"arena": {"rect": [0, 0, 99, 99]}}


def test_the_names_that_a_scene_may_use_are_the_solvers_that_there_are():
    assert tuple(BUILT_IN) == names.SOLVERS


@pytest.mark.parametrize(
    ("solver", "start", "state", "hits"),
    [
        ("segment", scene([110, 90], [10, 20], BRICK), [115, 100, 10, -20], ["0"]),
        ("segment", scene([90, 110], [100, 0], BRICK), [100, 110, -100, 0], ["0"]),
        ("segment", scene([180, 110], [-100, 0], BRICK), [164, 110, 100, 0], ["0"]),
        (
            "segment",
            scene([95, 95], [10, 10], BRICK),
            [100, 100, 10, -10],
            ["0"],
        ),  # a corner goes to y
        ("segment", scene([120, 100], [5, -5], BRICK), [125, 95, 5, -5], []),  # leaving
        ("segment", scene([190, 110], [-170, 0], LEFT, RIGHT), [164, 110, 170, 0], ["right"]),
        ("segment-joggle", scene([110, 90], [10, 20], BRICK), [120, 100, 10, -20], ["0"]),
        ("segment-joggle", scene([120, 100], [5, -5], BRICK), [125, 100, 5, 5], ["0"]),
        ("segment-backoff", scene([110, 90], [10, 20], BRICK), [111, 92, 10, -20], ["0"]),
        ("segment-backoff", scene([120, 99], [20, 2], BRICK), [50, 92, 20, -2], ["0"]),
        ("overlap-flip", scene([92, 110], [5, 1], BRICK, **BOX), [97, 111, 5, -1], ["0"]),
        (
            "overlap-flip",
            scene([100, 92], [0, 5], LEFT, RIGHT, **BOX),
            [100, 97, 0, 5],
            ["left", "right"],
        ),
        ("overlap-flip", scene([120, 90], [0, 5], BRICK, **BOX), [120, 95, 0, 5], []),  # touching
        (
            "overlap-flip",
            scene([7, 50], [-5, 1], arena={"rect": [0, 0, 99, 99]}, **BOX),
            [2, 51, 5, 1],
            ["wall-left"],
        ),
        ("min-overlap", scene([92, 110], [5, 1], BRICK, **BOX), [95, 111, -5, 1], ["0"]),
        (
            "min-overlap",
            scene([92, 92], [5, 5], BRICK, **BOX),
            [97, 95, 5, -5],
            ["0"],
        ),  # a tie goes to y
        ("center-point", scene([120, 98], [1, 5], BRICK), [121, 103, 1, 5], []),
        ("center-point", scene([120, 103], [1, 5], BRICK), [121, 98, 1, -5], ["0"]),
        ("center-point", scene([100, 103], [0, 5], LEFT, RIGHT), [100, 108, 0, 5], []),
        ("compass", scene([120, 90], [1, 5], BRICK), [121, 92, 1, -5], ["0"]),
        (
            "compass",
            scene([120, 98], [1, -2], BRICK),
            [121, 92, 1, 2],
            ["0"],
        ),  # though it is leaving
        (
            "compass",
            scene([90, 116], [20, 1], BRICK),
            [110, 109, 20, -1],
            ["0"],
        ),  # inside reads "down"
        ("axis-by-axis", scene([92, 110], [5, 1], BRICK, **BOX), [92, 111, -5, 1], ["0"]),
        ("axis-by-axis", scene([92, 92], [5, 5], BRICK, **BOX), [97, 92, 5, -5], ["0"]),
        ("swept-box", scene([50, 110], [100, 0], BRICK), [34, 110, -100, 0], ["0"]),
        (
            "swept-box",
            scene([87, 88], [10, 10], BRICK),
            [87, 98, -10, 10],
            ["0"],
        ),  # a square corner
        ("swept-box", scene([120, 95], [0, 5], BRICK), [120, 100, 0, 5], []),  # it starts inside
        ("swept-box", scene([80, 92], [40, 0], BRICK), [120, 92, 40, 0], []),  # it slides
        ("clamp-dot", scene([95, 90], [0, 5], {"circle": [110, 110, 10]}), [95, 87, 0, -5], ["0"]),
        (
            "min-overlap",
            scene([120, 93], [0, 1], BRICK | {"velocity": [0, -4]}, **BOX),
            [120, 91, 0, -1],
            ["0"],
        ),
        ("threshold", scene([92, 110], [5, 1], BRICK, **BOX), [97, 111, -5, 1], ["0"]),
        ("threshold", scene([92, 92], [5, 5], BRICK, **BOX), [97, 97, -5, -5], ["0"]),  # two sides
        ("threshold", scene([120, 95], [0, 9.9], BRICK, **BOX), [120, 104.9, 0, -9.9], ["0"]),
        ("threshold", scene([120, 95], [0, 10], BRICK, **BOX), [120, 105, 0, 10], []),  # k deep
        (
            "threshold",
            scene([120, 95], [0, 10], BRICK | {"health": 1}, **BOX),
            [120, 105, 0, 10],
            ["0"],
        ),
        (
            "threshold",
            scene([120, 95], [0, 10], BRICK, **BOX, tuning={"threshold": 11}),
            [120, 105, 0, -10],
            ["0"],
        ),
        ("threshold", scene([120, 99], [0, -1], BRICK, **BOX), [120, 98, 0, -1], []),  # leaving
        ("threshold", scene([7, 50], [-30, 1], **WALLS, **BOX), [-23, 51, 30, 1], ["wall-left"]),
        ("distance", scene([132, 72], [0, 5], BRICK), [132, 77, 0, -5], ["0"]),  # in mid-air
        ("distance", scene([132, 71], [0, 5], BRICK), [132, 76, 0, 5], []),  # at the limit
        (
            "distance",
            scene([90, 116], [5, 1], BRICK, tuning={"flip": "x"}),
            [95, 117, -5, 1],
            ["0"],
        ),
        ("distance", scene([132, 86], [0, 5], PADDLE), [132, 91, 0, 5], []),  # short of its line
        ("distance", scene([132, 87], [0, 5], PADDLE), [132, 92, 0, -5], ["0"]),
        ("distance", scene([7, 50], [-5, 1], **WALLS), [2, 51, 5, 1], ["wall-left"]),
        (
            "overlap-flip",
            scene([92, 110], [5, 1], BRICK, **BOX, tuning={"flip": "x"}),
            [97, 111, -5, 1],
            ["0"],
        ),
    ],
)
def test_one_step(solver, start, state, hits):
    run = carom.simulate(start, solver, 1)
    assert (last_state(run), all_hits(run)) == (pytest.approx(state), hits)


@pytest.mark.parametrize(
    ("rounding", "right", "left"),
    [("nearest", 3, -3), ("truncate", 2, -3), ("truncate-step", 2, -2), ("none", 2.7, -2.7)],
)
def test_rounding_acts_on_the_least_corner(rounding, right, left):
    for step, moved in ((2.7, right), (-2.7, left)):
        start = scene([107.5, 50], [step, 0], size=[15, 10], rounding=rounding)
        assert last_state(carom.simulate(start, "min-overlap", 1))[0] == pytest.approx(
            107.5 + moved
        )
        assert last_state(carom.simulate(start, "exact", 1))[0] == 107.5 + step


def test_truncation_is_what_pygame_ce_does():
    import pygame

    for x, step in ((100, 2.7), (100, -2.7), (-5, 1.5), (1, -2.5)):
        assigned = pygame.Rect(x, 0, 10, 10)
        moved = assigned.move(step, 0)
        assigned.x += step
        for rounding, rect in (("truncate", assigned), ("truncate-step", moved)):
            start = scene([x + 5, 5], [step, 0], size=[10, 10], rounding=rounding)
            assert last_state(carom.simulate(start, "overlap-flip", 1))[0] == rect.centerx


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_trace_is_of_what_really_ran(name):
    for seed in range(8):
        run = carom.simulate(random_scene(Random(seed)), name, 25)
        for frame in range(1, 26):
            traces = run.traces(frame).values()
            assert [trace.end for trace in traces] == run.balls_at(frame)
            assert all(trace.stages for trace in traces)
            bounced = [b.block for trace in traces for b in trace.bounces]
            struck = run.hits.get(frame, [])
            if name == "threshold":  # it can break a block with no bounce
                assert Counter(bounced) <= Counter(struck)
            else:
                assert bounced == struck


@pytest.mark.parametrize("name", BUILT_IN)
def test_skipping_free_flight_changes_not_one_bit(name):
    for seed in range(25):
        start = random_scene(Random(seed))
        quick, plain = (
            carom.simulate(start, name, 80),
            carom.simulate(start, BUILT_IN[name].step, 80),
        )
        assert quick.states.tobytes() == plain.states.tobytes()
        assert quick.hits == plain.hits


def test_free_flight_ends_at_a_limit_far_outside_the_block():
    start = scene([132, -300], [0, 2], BRICK, tuning={"distance": 200})
    assert list(carom.simulate(start, "distance", 150).hits) == [109]


def test_a_scene_saves_only_the_tuning_that_it_changes():
    tuned = scene([0, 0], [1, 1], tuning={"threshold": 5, "distance": 40, "flip": "x"})
    assert tuned.to_dict()["tuning"] == {"threshold": 5, "flip": "x"}
    assert carom.loads(carom.dumps(tuned)) == tuned
    assert "tuning" not in carom.dumps(scene([0, 0], [1, 1]))


@pytest.mark.parametrize("bad", [{"threshold": 0}, {"distance": float("nan")}, {"flip": "z"}])
def test_a_bad_tuning_is_named(bad):
    with pytest.raises(carom.CaromError, match=f"tuning.{next(iter(bad))}"):
        scene([0, 0], [1, 1], tuning=bad)
