"""A pytest file for the faults that a hunt found in a game. It fails until the game is mended."""

import pprint

_TEST = '''"""Found by `carom hunt --game`. Each test replays a run on the game as it is now."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
GAME = HERE / {game!r}
OPTIONS = {options!r}
# For each cause: a run, and the frames of its faults.
RUNS = {runs}


@pytest.mark.parametrize("run", RUNS)
def test_is_mended(run):
    command = [sys.executable, "-m", "carom_visualizer", "check", HERE / run, "--game", GAME]
    done = subprocess.run([*command, *OPTIONS, "--json"], capture_output=True, text=True)
    assert done.stdout, done.stderr
    report = json.loads(done.stdout)
    assert not report["replay"]["error"], report["replay"]["error"]
    faults = [f for f in report["findings"] if "status" in f and f["frame"] in RUNS[run]]
    for fault in faults:
        lines = ["{{file}}:{{line}}: {{text}}".format(**line) for line in fault["code"]]
        assert fault["status"] != "present", "\\n".join([fault["message"], *lines])
    assert any(fault["status"] == "mended" for fault in faults), "no fault could be tried"
'''


def regression_test(game: str, runs: dict[str, list[int]], python: str | None) -> str:
    """Every word of the user's goes in through repr, so that it stays a string."""
    listed = pprint.pformat(runs, width=90, compact=True).replace("\n", "\n       ")
    return _TEST.format(game=game, runs=listed, options=["--python", python] if python else [])
