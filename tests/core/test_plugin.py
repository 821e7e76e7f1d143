import dataclasses
import os

import pytest

import carom
from carom import CaromError
from carom.plugin.template import template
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


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("x = 1\ndef step(ball, blocks)\n", "mine.py, line 2: SyntaxError"),
        ("def stop(ball, blocks): pass", "did you mean stop"),
        ("\n\ndef step(ball): pass", r"line 1: step(ball) must take"),
        ("while True:\n    x = 1", "still running"),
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
