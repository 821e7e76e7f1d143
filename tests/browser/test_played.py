"""A person plays in a real browser window."""

import subprocess
from pathlib import Path

import pytest

from browser_games import copy_game
from own_games import edit
from watched_games import replay_of, saved_frames, start_carom, wait_until

pytestmark = pytest.mark.usefixtures("chromium", "screen")


def xdotool(*words):
    return subprocess.run(["xdotool", *map(str, words)], capture_output=True, text=True, timeout=60)


def frames_so_far():
    return Path("run.jsonl").read_bytes().count(b'"balls"') if Path("run.jsonl").exists() else 0


def test_a_play_goes_on_over_a_reload_and_is_replayed_to_the_frame(cli):
    copy_game("elements")
    edit("index.html", "<style>", "<title>Played</title><style>")
    edit("index.html", "location.reload();", 'document.title = "Lost", location.reload();')
    edit(
        "index.html",
        "  function start() {",
        "  setTimeout(start, Math.random() * 200);\n  function start() {",
    )
    with start_carom("record", "index.html", "--no-shots") as carom:
        try:
            window = xdotool(
                "search", "--sync", "--onlyvisible", "--name", "Played"
            ).stdout.split()[-1]
            xdotool("windowfocus", "--sync", window)
            for x in (700, 620, 340):
                xdotool("mousemove", "--window", window, x, 200, "sleep", 0.1)
            xdotool("type", "hunter")
            wait_until(lambda: frames_so_far() > 420)
            xdotool("key", "F9")
            assert "ball: #ball; bricks: .brick; paddles: #bat" in carom.stderr.readline()
            xdotool("key", "ctrl+w")
            said = carom.communicate(timeout=120)[1]
        finally:
            carom.kill()
    assert carom.returncode == 0, said
    text, frames = Path("run.jsonl").read_text(), saved_frames()
    assert ("mousemove" in text, "withheld" in text, "KeyH" in text) == (True, True, False)
    starts = [frame for frame in frames if frame["balls"] == frames[0]["balls"]]
    assert starts[-1] is not frames[len(starts) - 1]
    replay = replay_of(cli, "index.html")
    assert (replay["error"], replay["differs_from"]) == (None, None)
