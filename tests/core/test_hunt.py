import json
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

import carom
from carom.hunt.aim_fan import aim_fan
from carom.hunt.fault_map import VERDICTS, FaultMap
from carom.hunt.parallel import first_fault
from carom.hunt.search import Hunt
from carom.hunt.shots import AimedShots
from carom.plugin import pick_solver
from carom.plugin.template import template
from helpers import BRICK, kinds, press_ctrl_c, scene, start_in_own_terminal, write
from tools.levels import level


def hunted(solver, count, cores=1, seed=0):
    hunt = Hunt(AimedShots(seed), pick_solver(solver), count)
    list(hunt.fire(cores))
    list(hunt.shrink())
    return hunt


def test_it_finds_the_known_faults_and_shrinks_each():
    catches = {catch.kind: catch for catch in hunted("clamp-dot-first", 1000).found_faults()}
    assert {"no-bounce", "tunnel", "wrong-block"} <= catches.keys()
    for kind, catch in catches.items():
        assert kinds(carom.simulate(catch.scene), "fault")[0] == kind
        assert len(catch.scene.blocks) <= 2
        assert catch.scene.frames <= 6
    tunnel = catches["tunnel"].scene
    assert (len(tunnel.blocks), tunnel.frames) == (1, 1)
    assert all(number % 5 == 0 for number in (*tunnel.balls[0].position, *tunnel.balls[0].velocity))


def test_it_finds_nothing_in_exact():
    assert not hunted("exact", 2000).counts


def test_the_seed_decides_and_the_cores_do_not():
    one, two, other = (
        hunted("min-overlap", 750, cores, seed).found_faults()
        for cores, seed in ((1, 3), (2, 3), (1, 4))
    )
    assert one == two != other


def test_with_a_source_it_keeps_to_its_blocks_ball_and_speed():
    source = level(100)
    shots = AimedShots.into(source, 0)
    for shot in map(shots.__getitem__, range(200)):
        assert (shot.grid, shot.arena, shot.balls[0].radius) == (source.grid, source.arena, 8)
        assert shot.balls[0].velocity.length == pytest.approx(6)
        assert source.arena.rect.contains(shot.balls[0].position)


def test_the_written_test_fails_now_and_passes_once_the_solver_is_mended(cli):
    solver = write("it's mine.py", template("min-overlap"))
    status, out, _ = cli("hunt", "--solver", solver, "--shots", 250, "--out", "found", "--json")
    fault = next(fault for fault in json.loads(out)["faults"] if fault["kind"] == "tunnel")
    assert status == 1
    assert fault["command"] == (
        'carom view found\\tunnel.toml --solver "it\'s mine.py"'
        if sys.platform == "win32"
        else """carom view found/tunnel.toml --solver 'it'"'"'s mine.py'"""
    )
    assert cli("check", fault["figure"], "--solver", solver)[0] == 1

    def pytest_status():
        return subprocess.run(
            [sys.executable, "-m", "pytest", "-q", Path(fault["test"]).name],
            cwd="found",
            capture_output=True,
        ).returncode

    assert pytest_status() == 1
    write(solver, template("exact"))
    assert pytest_status() == 0


def test_a_solver_that_hangs_is_a_finding(cli):
    write("mine.py", "def step(ball, blocks):\n    ball.move()\n    while ball.vx > 20: pass")
    status, out, err = cli("hunt", "--solver", "mine.py", "--json")
    (error,) = [fault for fault in json.loads(out)["faults"] if fault["kind"] == "error"]
    assert status == 1
    assert "mine.py, line 3" in error["message"]
    assert "not every shot was fired" in err


def test_ctrl_c_keeps_what_was_found():
    write(
        "mine.py",
        "import sys\ndef step(ball, blocks):\n    ball.move()\n    print('.', "
        "end='', file=sys.stderr, flush=True)",
    )
    words = [
        sys.executable,
        "-m",
        "carom_visualizer",
        "hunt",
        "--solver",
        "mine.py",
        "--shots",
        "9000000",
        "--json",
    ]
    with open("dots", "w") as dots:
        hunt = start_in_own_terminal(words, stdout=subprocess.PIPE, stderr=dots)
        while os.path.getsize("dots") < 15_000 and hunt.poll() is None:
            time.sleep(0.05)
        press_ctrl_c(hunt)
        result = json.loads(hunt.communicate(timeout=120)[0])
    assert (hunt.returncode, result["stopped"]) == (1, True)
    assert 0 < result["shots"] < 9_000_000
    assert os.path.exists(result["faults"][0]["scene"])
    assert "Traceback" not in Path("dots").read_text()


@pytest.mark.parametrize("of_velocity", [False, True])
def test_each_cell_of_a_fault_map_is_the_verdict_on_that_shot(of_velocity):
    start, solver = scene([80, 80], [9, 7], BRICK), pick_solver("clamp-dot")
    fault_map = FaultMap(
        start,
        solver,
        carom.Rect(-20, 4, 60, 2) if of_velocity else carom.Rect(0, 78, 200, 16),
        of_velocity,
    )
    versions = [fault_map.version for _ in fault_map.fill(cores=1)]
    assert len(set(versions)) > 3
    assert {"clean", "no-bounce", "no contact"} <= {
        VERDICTS[code] for code in np.unique(fault_map.codes)
    }
    area, random = fault_map.area, np.random.default_rng(0)
    for point in random.uniform(area[:2], (area.right, area.bottom), (150, 2)).tolist():
        sample, verdict = fault_map.sample_at(point)
        ball = start.balls[0].going(sample) if of_velocity else start.balls[0].at(sample)
        if verdict != "inside":
            fault = first_fault(start.replace(balls=(ball,)), solver)
            assert (fault.kind if fault else "clean") == verdict.replace("no contact", "clean")


@pytest.mark.parametrize("area", [(0, 0, 400, 300), (900, 900, 400, 300)])
def test_a_coarse_fault_map_is_whole_before_any_process_starts(area, monkeypatch):
    fault_map = FaultMap(scene([80, 80], [9, 7], BRICK), pick_solver("exact"), carom.Rect(*area))
    whole = []
    monkeypatch.setattr(
        "carom.hunt.fault_map.run_batches",
        lambda *_, **__: whole.append(fault_map.codes.all()) or (),
    )
    list(fault_map.fill())
    assert whole == [True]


def test_the_aim_fan_spreads_about_the_velocity():
    rays = list(
        aim_fan(
            scene([60, 116], [50, 0], {"rect": [90, 0, 4, 120]}), pick_solver("clamp-dot"), 60, 5
        )
    )
    assert [round(ray.velocity.angle) for ray in rays] == [-30, -15, 0, 15, 30]
    assert [ray.verdict for ray in rays][2::2] == ["tunnel", "clean"]
