"""A lesson in progress on the workbench."""

from carom import Scene
from carom_visualizer.lessons.facts import Facts, facts_of
from carom_visualizer.lessons.reading import Lesson, LessonStep, built_in_lessons, open_lesson
from carom_visualizer.lessons.shadow import Shadow
from carom_visualizer.sources import Source
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.document import Document


class Course:
    def __init__(self, bench: Workbench, lesson: Lesson) -> None:
        self.bench, self.lesson = bench, lesson
        self.go(0)

    @property
    def step(self) -> LessonStep:
        return self.lesson.steps[self.number]

    def go(self, number: int) -> None:
        self.number, self.met = number, False
        self._open(self.step.scene)

    def _open(self, scene: Scene) -> None:
        self.bench.open(Document(Source(self.lesson.name, scene), is_exercise=True))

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
            self._open(self.step.task.answer)

    def facts(self) -> Facts:
        """Those of the frame on show. A task that they meet stays met."""
        facts = facts_of(self.bench.moment(), self.bench.findings, self.step.shadow)
        if task := self.step.task:
            self.met = self.met or all(condition.holds(facts) for condition in task.conditions)
        return facts

    def drawing(self, stretch: float | None) -> Shadow | None:
        ball, n = self.bench.chosen_ball, self.step.shadow
        if ball is None or n is None:
            return None
        return Shadow(ball, n, stretch or self.bench.stretch_of(self.bench.selection.ball, ball))
