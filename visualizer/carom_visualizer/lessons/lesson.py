"""What a lesson is made of."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from carom import Scene, Vec
from carom.names import SOLVERS
from carom.scene import Blocks
from carom_visualizer.figure.moment import CheckKey, Moment
from carom_visualizer.lessons.edge import Edge, first_edge
from carom_visualizer.lessons.expressions import Expression
from carom_visualizer.lessons.facts import Facts, name_of_test
from carom_visualizer.lessons.live_text import LiveText


@dataclass(frozen=True)
class Task:
    """Something to do by dragging or stepping."""

    text: LiveText
    conditions: list[Expression]
    done: LiveText
    hints: list[LiveText]
    answer: Scene | None
    """A scene that meets it, for "Show me"."""
    snap: Expression | None = None
    """A number that must be 0. Where the conditions hold, the ball is moved to make it so."""

    def is_near(self, facts: Facts) -> bool:
        """Tell whether its conditions hold. With no `snap`, that meets it."""
        return all(condition.holds(facts) for condition in self.conditions)


@dataclass(frozen=True)
class Question:
    """A prediction. The step's outcome is hidden until it is made."""

    text: LiveText
    choices: list[LiveText]
    answer: int
    """From 0."""
    why: LiveText


@dataclass(frozen=True)
class Exercise:
    """A function to mend or to finish."""

    text: LiveText
    done: LiveText
    hints: list[LiveText]
    file: str
    start: str
    answer: str
    given: str
    """Code that follows the learner's, and that they need not change."""
    like: str | None
    """The solver whose results it must give. With none, the referee must find no fault."""
    speeds: tuple[float, float]
    """The least and the greatest speed of the shots that check it."""
    plays: bool


@dataclass(frozen=True)
class LessonStep:
    title: str
    text: LiveText
    scene: Scene
    """With the step's frame, view and layers."""
    shadow: Vec | None = None
    """A unit vector on which to draw the shadow of v."""
    has_wall: bool = False
    has_components: bool = False
    focus: str | None = None
    """The face or block whose test is drawn in full, whichever test decides."""
    method: str | None = None
    """The name of the listing that is shown."""
    line: str = ""
    """Text in the line of that listing that is highlighted at first."""
    task: Task | None = None
    question: Question | None = None
    exercise: Exercise | None = None
    edge: str | None = None
    """The id of the block whose first edge is drawn, with the normal that comes from it."""

    def edge_in(self, blocks: Blocks) -> Edge | None:
        return first_edge(blocks.get(self.edge)) if self.edge else None

    @property
    def has_work(self) -> bool:
        return bool(self.task or self.question or self.exercise)

    @property
    def setting(self) -> object:
        """All that the learner's work on this step depends on. Its words are no part of that."""
        asked, code = self.question, self.exercise
        return (
            self.scene,
            self.task and [self.task.answer],
            asked and (len(asked.choices), asked.answer),
            code and (code.file, code.start, code.answer, code.given, code.like, code.speeds),
        )

    def test_in_focus(self, moment: Moment) -> CheckKey | None:
        tests = moment.checks.items()
        return next((key for key, test in tests if self.focus == name_of_test(moment, test)), None)

    @property
    def hints(self) -> list[LiveText]:
        work = self.task or self.exercise
        return work.hints if work else []

    @property
    def texts(self) -> list[LiveText]:
        texts = [self.text, *self.hints]
        if work := self.task or self.exercise:
            texts += [work.text, work.done]
        if self.question:
            texts += [self.question.text, *self.question.choices, self.question.why]
        return texts

    @property
    def names(self) -> set[str]:
        """Of the values in its texts and conditions."""
        users: list[LiveText | Expression] = [*self.texts]
        users += filter(None, [*self.task.conditions, self.task.snap]) if self.task else []
        return {name for user in users for name in user.names}

    @cached_property
    def other_solvers(self) -> list[str]:
        """Those whose values it asks for, as in "exact.face"."""
        owners = {name.partition(".")[0] for name in self.names}
        return [solver for solver in SOLVERS if solver in owners]


@dataclass(frozen=True)
class Lesson:
    name: str
    title: str
    steps: list[LessonStep]
    ending: LiveText
    shows_inspector: bool
    key: str
    """What its progress is kept under: the name of a built-in lesson, or else the title."""
    data: Mapping[str, Any]
    """Its file's tables, with each scene file in place of that file's name."""
    files: tuple[Path, ...] = ()
    """Its own file, and then those of its scenes."""

    def key_of(self, number: int) -> str:
        """A step's title, if that names it, so that progress outlasts a step that is added."""
        title = self.steps[number].title
        is_unique = title and sum(step.title == title for step in self.steps) == 1
        return title if is_unique else f"Step {number + 1}"
