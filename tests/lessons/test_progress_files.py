"""Progress and code that are saved, loaded on another computer, and cleared, in the window."""

import json
import shutil
from pathlib import Path

import pytest

from carom.files.home import home
from carom_visualizer.lessons.desk import whole_file
from carom_visualizer.lessons.progress import read_progress
from courses import Learner, own_lesson
from hands import Hands
from helpers import ROOT, write
from progress_files import load, save_progress, type_code

MINE = "def reflect(vx, vy, nx, ny):\n    return -vx, vy  # é\n"
OTHER = "def reflect(vx, vy, nx, ny):\n    return 0, 0\n"
OWN_EXERCISE = """exercise.text = "Write it."
exercise.file = "mine.py"
exercise.start = "x = 1"
exercise.answer = "x = 2"
exercise.given = "y = x"
"""


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def saved():
    """The file of a learner who saw one answer and wrote some code, on another computer."""
    learner = Learner("2.5")
    learner.press("show")
    type_code(learner, MINE)
    path = save_progress(learner, "Pupil 1")
    shutil.rmtree(home())
    return path


def test_a_file_brings_the_results_and_the_code_and_runs_nothing(saved):
    data = json.loads(saved.read_text("utf-8"))
    assert (data["format"], list(data["code"].values())) == (1, [MINE])
    trap = "open('ran', 'w')\n"
    write(saved, json.dumps(data | {"code": dict.fromkeys(data["code"], trap)}))
    learner = Learner("2.5")
    said = load(learner, saved)
    learner.settle()
    assert said == f"Loaded {saved}: 1 step done, and code for 1 exercise (Pupil 1)."
    assert learner.course.code() == whole_file(learner.course.step.exercise, trap)
    assert (learner.course.record.shown, learner.course.trial) == (1, None)
    assert not list(Path().rglob("ran"))


@pytest.mark.parametrize(
    ("answer", "code", "steps", "backups"),
    [
        ("Cancel", OTHER, {"vectors"}, []),
        ("Keep both", OTHER, {"vectors", "reflection"}, []),
        ("Use only the file", MINE, {"reflection"}, [OTHER]),
    ],
)
def test_other_work_is_asked_about_and_its_code_is_never_lost(saved, answer, code, steps, backups):
    Learner("1.1").press("show")
    learner = Learner("2.5")
    type_code(learner, OTHER)
    said, course = load(learner, saved, answer), learner.course
    exercise, kept = course.step.exercise, list(home().rglob("*_backup*"))
    assert (course.code(), set(course.store.progress.lessons)) == (
        whole_file(exercise, code),
        steps,
    )
    assert [path.read_text("utf-8") for path in kept] == [whole_file(exercise, b) for b in backups]
    assert all(str(path) in said for path in kept)
    assert ("the work that was here stayed" in said) == (answer == "Keep both")


def test_loading_twice_asks_nothing_and_makes_no_backup(saved):
    hands = Hands()
    assert load(hands, saved) == load(hands, saved)
    assert not list(home().rglob("*_backup*"))
    assert read_progress(save_progress(hands, "Pupil 1", "again.json")) == read_progress(saved)


def test_the_code_of_a_lesson_file_travels_while_that_lesson_is_not_open():
    lesson, hands = own_lesson(OWN_EXERCISE), Hands()
    hands.modes.learn(lesson)
    type_code(hands, "x = 3")
    path = save_progress(Hands(), "Pupil 1")
    shutil.rmtree(home())
    load(Hands(), path)
    assert read_progress(save_progress(Hands(), "Pupil 1", "b.json")) == read_progress(path)
    later = Hands()
    later.modes.learn(lesson)
    assert later.lessons.course.code().startswith("x = 3\n")
    type_code(later, "x = 4")
    later.modes.learn(lesson)
    assert later.lessons.course.code().startswith("x = 4\n")


def test_a_file_of_the_release_has_no_code_and_loads():
    said = load(Hands(), ROOT / "tests/data/release/progress.json")
    assert said == "Loaded progress.json: 2 steps done (Pupil)."
    assert Learner("1.1").course.record.in_words == "1 of 5 solved, 1 shown"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('title = "A scene"', 'not a file that "Save my progress" wrote'),
        ('{"kind": "carom-progress", "format": 2}', "this is format 2"),
        ('{"kind": "carom-progress", "code": {"a": 1}}', "damaged"),
        ('{"kind": "carom-progress", "lessons": {', "line 1"),
    ],
)
def test_a_wrong_file_is_named_and_changes_nothing(saved, text, cause):
    hands = Hands()
    load(hands, saved)
    before, said = files_in(home()), load(hands, write("wrong.json", text))
    assert ("wrong.json" in said, cause in said, files_in(home())) == (True, True, before)


def test_clearing_asks_first_and_the_next_student_starts_afresh_in_every_window(saved):
    learner, other = Learner("2.5"), Learner("1.1")
    load(learner, saved)
    before = files_in(home())
    learner.modes.progress.clear()
    learner.prompts.answer("Cancel")
    assert files_in(home()) == before
    learner.modes.progress.clear()
    learner.prompts.answer("Clear it all")
    assert (learner.course.number, str(home() / "exercises_backup") in learner.said) == (0, True)
    assert next(home().glob("exercises_backup/*/reflect.py")).read_text("utf-8").startswith(MINE)
    other.press("show")
    left = read_progress(save_progress(other, ""))
    assert (left.name, list(left.lessons), left.code) == ("", ["vectors"], {})
