import json
import subprocess
import sys
from pathlib import Path

from own_games import copy_game, mend


def hunt(cli, game, *more):
    status, out, err = cli(
        "hunt", "--game", game, "--shots", 100, "--frames", 1200, "--json", *more
    )
    assert out, err
    return status, json.loads(out)


def run_its_tests():
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "carom-hunt"]
    return subprocess.run(command, capture_output=True, text=True, timeout=300)


def test_a_hunt_gives_the_cause_and_a_test_that_fails_until_the_game_is_mended(cli):
    game = copy_game("rects")
    status, first = hunt(cli, game)
    cause = first["faults"][0]
    assert (status, cause["kind"], cause["code"][0]["text"]) == (1, "wrong-side", "dy = -dy")
    assert first["faults_per_1000_bounces"] == round(1000 * first["count"] / first["bounces"], 1)
    assert (first["bounces"] >= 100, first["last_hunt"]) == (True, None)
    assert '"event":"aimed"' in Path(cause["run"]).read_text("utf-8")
    failed = run_its_tests()
    assert (failed.returncode, "dy = -dy" in failed.stdout) == (1, True)

    mend("rects")
    assert run_its_tests().returncode == 0
    _, second = hunt(cli, game)
    assert second["last_hunt"]["faults_per_1000_bounces"] == first["faults_per_1000_bounces"]
    assert second["faults_per_1000_bounces"] < first["faults_per_1000_bounces"] / 5


def test_a_seed_gives_one_result_on_any_number_of_cores(cli):
    game = copy_game("pong_locals")
    few = "--shots", 20, "--frames", 400
    one, two = (hunt(cli, game, *few, "--cores", cores)[1] for cores in (1, 2))
    assert (one["games"] > 2, one["count"] > 0) == (True, True)
    assert (one["faults"], one["bounces"]) == (two["faults"], two["bounces"])


def test_a_file_with_no_ball_gets_no_pass(cli):
    Path("game.py").write_text("print('hello')\n")
    status, _, err = cli("hunt", "--game", "game.py")
    assert (status, "showed no frame" in err) == (2, True)
