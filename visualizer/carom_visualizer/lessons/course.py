"""A lesson in progress on the workbench."""

from collections.abc import Callable

from carom_visualizer.figure.sketch import Sketch
from carom_visualizer.lessons.facts import Facts, facts_of
from carom_visualizer.lessons.reading import Lesson, LessonStep, built_in_lessons, open_lesson
from carom_visualizer.lessons.shadow import shadow_drawing
from carom_visualizer.sources import Source
from carom_visualizer.workbench.bench import Workbench


class Course:
    def __init__(self, bench: Workbench, lesson: Lesson) -> None:
        self.bench, self.lesson = bench, lesson
        self.go(0)

    @property
    def step(self) -> LessonStep:
        return self.lesson.steps[self.number]

    def go(self, number: int) -> None:
        self.number, self.met = number, False
        self.bench.open(Source(self.lesson.name, self.step.scene))
        self.bench.scratch = True

    def neighbour(self, by: int) -> str | None:
        """The built-in lesson before or after this one."""
        names = list(built_in_lessons())
        place = names.index(self.lesson.name) + by if self.lesson.name in names else -1
        return names[place] if 0 <= place < len(names) else None

    def can_turn(self, by: int) -> bool:
        return 0 <= self.number + by < len(self.lesson.steps) or self.neighbour(by) is not None

    def turn(self, by: int) -> None:
        if 0 <= self.number + by < len(self.lesson.steps):
            self.go(self.number + by)
        elif name := self.neighbour(by):
            self.lesson = open_lesson(name)
            self.go(0 if by > 0 else len(self.lesson.steps) - 1)

    def reset(self) -> None:
        self.go(self.number)

    def show_answer(self) -> None:
        if self.step.task and self.step.task.answer:
            self.bench.open(Source(self.lesson.name, self.step.task.answer))
            self.bench.scratch = True

    def facts(self) -> Facts:
        """Those of the frame on show. A task that they meet stays met."""
        facts = facts_of(self.bench.moment(), self.bench.findings, self.step.shadow)
        if task := self.step.task:
            self.met = self.met or all(condition.holds(facts) for condition in task.conditions)
        return facts

    def drawing(self, stretch: float | None) -> Callable[[Sketch], None] | None:
        ball, n = self.bench.chosen_ball, self.step.shadow
        if ball is None or n is None:
            return None
        return shadow_drawing(ball, n, stretch or self.bench.stretch_of(self.bench.ball, ball))
