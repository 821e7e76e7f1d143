"""A figure of a recording opens again with the recorded path."""

import base64
import json
import shutil
import zlib

import numpy as np
import pytest

import carom
from carom import Ball, Block, Recording, Scene
from carom_visualizer import shot
from carom_visualizer.export.svg import to_svg
from carom_visualizer.figure.look import DEFAULT_LAYERS
from carom_visualizer.figure.run_parts import list_shots
from carom_visualizer.shots import compose_shot
from carom_visualizer.sources import open_source
from helpers import ROOT, write

RUN = ROOT / "tests/data/release/auto.jsonl"
SAVED = ROOT / "tests/data/format-1"


def faults_of(run):
    return [finding for finding in carom.judge(run) if finding.severity == "fault"]


def assert_opens_as_it_was(run, file="a.svg", **options):
    first = compose_shot(run, **options)
    first.save(file)
    again = compose_shot(file)
    frames = slice(again.run.first_frame, again.run.last_frame + 1)
    assert again.frame == first.frame
    assert np.array_equal(again.run.states[frames], run.states[frames], equal_nan=True)
    assert again.moments[0].finding == first.moments[0].finding
    assert to_svg(again.figure) == to_svg(first.figure)
    assert again.scene.excerpt == first.scene.excerpt
    return again


@pytest.mark.parametrize("file", ["a.png", "a.svg", "a.html"])
def test_each_kind_of_file_gives_the_same_fault_and_figure(cli, file):
    run = carom.load_recording(RUN)
    fault = faults_of(run)[-1]
    frames = (fault.key_frame,) * 2 if file == "a.html" else None
    assert_opens_as_it_was(run, file, frame=fault.key_frame, frames=frames, hide=["v"])
    status, out, err = cli("check", file)
    assert (status, f"fault {fault.kind}" in out, err) == (1, True, "")


def test_play_and_test_shots_keep_their_solid_map(cli):
    game = shutil.copy(ROOT / "examples/centre_only.py", ".")
    assert cli("record", game, "--auto", "--frames", 300)[0] == 0
    run = carom.load_recording("run.jsonl")
    faults, shots = faults_of(run), list_shots(run)
    assert "solid" in assert_opens_as_it_was(run, frame=faults[0].key_frame).figure.marks
    whole = {"layers": (DEFAULT_LAYERS - {"story"}) | {"solid"}, "crop": "scene"}
    for frame in (0, 250, shots[0].first - 1, run.last_frame):
        assert_opens_as_it_was(run, frame=frame, **whole)
    again = assert_opens_as_it_was(run, frame=faults[-1].key_frame)
    assert list_shots(again.run)[0] in shots
    assert "in 0 frames" not in cli("check", "a.svg")[1]


@pytest.mark.parametrize("name", ["hints.jsonl", "no-velocity.jsonl"])
def test_every_frame_of_a_plain_log(name):
    run = carom.load_recording(SAVED / name)
    for frame in range(run.last_frame + 1):
        assert_opens_as_it_was(run, frame=frame)
    assert open_source("a.svg").recording.events == {}


def test_many_balls_get_fewer_frames():
    run, places = Recording(Scene(())), np.random.default_rng(1).random((100, 2)) * 500
    for frame in range(400):
        balls = [(Ball(x + frame / 7, y, 1 / 7, 0, 4, 4), False) for x, y in places.tolist()]
        run.add_frame(balls, [Block("far", -50, -50, 5, 5)])
    run.settle()
    shot(run, "a.svg", frame=200)
    opened = open_source("a.svg")
    assert 150 < opened.recording.first_frame < 200 < opened.recording.last_frame < 250
    assert len(opened.scene.excerpt) < 250_000


def test_a_scene_file_gives_the_path_until_it_is_changed():
    carom.save(scene := compose_shot(RUN).scene, "a.toml")
    assert carom.load("a.toml") == scene
    assert faults_of(carom.load_recording("a.toml"))[0] == faults_of(carom.load_recording(RUN))[0]
    assert compose_shot(scene.replace(title="Mine")).run.solver == "recording"
    assert compose_shot(scene.replace(blocks=())).run.solver == "exact"
    assert compose_shot(carom.simulate(scene)).scene.excerpt == ""


def test_one_that_was_saved_before_keeps_opening():
    run = carom.load_recording(SAVED / "excerpt.toml")
    fault = faults_of(run)[0]
    assert (run.first_frame, run.last_frame, len(run.measured.outlines)) == (3612, 3622, 2)
    assert (fault.kind, fault.key_frame, fault.blocks) == ("wrong-side", 3614, ["9"])
    assert run.ball_at(3613) == Ball(338, 153, -3, 4, 14, 14, "box")


def repacked(text, **changes):
    data = json.loads(zlib.decompress(base64.b64decode(text))) | changes
    return base64.b64encode(zlib.compress(json.dumps(data).encode())).decode()


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[:400],
        lambda text: text[:300] + text[304:],
        lambda text: "é",
        lambda text: repacked(text, balls=[]),
        lambda text: repacked(text, paces=[1]),
        lambda text: repacked(text, first_frame=9000),
        lambda text: repacked(text, motion="fast"),
        lambda text: repacked(
            text, blocks=[{"block": {"id": "a", "x": 0, "y": 0, "width": -1, "height": 1}}]
        ),
    ],
)
def test_a_damaged_excerpt_gets_a_message(cli, damage):
    scene = carom.load(SAVED / "excerpt.toml")
    write("a.toml", carom.dumps(scene.replace(excerpt=damage(scene.excerpt))))
    status, _, err = cli("check", "a.toml")
    assert (status, err.count("\n")) == (2, 1)
    assert "a.toml: excerpt: the recorded path is damaged" in err
