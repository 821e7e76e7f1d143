"""What users have saved keeps opening. These files are never made again."""

import json
import shutil
import subprocess
import sys

import pytest

import carom
from carom import Ball, Block
from carom.files.home import home
from carom_visualizer.lessons.progress import read_progress
from carom_visualizer.lessons.reading import load_lesson
from carom_visualizer.sources import open_source
from carom_visualizer.workbench.settings import Settings
from helpers import ROOT

SAVED = ROOT / "tests/data/format-1"
RELEASE = ROOT / "tests/data/release"


@pytest.mark.parametrize("name", ["scene.toml", "scene.json", "picture.png", "picture.svg"])
def test_a_scene_and_the_pictures_that_carry_it(name):
    scene = open_source(SAVED / name).scene
    assert (scene.title, scene.description) == ("Saved", "Every table of a scene.")
    assert (scene.solver, scene.rounding, scene.y_axis) == ("clamp-dot", "nearest", "up")
    assert (scene.frames, scene.view.frame) == (20, 8)
    assert (scene.arena.rect, scene.arena.open) == ((0, 0, 200, 160), ("top",))
    assert scene.balls == (Ball(60, 60, 0, 5, 8, 8), Ball(150, 40, 2, 1, 6, 8, "box"))
    assert scene.blocks == (
        Block("brick", 40, 100, 40, 20, health=2, color="#99aacc"),
        Block("bumper", 140, 100, 20, 20, "round"),
        Block("bat", 80, 5, 40, 6, vx=1, paddle=True, steer=45),
    )
    in_grid = [block.rect for block in scene.all_blocks if block.health == 1]
    assert in_grid == [(0, 140, 20, 10), (40, 140, 20, 10)]
    assert (scene.rules.speed, scene.rules.ignore) == ("free", ("graze",))
    assert set(scene.view.layers) == {"blocks", "ball"}
    assert [(note.text, note.at, note.arrow) for note in scene.notes] == [
        ("Here", (20, 80), (50, 98))
    ]


def standing(run, frame):
    return {block.id: block for block in run.blocks_at(frame) if not block.wall}


def test_a_recording_with_velocities_and_hints():
    run = carom.load_recording(SAVED / "hints.jsonl")
    assert (run.scene.title, run.scene.y_axis, run.scene.rules.speed) == ("Hints", "up", "free")
    assert (run.scene.arena.rect, run.scene.arena.open) == ((0, 0, 200, 160), ("top",))
    assert run.states[:9, 0, 1].tolist() == [76, 76, 81, 86, 91, 96, 91, 86, 81]
    assert run.ball_at(3) == Ball(60, 86, 0, 5, 8, 8)  # 20 a second, for a quarter of a second
    assert (run.last_frame, run.ball_at(9)) == (9, None)
    assert run.events == {1: "serve"}
    assert run.hits == {5: ["0"]}  # block 1 was removed, and not by the ball
    assert {name: block.health for name, block in standing(run, 0).items()} == {
        "0": 2,
        "1": None,
        "paddle-0": None,
    }
    assert standing(run, 8) == {
        "0": Block("0", 40, 100, 40, 20, health=1),
        "paddle-0": Block("paddle-0", 86, 5, 40, 6, paddle=True),
    }


def test_a_recording_made_with_no_velocity():
    run = carom.load_recording(SAVED / "no-velocity.jsonl")
    assert run.states[:, 0, 0].tolist() == [14, 16, 18, 20, 22, 24]
    assert run.states[:, 0, 1].tolist() == [39, 34, 29, 24, 29, 34]
    assert [[block.rect for block in standing(run, frame).values()] for frame in (2, 3)] == [
        [(0, 0, 40, 20), (40, 0, 40, 20)],
        [(40, 0, 40, 20)],
    ]


def test_a_lesson():
    lesson = load_lesson(SAVED / "lesson.toml")
    first, second = lesson.steps
    assert (lesson.title, first.title) == ("Saved", "A preset")
    assert first.text == "For the top face, **dot2** is {top.dot2}."
    assert (first.scene.solver, first.scene.view.area) == ("clamp-dot", (20, 30, 170, 130))
    assert (first.task.text, len(first.task.conditions)) == ("Make the ball run level.", 1)
    assert first.task.answer.balls[0].velocity == (45, 0)
    assert (second.scene.balls, second.shadow) == ((Ball(5, 6, 1, 2, 6, 6),), (0, 1))


def test_settings():
    home().mkdir()
    shutil.copy(SAVED / "settings.json", home())
    settings = Settings.load()
    assert (settings.theme, settings.size, settings.recent) == (
        "light",
        (1100, 700),
        ["level.toml"],
    )
    assert settings.panels == ["Findings", "Timeline"]
    assert settings.layout.startswith("[Window][Findings]\n")


def test_marks():
    markup = carom.load(RELEASE / "marks.toml").markup
    assert [(mark.name, mark.hidden, mark.pin) for mark in markup.marks] == [
        ("legend", True, None),
        ("v-after", False, (24, 16)),
    ]
    assert [drawing.kind for drawing in markup.drawings] == ["angle", "angle", "dimension"]


def test_progress():
    progress = read_progress(RELEASE / "progress.json")
    (record,) = progress.lessons.values()
    assert (progress.name, record.in_words) == ("Pupil", "1 of 5 solved, 1 shown")


def test_watched_runs_show_their_lines_and_replay(cli):
    shutil.copytree(RELEASE, ".", dirs_exist_ok=True)
    assert "breakout.py:10 reversed y" in cli("check", "auto.jsonl")[1]
    status, out, _ = cli("check", "auto.jsonl", "--game", "breakout.py")
    assert (status, "2 still there" in out, "is the same" in out) == (1, True, True)
    assert "they were: --fast" in cli("check", "by-hand.jsonl", "--game", "asks.py")[2]
    out = cli("check", "by-hand.jsonl", "--game", "asks.py", "--json", "--", "--fast")[1]
    assert json.loads(out)["replay"] == {"differs_from": None, "new_faults": [], "error": None}


def test_a_hunts_folder_runs_its_test_and_is_compared_with(cli, tmp_path):
    def run_its_test():
        command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "carom-hunt"]
        return subprocess.run(command, capture_output=True, text=True, timeout=300)

    shutil.copytree(RELEASE, ".", dirs_exist_ok=True)
    assert "velocity.y = -velocity.y" in run_its_test().stdout
    game = tmp_path / "breakout.py"
    fix = """\
    before = ball.move(-velocity)
    velocity[int(before.right > brick.left and before.left < brick.right)] *= -1"""
    game.write_text(game.read_text().replace("    velocity.y = -velocity.y", fix))
    assert run_its_test().returncode == 0
    out = cli("hunt", "--game", game, "--shots", 8, "--frames", 300, "--json")[1]
    assert json.loads(out)["last_hunt"]["faults_per_1000_bounces"] == 250
