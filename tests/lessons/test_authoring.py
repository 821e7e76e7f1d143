"""A teacher's own lessons."""

import re
from pathlib import Path

import pytest

import carom
from carom import CaromError
from carom_visualizer.lessons.checking import course_at
from carom_visualizer.lessons.reading import open_lesson
from carom_visualizer.sources import open_source
from courses import Learner, own_lesson
from helpers import BRICK, ROOT, scene, write

SECOND = '[[steps]]\ntitle = "Second"\ntext = "Go."\n'


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ('layers = ["normal"]', "layers: .*did you mean normals"),
        ('scene = "cornr"', "scene: .*did you mean corner"),
        ('scene = "gone.toml"', "scene: gone.toml"),
        ("scene = { balls = [{ position = [1, 2] }] }", r"scene: balls\[0\]"),
        ("frame = 999", "frame"),
        ("colour = 1", "unknown key 'colour'"),
        ('compare = ["exakt"]', "did you mean exact"),
        ('method = "exact"\nline = "goto"', "line: no line .* 'goto'"),
        ('task = { text = "{dott1}", when = "x > 1" }', "did you mean dot1"),
        ('task = { text = "{if x > 1}a", when = "x > 1" }', "has no {end}"),
        ("task = { text = 'a', when = \"__import__('os').system('x')\" }", "task: when: "),
        ('task = { text = "a", when = "x + 1" }', "is not a condition"),
        ('task = { text = "a", when = "vy = 0" }', "Write == to compare"),
        ('task = { text = "a", when = "fault == tunel" }', "did you mean tunnel"),
        ('question = { text = "a", choices = ["b", "c"], answer = 0 }', "answer: .* 1 to 2"),
        ('exercise = { text = "a", start = "", answer = "", file = "../a.py" }', "plain name"),
    ],
)
def test_a_mistake_is_named_by_its_step(more, words):
    with pytest.raises(CaromError, match=rf"mine.toml: step 2 \(Second\): .*{words}"):
        open_lesson(own_lesson(SECOND + more))


@pytest.mark.parametrize(
    ("task", "words"),
    [
        ('when = "vy > 0"', "already met at the start"),
        ('when = "vy < -2 * r", answer.velocity = [1, -3]', "not meet vy < -2 * r, since vy is −3"),
        ('when = "top.dot2 > 0", answer.velocity = [0, -9]', "top.dot2 has no value"),
    ],
)
def test_check_fails_a_task_that_is_wrong(cli, task, words):
    status, out, err = cli("learn", own_lesson(f'task = {{ text = "a", {task} }}'), "--check")
    assert (status, "FAILS" in out) == (1, True)
    assert "step 1 (One)" in err
    assert words in " ".join(err.split())


@pytest.mark.parametrize(
    ("rest", "text", "words"),
    [
        ("", "{brik.left}", "mean brick"),
        ("", "{exact.tpo.dot2}", "mean top"),
        ('focus = "lef"', "", "mean left"),
    ],
)
def test_check_fails_a_face_or_block_that_is_not_there(cli, rest, text, words):
    status, _, err = cli("learn", own_lesson(rest, text), "--check")
    assert (status, words in err) == (1, True)


def test_check_names_each_file_that_cannot_be_read(cli):
    status, _, err = cli(
        "learn", *(own_lesson("frame = -1", name=f"{n}.toml") for n in "ab"), "--check"
    )
    assert (status, "a.toml" in err, "b.toml" in err) == (2, True, True)


def test_with_y_up_a_face_is_named_as_it_is_seen():
    carom.save(scene((130, 150), (0, -20), BRICK, y_axis="up", solver="clamp-dot"), "up.toml")
    lesson = 'title = "Up"\n[[steps]]\nscene = "up.toml"\ntext = "{face}, at {top.ratio}"'
    assert Learner(str(write("mine.toml", lesson))).reads == "top, at 0.5"


def test_a_question_states_no_outcome_before_it_is_answered():
    question = 'question = { text = "Where?", choices = ["a", "b"], answer = 1 }'
    learner = Learner(own_lesson(question, "{r}, {face}, {exact.bounces}."))
    assert learner.reads.startswith("12, ?, ?.")
    learner.press("choose 0")
    assert learner.reads.startswith("12, top, 1.")


def test_check_says_when_a_task_has_no_answer_to_check(cli):
    status, out, _ = cli("learn", own_lesson('task = { text = "a", when = "vy < 0" }'), "--check")
    assert (status, "no answer to check" in out) == (0, True)


def test_a_scene_is_found_beside_the_lesson_and_solvers_are_compared():
    Path("unit").mkdir()
    carom.save(scene((130, 60), (0, 90), BRICK, solver="clamp-dot"), "unit/fast.toml")
    text = "{fault} here, and {exact.face} there."
    steps = f'[[steps]]\nscene = "fast.toml"\ncompare = ["exact"]\ntext = "{text}"'
    learner = Learner(str(write("unit/mine.toml", f'title = "Mine"\n{steps}')))
    assert learner.reads == "tunnel here, and top there."
    assert (len(learner.canvas.panes), learner.bench.rivals[0].run.solver) == (2, "exact")


def test_compared_solvers_are_judged_even_if_nothing_has_been_drawn():
    course = course_at(open_lesson(own_lesson('compare = ["exact"]')), 0)
    assert [rival.has_judged(16) for rival in course.bench.rivals] == [True]


def test_a_lesson_of_format_1_is_still_taken():
    learner = Learner(str(ROOT / "tests/data/format-1/lesson.toml"))
    assert learner.reads.startswith("For the top face, dot2 is −36.")
    learner.press("show")
    assert learner.course.met


def test_a_lesson_exports_to_markdown_with_figures_that_open_again(cli):
    path = Path(own_lesson(SECOND, "dot2 is {top.dot2}."))
    text = path.read_text().replace("Mine", "Mine <b>").replace("\n", "\r\n")
    path.write_bytes(text.encode("utf-16"))
    assert cli("learn", path, "-o", "my post.md")[0] == 0
    post = Path("my post.md").read_text("utf-8")
    assert post.startswith("# Mine \\<b>\n\n## One\n\ndot2 is **−36**.")
    figures = re.findall(r"!\[.*\]\((.*)\)", post)
    assert [open_source(figure).scene.solver for figure in figures] == ["clamp-dot"] * 2
