import re
from pathlib import Path

import pytest

from carom import CaromError
from carom_visualizer.figure.text import Span, has_glyph
from carom_visualizer.lessons.course import Course
from carom_visualizer.lessons.facts import FIELD, live_text
from carom_visualizer.lessons.markdown import step_picture
from carom_visualizer.lessons.reading import built_in_lessons, open_lesson
from carom_visualizer.sources import open_source
from carom_visualizer.workbench import editing, edits, navigation
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.document import Document
from helpers import write

STEPS = [
    (name, number) for name in built_in_lessons() for number in range(len(open_lesson(name).steps))
]
MINE = """
title = "Mine <b>"
[[steps]]
text = "dot2 is {top.dot2}."
scene = "corner"
[[steps]]
title = "Second"
text = "Go."
"""


def course_at(name, number):
    course = Course(Workbench(Document(open_source("corner"))), open_lesson(name))
    course.go(number)
    return course


def test_there_are_nine_and_a_clicker_goes_through_them_all():
    course = course_at("1", 0)
    for expected in STEPS:
        assert (course.lesson.name, course.number) == expected
        course.turn(1)
    assert len(built_in_lessons()) == 9


@pytest.mark.parametrize(("name", "number"), STEPS)
def test_every_step_has_its_numbers_and_its_task_can_be_met_but_is_not_yet(name, number):
    course = course_at(name, number)
    step, bench, facts = course.step, course.bench, course.facts()
    assert all(facts[field].value is not None for field in FIELD.findall(step.text))
    assert all(has_glyph(letter) for span in live_text(step.text, facts) for letter in span.text)
    assert step_picture(step).figure.dropped == []
    assert not course.met
    if step.task:
        answer = step.task.answer
        editing.amend(bench, lambda scene: edits.with_ball(scene, 0, answer.balls[0]))
        navigation.step(bench, answer.view.frame - bench.frame)
        bench.tick(0)
        course.facts()
        assert course.met
        course.reset()
        course.facts()
        assert not course.met


def test_live_numbers_follow_the_ball_in_the_canvas_colours():
    course = course_at("faces", 1)
    editing.edit(course.bench, lambda scene: edits.with_ball(scene, 0, scene.balls[0].at((94, 61))))
    assert Span("−29", "dot1", True) in live_text(course.step.text, course.facts())


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ('layers = ["normal"]', r"step 2 \(Second\): layers: .*did you mean normals"),
        ('scene = "cornr"', "step 2.*scene: .*did you mean corner"),
        ("scene = { balls = [{ position = [1, 2] }] }", r"step 2.*scene: balls\[0\]"),
        ("frame = 999", "step 2.*frame"),
        ("colour = 1", "step 2.*unknown key 'colour'"),
        ('task = { text = "{dott1}", when = "x > 1" }', "step 2.*did you mean dot1"),
        (
            "task = { text = 'a', when = \"__import__('os').system('x')\" }",
            "step 2.*task: when: .*is not a condition",
        ),
        ('task = { text = "a", when = "fault == tunel" }', "step 2.*did you mean tunnel"),
    ],
)
def test_a_mistake_is_named_by_its_step(more, words):
    with pytest.raises(CaromError, match=f"mine.toml: {words}"):
        open_lesson(str(write("mine.toml", MINE + more)))


def test_a_lesson_exports_to_markdown_with_figures_that_open_again(cli):
    Path("mine.toml").write_bytes(MINE.replace("\n", "\r\n").encode("utf-16"))
    assert cli("learn", "mine.toml", "-o", "my post.md")[0] == 0
    post = Path("my post.md").read_text("utf-8")
    assert post.startswith("# Mine \\<b>\n\ndot2 is **−36**.")
    figures = re.findall(r"!\[.*\]\((.*)\)", post)
    assert [open_source(figure).scene.solver for figure in figures] == ["clamp-dot"] * 2
