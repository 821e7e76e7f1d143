"""Try each step of a lesson as a learner would, and say what is wrong with it."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from carom.errors import unknown
from carom.names import SOLVERS
from carom_visualizer.figure.maths import FORMULA, typeset
from carom_visualizer.figure.notation import shown
from carom_visualizer.lessons.course import Course
from carom_visualizer.lessons.desk import Desk, whole_file
from carom_visualizer.lessons.expressions import Expression
from carom_visualizer.lessons.facts import POINTS, SIDES, Facts
from carom_visualizer.lessons.lesson import Exercise, Lesson, Task
from carom_visualizer.lessons.prose import parse_markdown
from carom_visualizer.lessons.trial import Trial
from carom_visualizer.lessons.true_case import is_zero
from carom_visualizer.sources import Source
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.document import Document

_TESTS = (*SIDES, "corner", "rim", "up", "down")
"""What solvers name a test after, besides a block."""


class Checked(NamedTuple):
    mistakes: list[str]
    result: str
    """What was checked, or why it was not."""


def course_at(lesson: Lesson, number: int, desk: Desk | None = None) -> Course:
    """On a workbench of its own, and with no progress kept."""
    bench = Workbench(Document(Source(lesson.name, lesson.steps[number].scene)))
    course = Course(bench, lesson, desk=desk, number=number)
    course.settle()
    return course


def check_step(lesson: Lesson, number: int, runs_code: bool) -> Checked:
    with tempfile.TemporaryDirectory() as folder:
        course = course_at(lesson, number, Desk(Path(folder)))
        step, mistakes, result = course.step, [*_unset_maths(course), *_unknown(course)], ""
        if (walk := course.walk) and not walk.agrees:
            mistakes.append(
                f"method: {step.method} does not move the ball as {step.scene.solver} does"
            )
        if step.task:
            mistakes += _check_task(course, step.task)
            result = "task: its answer meets it"
            result = result if step.task.answer else "task: it has no answer to check"
        elif step.exercise and runs_code:
            mistakes += _check_exercise(course, step.exercise)
            result = f"exercise: its start fails, and its answer passes {_shots_in(course.trial)}"
        elif step.exercise:
            result = "exercise: not checked, since that runs its code. Add --run-code"
        elif step.question:
            result = f"question: the answer is {step.question.choices[step.question.answer]}"
    return Checked(mistakes, result)


def _unset_maths(course: Course) -> Iterator[str]:
    for text in filter(FORMULA.search, course.step.texts):
        for words in (words for paragraph in parse_markdown(text) for words in paragraph.words):
            if words.kind == "maths" and typeset(words.text) is None:
                yield f"${words.text}$ cannot be set as maths"


def _unknown(course: Course) -> Iterator[str]:
    """Faces and blocks that the scene does not have. Their values would always read "none"."""
    step = course.step
    seen = (name.rpartition(".")[0] for name in course.facts() if "." in name)
    known = [*dict.fromkeys([*_TESTS, *(block.id for block in step.scene.all_blocks), *seen])]
    for name in sorted(step.names):
        parts = name.split(".")[:-1]
        owner = ".".join(part for part in parts if part not in (*SOLVERS, *POINTS))
        if owner and owner not in known:
            yield f"{name}: {unknown('face or block', owner, known)}"
    if step.focus and step.focus not in known:
        yield f"focus: {unknown('face or block', step.focus, known)}"


def _check_task(course: Course, task: Task) -> Iterator[str]:
    if course.met:
        yield "task: it is already met at the start"
    if task.answer:
        course.show_answer()
        course.settle()
        facts = course.facts()
        for condition in task.conditions:
            if not condition.holds(facts):
                since = _values(condition, facts)
                yield f"task: its answer does not meet {condition.text}, {since}"
        if task.snap and not is_zero(task.snap, facts):
            since = _values(task.snap, facts)
            yield f"task: its answer does not make {task.snap.text} exactly 0, {since}"


def _values(condition: Expression, facts: Facts) -> str:
    values = {name: Expression(name).fact(facts).value for name in condition.names}
    return "since " + " and ".join(
        f"{name} has no value"
        if value is None
        else f"{name} is {value if isinstance(value, str) else shown(value)}"
        for name, value in values.items()
    )


def _check_exercise(course: Course, exercise: Exercise) -> Iterator[str]:
    course.run_code()
    course.settle()
    if course.met:
        yield "exercise: its start already passes"
    course.desk.write(course.exercise_file, whole_file(exercise, exercise.answer))
    course.run_code()
    course.settle()
    if course.trial and (failure := course.trial.failure):
        yield f"exercise: its answer fails a shot. {failure.error or failure.words}"


def _shots_in(trial: Trial | None) -> str:
    assert trial
    kinds = ", ".join(dict.fromkeys(shot.kind for shot in trial.left_out))
    rest = f". It fails {len(trial.left_out)} unusual ones ({kinds}), so those do not count"
    return f"{trial.passed} shots" + rest * bool(kinds)
