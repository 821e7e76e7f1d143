"""Games in arcade 2.6 and 3 are played, blamed, rewound and replayed."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from own_games import FOLDER, edit
from paused_games import compare_with_replays
from watched_games import python_with, start_carom, wait_until

GAMES = {
    "arcade-2.6.17": {
        "file": "arcade_drawn.py",
        "parts": "ball: (Breakout.x, Breakout.y); bricks: Breakout.wall; paddles: Breakout.bat;",
        "fault": "self.dy *= -1",
        "side": "abs(self.x - self.dx - x) >= 21",
        "turn_x": "self.dx *= -1",
    },
    "arcade-3.3.3": {
        "file": "arcade_views.py",
        "parts": "ball: Level.ball; bricks: Level.scene['bricks']; paddles: Level.paddle;",
        "fault": "ball.change_y *= -1",
        "side": "abs(ball.center_x - brick.center_x) > abs(ball.center_y - brick.center_y)",
        "turn_x": "ball.change_x *= -1",
    },
}


@pytest.mark.parametrize("library", GAMES)
def test_the_parts_and_the_line_are_found_and_the_fix_is_seen(cli, screen, library):
    planted = GAMES[library]
    game = Path(shutil.copy(FOLDER / planted["file"], ".")).name
    status, _, err = cli(
        "record", game, "--auto", "--frames", 500, "--python", python_with(library)
    )
    assert status == 0, err
    assert planted["parts"] + " walls: the window's edges, open at the bottom" in err
    findings = json.loads(cli("check", "run.jsonl", "--json")[1])["findings"]
    lines = {one["code"][0]["text"] for one in findings if one["kind"] == "wrong-side"}
    assert lines == {planted["fault"]}

    paused = compare_with_replays(frame=100, frames=80)
    assert (paused.replays, paused.why_replays) == (1, "")

    indent = Path(game).read_text().partition(planted["fault"])[0].rpartition("\n")[2]
    fix = (f"if {planted['side']}:", f"    {planted['turn_x']}", "else:", f"    {planted['fault']}")
    edit(game, planted["fault"], f"\n{indent}".join(fix))
    findings = json.loads(cli("check", "run.jsonl", "--json", "--game", game)[1])["findings"]
    assert {one["status"] for one in findings if one["kind"] == "wrong-side"} == {"mended"}


@pytest.mark.parametrize("library", GAMES)
def test_a_game_that_is_played_by_hand_replays_the_same(cli, screen, library):
    game = Path(shutil.copy(FOLDER / GAMES[library]["file"], ".")).name
    # It marks how far it has come, by files that are named for its count of updates.
    counting = (
        "delta_time):\n        self.n = getattr(self, 'n', 0) + 1\n"
        "        self.n % 40 or open(f'{self.n}', 'w').close()\n"
    )
    edit(game, "delta_time):\n", counting)
    carom = start_carom("record", game, "--python", python_with(library))

    def play(*words):
        search = ("search", "--sync", "--onlyvisible", "--name", "Played", "windowfocus", "--sync")
        subprocess.run(["xdotool", *search, "sleep", "0.1", *words], check=True, timeout=60)

    try:
        wait_until(lambda: play("key", "space") or Path("40").exists())
        play("keydown", "Left", "mousemove", "--window", "%1", "90", "99")
        wait_until(Path("120").exists)
        play("keyup", "Left", "key", "Escape")
        err = carom.communicate(timeout=60)[1]
    finally:
        carom.kill()
    assert carom.returncode == 0, err
    shutil.rmtree(f"{Path.cwd()}-home", ignore_errors=True)  # nothing in this play is private
    _, out, err = cli(
        "check", "run.jsonl", "--game", game, "--python", python_with(library), "--json"
    )
    assert json.loads(out)["replay"]["differs_from"] is None, err
