"""A log's turned, rounded and polygon blocks, and its gravity, mean what they do in a scene."""

import math

import pytest

import carom
from carom import Block, CaromError
from carom.geometry import rotate
from carom_visualizer.shots import compose_shot
from helpers import write_lines

BALL = {"position": [500, 400], "velocity": [0, 0], "radius": 5}
RECT = [170, 190, 60, 20]
RAMP = [[0, 110], [140, 0]]
WEDGE = [[10, 10], [70, 10], [10, 50]]
SHAPES = [
    {"rect": RECT, "angle": 30},
    {"rect": RECT, "angle": -30, "radius": 4},
    {"rect": RECT, "radius": 10},
    {"points": RAMP, "radius": 6},
    {"points": [[0, 300], [200, 300]]},
    {"points": WEDGE, "angle": 45},
]


def load(*frames, header=None):
    lines = [{"balls": [BALL]} | frame for frame in frames]
    write_lines("run.jsonl", [header, *lines] if header else lines)
    return carom.load_recording("run.jsonl")


def outlines(blocks):
    return [
        ([round(n, 6) for point in block.points for n in point], block.radius)
        for block in blocks
        if not block.wall
    ]


def in_a_scene(*blocks):
    return outlines(carom.Scene.from_dict({"balls": [BALL], "blocks": list(blocks)}).blocks)


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize("own_keys", [{}, {"score": 3}], ids=["plain", "with other keys"])
def test_a_shape_is_the_same_wherever_it_stands(shape, own_keys):
    logged = shape | own_keys | {"id": "a"}
    runs = [
        load({"blocks": [logged]}),
        load({"paddles": [logged]}),
        load({}, header={"format": 1, "blocks": [logged]}),
        load({}, header={"format": 1, "paddles": [logged]}),
        load({"blocks": []}, {"block_changes": {"changed": [shape | {"id": "a"}]}}),
    ]
    for run in runs:
        assert outlines(run.blocks_at(run.last_frame)) == in_a_scene(shape)
        assert (run.unknown_keys, run.warnings) == ({}, [])


@pytest.mark.parametrize(
    ("logged", "meant"),
    [
        ({"points": [{"x": x, "y": y} for x, y in WEDGE]}, {"points": WEDGE}),
        ({"points": [0, 110, 140, 0]}, {"points": RAMP}),
        ({"points": [*WEDGE, WEDGE[0]], "shape": "polygon"}, {"points": WEDGE}),
        ({"center": [200, 200], "size": [60, 20], "Angle": "30"}, SHAPES[0]),
        ({"x": 170, "y": 190, "w": 60, "h": 20, "angle": 30}, SHAPES[0]),
    ],
)
def test_other_forms(logged, meant):
    for blocks in (logged, [logged]):
        run = load({"blocks": blocks})
        assert (outlines(run.blocks_at(0)), run.unknown_keys) == (in_a_scene(meant), {})


@pytest.mark.parametrize(
    ("logged", "unread"),
    [
        ({"rect": RECT, "points": 50}, []),
        ({"rect": RECT, "points": WEDGE}, ["points"]),
        ({"rect": RECT, "angle": "left"}, ["angle"]),
        ({"rect": RECT, "angle": None, "radius": "big"}, []),
        ({"rect": RECT, "angle": 360, "r": 3}, []),
        ({"x": 170, "y": 190, "w": 60, "h": 20, "radius": 4}, []),
        ({"left": 170, "top": 190, "right": 230, "bottom": 210, "angle": 30}, ["angle"]),
    ],
)
def test_the_same_words_may_be_the_games_own(logged, unread):
    run = load({"blocks": [logged | {"id": "a"}]})
    assert list(run.blocks_at(0)) == [Block("a", *RECT)]
    assert (list(run.unknown_keys), run.warnings) == (unread, [])


def test_a_circle_has_no_other_radius_or_angle():
    run = load({"blocks": [{"id": "a", "circle": [50, 50, 10], "radius": 3, "angle": 9}]})
    assert list(run.blocks_at(0)) == [Block("a", 40, 40, 20, 20, "round")]


def test_doubtful_numbers_get_a_warning():
    run = load({"blocks": [{"id": "a", "rect": RECT, "radius": 32}]})
    assert list(run.blocks_at(0)) == [Block("a", *RECT)]
    assert "'radius' is not read" in run.warnings[0]
    assert "radians" in load({"blocks": [{"rect": RECT, "angle": math.pi / 6}]}).warnings[0]
    assert load({"blocks": [{"rect": RECT, "angle": 0.5}]}).warnings == []


@pytest.mark.parametrize(
    ("block", "cause"),
    [
        ({"points": [[0, 0], [9, 9], [9, 0], [0, 9]]}, r"blocks\[0\].points: the edge .* crosses"),
        ({"points": [[0, 0], [0, 0]]}, "given twice"),
        ({"points": [[0, 0]]}, "needs 2 points"),
        ({"points": [[0, 0], [1]]}, r"points\[1\]: must be 2 numbers"),
        ({"points": RAMP, "radius": -1}, "radius: must be 0 or more"),
        ({"points": RAMP, "x": 5, "y": 5}, "measured from the block's own place"),
    ],
)
def test_a_bad_shape_is_refused(block, cause):
    with pytest.raises(CaromError, match=f"line 1: .*{cause}"):
        load({"blocks": [block]})


@pytest.mark.parametrize(
    ("keys", "gravity", "collide"),
    [
        ({"gravity": [0, 0.3], "balls_collide": True}, (0, 0.3), True),
        ({"Gravity": {"x": 1, "y": 2}, "ballsCollide": 1}, (1, 2), True),
        ({"gravity": 9.8, "balls_collide": "sometimes"}, (0, 0), False),
    ],
)
def test_the_header_gives_gravity_and_colliding_balls(keys, gravity, collide):
    scene = load({}, header={"format": 1} | keys).scene
    assert (scene.gravity, scene.balls_collide) == (gravity, collide)


def moving_shapes(frame):
    """Give a turning bar and wedge, two level rails that sink, and a cross that turns."""

    def turned(points, centre):
        return [[round(n, 2) for n in rotate(point, 11 * frame, centre)] for point in points]

    return [
        {"rect": RECT, "angle": 15 * frame},
        {"points": turned(WEDGE, (30, 20))},
        {"points": [[0, 300 + frame], [200, 300 + frame]]},
        {"points": [[0, 340 + frame], [200, 340 + frame]]},
        {"points": turned([[300, 50], [400, 50]], (350, 50))},
        {"points": turned([[350, 0], [350, 100]], (350, 50))},
    ]


@pytest.mark.parametrize("breaks", range(6))
def test_blocks_with_no_ids_stay_themselves_as_they_move_and_turn(breaks):
    lists = [moving_shapes(frame) for frame in range(30)]
    for blocks in lists[12:]:
        del blocks[breaks]
    run = load(*({"blocks": blocks} for blocks in lists))
    names = [block.id for block in run.blocks_at(0)]
    assert (len(names), run.hits) == (6, {12: [names.pop(breaks)]})
    assert [block.id for block in run.blocks_at(29)] == names
    for frame, blocks in enumerate(lists):
        assert outlines(run.blocks_at(frame)) == in_a_scene(*blocks)


def test_a_saved_figure_keeps_the_shapes():
    header = {"format": 1, "gravity": [0, 0.25], "balls_collide": True}
    run = load(*({"blocks": moving_shapes(frame)} for frame in range(8)), header=header)
    compose_shot(run, frame=4).save("a.svg")
    again = compose_shot("a.svg").run
    assert (again.scene.gravity, again.scene.balls_collide) == ((0, 0.25), True)
    for frame in (3, 4):
        assert outlines(again.blocks_at(frame)) == in_a_scene(*moving_shapes(frame))
    scene = carom.Scene.from_dict(run.scene_at(4).to_dict())
    assert outlines(scene.blocks) == in_a_scene(*moving_shapes(4))
