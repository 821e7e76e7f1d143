import errno
import json
import os
from pathlib import Path
from random import Random

import numpy as np
import pytest

import carom
from carom import CaromError
from helpers import random_scene, scene, write

TEXT = """# My level
title = "Café"  # the name
solver = "clamp-dot"

[arena]
rect = [0, 0, 640, 480]
open = ["bottom"]

[[balls]]
position = [160, 70]  # above the seam
velocity = [3, 7]
radius = 8

# the one that breaks
[[blocks]]
id = "left"
rect = [100, 100, 64, 24]  # wide
health = 1

# a bumper
[[blocks]]
circle = [0.1, 300.3, 5]

[grid]
origin = [40, 60]
cell = [40, 20]
rows = ["a a", "b..b"]
legend = { a = { health = 1 }, b = { health = 2, color = "#999999" } }
"""
BALL = {"position": [0, 0], "velocity": [1, 1], "radius": 5}


def test_scene_order_and_ids():
    blocks = carom.loads(TEXT).all_blocks
    assert [b.id for b in blocks] == [
        "left",
        "1",
        "r0c0",
        "r0c2",
        "r1c0",
        "r1c3",
        "wall-left",
        "wall-right",
        "wall-top",
    ]
    assert blocks.get("r1c3").rect == (160, 80, 40, 20)
    assert blocks.get("wall-left").rect == (-1000, -1000, 1000, 2480)


@pytest.mark.parametrize("name", ["a.toml", "a.JSON", "niveau à été.toml"])
def test_what_is_saved_opens_the_same(name):
    for seed in range(20):
        start = random_scene(Random(seed)).replace(title='"a\\b"\n\x1b\x7f # é 日本')
        carom.save(start, name)
        assert carom.load(name) == start


@pytest.mark.filterwarnings("ignore:.*may contain your work")
def test_saving_keeps_every_comment_even_of_what_is_gone():
    path = write("a.toml", TEXT)
    before = carom.load(path)
    after = before.replace(
        balls=(before.balls[0].at((1.5, 2)),),
        blocks=(before.blocks[0].replace(vx=2.0), carom.Block("new", 0, 0, 5, 5)),
        view=carom.View(frame=3),
    )
    carom.save(after, path)
    text = path.read_text("utf-8")
    assert carom.load(path) == after
    assert "position = [1.5, 2]  # above the seam" in text
    assert "# the one that breaks\n[[blocks]]" in text
    assert all(comment in text for comment in ("# My level", "# the name", "# wide", "# a bumper"))


ODD_TOML = """\
# first
title = '''It's #1,
[not] a "table" = '''  # long
arena.rect = [0, 0, 6e2, 400]  # dotted
balls = [
  { position = [9, 9], radius = 2 },  # inline
]
[[ "blocks" ]]  # a
id = "a]#"
rect = [0, 0, 5, 5]
[grid]
origin = [20, 60]
cell = [40, 20]
rows = [
  "##",  # top row
  "#.",
]
[grid.legend."#"]  # walls
color = "#999999"
[[blocks]]  # b
id = "b"
rect = [9, 0, 5, 5]  # of b
# last
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_comments_stay_at_their_keys_in_every_form_of_toml(line_end):
    before = carom.loads(ODD_TOML)
    after = before.replace(blocks=before.blocks[::-1], description='\x1b\x7f"\\é\n😀')
    text = carom.dumps(after, ODD_TOML.replace("\n", line_end))
    assert carom.loads(text) == after
    assert carom.dumps(after, text) == text
    for kept in (
        "# first\nformat = 1\ntitle = '''It's #1,",
        "[arena]\nrect = [0, 0, 600, 400]  # dotted",
        "# inline\n[[balls]]",
        '[[blocks]]  # b\nid = "b"\nrect = [9, 0, 5, 5]  # of b\n\n[[ "blocks" ]]  # a',
        '  "##",  # top row\n',
        "# walls\nlegend = ",
    ):
        assert kept in text
    assert text.endswith("\n\n# last\n")
    assert carom.dumps(after, '{"title": "#"}') == carom.dumps(after)


def test_ids_are_always_written_and_a_circle_keeps_its_numbers():
    assert carom.loads(TEXT).to_dict()["blocks"][1] == {"id": "1", "circle": [0.1, 300.3, 5]}


@pytest.mark.parametrize(
    "encode",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.encode("utf-16-le"),
        lambda text: f"```toml\n{text}```\n".replace("health = 1", "health = 1.0").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: (
            "\n\n" + text.replace("clamp-dot", "Clamp-Dot").replace("bottom", "BOTTOM")
        ).encode(),
    ],
)
def test_files_as_people_save_them(encode):
    Path("a.TOML").write_bytes(encode(TEXT))
    assert carom.load("a.TOML") == carom.loads(TEXT)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ({"balls": []}, "at least one ball"),
        ({"format": 2, "gravity": 1}, "format 2"),
        ({"solver": "evil.py"}, "built-in solver only"),
        ({"solver": "exakt"}, "solver: unknown solver 'exakt'; did you mean exact"),
        (
            {"balls": [BALL | {"raduis": 3}]},
            r"balls\[0\]: unknown key 'raduis'; did you mean radius",
        ),
        ({"balls": [BALL | {"size": [1, 1]}]}, "not both"),
        ({"balls": [BALL | {"position": [1]}]}, r"balls\[0\].position: must be 2 numbers"),
        ({"balls": [BALL | {"radius": "8"}]}, r"balls\[0\].radius: must be a number, not '8'"),
        ({"balls": [BALL | {"radius": True}]}, "must be a number"),
        ({"balls": [BALL | {"velocity": [float("nan"), 0]}]}, "velocity: nan is not a number"),
        ({"balls": [BALL | {"velocity": [2e6, 0]}]}, "1,000,000"),
        ({"balls": [BALL | {"radius": 0.0001}]}, "limit of 0.001"),
        ({"balls": [BALL] * 1001}, "limit of 1,000 balls"),
        ({"balls": [BALL] * 2, "frames": 5_000_001}, "10,000,000"),
        ({"blocks": [{"rect": [0, 0, 1, 1]}] * 100_001}, "limit of 100,000 blocks"),
        ({"blocks": [{"rect": [0, 0, -1, 1]}]}, r"blocks\[0\].rect: a size must be more than 0"),
        ({"blocks": [{"rect": [0, 0, 1, 1], "health": 0}]}, "health"),
        ({"blocks": [{"rect": [0, 0, 1, 1], "color": 'red"/>'}]}, "color"),
        ({"blocks": [{"rect": [0, 0, 1, 1], "id": "1"}, {"rect": [0, 0, 1, 1]}]}, "already the id"),
        (
            {"grid": {"cell": [1, 1], "rows": ["ax"], "legend": {"a": {}}}},
            r"grid.rows\[0\]: 'x' is not in",
        ),
        ({"grid": {"cell": [1, 1], "rows": ["a" * 1000] * 101, "legend": {"a": {}}}}, "100,000"),
        (
            {"grid": {"cell": [1, 1], "rows": [], "legend": {"a": {"helth": 1}}}},
            "grid.legend.a: unknown key",
        ),
        ({"rules": {"ignore": ["tunel"]}}, "did you mean tunnel"),
    ],
)
def test_a_bad_scene_names_the_key_and_the_cause(data, words):
    with pytest.raises(CaromError, match=words):
        carom.Scene.from_dict({"balls": [BALL]} | data)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"title = 'a'\nradius = \n", "line 2: not valid TOML"),
        (b'{"balls":\n [}', "line 2: not valid JSON"),
        (b'{"title": "a", "title": "b"}', "appears twice"),
        (b"title = 'caf\xe9'", "line 1: this is not UTF-8"),
        (b" \n", "it is empty"),
    ],
)
def test_a_bad_file_names_itself_and_the_line(content, words):
    Path("bad.toml").write_bytes(content)
    with pytest.raises(CaromError, match=f"bad.toml: .*{words}"):
        carom.load("bad.toml")


def test_a_full_disk_leaves_the_old_file_and_no_litter(monkeypatch):
    path = write("a.toml", TEXT)

    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(CaromError, match="no space left"):
        carom.save(scene([0, 0], [1, 1]), path)
    assert path.read_text("utf-8") == TEXT
    assert os.listdir() == ["a.toml"]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes, and links need rights")
@pytest.mark.filterwarnings("ignore:.*may contain your work")
def test_saving_through_a_link_keeps_the_link_and_the_mode():
    target = write("real.json", json.dumps({"balls": [BALL]}))
    target.chmod(0o640)
    os.symlink(target, "link.json")
    carom.save(scene([7, 7], [1, 1]), "link.json")
    assert os.path.islink("link.json")
    assert (carom.load(target).balls[0].x, target.stat().st_mode & 0o777) == (7, 0o640)


def test_a_folder_that_cannot_be_written_leaves_the_old_file(monkeypatch):
    path, real_open = write("a.toml", TEXT), Path.open

    def refusing(self, mode="r", *more, **options):
        if "r" not in mode:  # as a read-only folder does, though not to root
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        return real_open(self, mode, *more, **options)

    monkeypatch.setattr(Path, "open", refusing)
    with pytest.raises(CaromError, match=r"cannot write a\.toml: permission denied"):
        carom.save(scene([0, 0], [1, 1]), path)
    assert path.read_text("utf-8") == TEXT


def test_a_dict_may_hold_numpy_numbers():
    ball = {"position": np.array([0.0, 0.0]), "velocity": [np.int64(1), 1], "radius": np.float32(5)}
    assert carom.Scene.from_dict({"balls": [ball]}) == carom.Scene.from_dict({"balls": [BALL]})
