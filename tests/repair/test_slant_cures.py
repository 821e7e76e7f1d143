"""A wrong reflection off a slant is cured, and so are balls that cling."""

import json
from pathlib import Path

import pytest

GAMES = Path(__file__).with_name("games")
FALLS = "    pos += vel\n", "    vel.y += 0.03\n    pos += vel\n"
STEERS = "vel = Vector2(0, -6).rotate((pos.x - paddle.centerx) * 0.7)"
UNGUARDED = [
    ("vel -= vel", "vel -= 2 * vel"),
    ("if vel.y > 0 and paddle", "if paddle"),
    (STEERS, "vel.y = -vel.y"),
]


@pytest.mark.parametrize(
    ("game", "edits", "wanted"),
    [
        ("ramp.py", [], ["vel -= vel.dot(normal) * normal * 2"]),
        ("slants.py", [], ["normal_x = y1 - y2", "ball.dy -= 2 * along_normal * normal_y"]),
        ("two_balls.py", [], ["(a.x - b.x) * (a.vx - b.vx) + (a.y - b.y) * (a.vy - b.vy) < 0"]),
        ("ramp.py", [FALLS, *UNGUARDED], ["and vel.y > 0"]),
    ],
    ids=["slide", "flips-y", "cling", "rattle-under-gravity"],
)
def test_it_is_cured_in_the_games_own_names(cli, game, edits, wanted):
    text = (GAMES / game).read_text("utf-8")
    for old, new in edits:
        text = text.replace(old, new)
    Path("game.py").write_text(text, "utf-8")
    status, out, err = cli("fix", "game.py", "--frames", 300, "--json")
    report = json.loads(out)
    assert (status, report["remaining"]) == (0, []), err
    assert report["evidence"]["failed_before"] > report["evidence"]["failed_after"] == 0
    assert [part for part in wanted if part not in report["diff"]] == []
