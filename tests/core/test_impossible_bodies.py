from fractions import Fraction
from math import inf, nan

import numpy as np
import pytest

import carom
from carom import Arena, Ball, Block, CaromError, Grid, Rect, Scene, Vec, World

BALL, BLOCK = Ball(50, 50, 1, 2, 8, 8), Block("a", 0, 0, 10, 10)
SCENE = Scene((BALL,), (BLOCK,))
FAULTS = [
    ({"width": -8, "height": -8}, "width: a size must be more than 0, not -8"),
    ({"height": 0}, "height: a size must be more than 0, not 0"),
    ({"width": nan}, "width: must be a finite number, not nan"),
    ({"width": inf, "height": inf}, "width: must be a finite number, not inf"),
    ({"x": nan}, "x: must be a finite number, not nan"),
    ({"y": -inf}, "y: must be a finite number"),
    ({"x": inf, "y": -inf}, "x: must be a finite number"),
    ({"vx": "3"}, "vx: must be a finite number, not '3'"),
    ({"vy": None}, "vy: must be a finite number, not None"),
    ({"x": 10**400}, "x: must be a finite number"),
    ({"shape": "circle"}, "shape: unknown shape 'circle'; choose from round, box"),
    ({"shape": "round", "width": 9}, "a round body must be as wide as it is high"),
]


@pytest.mark.parametrize(("change", "words"), FAULTS)
def test_a_ball_is_refused_wherever_it_enters(change, words):
    ball, world = BALL.replace(**change), World(SCENE)
    world.step()
    first = world.balls[0]
    world.balls.append(ball)
    for enter in (
        lambda: Scene((BALL, ball)),
        lambda: SCENE.replace(balls=[BALL, ball]),
        world.step,
    ):
        with pytest.raises(CaromError, match=rf"^balls\[1\].*{words}"):
            enter()
    assert (world.frame, world.balls[0]) == (1, first)


@pytest.mark.parametrize(
    ("change", "words"),
    [*FAULTS, ({"steer": nan}, "steer: must be a finite"), ({"health": "2"}, "health: must be")],
)
def test_a_block_is_refused_wherever_it_enters(change, words):
    block, world = BLOCK.replace(**change), World(SCENE)
    for enter in (
        lambda: Scene((BALL,), (block,)),
        lambda: SCENE.replace(blocks=(block,)),
        lambda: world.place(block),
    ):
        with pytest.raises(CaromError, match=f"^block.*{words}"):
            enter()
    assert list(world.blocks) == [BLOCK]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"arena": Arena(Rect(0, 0, -5, 5))}, "arena.rect.width: a size must be more than 0"),
        ({"arena": Arena(Rect(nan, 0, 5, 5))}, "arena.rect.x: must be a finite number"),
        ({"arena": Arena((0, 0, 5, 5))}, "arena.rect: must be a carom.Rect"),
        ({"arena": Arena(Rect(0, 0, 5, 5), ("botom",))}, "did you mean bottom"),
        ({"arena": Arena(Rect(0, 0, 5, 5), None)}, "arena.open: must be a list"),
        ({"arena": Rect(0, 0, 5, 5)}, "arena: must be a carom.Arena"),
        ({"grid": Grid(Vec(0, 0), Vec(0, 5), ("a",), {"a": {}})}, "grid.cell: a size"),
        ({"grid": Grid(Vec(0, 0), Vec(5, 5), ("b",), {"a": {}})}, "'b' is not in grid.legend"),
        ({"grid": Grid(Vec(0, 0), Vec(5, 5), ("a",), {"a": {"vx": inf}})}, "legend.a.vx"),
        ({"balls": BALL}, "balls: must be a tuple or a list"),
        ({"balls": [(1, 2)]}, "must be a carom.Ball, not"),
        ({"blocks": [BALL]}, "must be a carom.Block, not"),
    ],
)
def test_the_other_parts_of_a_scene(change, words):
    with pytest.raises(CaromError, match=words):
        SCENE.replace(**change)
    with pytest.raises(CaromError, match=words):
        Scene(**{"balls": (BALL,), **change})


@pytest.mark.parametrize(
    "change",
    [
        {"balls": [BALL.replace(x=5e9)]},
        {"balls": [BALL.replace(width=1e-5).replace(height=1e-5)]},
        {"balls": [BALL.replace(width=0.1 + 0.2, height=0.3)]},
        {"balls": [BALL.replace(x=np.float32(50), vx=Fraction(1, 2))]},
        {"balls": (ball for ball in [BALL])},
        {"blocks": [BLOCK.replace(id=7, color="red", health=inf), BLOCK, BLOCK]},
        {"arena": Arena(Rect(0, 0, 90, 55), "bottom")},
    ],
)
def test_what_a_file_refuses_but_can_exist_still_runs(change):
    world = World(SCENE.replace(**change))
    world.step()
    assert world.balls[0].y == 52


def test_a_recording_takes_nan_for_what_is_not_known_but_no_impossible_size():
    recording = carom.Recording(Scene(()))
    for ball in (BALL.going((nan, nan)), BALL.at((51, 52)), BALL.at((nan, nan))):
        recording.add_frame([(ball, False)])
    recording.settle()
    assert recording.ball_at(2) is None
    recording.add_frame([(BALL.replace(width=-1), False)])
    with pytest.raises(CaromError, match=r"frame 3: balls\[0\].width: a size must be more than 0"):
        recording.settle()
