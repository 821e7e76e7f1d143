"""What a card says before a choice counts, and after the learner's code has changed."""

import re

import pytest

from carom_visualizer.lessons.card import card_of, code_of
from carom_visualizer.lessons.reading import built_in_lessons, open_lesson
from courses import STEPS, Learner, text_of
from helpers import write

KEYS = re.compile(r"\b(Shift|Ctrl|Alt|Space|Esc|Enter|Tab|Page(Up|Down)|keys?|mouse|hover)\b")


def save(learner, code):
    learner.press("copy path")
    path = learner.course.exercise_file
    write(path, code + path.read_text("utf-8").removeprefix(learner.course.step.exercise.start))
    learner.looks()
    return path


def test_no_text_of_the_course_names_a_key_or_a_mouse():
    texts = [text for step in STEPS.values() for text in step.texts]
    texts += [open_lesson(name).ending for name in built_in_lessons()]
    texts += [Learner(place).reads for place in ("1.3", "1.5", "2.5")]
    assert [text for text in texts if KEYS.search(text)] == []
    assert [text for text in texts if re.search(r"\b[Cc]lick\b(?! or tap)", text)] == []


def test_the_course_ends_with_the_readmes_way_to_get_carom(pytestconfig):
    ending = text_of(open_lesson("10").ending.prose({}))
    readme = (pytestconfig.rootpath / "README.md").read_text("utf-8")
    for words in ("pip install .", "Python 3.11 or later", "clone"):
        assert (words in ending, words in readme) == (True, True)


def test_shown_is_explained_before_it_counts_and_not_after():
    learner = Learner("1.5")
    assert "counts as “shown”, not “solved”" in learner.reads
    learner.press("choose 2")
    learner.course.go(4)
    assert "counts as" not in learner.reads
    learner = Learner("1.1")
    learner.press("hint")
    spent, show = card_of(learner.course).buttons
    assert (spent.action, spent.note, show.action) == ("", "", "show")
    assert "counts as “shown”, not “solved”" in show.note


def test_a_pass_goes_when_the_file_is_edited_and_its_result_stays():
    learner = Learner("9.6")
    path = save(learner, learner.course.step.exercise.answer)
    learner.press("run")
    write(path, path.read_text("utf-8"))
    learner.looks()
    assert "shots pass" in learner.reads
    write(path, path.read_text("utf-8").replace("left -= t", "pass"))
    learner.looks()
    assert not re.search("shots pass|Done", learner.reads)
    assert "Press Run to check it" in learner.reads
    assert ("Play with it" in learner.buttons, learner.bench.revision.plugin) == (False, None)
    assert learner.course.result == "solved"


def test_an_edit_ends_a_check_that_is_under_way():
    learner = Learner("2.5")
    save(learner, learner.course.step.exercise.answer)
    learner.modes.press("run")
    learner.press("edited")
    assert (learner.course.met, learner.course.result) == (False, None)


@pytest.mark.parametrize(
    ("code", "line"),
    [
        ("# mine\n\ndef reflect(vx, vy, nx, ny):\n    return vn", 4),
        ("def reflect(vx, vy, nx, ny):\n    return (vx,", 2),
        ("def reflect(vx, vy, nx, ny):\n    if vx:", 2),
        ("def reflect(vx, vy, nx, ny):\n    return 1", None),
    ],
)
def test_an_errors_line_is_the_learners_own_and_is_marked_until_an_edit(code, line):
    learner = Learner("2.5")
    save(learner, code)
    learner.press("run")
    course = learner.course
    assert (card_of(course).failed_line, code_of(course).lit) == (line, line and line - 1)
    learner.press("edited")
    assert card_of(course).failed_line is None
    assert course.trial.failure.words in learner.reads


@pytest.mark.parametrize(
    "line", ["first_touch(blocks, ball)", "while True: first_touch(ball, blocks)"]
)
def test_a_stop_in_the_given_code_is_put_at_the_line_that_called_it(line):
    learner = Learner("9.6")
    learner.run(f"def move_ball(ball, blocks):\n    {line}")
    assert card_of(learner.course).failed_line == 2


def test_the_lessons_own_code_does_the_check_and_a_helper_under_it_still_works():
    learner = Learner("2.5")
    path = save(learner, "def reflect(vx, vy, nx, ny):\n    return mine(vx, vy, nx, ny)")
    code, answer = path.read_text("utf-8"), learner.course.step.exercise.answer
    write(path, f"{code}\nfrom carom.solvers.exact import step")
    learner.press("run")
    assert "Line 2: NameError" in learner.reads
    write(path, f"{code}\n{answer.replace('reflect', 'mine')}")
    learner.press("run")
    assert learner.course.met


def test_reset_restores_the_first_code_and_keeps_each_of_the_learners():
    learner = Learner("2.5")
    start = learner.course.code()
    for code in ("# first try", "# second try"):
        path = save(learner, code)
        learner.press("reset")
        assert learner.course.code() == start
        assert "Yours is kept as" in learner.said
    learner.press("reset")
    kept = sorted(path.parent.glob("*_backup*"))
    assert [one.read_text("utf-8").split("\n")[0] for one in kept] == [
        "# first try",
        "# second try",
    ]
