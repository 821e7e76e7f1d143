"""A level from another game, in the real window."""

import shutil
from pathlib import Path

import carom
from helpers import ROOT, write

SAMPLES = ROOT / "tests/data/levels"


def test_a_map_opens_through_the_picker_and_is_saved_under_another_name(window):
    shutil.copy(SAMPLES / "map.tmx", ".")
    w = window("corner")
    w.key("ctrl+o")
    w.click("file 0")
    w.click("choose")
    w.key("ctrl+s", "Return")
    assert carom.load("map.toml").blocks == carom.load(SAMPLES / "map.tmx").blocks
    assert Path("map.tmx").read_bytes() == (SAMPLES / "map.tmx").read_bytes()


def test_a_grid_is_dropped_or_pasted(window):
    w = window("corner")
    path = Path(write("level.csv", "1,0,1\n0,2,0\n")).absolute()
    w.window.dispatch_event("on_file_drop", 400, 300, [str(path)])
    w.frames(4)
    assert w.bench.scene.grid.rows == ("1.1", ".2.")
    w.copy_elsewhere("#aa#\n#..#\n")
    w.key("ctrl+v")
    w.until(lambda: w.bench.scene.grid.rows != ("1.1", ".2."), seconds=10)
    assert w.bench.scene.grid.rows == ("#aa#", "#..#")
