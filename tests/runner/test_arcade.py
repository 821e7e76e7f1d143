"""Games in arcade 2.6 and 3 are played, blamed, rewound and replayed."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from carom_games.protocol import Advance, Job, Rewind, Snapshot, Write
from carom_games.running_game import RunningGame
from carom_games.runtimes import find_game
from own_games import FOLDER, edit
from paused_games import compare_with_replays
from watched_games import python_with, start_carom, wait_until, write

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
        "side": "abs(ball.center_x - ball.change_x - brick.center_x) >= 21",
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
    carom = start_carom("record", "--no-shots", game, "--python", python_with(library))

    def play(*words):
        search = ("search", "--sync", "--onlyvisible", "--name", "Played", "windowfocus", "--sync")
        subprocess.run(["xdotool", *search, "sleep", "0.1", *words], check=True, timeout=60)

    try:
        wait_until(lambda: play("key", "space") or Path("40").exists())
        play("keydown", "Left", "mousemove", "--window", "%1", "90", "99")
        wait_until(Path("120").exists)
        play("keyup", "Left", "keydown", "Escape")
        err = carom.communicate(timeout=60)[1]
    finally:
        carom.kill()
        subprocess.run(["xdotool", "keyup", "Left", "Escape"])  # later tests share this screen
    assert carom.returncode == 0, err
    shutil.rmtree(f"{Path.cwd()}-home", ignore_errors=True)  # nothing in this play is private
    _, out, err = cli(
        "check", "run.jsonl", "--game", game, "--python", python_with(library), "--json"
    )
    assert json.loads(out)["replay"]["differs_from"] is None, err


WITH_FUNCTIONS = """
import arcade
window = arcade.open_window(400, 300)
ball, scene = arcade.SpriteCircle(6, arcade.color.WHITE), arcade.Scene()
box = arcade.XYWH(0, 0, 4, 4) if hasattr(arcade, "XYWH") else None
for n in range(9):
    crate = ":resources:images/tiles/boxCrate.png"
    scene.add_sprite("crates", arcade.Sprite(crate, 0.25, center_x=40 * n + 40))
def step(dt):
    ball.center_x += 5
    for crate in arcade.check_for_collision_with_list(ball, scene["crates"], method=2):
        crate.kill()
        print(crate.center_x, ball.center_x, len(scene["crates"]), getattr(window, "time", 0))
    if ball.center_x == 250:
        print("box", box and box.left)
        arcade.close_window()
arcade.schedule(step, 1 / 60)
arcade.run()
"""


@pytest.mark.parametrize("library", GAMES)
def test_killed_sprites_come_back_in_a_game_of_plain_functions(screen, library):
    game = find_game(write(WITH_FUNCTIONS), program=python_with(library))
    with RunningGame(game, Job("auto", 0, may_rewind=True)) as running:
        running.ask(Advance(2))
        tables = running.capture.tables
        assert tables["__main__:scene['crates'][Sprite]"].column(".w")[-1, 0] == 32
        assert tables["__main__:ball"].column(".round")[-1, 0] == 1
        ahead = Advance(49, writes={9: [Write("__main__:box", 0, ".cx", 12)]})
        for request in (Snapshot(0), ahead, Rewind(0), ahead):
            assert not running.ask(request).refusal
        running.finish()
        lines = running.output.out.splitlines()
    first = lines[: len(lines) // 2]
    assert lines == first * 2
    assert first[0].startswith("40 20 8 ")
    assert first[-1] == ("box 10.0" if library == "arcade-3.3.3" else "box None")
