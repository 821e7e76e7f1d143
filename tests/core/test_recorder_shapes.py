"""`Recorder` and a scene's file keep turned blocks, polygons, gravity and colliding balls."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pygame
import pytest

import carom
from carom import Block, CaromError
from helpers import write

BALL = (300, 300, 5)
RECT = (170, 190, 60, 20)
RAMP = [(0, 110), (140, 0)]
WEDGE = [(10, 10), (70, 10), (10, 50)]
TURNED = Block.from_rect("0", RECT, 30)
CAPSULE = Block.from_points("0", RAMP, 6)


def recorded(frames, **options):
    with carom.Recorder("run.jsonl", **options) as recorder:
        for blocks in frames:
            recorder.frame(BALL, blocks=blocks)
    return carom.load_recording("run.jsonl")


@pytest.mark.parametrize(
    ("given", "block"),
    [
        ({"rect": RECT, "angle": 30}, TURNED),
        ({"rect": pygame.Rect(RECT), "angle": np.float32(30)}, TURNED),
        ({"x": 170, "y": 190, "w": 60, "h": 20, "angle": 30}, TURNED),
        ({"rect": RECT, "radius": 4}, Block.from_rect("0", RECT, 0, 4)),
        ({"points": RAMP, "radius": 6}, CAPSULE),
        ({"points": np.array(RAMP), "radius": 6}, CAPSULE),
        (SimpleNamespace(points=list(map(pygame.Vector2, RAMP)), radius=6), CAPSULE),
        ({"points": [*WEDGE, WEDGE[0]]}, Block.from_points("0", WEDGE)),
        ({"points": [(0, 0), (20, 0)], "angle": 90}, Block.from_points("0", [(10, -10), (10, 10)])),
        (TURNED, TURNED),
        (CAPSULE, CAPSULE),
        (Block("0", 0, 0, 9, 9, "round", 2), Block("0", 0, 0, 9, 9, "round", 2)),
        ({"rect": RECT, "points": 50, "angle": "left"}, Block("0", *RECT)),
        (SimpleNamespace(rect=RECT, points=WEDGE), Block("0", *RECT)),
    ],
)
def test_each_form_of_a_block(given, block, capsys):
    assert list(recorded([[given]]).blocks_at(0)) == [block]
    assert capsys.readouterr().err == ""


def test_blocks_that_change_in_place_are_read_again():
    bar, ramp = {"rect": RECT, "angle": 0}, {"points": [[0, 110], [140, 0]]}

    def frames():
        for frame in range(4):
            bar["angle"], ramp["points"][1][1] = 10 * frame, frame
            yield [bar, ramp]

    bar_now, ramp_now = recorded(frames()).blocks_at(3)
    assert (bar_now.angle, ramp_now.points[1]) == (30, (140, 3))


def test_blocks_that_are_made_afresh_keep_their_ids():
    run = recorded(
        [{"rect": RECT, "angle": 9 * n}, {"points": [(0, 110 + n), (140, 110)]}] for n in range(9)
    )
    assert ([block.id for block in run.blocks_at(8)], run.hits) == (["0", "1"], {})


def test_an_angle_of_unknown_meaning_gets_one_warning(capsys):
    run = recorded([SimpleNamespace(rect=RECT, angle=0.5)] for _ in range(3))
    assert list(run.blocks_at(2)) == [Block("0", *RECT)]
    assert capsys.readouterr().err.count("the angle of a SimpleNamespace is not read") == 1


@pytest.mark.parametrize(
    ("points", "cause"),
    [([(0, 0), (9, 9), (9, 0), (0, 9)], "crosses"), ([], "needs 2"), ([1, 2], "list of .x, y")],
)
def test_points_that_make_no_shape_are_refused(points, cause):
    with pytest.raises(CaromError, match=cause):
        recorded([[{"points": points}]])


def test_a_polygon_at_no_finite_place_is_left_out(capsys):
    assert list(recorded([[{"points": [(0, 0), (np.nan, 1)]}]]).blocks_at(0)) == []
    assert "left out" in capsys.readouterr().err


def test_gravity_and_colliding_balls():
    scene = recorded([[]], gravity=pygame.Vector2(0, 0.25), balls_collide=True).scene
    assert (scene.gravity, scene.balls_collide) == ((0, 0.25), True)
    with pytest.raises(CaromError, match=r"gravity: must be \(x, y\)"):
        carom.Recorder("run.jsonl", gravity=0.3)


SCENE = """format = 1
solver = "exact"
frames = 60
gravity = [0, 0.3]  # down
balls_collide = true

[[balls]]
position = [200, 60]
velocity = [0, 6]
radius = 8

[[blocks]]
id = "brick"
rect = [170, 190, 60, 20]
angle = 30  # clockwise

[[blocks]]
id = "ramp"
# a capsule
points = [
  [0, 110],  # its foot
  [140, 0],
]
radius = 6
"""


def test_a_saved_scene_keeps_its_text_and_its_comments():
    scene = carom.load(write("a.toml", SCENE))
    carom.save(scene, "a.toml")
    assert Path("a.toml").read_text() == SCENE
    ramp = Block.from_points("ramp", WEDGE, 6)
    carom.save(scene.replace(blocks=(scene.blocks[0], ramp), gravity=(1, 0)), "a.toml")
    text = Path("a.toml").read_text()
    assert "# a capsule\n# its foot\npoints = [[10, 10], [70, 10], [10, 50]]\n" in text
    assert "gravity = [1, 0]  # down\n" in text
