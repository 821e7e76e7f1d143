"""The learner's own code."""

import sys
from pathlib import Path

import pytest

from carom.plugin.template import template
from carom_visualizer.lessons.card import code_of
from courses import STEPS, Learner, own_lesson
from helpers import write

FLIES = "def step(ball, blocks):\n    ball.move()"


def exercise(start, answer):
    return own_lesson(
        f"[steps.exercise]\ntext = 'Fix it.'\nstart = '''{start}'''\nanswer = '''{answer}'''"
    )


def test_only_run_runs_code(cli):
    ran = Path("ran").absolute()
    marks = f"open({str(ran)!r}, 'w').close()\n{FLIES}"
    lesson = exercise(marks, marks)
    for words in (["-o", "a.md"], ["-o", "a.html"], ["--site", "site"], ["--check"]):
        status, out, _ = cli("learn", lesson, *words)
        assert status == 0
    assert "not checked" in out
    learner = Learner(lesson)
    for action in ("copy path", "show"):
        learner.press(action)
    write(learner.shell.text, marks + "\n# saved")
    learner.looks()
    assert (ran.exists(), code_of(learner.course).lines[-1]) == (False, "# saved")
    learner.press("run")
    ran.unlink()
    write(learner.shell.text, marks + "\n# saved again")
    learner.looks()
    assert not ran.exists()
    assert "Press Run" in learner.reads


def test_with_no_solver_to_be_like_the_referee_judges():
    learner = Learner(exercise(FLIES, FLIES))
    learner.press("run")
    assert "The referee says" in learner.reads
    learner.run("def step(ball, blocks):\n    pass")
    assert "goes wrong" in learner.reads  # a ball that never moves has no fault
    learner.run(template("exact"))
    assert "shots pass" in learner.reads


def test_check_with_run_code_fails_a_wrong_answer(cli):
    status, _, err = cli("learn", exercise(FLIES, FLIES), "--check", "--run-code")
    assert (status, "its answer fails a shot" in err) == (1, True)


@pytest.mark.parametrize(
    ("place", "code", "words"),
    [
        ("2.5", "def reflect(vx, vy, nx, ny):\n    return -vx, -vy", "your ball leaves with v ="),
        ("2.5", "def reflect(vx, vy, nx, ny):\n    vx = 1", "must return two numbers"),
        ("2.5", "def reflect(vx, vy, nx, ny)\n    pass", "Line 1: SyntaxError"),
        ("2.5", "def reflect(vx, vy, nx, ny):\n    while True: pass", "an endless loop?"),
        ("8.3", "def is_a_hit(vx, vy, nx, ny):\n    vy > 0", "it returned nothing"),
        (
            "9.6",
            STEPS["9.6"].exercise.answer.replace("while True", "for _ in [1]"),
            "goes wrong",
        ),
        ("9.6", STEPS["9.6"].exercise.answer.replace("return hits", ""), "also return a list"),
    ],
)
def test_wrong_code_is_told_what_is_wrong(place, code, words):
    learner = Learner(place)
    learner.run(code)
    assert words in learner.reads
    assert (learner.course.met, learner.course.record.results) == (False, {})


def test_another_way_to_write_the_answer_passes():
    learner = Learner("6.4")
    learner.run(
        "def brick_hit(ball, bricks):\n"
        "    best = min(bricks, key=lambda brick: distance(ball, brick))\n"
        "    return best if distance(ball, best) < ball.radius else None"
    )
    assert learner.course.record.solved == 1


def test_the_last_step_is_played_with_the_learners_own_bounce():
    learner = Learner("9.6")
    assert "Play with it" not in learner.buttons
    learner.run(STEPS["9.6"].exercise.answer)
    learner.modes.press("play")
    learner.keys("Space")
    learner.until(lambda: learner.play.game.tally.score)
    assert learner.play.game.world.solver.name == "my_bounce.py"
    learner.keys("Esc")
    assert (learner.play.active, learner.course.met) == (False, True)


def test_the_file_opens_in_the_learners_editor_and_their_work_is_kept(monkeypatch):
    write("editor.py", "import sys\nopen(sys.argv[1], 'a').write('# mine')")
    monkeypatch.setenv("CAROM_EDITOR", f'"{sys.executable}" editor.py')
    learner = Learner("2.5")
    learner.press("edit")
    learner.until(lambda: learner.course.code().endswith("# mine"))
    again = Learner("2.5")
    again.press("copy path")
    assert again.course.code().endswith("# mine")
    monkeypatch.setenv("CAROM_EDITOR", "no-such-editor")
    again.press("edit")
    assert "No editor could be started" in again.bench.messages.current.text
