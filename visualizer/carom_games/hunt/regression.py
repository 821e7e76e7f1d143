"""A pytest file for the faults that a hunt found in a game. It fails until the game is fixed."""

import pprint

_TEST = '''"""Found by `carom hunt --game`. Each test replays a run on the game as it is now."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
GAME = {game}
FOLDER = HERE / {folder!r}
OPTIONS = {options!r}
# The game's arguments. On the machine that hunted, Carom knows them.
ARGS = []
# For each cause: a run, and the frames of its faults.
RUNS = {runs}


def describe(fault):
    lines = ["{{file}}:{{line}}: {{text}}".format(**line) for line in fault["code"]]
    return "\\n".join([fault["message"], *lines])


@pytest.mark.parametrize("run", RUNS)
def test_is_fixed(run):
    command = [sys.executable, "-m", "carom_visualizer", "check", HERE / run, "--game", GAME]
    command += [*OPTIONS, "--json", "--", *ARGS]
    done = subprocess.run(command, cwd=FOLDER, capture_output=True, text=True)
    assert done.stdout, done.stderr
    report = json.loads(done.stdout)
    assert not report["replay"]["error"], report["replay"]["error"]
    faults = [f for f in report["findings"] if "status" in f and f["frame"] in RUNS[run]]
    for fault in faults:
        assert fault["status"] != "present", describe(fault)
    for fault in report["replay"]["new_faults"]:
        pytest.fail("A new fault: " + describe(fault))
    was_tried = any(fault["status"] == "mended" for fault in faults)
    assert was_tried, "no fault could be tried\\n" + done.stderr
'''


def regression_test(game: str, folder: str, runs: dict[str, list[int]], python: str | None) -> str:
    """Write the file. Every word of the user's goes in through repr, so that it stays a string."""
    listed = pprint.pformat(runs, width=90, compact=True).replace("\n", "\n       ")
    return _TEST.format(
        game=repr(game) if "://" in game else f"HERE / {game!r}",
        folder=folder,
        runs=listed,
        options=["--python", python] if python else [],
    )
