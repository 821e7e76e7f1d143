import base64
import gzip
import json
import struct
import zlib

import pytest

import carom
from carom import CaromError
from helpers import ROOT, write

SAMPLES = ROOT / "tests/data/levels"
GIDS = [0, 1, 0, 2 | 1 << 31, 0, 0]
PACKED = struct.pack("<6I", *GIDS)
BRICK = '<object id="1" x="32" y="8" width="16" height="8"/>'


def tmx(body, **changes):
    keys = {"orientation": "orthogonal", "width": 10, "height": 20, "tilewidth": 16}
    attributes = " ".join(f'{k}="{v}"' for k, v in (keys | {"tileheight": 8} | changes).items())
    return f"<map {attributes}>{body}</map>"


def objects(body, name=""):
    return f'<objectgroup name="{name}">{body}</objectgroup>'


def layer(data, attributes='width="3" height="2"'):
    return f"<layer {attributes}>{data}</layer>"


def csv(gids):
    return f'<data encoding="csv">{",".join(map(str, gids))}</data>'


def packed(data, compression):
    text = base64.b64encode(data).decode()
    return f'<data encoding="base64" compression="{compression}">\n {text}\n</data>'


def rects(scene):
    return [tuple(block.rect) for block in scene.blocks]


@pytest.mark.parametrize("name", ["map.tmx", "map.json"])
def test_a_tile_objects_y_is_its_bottom_edge(name):
    scene = carom.load(SAMPLES / name)
    assert (rects(scene), scene.arena.rect) == ([(32, 32, 16, 16)], (0, 0, 160, 240))
    run = carom.simulate(scene)
    assert list(run.hits[min(run.hits)]) == ["1"]
    assert [finding for finding in carom.judge(run) if finding.severity == "fault"] == []


@pytest.mark.parametrize(
    "data",
    [
        csv(GIDS),
        "<data>" + "".join(f'<tile gid="{g}"/>' if g else "<tile/>" for g in GIDS) + "</data>",
        packed(PACKED, ""),
        packed(zlib.compress(PACKED), "zlib"),
        packed(gzip.compress(PACKED, mtime=0), "gzip"),
    ],
    ids=["csv", "xml", "base64", "zlib", "gzip"],
)
def test_each_form_of_tile_data(data):
    scene = carom.loads(tmx(layer(data)))
    assert rects(scene) == [(16, 0, 16, 8), (0, 8, 16, 8)]
    assert scene.blocks[0].color != scene.blocks[1].color


def test_chunks_groups_and_offsets_in_json():
    chunk = {"x": -3, "y": 2, "width": 3, "height": 2, "data": GIDS}
    group = {"offsetx": 100, "layers": [{"offsetx": 1, "offsety": 2, "chunks": [chunk]}]}
    tiled = {"tilewidth": 16, "tileheight": 8, "width": 9, "height": 30, "infinite": True}
    scene = carom.loads(json.dumps(tiled | {"layers": [group]}))
    assert rects(scene) == [(69, 18, 16, 8), (53, 26, 16, 8)]


def test_an_infinite_maps_walls_go_around_its_chunks():
    data = '<data encoding="csv"><chunk x="-2" y="-1" width="2" height="1">1,0</chunk></data>'
    scene = carom.loads(tmx(layer(data), infinite=1))
    assert (rects(scene), scene.arena.rect) == ([(-32, -8, 16, 8)], (-32, -8, 192, 168))


@pytest.mark.parametrize(
    ("alignment", "more", "rect"),
    [
        ("unspecified", 'gid="1"', (50, 40, 20, 10)),
        ("center", 'gid="1"', (40, 45, 20, 10)),
        ("topright", 'gid="1"', (30, 50, 20, 10)),
        ("unspecified", 'gid="1" rotation="90"', (50, 50, 10, 20)),
        ("unspecified", 'rotation="90"', (40, 50, 10, 20)),
        ("unspecified", 'rotation="-180"', (30, 40, 20, 10)),
    ],
)
def test_where_an_object_stands(alignment, more, rect):
    thing = objects(f'<object x="50" y="50" width="20" height="10" {more}/>')
    assert rects(carom.loads(tmx(f'<tileset objectalignment="{alignment}"/>{thing}'))) == [rect]


def test_what_is_skipped_is_said():
    others = (
        '<object x="5" y="5"><point/></object>'
        '<object width="9" height="9"><text>Hi</text></object>'
        '<object width="160" height="160"/>'
    )
    scene = carom.loads(
        tmx(
            layer(csv([7] * 200), 'name="Tile Layer 1"')
            + layer(csv(GIDS), 'name="old" visible="0" width="3" height="2"')
            + layer(csv([0, 0, 0, 0, 0, 1]))
            + objects(BRICK, "deco-objects")
            + objects(BRICK + others)
        )
    )
    assert rects(scene) == [(32, 8, 16, 8)]
    assert scene.description.endswith(
        "Skipped: the hidden layer 'old'; the decoration layer 'deco-objects'; the background "
        "layer 'Tile Layer 1'; 1 point; 1 text object; 1 map-sized object; 1 covered tile."
    )


def test_a_full_layer_that_is_alone_holds_the_bricks():
    scene = carom.loads(tmx(layer(csv([1, 2, 1, 2, 1, 2])), width=3, height=2))
    assert (len(scene.blocks), scene.arena.rect) == (6, (0, 0, 48, 40))
    assert rects(carom.loads(tmx(layer(csv([7, 2] + [7] * 198), "")))) == [(16, 0, 16, 8)]


@pytest.mark.parametrize(("kinds", "blocks"), [(200, 1), (8, 200)])
def test_a_picture_cut_into_tiles_is_a_background_whatever_its_name(kinds, blocks):
    tiles = layer(csv([1 + number % kinds for number in range(200)]), 'name="Block texture"')
    assert len(carom.loads(tmx(tiles + objects(BRICK))).blocks) == blocks


def test_in_a_full_layer_a_named_tile_is_never_the_background():
    rows = [[1] * 5, [1, 3, 2, 2, 1], [1, 2, 2, 2, 1], [1] * 5]
    tileset = '<tileset firstgid="1"><tile id="0" type="solid"/></tileset>'
    tiles = layer(csv([gid for row in rows for gid in row]), "")
    scene = carom.loads(tmx(tileset + tiles, width=5, height=4))
    assert [block.id for block in scene.blocks if block.health] == ["r1c1"]
    assert len(scene.blocks) == 15


def test_names_and_properties_say_what_a_thing_is():
    health = '<properties><property name="hitPoints" type="int" value="3"/></properties>'
    scene = carom.loads(
        tmx(
            objects(
                f'<object id="1" name="red brick" x="9" y="9" width="16" height="8">{health}'
                "</object>"
                '<object id="2" x="60" y="20" width="10" height="10"><ellipse/></object>'
                '<object id="3" x="0" y="0" width="4" height="160"/>'
                '<object id="4" name="Ball" x="70" y="120" width="6" height="6"/>'
                '<object id="5" class="paddle" x="60" y="140" width="30" height="4"/>'
            )
            + objects('<object id="6" x="90" y="40" width="8" height="8"/>', "Walls")
        )
    )
    assert [(b.id, b.health, b.shape, b.paddle) for b in scene.blocks] == [
        ("paddle", None, "box", True),
        ("1", 3, "box", False),
        ("2", 1, "round", False),
        ("3", None, "box", False),
        ("6", None, "box", False),
    ]
    assert (scene.balls[0].position, scene.balls[0].radius) == ((73, 123), 3)
    assert scene.blocks[1].color == "#d5402b"


def test_a_ball_inside_a_brick_is_moved_out():
    scene = carom.loads(tmx(objects(BRICK + '<object name="ball" x="40" y="12"/>')))
    ball = scene.balls[0]
    assert scene.blocks[0].grown_by(ball).distance(ball.position) > 0
    assert "a free place for it" in scene.description


def test_tilesets_and_templates_beside_the_map_or_missing():
    things = '<object template="hard.tx" x="32" y="40"/><object gid="2147483653" x="64" y="40"/>'
    path = write("a.tmx", tmx('<tileset firstgid="5" source="set.tsx"/>' + objects(things)))
    scene = carom.load(path)
    assert rects(scene) == [(32, 32, 16, 8), (64, 32, 16, 8)]
    assert "in place of 'set.tsx' and 'hard.tx', which could not be read" in scene.description
    write(
        "set.tsx",
        '<tileset tilewidth="32" tileheight="16"><tile id="0">'
        '<properties><property name="health" value="2"/></properties>'
        '<objectgroup><object x="0" y="4" width="8" height="8"/></objectgroup></tile></tileset>',
    )
    write(
        "hard.tx", '<template><tileset firstgid="1" source="set.tsx"/><object gid="1"/></template>'
    )
    scene = carom.load(path)
    assert rects(scene) == [(32, 28, 8, 8), (88, 28, 8, 8)]
    assert [block.health for block in scene.blocks] == [2, 2]


@pytest.mark.parametrize(
    ("text", "error"),
    [
        (tmx("", orientation="isometric"), "is isometric. Carom reads only orthogonal"),
        (tmx("", orientation="hexagonal"), "is hexagonal"),
        (tmx(layer(packed(b"1234", "zstd"))), "cannot unpack zstd"),
        (tmx(layer(packed(b"1234", "zlib"))), "zlib data is damaged"),
        (tmx(layer(packed(zlib.compress(bytes(10**7)), "zlib"))), "3 × 2 tiles, .* has more"),
        (tmx(layer(csv([1, 1]))), "has only 2"),
        (tmx(layer(csv([1]), 'width="9000" height="9000"')), "limit of 5,000,000 cells"),
        (tmx(layer(csv([1] * 100_489), ""), width=317, height=317), "limit of 100,000 blocks"),
        (tmx(objects('<object x="nan"/>', "a")), "layer 'a', object 1: x: expected a number"),
        (tmx("", tilewidth=0), "tilewidth: expected a number > 0"),
        (tmx(objects(BRICK, "background")), "no tile or object .* layer 'background'"),
        (tmx("\n<layer>"), "line 2: not valid XML: mismatched tag"),
        ('<!DOCTYPE map [<!ENTITY a "b">]>' + tmx(""), "XML entities"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_right_is_refused(text, error):
    with pytest.raises(CaromError, match=error):
        carom.loads(text)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("map.json", (SAMPLES / "map.json").read_text()),
        ("cut.json", (SAMPLES / "map.json").read_text()[:-9]),
        ("map.tmx", tmx("", orientation="isometric")),
        ("level.txt", "aa.a\n.aa."),
        ("level.lvl", "1 2 oops"),
    ],
    ids=["map", "cut short", "isometric", "grid", "grid with a mistake"],
)
def test_a_save_never_replaces_a_level(name, text):
    path = write(name, text)
    with pytest.raises(CaromError, match="it holds a level"):
        carom.save(carom.load(SAMPLES / "map.tmx"), path)
    assert path.read_text() == text
