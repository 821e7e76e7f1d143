"""A task that asks for 0 ends with exactly 0."""

import random
import re

import pytest

from carom import Vec
from carom_visualizer.lessons.reading import open_lesson
from carom_visualizer.page.session import Session
from carom_visualizer.page.spec import LessonPlace, Spec
from courses import STEPS, Learner, own_lesson

TRUE_CASES = {
    "1.3": "v·n = 0.",
    "2.2": "All of v lay along n",
    "4.4": "The centre is on the outline: d = 16 and r = 16.",
    "5.3": "dot2 = 0. There is no ratio",
    "10.5": "The ball leaves with v' = (0, −",
}


def test_every_task_that_takes_nearly_0_snaps():
    nearly = re.compile(r"~|(abs|length)\(.*\) <")
    tasks = {place: step.task for place, step in STEPS.items() if step.task}
    loose = {p for p, task in tasks.items() if any(nearly.search(c.text) for c in task.conditions)}
    assert loose == {place for place, task in tasks.items() if task.snap} == set(TRUE_CASES)


@pytest.mark.parametrize("place", TRUE_CASES)
def test_a_drag_to_near_the_answer_shows_the_true_case_while_held_and_after(place):
    learner, task, chance = Learner(place), STEPS[place].task, random.Random(0)
    wanted = task.answer.balls[0]
    for _ in range(4):
        learner.press("reset")
        ball, off = learner.bench.chosen_ball, Vec.polar(1.3, chance.uniform(0, 360))
        if wanted.velocity == ball.velocity:
            learner.drag(ball.position, wanted.position + off, release=False)
        else:
            learner.drag(ball.position, wanted.position)
            learner.drag(learner.tip(), learner.tip(wanted.velocity + off), release=False)
        assert abs(task.snap.fact(learner.course.facts()).value) <= 1e-9
        learner.pointer.release()
        learner.settle()
        assert "Done." in learner.reads
        assert TRUE_CASES[place] in learner.reads


def test_beside_a_corner_the_ball_touches_and_does_not_overlap():
    learner = Learner("4.4")
    for angle in range(185, 270, 12):
        learner.press("reset")
        learner.drag(learner.bench.chosen_ball.position, Vec(100, 100) + Vec.polar(15.2, angle))
        learner.settle()
        facts = learner.course.facts()
        assert (learner.course.met, facts["overlaps"].value) == (True, 0)
        assert facts["d"].value == pytest.approx(16, abs=1e-9)


def test_a_drag_of_the_block_snaps_too_and_one_undo_takes_it_all_back():
    learner = Learner("4.4")
    learner.drag((150, 125), (150, 127.6))
    learner.drag((150, 125), (148.9, 125.2))
    learner.settle()
    before = learner.bench.scene
    learner.drag((150, 125), (146.7, 120))
    learner.settle()
    assert TRUE_CASES["4.4"] in learner.reads
    learner.keys("Ctrl+Z")
    assert learner.bench.scene == before


@pytest.mark.parametrize(
    ("place", "grip", "way"),
    [
        ("1.3", "tip", (-1, 0)),
        ("2.2", "tip", (-1, 0)),
        ("4.4", "ball", (1, 0)),
        ("5.3", "tip", (0, -1)),
    ],
)
def test_arrow_keys_reach_the_true_case_and_can_leave_it_again(place, grip, way):
    name, number = place.split(".")
    lesson = open_lesson(name)
    spec = Spec(lesson=LessonPlace(None, lesson.name, lesson.key, int(number) - 1, []))
    session, seen = Session(spec, lesson=lesson), []
    course = session.controller.lessons.course
    while seen[-6:] != [True, *[False] * 5]:
        session.handle("nudge", f"{grip} 0", *way)
        course.settle()
        seen.append(course.met)
        assert not course.met or abs(course.step.task.snap.fact(course.facts()).value) <= 1e-9
        assert len(seen) < 100
    assert seen.count(True) == 1


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("snap = 'vx == 0'", "snap: must be the number to make 0"),
        ("snap = '0'", "snap: must be the number to make 0"),
        ("snap = ''", "snap: '' is not a name"),
        ("snap = true", "snap"),
        ("snap = 'vz'", "snap: unknown number"),
        ("snap = 'exact.vx'", "another solver's"),
        ("snap = 'vx'\nanswer.velocity = [1, 9]", "does not make vx exactly 0, since vx is 1"),
    ],
)
def test_a_mistake_in_snap_is_named(cli, lines, words):
    lesson = own_lesson(f"[steps.task]\ntext = 'Go.'\nwhen = 'abs(vx) < 2'\n{lines}")
    status, _, err = cli("learn", lesson, "--check")
    assert status != 0
    assert words in " ".join(err.split())
