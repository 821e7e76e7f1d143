import dataclasses
import os
from pathlib import Path

import pytest

import carom
from carom import CaromError
from carom.plugin.jobs import Job, stop_workers
from carom.plugin.template import template
from carom.run.run import is_waiting
from carom.run.stepping import step_by_lines
from carom.solvers import BUILT_IN
from helpers import BRICK, last_state, scene, write
from tools.levels import level

FLYING = scene([0, 0], [1, 0], BRICK)


def run_of(source, start=FLYING, frames=9, name="mine.py"):
    write(name, source)
    return carom.simulate(start, dataclasses.replace(carom.solver_file(name), deadline=0.5), frames)


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_copy_of_a_built_in_solver_behaves_as_it_does(name):
    start = level(100, health=1)
    mine, theirs = run_of(template(name), start, 120), carom.simulate(start, name, 120)
    assert mine.error is None
    assert (mine.states.tobytes(), mine.hits) == (theirs.states.tobytes(), theirs.hits)
    frame = min(mine.hits)
    assert mine.traces(frame)[0].stages == theirs.traces(frame)[0].stages


def test_the_starter_bounces():
    assert last_state(run_of(template(), scene([130, 80], [0, 5], BRICK), 3)) == [130, 92, 0, -5]


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        ("ball.vx = [][0]", "mïne.py, line 5: IndexError"),
        ("sys.exit(3)", "mïne.py, line 5: it called exit()"),
        ("os._exit(3)", "mïne.py, line 5: it called exit()"),
        ("while True: pass", "mïne.py, line 5: it was still running after 0.5 s"),
        ("sum(range(10**15))", "mïne.py, line 5: it was still running"),
        ("os.abort()", "mïne.py, line 5: it crashed"),
        ("input()", "mïne.py, line 5: EOFError"),
        ("blocks[0].x = 1", "mïne.py, line 5: AttributeError"),
        ("ball.y = float('nan')", "mïne.py, line 5: it left ball.y as nan"),
    ],
)
def test_whatever_goes_wrong_is_named_by_line_and_the_frames_before_it_stay(mistake, words):
    run = run_of(
        "import os, sys\ndef step(ball, blocks):\n    ball.move()\n    if ball.x > "
        f"3:\n        {mistake}\n    ball.vy = 0\n",
        name="mïne.py",
    )
    assert words in str(run.error)
    assert run.last_frame == 3


def test_a_hang_is_named_by_line_though_its_stack_keeps_changing():
    write("helper.py", "def down(n): return n and max(down(n - 1) for _ in 'ab')")
    source = "import helper\ndef step(ball, blocks):\n    while True: helper.down(9)"
    for _ in range(4):
        assert "mine.py, line 3: it was still running" in str(run_of(source).error)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("x = 1\ndef step(ball, blocks)\n", "mine.py, line 2: SyntaxError"),
        ("def stop(ball, blocks): pass", "did you mean stop"),
        ("\n\ndef step(ball): pass", r"line 1: step(ball) must take"),
        ("while True:\n    x = 1", "still running after 7.5 s of loading"),
    ],
)
def test_a_file_that_does_not_load(source, words):
    run = run_of(source)
    assert words in str(run.error)
    assert run.last_frame == 0


def test_a_missing_file_and_a_named_function():
    with pytest.raises(CaromError, match="no such file"):
        carom.solver_file("nowhere.py")
    write("mine.py", "def other(ball, blocks): ball.x += 2")
    assert last_state(carom.simulate(FLYING, carom.solver_file("mine.py:other"), 2))[0] == 4


def test_globals_and_neighbouring_modules_start_afresh_in_each_run():
    source = (
        "import helper\ncount = 0\ndef step(ball, blocks, "
        "trace):\n    global count\n    count += helper.STEP\n    ball.x = count\n    "
        "trace.test('count', 'count', count=count)\n"
    )
    for step in (1, 1, 30):
        write("helper.py", f"STEP = {step}")
        run = run_of(source)
        assert last_state(run)[0] == 9 * step
        assert run.traces(4)[0].stages[0].checks[0].values == {"count": 4 * step}
        assert run.warnings == []
    assert not os.path.exists("__pycache__")


def test_a_replay_that_differs_gets_a_warning():
    run = run_of("import random\ndef step(ball, blocks): ball.x += random.random()")
    run.traces(5)
    assert "random numbers" in run.warnings[0]


def test_the_lines_that_ran_with_their_values_and_the_ball_as_each_leaves_it():
    run = run_of("""
        def double(n):
            return 2 * n

        def step(ball, blocks):
            ball.x += ball.vx
            jump = double(ball.x)
            for block in blocks:
                ball.y = jump
        """)
    lines = run.lines(2, 0)
    assert [(line.number, line.ball.x, line.ball.y) for line in lines] == [
        (5, 2, 2),
        (6, 2, 2),
        (2, 2, 2),
        (6, 2, 2),
        (7, 2, 2),
        (8, 2, 4),
        (7, 2, 4),
    ]
    assert (lines[2].values, lines[3].values["jump"], lines[4].blocks) == ({"n": "2"}, "4", ["0"])


def test_a_built_in_solver_is_read_the_same_way():
    run = carom.simulate(scene([130, 90], [0, 5], BRICK), "clamp-dot", 1)
    lines = step_by_lines(run.world_at(0), 0)
    assert {os.path.basename(line.file) for line in lines} == {"clamp_dot.py"}
    assert lines[-1].ball == run.ball_at(1)


def write_package(folder, step, marked=True):
    Path(folder, "physics").mkdir(parents=True)
    if marked:
        write(f"{folder}/__init__.py", "")
    write(f"{folder}/config.py", f"STEP = {step}")


@pytest.mark.parametrize(
    ("folder", "marked", "place", "imports"),
    [
        ("game", True, "", "from .config import STEP"),
        ("game", True, "", "from game.config import STEP"),
        ("game", True, "", "from config import STEP"),
        ("src/game", True, "physics/", "from ..config import STEP"),
        ("src/game", True, "physics/", "from game.config import STEP"),
        ("my game", True, "physics/", "from ..config import STEP"),
        ("random", True, "", "from .config import STEP"),
        ("game", False, "", "from .config import STEP"),
        ("src/game", False, "", "from game.config import STEP"),
        ("game", False, "physics/", "from game.config import STEP"),
    ],
)
def test_a_solver_may_be_part_of_a_package(folder, marked, place, imports):
    stop_workers()  # they keep the folder that they started in
    write_package(folder, 2, marked)
    source, name = f"{imports}\ndef step(ball, blocks): ball.x += STEP", f"{folder}/{place}mine.py"
    assert last_state(run_of(source, name=name))[0] == 18
    write(f"{folder}/config.py", "STEP = 30")
    assert last_state(run_of(source, name=name))[0] == 270


@pytest.mark.parametrize("imports", ["from game.config import STEP", "from config import STEP"])
def test_two_copies_of_a_project_do_not_share_modules(imports):
    source = f"{imports}\ndef step(ball, blocks): ball.x += STEP"
    write_package("old/game", 1)
    write_package("new/game", 2)
    ends = [last_state(run_of(source, name=f"{v}/game/mine.py"))[0] for v in ("old", "new", "old")]
    assert ends == [9, 18, 9]


def test_a_slow_import_is_no_fault_and_is_not_repeated_for_each_run():
    write("heavy.py", "import time\ntime.sleep(0.8)\nwith open('loads', 'a') as f: print(file=f)")
    write(
        "mine.py",
        """
        import random, heavy
        count, seen, dice = 0, [], random.Random(1)
        def step(ball, blocks):
            global count
            count += 1
            seen.append(1)
            ball.x, ball.y, ball.vy = count, len(seen), dice.random()
        """,
    )
    solver = dataclasses.replace(carom.solver_file("mine.py"), deadline=0.5)
    stop_workers()
    runs = [carom.simulate(FLYING, solver, 9) for _ in range(5)]
    assert [run.error for run in runs] == [None] * 5
    assert {tuple(last_state(run)) for run in runs} == {tuple(last_state(runs[0]))}
    assert Path("loads").read_text().count("\n") == 2
    write("mine.py", "def step(ball, blocks): ball.x = 77")
    assert last_state(carom.simulate(FLYING, solver, 1))[0] == 77


def test_a_run_that_has_its_trace_is_not_waiting_for_the_end_of_that_job(monkeypatch):
    run = run_of("def step(ball, blocks):\n    ball.x += 1", frames=2)
    take = Job.take

    def take_all_but_the_end(job, timeout=None):
        items = take(job)
        job.done = False
        return items

    monkeypatch.setattr(Job, "take", lambda job, timeout=None: [])
    assert not run.traces(1)
    assert is_waiting(run)
    monkeypatch.setattr(Job, "take", take_all_but_the_end)
    assert run.traces(1)
    assert not is_waiting(run)
