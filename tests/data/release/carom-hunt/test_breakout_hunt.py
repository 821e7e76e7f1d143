"""Found by `carom hunt --game`. Each test replays a run on the game as it is now."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
GAME = HERE / '../breakout.py'
OPTIONS = []
# For each cause: a run, and the frames of its faults.
RUNS = {'breakout-one-axis-brick.jsonl': [37, 123]}


@pytest.mark.parametrize("run", RUNS)
def test_is_mended(run):
    command = [sys.executable, "-m", "carom_visualizer", "check", HERE / run, "--game", GAME]
    done = subprocess.run([*command, *OPTIONS, "--json"], capture_output=True, text=True)
    assert done.stdout, done.stderr
    report = json.loads(done.stdout)
    assert not report["replay"]["error"], report["replay"]["error"]
    faults = [f for f in report["findings"] if "status" in f and f["frame"] in RUNS[run]]
    for fault in faults:
        lines = ["{file}:{line}: {text}".format(**line) for line in fault["code"]]
        assert fault["status"] != "present", "\n".join([fault["message"], *lines])
    assert any(fault["status"] == "mended" for fault in faults), "no fault could be tried"

# Written by Carom; checksum 1a971d8292cccf56
