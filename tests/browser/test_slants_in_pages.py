"""A canvas's slanted paths and turned rects are a game's walls and bricks."""

from pathlib import Path

import pytest

import carom
from browser_games import copy_game, faults_in

pytestmark = pytest.mark.usefixtures("chromium", "node_tools")


def test_a_wrong_reflection_is_found_at_its_line_and_its_fix_passes(cli):
    game = Path(copy_game("slants"))
    right = game.read_text("utf-8")
    game.write_text(right.replace("ball.vx -= 2 * into * nx;", "ball.vx *= -1;"), "utf-8")
    _, _, said = cli("record", game, "--auto", "--frames", 150, "--seed", 1)
    assert "bricks: bricks; paddles: paddle; walls: the window's edges and roof," in said
    blocks = [b for b in carom.load_recording("run.jsonl").blocks_at(5) if b.outline]
    assert sorted(round(block.angle) for block in blocks) == [0] * 2 + [29] * 6

    status, faults, _ = faults_in(cli, "run.jsonl")
    assert (status, "index.html:17" in {fault["places"][0] for fault in faults}) == (1, True)
    game.write_text(right, "utf-8")
    assert faults_in(cli, "run.jsonl", "--game", game)[0] == 0
