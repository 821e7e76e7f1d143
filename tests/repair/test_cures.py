"""Each cause is cured, in the game's own style, and the game keeps what else it does."""

import json
import shutil
from pathlib import Path

import pytest

from sound_game import BRICK_TEST, PADDLE_BOUNCE, PADDLE_TEST, write_game

GAMES = Path(__file__).with_name("games")
ONCE = "        velocity[axis] = -velocity[axis]\n    for brick in struck:\n"
EACH = "    for brick in struck:\n        velocity[axis] = -velocity[axis]\n"
CLOSE = "25 + 70 * c, 40 + 44 * r, 60, 24", "40 + 61 * c, 40 + 25 * r, 60, 24"
TALL = "Rect(120, 260, 80, 16)", "Rect(120, 230, 80, 50)"
LOADS = "    clock.tick(60)\n", "    dt = clock.tick(60) / 1000\n"
TIMED = [(f"move({n}, velocity[{n}])", f"move({n}, velocity[{n}] * dt * 60)") for n in (0, 1)]


def added(cli, game="game.py"):
    """Fixes it wholly, and gives the new lines."""
    status, out, err = cli("fix", game, "--frames", 300, "--json")
    report = json.loads(out)
    assert (status, report["remaining"]) == (0, []), err
    evidence = report["evidence"]
    assert evidence["failed_before"] > evidence["failed_after"] == 0
    lines = [line[1:].strip() for line in report["diff"].splitlines()[2:] if line[0] == "+"]
    assert sum(line.startswith("#") for line in lines) == len(report["fixes"])
    return [line for line in lines if not line.startswith("#")]


@pytest.mark.parametrize(
    ("game", "line"),
    [
        ("angle.py", "angle = (360 - angle) % 360"),
        ("timed.py", "if ball.colliderect(paddle) and direction.x < 0:"),
        ("fractions_lost.py", "self.rest_x = self.rest_x % 1 + self.dx"),
        ("turtles.py", "and abs(ball.ycor() - paddle.ycor()) < 50 and ball.dx < 0):"),
        ("canvas.py", "global dy, dx"),
    ],
)
def test_a_game_is_cured_in_its_own_style(cli, screen, game, line):
    shutil.copy(GAMES / game, "game.py")
    assert line in added(cli)


def test_a_shared_helper_still_sounds_and_counts_at_a_side(cli):
    shutil.copytree(GAMES / "sprites", "game")
    assert added(cli, "game/main.py")[-3:] == [
        "if hit_side:",
        "ball.dx = -ball.dx",
        "ball.dy = -ball.dy",
    ]


@pytest.mark.parametrize(
    ("edits", "wanted"),
    [
        ([(BRICK_TEST, "return box.collidepoint(ball.center)")], ["return ball.colliderect(box)"]),
        ([(ONCE, EACH), CLOSE], ["break"]),
        (
            [(PADDLE_TEST, "if paddle.collidepoint(ball.midbottom) and velocity[1] > 0:")],
            [PADDLE_TEST],
        ),
        (
            [(PADDLE_BOUNCE, "velocity[1], ball.bottom = -velocity[1], paddle.top"), TALL],
            ["velocity[0] = (abs(velocity[0]) if ball.centerx > paddle.centerx"],
        ),
        ([LOADS, *TIMED], ["dt = min(clock.tick(60) / 1000, 1 / 30)"]),
    ],
    ids=["centre", "two-flips", "one-point", "ends", "long-frame"],
)
def test_a_planted_fault_gets_the_short_cure(cli, edits, wanted):
    write_game(*edits)
    lines = added(cli)
    assert set(wanted) <= set(lines)
    assert len(lines) <= 6


def test_a_fast_ball_no_longer_jumps_the_paddle(cli):
    text = (GAMES / "timed.py").read_text("utf-8").replace(", 300\n", ", 2400\n")
    text = text.replace("clock.tick(60) / 1000", "min(clock.tick(60), 17) / 1000")
    text = (
        text.replace("(320, 240)", "(900, 700)").replace("> 320", "> 900").replace("> 240", "> 700")
    )
    text = (
        text.replace("= 320,", "= 900,")
        .replace("= 240,", "= 700,")
        .replace("FRect(20,", "FRect(80,")
    )
    Path("game.py").write_text(text.replace("(paddle):", "(paddle) and direction.x < 0:"), "utf-8")
    report = json.loads(cli("fix", "game.py", "--frames", 300, "--json")[1])
    assert [fix["lesson"] for fix in report["fixes"]] == [7]
    assert report["evidence"]["failed_after"] < report["evidence"]["failed_before"] / 10
