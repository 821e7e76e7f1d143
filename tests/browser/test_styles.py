"""Games in many styles: their parts are found, and the planted fault gets its line."""
# ruff: noqa: E501

import pytest

from browser_games import copy_game, faults_in

pytestmark = pytest.mark.usefixtures("chromium", "node_tools")


@pytest.mark.parametrize(
    ("name", "parts", "kind", "place"),
    [
        ("globals", "(ballX, ballY); bricks: bricks; paddles: batX;", "wrong-side", "index.html:43"),
        ("modules", "ball; bricks: wall.bricks; paddles: paddle;", "no-bounce", "js/wall.js:10"),
        ("typed", "this.rally; bricks: none; paddles: this.rally.racket;", "tunnel", "src/Rally.ts:23"),
        ("elements", "#ball; bricks: .brick; paddles: #bat;", "wrong-side", "index.html:35"),
        ("svg", "#ball; bricks: none; paddles: #left, #right;", "stuck", "index.html:25"),
        ("waiting", "(x, y); bricks: none; paddles: batX;", "stuck", "index.html:23"),
        ("accumulator", "ball; bricks: none; paddles: bat;", "no-bounce", "game.js:23"),
        ("p5", "position; bricks: bricks; paddles: paddle;", "wrong-side", "sketch.js:33"),
        ("pixi", "ball; bricks: none; paddles: paddle;", "stuck", "index.html:20"),
    ],
)  # fmt: skip
def test_the_fault_is_found_at_its_line(cli, name, parts, kind, place):
    frames = 1100 if name in ("typed", "accumulator") else 400
    status, faults, said = faults_in(cli, "--game", copy_game(name), "--frames", frames)
    assert (status, f"ball: {parts}" in said, "replay differs" in said) == (1, True, False), said
    assert place in [fault["places"][0] for fault in faults if fault["kind"] == kind]


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("sound-bricks", "puck; bricks: ice; paddles: sled;"),
        ("early-goal", "ball; bricks: none; paddles: mine, theirs;"),
        ("two-loops", "(x, y); bricks: none; paddles: bat;"),
        ("phaser", "this.ball; bricks: none; paddles: this.paddle;"),
    ],
)
def test_a_correct_game_gets_no_fault(cli, name, parts):
    status, faults, said = faults_in(cli, "--game", copy_game(name), "--frames", 600)
    assert (status, faults, f"ball: {parts}" in said) == (0, [], True), said
