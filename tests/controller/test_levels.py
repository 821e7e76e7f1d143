"""A level from another game, in the commands and in the window's controller."""

import json
import shutil
from pathlib import Path

import pytest

import carom
from carom_visualizer import shot
from carom_visualizer.play.game import Game
from carom_visualizer.sources import open_source
from helpers import ROOT, write

SAMPLES = ROOT / "tests/data/levels"


@pytest.mark.parametrize("name", ["level.lvl", "level.txt", "map.json", "map.tmx"])
@pytest.mark.parametrize(
    "words",
    ["run --json --solver exact", "check --json", "hunt --shots 5 --json", "shot -o a.svg"],
)
def test_each_command_opens_it_and_says_what_was_assumed(cli, name, words):
    command, *options = words.split()
    status, out, err = cli(command, SAMPLES / name, *options)
    assert (status, err) == (0, f"carom: {name}: {carom.load(SAMPLES / name).description}\n")
    assert json.loads(out) if "--json" in options else out == "Wrote a.svg\n"


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.xml", "<a/>"), ("a.json", '[{"a": 1}]'), ("a.log", "It began."), ("a.svg", "<svg/>")],
)
def test_any_other_file_is_told_what_carom_reads(cli, name, text):
    status, out, err = cli("check", write(name, text))
    assert (status, out, err.count("\n"), err.count("Carom reads scenes")) == (2, "", 1, 1)


def test_a_web_page_with_a_picture_in_it_still_opens(hands):
    picture = shot(SAMPLES / "map.tmx").svg()
    page = write("a.html", f"<html>{'<p>words</p>' * 500}{picture}</html>")
    blocks, h = carom.load(SAMPLES / "map.tmx").blocks, hands()
    h.files.open(page)
    assert open_source(page).scene.blocks == h.bench.scene.blocks == blocks


def test_save_asks_for_a_new_name_and_keeps_the_level(hands):
    path = Path(shutil.copy(SAMPLES / "map.json", ".")).absolute()
    h = hands()
    h.files.open(path)
    h.files.save()
    assert h.asked == "Save the scene"
    h.prompts.choose(path)
    assert "it holds a level" in h.said
    assert path.read_bytes() == (SAMPLES / "map.json").read_bytes()
    h.files.save()
    h.prompts.choose(Path("map.toml"))
    assert carom.load("map.toml").blocks == carom.load(path).blocks


def test_a_pasted_grid_keeps_its_first_spaces(hands):
    h = hands()
    h.shell.text = "  aa\naaaa\n"
    h.files.paste()
    assert h.bench.scene.grid.rows == ("..aa", "aaaa")
    assert h.bench.scene.description.startswith("Read as a grid of 4 × 2 cells")


def test_a_line_too_long_for_the_header_is_also_a_message(hands):
    h = hands(str(write("a.lvl", "Level one\n1 2 2\n2 1 2\n\n2 2 2")))
    assert h.said == h.bench.scene.description


def test_play_adds_a_paddle_and_opens_the_side_behind_it():
    game = Game([carom.load(SAMPLES / "level.txt")], "exact")
    assert (game.paddle.id, game.arena.open) == ("paddle", ("bottom",))


@pytest.mark.parametrize(("y_axis", "y"), [("down", 153.6), ("up", 49.6)])
def test_in_a_closed_level_the_paddle_is_inside_the_walls(y_axis, y):
    level = carom.loads("#######\n" + "#.....#\n" * 3 + "#.aaa.#\n" + "#.....#\n" * 3 + "#######")
    assert Game([level.replace(y_axis=y_axis)], "exact").paddle.y == pytest.approx(y)
