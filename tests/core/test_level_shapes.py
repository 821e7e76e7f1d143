"""A Tiled map's shapes and properties, as Tiled itself shows them, in TMX and in JSON."""

import json
import math
import random
from pathlib import Path

import pytest

import carom
from carom import Block, CaromError, Rect
from carom.files.levels.joining import join_shapes
from carom.files.levels.tiled_shapes import box_shape
from carom.geometry import rotate
from helpers import ROOT, write

FLIP_X, FLIP_Y, DIAGONAL = 1 << 31, 1 << 30, 1 << 29
BOX = {"x": 64, "y": 80, "width": 32, "height": 16}
TILE_OBJECT = {"gid": 1, "x": 64, "y": 96, "width": 32, "height": 16}


def path(*points):
    return [{"x": x, "y": y} for x, y in points]


SLOPE = {"polygon": path((0, 0), (32, 16), (0, 16))}


def tiled(*objects, gid=0, shapes=None, tile=None, layer="", **tileset):
    """Make a map in Tiled's JSON form. The tile `gid` is in the cell from (64, 80) to (96, 96)."""
    tile = {"id": 0, **(tile or {})} | ({"objectgroup": {"objects": shapes}} if shapes else {})
    data = [gid * (cell == 52) for cell in range(120)]
    size = {"tilewidth": 32, "tileheight": 16}
    return size | {
        "width": 10,
        "height": 12,
        "tilesets": [size | {"firstgid": 1, "tiles": [tile]} | tileset],
        "layers": [{"name": layer, "data": data}, {"name": layer, "objects": list(objects)}],
    }


def as_xml(tag, table):
    attributes, children = "", ""
    for key, value in table.items():
        if key in ("polygon", "polyline"):
            points = " ".join(f"{point['x']},{point['y']}" for point in value)
            children += f'<{key} points="{points}"/>'
        elif key == "data":
            children += f'<data encoding="csv">{",".join(map(str, value))}</data>'
        elif key == "properties":
            children += f"<properties>{''.join(map(property_as_xml, value))}</properties>"
        elif key == "layers":
            children += "".join(as_xml("layer" if "data" in v else "objectgroup", v) for v in value)
        elif isinstance(value, list):
            children += "".join(as_xml(key[:-1], item) for item in value)
        elif isinstance(value, dict) or value is True:
            children += as_xml(key, {} if value is True else value)
        else:
            attributes += f' {key}="{value}"'
    return f"<{tag}{attributes}>{children}</{tag}>"


def property_as_xml(item):
    if isinstance(value := item["value"], dict):
        kind = {"type": "class", "propertytype": item.get("propertytype", "")}
        return as_xml("property", {"name": item["name"], **kind, **having(**value)})
    return as_xml("property", item | {"value": str(value).lower()})


def having(**values):
    return {"properties": [{"name": name, "value": value} for name, value in values.items()]}


def load(data):
    """Open it in both forms, which must agree."""
    scene = carom.load(write("a.tmx", as_xml("map", data)))
    assert carom.load(write("a.tmj", json.dumps(data))) == scene
    return scene


def corners(scene):
    return [{(round(x, 3), round(y, 3)) for x, y in block.points} for block in scene.blocks]


@pytest.mark.parametrize(
    ("name", "rects", "health"),
    [
        ("class_property", [(64, 80, 32, 16)], 3),
        ("fillmode", [(72, 80, 16, 16)], 1),
        ("offset_scaled", [(80, 72, 64, 32)], 1),
        ("point_in_shapes", [(72, 84, 16, 8)], 1),
        ("points_per_hit", [(64, 80, 32, 16)], 2),
        ("polygon_shape", [(72, 84, 16, 8)], 1),
        ("subrect", [(64, 80, 32, 16), (96, 80, 32, 16)], 1),
        ("subrect_object", [(64, 80, 32, 16)], 1),
        ("tile_class", [(64, 80, 32, 16)], None),
    ],
)
def test_the_sample_maps(name, rects, health):
    scene = carom.load(ROOT / f"tests/data/levels/tiled/{name}.tmx")
    assert [(b.rect, b.shape, b.health) for b in scene.blocks] == [
        (rect, "box", health) for rect in rects
    ]


def test_an_object_turns_about_its_origin():
    (block,) = load(tiled(BOX | {"rotation": 30})).blocks
    assert (block.angle, block.points[0]) == (30, pytest.approx((64, 80)))
    assert block.points[1] == pytest.approx((64 + 16 * math.sqrt(3), 96))
    (block,) = load(tiled(TILE_OBJECT | {"rotation": 30})).blocks
    assert (block.angle, block.points[3]) == (30, pytest.approx((64, 96)))
    scene = load(tiled(SLOPE | {"x": 64, "y": 80, "rotation": 90}))
    assert corners(scene) == [{(64, 80), (48, 112), (48, 80)}]


def test_a_polyline_is_a_wall_of_segments():
    line = {"id": 7, "x": 10, "y": 20, "polyline": path((0, 0), (40, 0), (40, 0), (60, 30))}
    scene = load(tiled(line))
    assert corners(scene) == [{(10, 20), (50, 20)}, {(50, 20), (70, 50)}]
    assert [(b.id, b.health) for b in scene.blocks] == [("7", None), ("7-2", None)]
    assert "a wall along 1 polyline" in scene.description


def test_a_polygon_with_crossing_edges_keeps_its_edges_and_says_so():
    scene = load(tiled({"x": 9, "y": 9, "polygon": path((0, 0), (20, 20), (20, 0), (0, 20))}))
    assert [len(block.points) for block in scene.blocks] == [2] * 4
    assert "only the edges of 1 polygon with crossing edges" in scene.description


def test_round_objects():
    (capsule,) = load(tiled(BOX | {"capsule": True, "rotation": 90})).blocks
    assert (capsule.points, capsule.radius) == (((56, 88), (56, 104)), 8)
    (circle,) = load(tiled(BOX | {"ellipse": True, "width": 16, "rotation": 45})).blocks
    assert (circle.shape, circle.rect.centre) == ("round", pytest.approx((64, 80 + 128**0.5)))
    scene = load(tiled(BOX | {"ellipse": True, "rotation": 20}))
    upright = [rotate(point, -20, (64, 80)) - (80, 88) for point in scene.blocks[0].points]
    assert [math.hypot(x / 16, y / 8) for x, y in upright] == pytest.approx([1] * 32)
    assert "32 sides in place of 1 oval" in scene.description


@pytest.mark.parametrize(
    ("flips", "points"),
    [
        (0, {(64, 80), (96, 96), (64, 96)}),
        (FLIP_X, {(96, 80), (64, 96), (96, 96)}),
        (FLIP_Y, {(64, 96), (96, 80), (64, 80)}),
        (DIAGONAL, {(64, 64), (80, 96), (80, 64)}),
        (DIAGONAL | FLIP_X, {(80, 64), (64, 96), (64, 64)}),
        (DIAGONAL | FLIP_X | FLIP_Y, {(80, 96), (64, 64), (64, 96)}),
    ],
)
def test_a_tiles_shape_flips_with_it(flips, points):
    assert corners(load(tiled(gid=1 | flips, shapes=[SLOPE]))) == [points]
    assert corners(load(tiled(TILE_OBJECT | {"gid": 1 | flips}, shapes=[SLOPE]))) == [points]


def test_a_tile_objects_shapes_are_scaled_and_then_turned():
    thing = TILE_OBJECT | {"width": 64, "height": 16, "rotation": 90}
    assert corners(load(tiled(thing, shapes=[SLOPE]))) == [{(80, 96), (64, 160), (64, 96)}]
    diamond = {"x": 16, "y": 0, "width": 50**0.5, "height": 50**0.5, "rotation": 45}
    scene = load(tiled(thing | {"rotation": 0}, shapes=[diamond]))
    assert corners(scene) == [{(96, 80), (106, 85), (96, 90), (86, 85)}]
    oval = {"width": 32, "height": 16, "ellipse": True}
    (block,) = load(tiled(TILE_OBJECT | {"height": 32}, shapes=[oval])).blocks
    assert (block.shape, block.rect) == ("round", (64, 64, 32, 32))


ATLAS = {"x": 32, "y": 0, "width": 16, "height": 8, "imagewidth": 128, "imageheight": 64}
FIT = {"tilewidth": 64, "tileheight": 64, "fillmode": "preserve-aspect-fit"}
OFFSET = {"tileoffset": {"x": 8, "y": 4}}


@pytest.mark.parametrize(
    ("data", "rect"),
    [
        (tiled(gid=1, tile=ATLAS), (64, 88, 16, 8)),
        (tiled({"gid": 1, "x": 64, "y": 96}, tile=ATLAS), (64, 88, 16, 8)),
        (tiled(TILE_OBJECT, tile=ATLAS, shapes=[{"width": 8, "height": 8}]), (64, 80, 16, 16)),
        (tiled(gid=1, **FIT), (64, 32, 64, 64)),
        (tiled(TILE_OBJECT, **FIT), (72, 80, 16, 16)),
        (tiled(gid=1, tilerendersize="grid", **FIT, **OFFSET), (74, 81, 16, 16)),
        (tiled(gid=1, tilerendersize="grid", tilewidth=64, **OFFSET), (68, 84, 32, 16)),
        (tiled(gid=1 | FLIP_X, **OFFSET), (72, 84, 32, 16)),
        (tiled(TILE_OBJECT | {"rotation": 90}, **OFFSET), (60, 104, 16, 32)),
        (tiled(gid=1, shapes=[{"x": 5, "y": 5, "point": True}]), (64, 80, 32, 16)),
    ],
)
def test_where_a_tile_is_drawn(data, rect):
    assert [block.rect for block in load(data).blocks] == [rect]


def test_a_tiles_shapes_that_touch_are_one_brick():
    scene = load(tiled(gid=1, shapes=[{"width": 32, "height": 4}, {"width": 8, "height": 16}]))
    assert corners(scene) == [{(64, 80), (96, 80), (96, 84), (72, 84), (72, 96), (64, 96)}]
    assert "several shapes" not in scene.description


@pytest.mark.parametrize("second", [{"x": 20}, {"x": 8, "y": 8}, {"x": 4, "ellipse": True}])
def test_shapes_that_cannot_be_one_brick_are_said(second):
    square = {"width": 8, "height": 8}
    scene = load(tiled(gid=1, shapes=[square, square | second]))
    assert [block.id for block in scene.blocks] == ["r5c2", "r5c2-2"]
    assert "each part breaks by itself in 1 brick of several shapes" in scene.description


def test_joined_shapes_cover_the_same_ground():
    def covers(shapes, point):
        return any(Block.from_points("a", shape.points).nearest(point) == point for shape in shapes)

    rng, joins = random.Random(1), 0
    for _ in range(60):
        boxes = [box_shape(Rect(*(rng.randint(1, 5) for _ in "xywh"))) for _ in range(3)]
        shapes = [*boxes[1:], boxes[0].mapped(lambda point: rotate(point, 30, (4, 4)))]
        joined = join_shapes(shapes)
        joins += len(shapes) - len(joined)
        for point in [(rng.uniform(0, 10), rng.uniform(0, 10)) for _ in range(30)]:
            assert covers(joined, point) == covers(shapes, point)
    assert joins > 60


@pytest.mark.parametrize(
    ("own", "of_tile", "health"),
    [
        ({"name": "brick"}, having(hp=-1), None),
        ({"type": "Wall"}, having(hp=3), 3),
        ({"name": "brick"}, having(breakable=False), None),
        ({"name": "unbreakable"}, having(hp=1), None),
        ({"name": "brick"}, {"type": "wall"}, 1),
        (having(hp=2), having(hp=-1), 2),
        (having(hits=2), having(health=-1), 2),
        (having(breakable=True), having(breakable=False, hp=4), 4),
        (having(points_per_hit=50, hit_sound=2, health_bonus=9, extra_lives=2), {}, 1),
        (having(maxHP=5, hp=2, strength=9), {}, 2),
        (having(hits_to_break=4), {}, 4),
        (having(health={"max": 3}), {}, 3),
        (having(drop={"health": 25}), having(a={"b": {"hitPoints": 2}}), 2),
        (having(physics={"breakable": False}), {}, None),
    ],
)
def test_health(own, of_tile, health):
    assert [b.health for b in load(tiled(TILE_OBJECT | own, tile=of_tile)).blocks] == [health]


def test_a_player_with_lives_is_still_the_paddle():
    (block,) = load(tiled(TILE_OBJECT | having(lives=3), tile={"type": "player"})).blocks
    assert block.paddle


def test_a_classs_defaults_come_from_the_project():
    classes = [
        {"name": "Stats", "members": [{"name": "health", "value": 4}]},
        {"name": "Hard", "members": [{"name": "stats", "propertyType": "Stats", "value": {}}]},
    ]
    write("game.tiled-project", json.dumps({"propertyTypes": classes}))
    stats = {"name": "stats", "propertytype": "Stats"}
    things = [
        {"type": "Hard"},
        {"properties": [stats | {"value": {}}]},
        {"type": "Hard", "properties": [stats | {"value": {"health": 2}}]},
    ]
    scene = load(tiled(*(BOX | thing for thing in things)))
    assert [block.health for block in scene.blocks] == [4, 4, 2]
    assert "the classes in 'game.tiled-project'" in scene.description
    write("game.tiled-project", "{")
    assert [block.health for block in carom.load(Path("a.tmx")).blocks] == [1, 1, 2]


def test_only_tiles_that_are_truly_under_an_object_are_skipped():
    for points, blocks in (((0, 0), (90, 0), (0, 90)), 2), (((90, 90), (90, 0), (0, 90)), 1):
        assert len(load(tiled({"x": 9, "y": 9, "polygon": path(*points)}, gid=1)).blocks) == blocks


DIAMOND = path((160, 0), (320, 96), (160, 192), (0, 96), (160, 0))
OCTAGON = path((9, 0), (311, 0), (320, 9), (320, 183), (311, 192), (9, 192), (0, 183), (0, 9))
BRICK = {"x": 140, "y": 40, "width": 32, "height": 16}


@pytest.mark.parametrize(
    "objects",
    [[{"polyline": DIAMOND}, BRICK], [{"polyline": DIAMOND}], [{"polygon": OCTAGON}, BRICK]],
)
def test_the_ball_starts_within_slanted_walls(objects):
    scene = load(tiled(*objects))
    ball, ring = scene.balls[0], objects[0].get("polygon") or DIAMOND[:-1]
    field = Block.from_points("field", [(point["x"], point["y"]) for point in ring])
    assert field.nearest(ball.position) == ball.position
    assert all(block.grown_by(ball).distance(ball.position) > 0 for block in scene.blocks)
    assert scene.arena.rect == (0, 0, 320, 192)


def test_the_ball_flies_at_a_bricks_true_shape():
    hook = path((0, 0), (200, 0), (200, 6), (6, 6), (6, 120), (0, 120))
    run = carom.simulate(load(tiled({"id": 1, "x": 20, "y": 9, "polygon": hook})))
    assert list(run.hits[min(run.hits)]) == ["1"]


def test_a_maps_own_ball_stays_in_the_corner_that_a_slope_leaves_free():
    ball = {"name": "ball", "x": 80, "y": 20, "width": 8, "height": 8, "rotation": 90}
    scene = load(tiled({"polygon": path((0, 0), (99, 99), (0, 99))}, ball))
    assert (scene.balls[0].position, scene.balls[0].radius) == ((76, 24), 4)


def test_a_bad_point_is_refused_with_its_place():
    with pytest.raises(CaromError, match=r"object 1: polygon\[1\].y: expected a number"):
        load(tiled({"polygon": path((0, 0), (1, "x"), (2, 2))}))
