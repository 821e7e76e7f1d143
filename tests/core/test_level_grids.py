from pathlib import Path

import pytest

import carom
from carom import CaromError
from helpers import ROOT

SAMPLES = ROOT / "tests/data/levels"


def drawn(scene):
    """b for a brick, # for an unbreakable block."""
    kinds = {letter: "b" if kind["health"] else "#" for letter, kind in scene.grid.legend.items()}
    return "/".join("".join(kinds.get(c, ".") for c in row).rstrip(".") for row in scene.grid.rows)


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("aab\n.b.\n", "bbb/.b"),
        ("  aa\n aaaa  \naa  aa", "..bb/.bbbb/bb..bb"),
        ("a a a\na   a", "bbb/b.b"),
        ("X X X\n X X\nX X X", "b.b.b/.b.b/b.b.b"),
        ("1 0 2 \t \r\n2 2 0\t\r\n\r\n", "b.b/bb"),
        ("10 0 12\n12 10  0", "b.b/bb"),
        ("11 11 22\n22 11 11", "bbb/bbb"),
        ("1,,2,\n2,#,1,\n", "b.b/b#b"),
        ('"1";"0";2.0\n01;1;1', "b.b/bbb"),
        ("a\t\tb\n\ta\ta", "b.b/.bb"),
        ("R-R_R\nG0G.G", "b.b.b/b.b.b"),
        ("r1 -- g2\nr1 r1 g2", "b.b/bbb"),
        ("red gap red\nGAP\nblue wall blue", "b.b//b#b"),
        ("abcdef\nabcdef", "bbbbbb/bbbbbb"),
        ("RGBYO\n.....\nRRGGB", "bbbbb//bbbbb"),
        ("1,1,0\n\n0,1,1\n\n1,0,1\n\n", "bb/.bb/b.b"),
        ("-1,3,-1\n3,-1,-1", ".b/b"),
        ("-1 0 -1\n5 -1 0", ".b/b.b"),
        ("-1,3,0\n3,0,0", "#b/b"),
        ("__00_\n_110_", "..bb/.bbb"),
        ("# the first level\n# # #\n# a #", "###/#b#"),
        ("Level one\n1 1 0\n0 1 1", "bb/.bb"),
        ("3 2\n110\n011", "bb/.bb"),
        ("0\n2 3\n1 0 1\n0 1 1", "b.b/.bb"),
        ("800 600\n2 5 40 20\n9 -1 6\n1 0 1 1 1\n0 1 1 0 1", "b.bbb/.bb.b"),
        ("2\n2 3\n3 2 3\n2 2", "b/bb/bbb/bb"),
        ("7\n" + "1,0,1,1\n" * 3, "b.bb/b.bb/b.bb"),
        ("[[1, 0, 12], [0, 1, 1]]", "b.b/.bb"),
        ('["a.a", "#aa"]', "b.b/#bb"),
        ('{"name": "One", "grid": [[1, null, 2], [2, 2, 1]]}', "b.b/bbb"),
        ('{"blocks": [["_", "G", "G", "_", "G"]]}', ".bb.b"),
        ("```\n#aa#\n#..#\n```", "#bb#/#..#"),
    ],
)
def test_the_cells_of_a_grid(text, cells):
    scene = carom.loads(text)
    assert drawn(scene) == cells
    run = carom.simulate(scene)
    assert [finding for finding in carom.judge(run) if finding.severity == "fault"] == []
    assert carom.loads(carom.dumps(scene)) == scene


def test_a_ball_and_closed_walls_are_supplied_and_said():
    scene = carom.load(SAMPLES / "level.txt")
    assert drawn(scene) == "#######/#.bbb.#/#.b.b.#"
    assert scene.arena == carom.Arena(carom.Rect(0, 0, 336, 264))
    assert scene.description == (
        "Read as a grid of 7 × 3 cells, with 5 bricks and 11 unbreakable blocks. Assumed: cells of "
        "48 × 24 px; # is unbreakable; one hit breaks a brick; a ball of radius 8 at (166, 186); "
        "192 px of room below; walls on all four sides."
    )
    hits = carom.simulate(scene).hits
    assert list(hits[min(hits)]) == ["r2c4"]
    assert not any(block.paddle for block in scene.all_blocks)
    assert scene.all_blocks.get("r1c2").color != scene.all_blocks.get("r2c2").color


def test_in_a_closed_level_the_ball_is_inside():
    scene = carom.loads("#####\n#aaa#\n#...#\n#...#\n#####")
    assert scene.arena.rect == (0, 0, 240, 120)
    assert carom.Rect(56, 56, 128, 32).contains(scene.balls[0].position)


def test_a_tall_closed_level_gets_no_room_below():
    scene = carom.loads("##########\n#.aaaaaa.#\n" + "#........#\n" * 8 + "##########")
    assert scene.arena.rect == (0, 0, 480, 264)


def test_a_files_ending_can_say_what_a_number_means():
    assert drawn(carom.load(SAMPLES / "level.lvl")) == "bb.bb/b#b#b"
    assert drawn(carom.loads((SAMPLES / "level.lvl").read_text())) == "bb.bb/bbbbb"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Level one\n1 1 0\n0 1 1", "Skipped: line 1, which is not a row."),
        ("-1,0,-1\n3,-1,-1", "-1 is empty and 0 is a brick"),
        ("1 1 0\n0 1 1\n\n1 1 1", "a blank line is an empty row"),
        ('{"levels": [["1111", "1001"], ["2222"]]}', "Skipped: 1 more grid after 'levels[0]'."),
    ],
)
def test_a_guess_is_said(text, said):
    assert said in carom.loads(text).description


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"Dear Ann,\nthe ball goes through the wall.\nWhy?\n", "not a scene or a level"),
        (b"Notes\n-----\n\n.. added: 3.2\n\nThe ball is slow.\n", "not a scene or a level"),
        (b"hello", "not a scene or a level"),
        (b"milk\neggs\nrice\n", "not a scene or a level"),
        (b"def f(x):\n    return x + 1\n", "not a scene or a level"),
        (b"x,y,health\n1,1,1\n2,1,1\n", "line 1 is the heading of a table"),
        (b"x y z\n1 1 1\n2 1 1\n", "line 1 is the heading of a table"),
        (b"10 20\n30 40\n50 60\n", "do not repeat"),
        (b"1.5 2.5\n1.5 2.5\n", "not whole"),
        (b"1,2,oops\n1,1,1\n", "line 1 has 'oops'"),
        (b"0 0 2 0xFF0000FF\n1 0 2 0xFF0000FF\n", "line 1 has '0xFF0000FF'"),
        (b"1 1 1\nLevel two\n2 2 2\n", "line 2 is text"),
        (b"<!DOCTYPE html><html><body>", "an HTML page"),
        (b'<?xml version="1.0"?>\n<!-- <map> -->\n<project/>', "begins with <project>"),
        (b'<tileset tilewidth="8"/>', "a Tiled tileset"),
        (b"\x7fELF\x02\x01\x01\0\0\0\xff\xfe", "a binary file"),
        (b"PK\x03\x04\x14\0\0\0", "a binary file"),
        (b'{"name": "x", "files": ["aa", "aa"]}', "its keys are 'name', 'files'"),
        (b"[1, 2, 3]", "a list, but not of the rows"),
        (b'[project]\nname = "x"', "this TOML is not a scene"),
    ],
)
def test_any_other_file_is_told_the_cause_and_what_opens(content, cause):
    Path("a.txt").write_bytes(content)
    with pytest.raises(CaromError, match=f"^a.txt: .*{cause}.* Carom reads scenes"):
        carom.load("a.txt")


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("[[balls]]\nposition = [1, 1\n", "line 2: not valid TOML"),
        ('[grid]\nrows = """\naaaa\naaaa\naaaa\n', "line 5: not valid TOML"),
        ('{"grid": {"cell": [8, 8], "rows": ["aaa", "aaa"]}}', "balls: a scene needs"),
        ('{"balls": [], "grid": ["aaa", "aaa"]}', "grid: must be a table"),
        ('{"blocks": [[0, 0, 9, 9], [9, 0, 9, 9]]}', r"blocks\[0\]: must be a table"),
        ("[[ball]]\nradius = 1", "unknown key 'ball'; did you mean balls"),
    ],
)
def test_a_scene_with_a_mistake_keeps_its_error(text, error):
    with pytest.raises(CaromError, match=f"^{error}") as raised:
        carom.loads(text)
    assert "Carom reads" not in str(raised.value)


@pytest.mark.parametrize(
    ("text", "error"),
    [
        (("a" * 1000 + "\n") * 101, "101,000 is past the limit of 100,000 blocks"),
        (("a" + "." * 1000 + "\n") * 1000, "past the limit of 1,000,000 for a grid"),
        ("000\n000", "every cell of this grid is empty"),
        ('{"grid": ["...", "..."], "legend": {}}', "every cell of this grid is empty"),
        ("1102" * 16, "all 64 cells of this grid are in one row"),
    ],
    ids=["blocks", "cells", "empty", "empty JSON", "one row"],
)
def test_limits(text, error):
    with pytest.raises(CaromError, match=error):
        carom.loads(text)
