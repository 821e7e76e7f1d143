"""A change that brings new faults, or ends the game, is no fix."""

import json
import shutil
import subprocess
import sys

import pytest
from msgspec.structs import replace

from carom_games.parts import discover_in
from helpers import ROOT
from own_games import edit

BOUNCE = "bounce(ball, velocity, bricks.pop(struck))"


def flip_x():
    edit("breakout.py", "velocity.y = -velocity.y", "velocity.x = -velocity.x")


def test_new_faults_fail_the_check_and_have_their_lines(cli):
    shutil.copy(ROOT / "examples/breakout.py", ".")
    cli("record", "breakout.py", "--auto", "--frames", 600)
    flip_x()
    status, out, _ = cli("check", "run.jsonl", "--game", "breakout.py", "--json")
    report = json.loads(out)
    old = [finding for finding in report["findings"] if finding["severity"] == "fault"]
    new = report["replay"]["new_faults"]
    assert (status, new[0]["code"][0]["text"]) == (1, "velocity.x = -velocity.x")
    out = cli("check", "run.jsonl", "--game", "breakout.py")[1]
    assert f"as it is now: {len(old)} fixed, {len(new)} new." in out


def test_new_faults_fail_a_hunts_test(cli):
    shutil.copy(ROOT / "examples/breakout.py", ".")
    assert cli("hunt", "--game", "breakout.py", "--shots", 20, "--frames", 900)[0] == 1
    flip_x()
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "carom-hunt"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert (done.returncode, "A new fault" in done.stdout) == (1, True)


def faults_now(cli):
    report = json.loads(cli("check", "run.jsonl", "--game", "breakout.py", "--json")[1])
    old = [finding for finding in report["findings"] if finding["severity"] == "fault"]
    return old, report["replay"]["new_faults"]


@pytest.mark.parametrize("instead", ["undefined_name()", "raise SystemExit"])
def test_a_bounce_that_ends_one_of_several_plays_is_not_fixed(cli, instead):
    shutil.copy(ROOT / "examples/breakout.py", ".")
    edit("breakout.py", "clock.tick(60)", "clock.tick(60)\n        if len(bricks) < 9: break")
    cli("record", "breakout.py", "--auto", "--frames", 900)
    edit("breakout.py", "velocity.y = -velocity.y", instead)
    old, _ = faults_now(cli)
    assert len(old) > 1
    assert "mended" not in {fault["status"] for fault in old}


def test_the_paddles_place_does_not_become_the_balls(cli, monkeypatch):
    """In a short replay the paddle may follow the ball all the way, and so look like it."""

    def confusing(capture):
        found = discover_in(capture)
        (ball,), (x, y) = found.balls, found.balls[0].places
        assert found.paddle_places
        return replace(found, balls=(replace(ball, places=((*x, *found.paddle_places), y)),))

    monkeypatch.setattr("carom_games.verify.renaming.discover_in", confusing)
    shutil.copy(ROOT / "examples/breakout.py", ".")
    keys = "k = pygame.key.get_pressed(); paddle.x += 6 * (k[pygame.K_d] - k[pygame.K_a])"
    edit("breakout.py", "paddle.centerx = pygame.mouse.get_pos()[0]", keys)
    sticky = "if ball.colliderect(paddle):\n            velocity.y *= -1\n        if ball.top < 0:"
    edit("breakout.py", "if ball.top < 0 or (ball.colliderect(paddle) and velocity.y > 0):", sticky)
    cli("record", "breakout.py", "--auto", "--frames", 600)
    edit("breakout.py", "#12151b", "black")
    old, new = faults_now(cli)
    assert "stuck" in {fault["kind"] for fault in old}
    assert ({fault["status"] for fault in old}, new) == ({"present"}, [])


def test_a_crash_before_the_ball_speeds_up_is_no_limit_on_its_speed(cli):
    shutil.copy(ROOT / "examples/breakout.py", ".")
    faster = (
        "if ball.colliderect(paddle):\n            velocity.y *= -1.2\n        if ball.top < 0:"
    )
    edit("breakout.py", "if ball.top < 0 or (ball.colliderect(paddle) and velocity.y > 0):", faster)
    cli("record", "breakout.py", "--auto", "--frames", 1500)
    edit("breakout.py", "velocity.y *= -1.2", "undefined_name()")
    old, _ = faults_now(cli)
    assert "paddle" in " ".join(fault["message"] for fault in old)
    assert "mended" not in {fault["status"] for fault in old}


def test_a_ball_that_stops_at_each_brick_gets_no_all_clear(cli):
    shutil.copy(ROOT / "examples/breakout.py", ".")
    edit("breakout.py", "velocity.y = -velocity.y", "velocity *= 0")
    status, out, _ = cli("check", "--game", "breakout.py", "--frames", 1200)
    assert (status, "Not tested: the ball stops" in out) == (2, True)


def record_a_dense_wall(cli, pitch, ball):
    shutil.copy(ROOT / "examples/breakout.py", ".")
    edit(
        "breakout.py",
        "30 + 110 * x, 40 + 50 * y, 80, 26) for x in range(4) for y in range(3)",
        f"35 + 70 * x, 35 + {pitch} * y, 60, 15) for y in range(7) for x in range(6)",
    )
    size, vx, vy = ball
    edit(
        "breakout.py",
        "14, 14), pygame.Vector2(3, -4)",
        f"{size}, {size}), pygame.Vector2({vx}, {vy})",
    )
    edit("breakout.py", "COLOURS[brick.y // 50]", "COLOURS[0]")
    cli("record", "breakout.py", "--auto", "--frames", 3600)


@pytest.mark.parametrize(
    ("pitch", "ball", "old", "new"),
    [
        (20, (16, 3, -4), BOUNCE, "bricks.pop(struck)"),
        (18, (18, 5, -5), BOUNCE, "bricks.pop(struck)"),
        (20, (16, 3, -4), "if struck >= 0:", "if False:"),
    ],
)
def test_no_fault_in_a_dense_wall_is_fixed_by_a_ball_that_never_turns(cli, pitch, ball, old, new):
    record_a_dense_wall(cli, pitch, ball)
    edit("breakout.py", old, new)
    faults, _ = faults_now(cli)
    assert {"wrong-side", "stuck"} <= {fault["kind"] for fault in faults}
    assert [f["frame"] for f in faults if f["status"] == "mended"] == []


def test_a_fault_is_not_fixed_by_a_new_one_that_turns_the_ball_away_first(cli):
    record_a_dense_wall(cli, 20, (16, 5, -5))
    edit("breakout.py", "velocity.y = -velocity.y", "velocity *= -1")
    faults, _ = faults_now(cli)
    verdicts = {fault["frame"]: (fault["status"], fault.get("why")) for fault in faults}
    assert verdicts[1625] == ("not-reached", "another fault now comes just before it")
