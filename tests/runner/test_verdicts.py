"""A change that brings new faults is no fix."""

import json
import shutil
import subprocess
import sys

from helpers import ROOT
from own_games import edit


def flip_x():
    edit("breakout.py", "velocity.y = -velocity.y", "velocity.x = -velocity.x")


def test_new_faults_fail_the_check_and_have_their_lines(cli):
    shutil.copy(ROOT / "examples/breakout.py", ".")
    cli("record", "breakout.py", "--auto", "--frames", 600)
    flip_x()
    status, out, _ = cli("check", "run.jsonl", "--game", "breakout.py", "--json")
    report = json.loads(out)
    old = [finding for finding in report["findings"] if finding["severity"] == "fault"]
    new = report["replay"]["new_faults"]
    assert (status, new[0]["code"][0]["text"]) == (1, "velocity.x = -velocity.x")
    out = cli("check", "run.jsonl", "--game", "breakout.py")[1]
    assert f"as it is now: {len(old)} fixed, {len(new)} new." in out


def test_new_faults_fail_a_hunts_test(cli):
    shutil.copy(ROOT / "examples/breakout.py", ".")
    assert cli("hunt", "--game", "breakout.py", "--shots", 20, "--frames", 900)[0] == 1
    flip_x()
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "carom-hunt"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert (done.returncode, "A new fault" in done.stdout) == (1, True)
