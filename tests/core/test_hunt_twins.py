"""A hunt tells a solver from its mended twin."""

import functools
import json
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import carom
from carom.hunt.plan import plan_hunt
from carom.hunt.search import Hunt
from carom.plugin import pick_solver
from carom.plugin.template import template
from helpers import ROOT, kinds, random_scene, scene, write, write_recording

DATA = ROOT / "tests/data"
COURT = "hunts/pong-court-serve-speed.toml"


def solver(name):
    return pick_solver(str(DATA / name) if ".py" in name else name)


@functools.cache
def hunted(source, name, count=500, against=None, **options):
    source = carom.load(DATA / source) if isinstance(source, str) else source
    shots = plan_hunt(source, 0, **options).shots
    hunt = Hunt(shots, solver(name), count, against and Hunt(shots, solver(against), count))
    list(hunt.fire(1))
    list(hunt.shrink())
    return hunt


def faults(example, name):
    return kinds(carom.simulate(example.scene, solver(name)), "fault")


@pytest.mark.parametrize(
    ("source", "bug", "fix"),
    [
        ("hunts/pong-court.toml", "hunts/plane.py", "hunts/plane.py:fixed"),
        (COURT, "hunts/sweptbat.py", "hunts/sweptbat.py:mended"),
        ("hunts/thin-walls.toml", "cases/straddle.py:first_only", "cases/straddle.py"),
    ],
)
def test_the_count_falls_when_the_bug_is_mended(source, bug, fix):
    assert hunted(source, bug).counts.total() > max(30, 3 * hunted(source, fix).counts.total())


@pytest.mark.parametrize("source", [COURT, "hunts/thin-walls.toml", "hunts/shuttle.toml"])
def test_exact_has_no_fault_in_any_level(source):
    assert not hunted(source, "exact", long_frames=True).counts


def test_a_rally_finds_the_tunnel_that_the_serve_s_speed_hides():
    assert hunted(COURT, "hunts/plane.py").counts["tunnel"]
    assert not hunted(COURT, "hunts/plane.py", speeds=(5.9, 5.9)).counts["tunnel"]


def test_an_orbit_is_a_fault_of_the_solver_that_makes_it():
    found = hunted("hunts/shuttle.toml", "cases/corners.py", 2000, speeds=(8, 8))
    (loop,) = [e for e in found.examples() if e.cause.kind == "loop" and e.is_a_fault]
    assert "loop" in kinds(carom.simulate(loop.scene, solver("cases/corners.py")))
    assert "loop" not in kinds(carom.simulate(loop.scene, solver("cases/corners.py:fixed")))


def test_an_orbit_that_exact_has_too_is_only_a_note(cli):
    arena = {"rect": [0, 0, 300, 300], "open": ["bottom"]}
    carom.save(scene([50, 50], [6, 0], {"rect": [9, 200, 40, 9]}, arena=arena), "level.toml")
    status, out, _ = cli("hunt", "level.toml", "--shots", 20, "--json")
    report = json.loads(out)
    assert (status, report["faults"], report["notes"][0]["kind"]) == (0, [], "loop")
    assert not list(Path("carom-hunt").glob("*.py"))


def test_a_fault_that_needs_a_long_frame_says_so():
    wall = scene([50, 116], [6, 0], {"rect": [100, 0, 4, 240]}, arena={"rect": [0, 0, 300, 240]})
    assert not hunted(wall, "axis-by-axis", 200).counts["tunnel"]
    found = hunted(wall, "axis-by-axis", 200, long_frames=True).examples()
    (tunnel,) = [example for example in found if example.cause.kind == "tunnel"]
    assert tunnel.cause.name == "long-frame"
    assert "times as long as usual" in tunnel.scene.description


def test_shrinking_keeps_the_paddles_the_walls_and_the_speeds_so_that_the_twin_passes():
    source, examples = carom.load(DATA / COURT), hunted(COURT, "hunts/sweptbat.py").examples()
    assert len(examples) > 3
    for example in examples:
        small = example.scene
        assert (small.arena, small.rules) == (source.arena, source.rules)
        assert [(b.id, b.paddle, b.x, b.rect[2:]) for b in small.blocks] == [
            (b.id, True, b.x, b.rect[2:]) for b in source.blocks
        ]
        assert 5.89 < small.balls[0].velocity.length < 35.4
        assert faults(example, "hunts/sweptbat.py")[0] == example.cause.kind
        assert faults(example, "hunts/sweptbat.py:mended") == []


def test_each_cause_of_a_kind_has_its_own_example():
    hunt = hunted(None, "clamp-dot-first", 500)
    examples = [example for example in hunt.examples() if example.cause.kind == "no-bounce"]
    assert [example.name for example in examples[:2]] == ["no-bounce", "no-bounce-2"]
    assert len({example.cause for example in examples}) == len(examples)
    assert sum(example.shots for example in examples) == hunt.counts["no-bounce"]


def test_a_ball_that_crosses_the_arena_each_frame_does_not_make_its_example_grow():
    carom.save(random_scene(random.Random(47)), "fast.toml")
    hunt = hunted(str(Path("fast.toml").absolute()), "min-overlap", 40, long_frames=True)
    assert 0 < max(example.scene.frames for example in hunt.examples()) < 20


def test_against_sorts_the_shots_and_each_example_shows_its_status():
    new, old = "min-overlap", "clamp-dot"
    hunt = hunted(None, new, 250, against=old)
    mended, still, fresh = (hunt.changes[status] for status in ("mended", "still", "new"))
    assert min(mended, still, fresh) > 0
    assert mended + still == hunted(None, old, 250).counts.total()
    assert still + fresh == hunted(None, new, 250).counts.total()
    for example in hunt.examples():
        assert bool(faults(example, new)) == (example.status != "mended")
        if example.status != "still":
            assert bool(faults(example, old)) == (example.status == "mended")


def test_against_writes_tests_that_pass_only_for_what_is_mended(cli):
    shutil.copy(DATA / "hunts/plane.py", ".")
    words = ("hunt", DATA / COURT, "--solver", "plane.py:fixed", "--against", "plane.py")
    status, out, _ = cli(*words, "--shots", 250, "--json")
    against = json.loads(out)["against"]
    assert (status, against["shots"], against["mended"] > against["new"]) == (1, 250, True)
    tested = subprocess.run(
        [sys.executable, "-m", "pytest", "-rp", "carom-hunt"], capture_output=True, text=True
    )
    passed = {
        line.split()[1].split("::")[0] for line in tested.stdout.splitlines() if "PASSED " in line
    }
    mended = [example for example in against["examples"] if example["status"] == "mended"]
    assert passed == {Path(example["test"]).as_posix() for example in mended} != set()
    assert mended[0]["command"].endswith("--solver plane.py")


def test_a_recording_is_hunted_under_the_user_s_solver(cli):
    write_recording("run.jsonl", carom.simulate(carom.load(DATA / "hunts/pong-court.toml")))
    write("mine.py", template("overlap-flip"))
    status, out, _ = cli("hunt", "run.jsonl", "--solver", "mine.py", "--shots", 125, "--json")
    report = json.loads(out)
    assert (status, report["remarks"]) == (
        1,
        ["The ball goes 28.3 px a frame.", "Paddles stand still."],
    )
    assert {b.id for b in carom.load(report["faults"][0]["scene"]).blocks} == {"left", "right"}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("--solver", "exact", "--speed", "fast"), "as in --speed 4-12"),
        (("--solver", "exact", "--speed", "9-3"), "the lower speed comes first"),
        (("--solver", "exact", "--speed", "0-3"), "speeds go from 0.001"),
        (("--solver", "exact", "--against", "gone.py"), "gone.py"),
        (("--game", "game.py", "--long-frames"), "are for a solver"),
        ((DATA / "cases/tunnel.jsonl",), "holds no code to test"),
        ((DATA / "unread-rotation.jsonl", "--solver", "exact"), "no frame of flight that can be"),
    ],
)
def test_a_hunt_that_cannot_be_fired_says_why(cli, words, cause):
    status, out, err = cli("hunt", *words)
    assert (status, out, Path("carom-hunt").exists()) == (2, "", False)
    assert cause in " ".join(err.split())
