"""No worker outlives its parent.

Every worker inherits its parent's standard error, so that pipe closes when the last of them ends.
"""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from carom.hunt import parallel
from helpers import write

TIMEOUT = 60
"""Seconds. Only a test that fails waits so long."""
START = """
import dataclasses, sys, threading, time
import carom
from carom.hunt import parallel
from carom.hunt.shots import AimedShots
from carom.solvers import BUILT_IN

def main():
    scene = carom.Scene((carom.Ball(0, 0, 1, 0, 8, 8),))
    solver = dataclasses.replace(carom.solver_file("mine.py"), deadline=100)
    {}
    print("ready", file=sys.stderr, flush=True)
    time.sleep(100)

if __name__ == "__main__":
    main()
"""
STUCK = "print('ready', flush=True); "


def kill_parent(work, step):
    write(
        "mine.py", f"import subprocess, sys, threading, time\ndef step(ball, blocks):\n    {step}"
    )
    write("parent.py", START.format(work))
    temporary = Path("temporary").absolute()
    temporary.mkdir()
    environment = os.environ | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(temporary))
    parent = subprocess.Popen(
        [sys.executable, "parent.py"], stderr=subprocess.PIPE, env=environment
    )
    try:
        assert parent.stderr.readline().strip() == b"ready"
    finally:
        parent.kill()
    parent.communicate(timeout=TIMEOUT)
    return list(temporary.iterdir())


@pytest.mark.parametrize(
    "step",
    [
        "pass",
        STUCK + "exec('while True: pass')",
        STUCK + "sum(range(10**15))",
        "threading.Thread(target=time.sleep, args=(100,)).start()",
        "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(100)'], stderr=2)",
    ],
    ids=["idle", "loop", "loop in C", "its own thread", "its own process"],
)
def test_a_solver_file_ends_with_a_parent_that_is_killed(step):
    assert kill_parent("carom.simulate(scene, solver, 1)", step) == []


def test_a_pool_ends_with_a_parent_that_is_killed():
    work = (
        "parallel.core_count = lambda: 2; batches = parallel.batches(10**6, 50); "
        "next(pool := parallel.run_batches(AimedShots(1), batches, BUILT_IN['exact'], 2))"
    )
    assert kill_parent(work, "pass") == []


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_neither_uses_nor_ends_the_workers_of_its_parent():
    write("mine.py", "import os\ndef step(ball, blocks): ball.x = os.getpid()")
    code = """
        import os, sys, carom
        scene, solver = carom.Scene((carom.Ball(0, 0, 1, 0, 8, 8),)), carom.solver_file("mine.py")
        worker = lambda: carom.simulate(scene, solver, 1).ball_at(1).x
        first = worker()
        if os.fork() == 0:
            sys.exit(worker() == first)
        print(os.wait()[1], worker() == first)
        """
    command = [sys.executable, write("parent.py", code)]
    assert subprocess.check_output(command, timeout=TIMEOUT).split() == [b"0", b"True"]


@pytest.mark.parametrize(
    ("platform", "cores", "asked", "size"),
    [("win32", 128, 64, 61), ("win32", 64, None, 61), ("linux", 128, 64, 64), ("linux", 4, 64, 4)],
)
def test_a_pool_is_no_larger_than_the_system_allows(monkeypatch, platform, cores, asked, size):
    monkeypatch.setattr(parallel, "core_count", lambda: cores)
    monkeypatch.setattr(sys, "platform", platform)
    assert parallel.pool_size(asked) == size
