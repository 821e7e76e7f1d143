"""A fault is fixed only if the ball now bounces rightly there, and all else is still good."""

import shutil

import pytest

from carom_games.runtimes import find_game
from sound_game import PADDLE_BOUNCE, PADDLE_TEST, RATTLE, check, write_game

_RUNS = {}


@pytest.fixture
def rattling(cli, tmp_path_factory):
    """A run of a game whose ball rattles in the paddle."""
    write_game(RATTLE)
    if "rattle" not in _RUNS:
        cli("record", "game.py", "--auto", "--frames", 200)
        _RUNS["rattle"] = shutil.copy("run.jsonl", tmp_path_factory.mktemp("rattle"))
    shutil.copy(_RUNS["rattle"], "run.jsonl")


def recheck(cli, *edits):
    write_game(*edits)
    status, faults, report = check(cli, "run.jsonl", "--game", "game.py")
    return status, {fault["status"] for fault in faults}, report["replay"]["new_faults"]


def test_a_true_fix_passes_and_unchanged_code_does_not(cli, rattling):
    assert recheck(cli, RATTLE) == (1, {"present"}, [])
    assert recheck(cli) == (0, {"mended"}, [])


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ((PADDLE_BOUNCE, "velocity[:] = 0, 0"), "The ball stops at the paddle"),
        ((PADDLE_BOUNCE, "ball.center = 160, 150"), "The ball jumps away from the paddle"),
        ((PADDLE_BOUNCE, "pass"), "and went on with"),
        ((PADDLE_TEST, "if ball.bottom > 260 and velocity[1] > 0:"), "misses now bounces back"),
        (("bricks.remove(brick)", "pass"), "no longer damages it"),
    ],
)
def test_a_sham_spoils_shots_that_were_good(cli, rattling, edit, message):
    status, _, new = recheck(cli, edit)
    assert status == 1
    assert any(message in fault["message"] and fault["shot"] for fault in new)


def test_a_comment_does_not_change_the_fingerprint_and_a_number_does():
    def fingerprint(*edits):
        write_game(*edits)
        return find_game("game.py").fingerprint

    commented = fingerprint((PADDLE_BOUNCE, f"{PADDLE_BOUNCE}  # fixed\n"))
    assert commented == fingerprint() != fingerprint(("x += 5", "x += 6"))


def test_moving_the_paddle_away_fixes_nothing(cli, rattling):
    status, verdicts, _ = recheck(cli, RATTLE, ("(120, 260, 80, 16)", "(120, 284, 80, 16)"))
    assert (status != 0, "mended" in verdicts) == (True, False)


def test_a_limit_on_the_speed_is_a_fix_only_if_it_is_low_enough(cli):
    def faster(limit):
        boost = f"if abs(velocity[1]) < {limit}:\n            velocity[1] *= 1.9"
        return PADDLE_BOUNCE, f"{PADDLE_BOUNCE}\n        {boost}"

    no_bricks = "for r in range(2)", "for r in range(0)"
    write_game(faster(40), no_bricks)
    cli("record", "game.py", "--auto", "--frames", 900)
    assert "tunnel" in {fault["kind"] for fault in check(cli, "run.jsonl")[1]}
    assert "present" in recheck(cli, faster(41), no_bricks)[1]
    assert recheck(cli, faster(3.8), no_bricks) == (0, {"mended"}, [])


def test_a_long_frame_is_tried_and_a_limit_on_dt_fixes_it(cli):
    def timed(dt):
        moves = "move(0, velocity[0])\n    move(1, velocity[1])"
        scaled = "move(0, velocity[0] * dt * 60)\n    move(1, velocity[1] * dt * 60)"
        return ("    clock.tick(60)", f"    dt = {dt}"), (moves, scaled)

    write_game(*timed("clock.tick(60) / 1000"))
    cli("record", "game.py", "--auto", "--frames", 200)
    faults = check(cli, "run.jsonl")[1]
    assert faults
    assert all("in a long frame" in fault["shot"] for fault in faults)
    assert recheck(cli, *timed("min(clock.tick(60) / 1000, 1 / 40)")) == (0, {"mended"}, [])


def test_other_random_numbers_fix_nothing(cli):
    jump = (
        '    screen.fill("black")\n',
        "    is_in_the_open = ball.x < 200 and 150 < ball.y < 230\n"
        "    if random.random() < 0.04 and len(bricks) < 7 and is_in_the_open:\n"
        "        ball.x += 70\n"
        '    screen.fill("black")\n',
    )
    write_game(jump)
    cli("record", "game.py", "--auto", "--frames", 600)
    other_numbers = "clock = ", "random.seed(7)\nclock = "
    assert recheck(cli, jump, other_numbers) == (1, {"present"}, [])


def test_a_ball_that_is_pulled_back_from_a_miss_is_no_new_fault(cli):
    edits = (
        ("paddle.clamp_ip(screen.get_rect())", "paddle.centerx = ball.centerx"),
        ("260, 80, 16", "260, 80, 4"),
        ("[2.6, -3.7], 1.0", "[9, -11], 1.0"),
        (PADDLE_TEST, "if ball.bottom > paddle.top:\n        ball.bottom = paddle.top"),
    )
    write_game(*edits)
    cli("record", "game.py", "--auto", "--frames", 200)
    assert recheck(cli, *edits)[2] == []
