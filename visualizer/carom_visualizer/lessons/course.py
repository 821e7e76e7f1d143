"""A lesson in progress on the workbench."""

from dataclasses import replace
from pathlib import Path

import carom
from carom import FileSolver, Scene
from carom_visualizer.figure.look import DEFAULT_LAYERS
from carom_visualizer.lessons.desk import Desk
from carom_visualizer.lessons.facts import Facts, before_the_step, facts_of
from carom_visualizer.lessons.lesson import Lesson, LessonStep, Task
from carom_visualizer.lessons.listing import Listing, Walk, walk_of
from carom_visualizer.lessons.progress import ProgressStore, Record, Result
from carom_visualizer.lessons.reading import built_in_lessons, number_in_course, open_lesson
from carom_visualizer.lessons.trial import Trial
from carom_visualizer.lessons.true_case import Snapper, is_zero
from carom_visualizer.lessons.vector_drawings import VectorDrawing, vector_drawing
from carom_visualizer.sources import Source
from carom_visualizer.workbench import navigation
from carom_visualizer.workbench.analysis import Analysis
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.document import Document
from carom_visualizer.workbench.horizon import SLICE

_BEFORE_THE_OUTCOME = {"blocks", "ball", "velocity", "names", "grid", "grown", "notes"}


def without_outcome(scene: Scene) -> Scene:
    """The state that the frame on show begins from, and no step after it."""
    view, start = scene.view, max(0, (scene.view.frame or 0) - 1)
    layers = tuple(sorted(_BEFORE_THE_OUTCOME.intersection(view.layers or DEFAULT_LAYERS)))
    before = carom.simulate(scene, frames=start).scene_at(start)
    view = replace(view, frame=0, stage=None, layers=layers, compare=())
    return before.replace(frames=0, view=view)


class Course:
    def __init__(
        self,
        bench: Workbench,
        lesson: Lesson,
        store: ProgressStore | None = None,
        desk: Desk | None = None,
        number: int = 0,
    ) -> None:
        self.bench, self.lesson = bench, lesson
        self.store, self.desk = store or ProgressStore(), desk or Desk(Path())
        self.mistake_in_file = ""
        """Why the lesson's file, as it was last saved, is not the one on show."""
        self.go(number)

    # Where it is

    @property
    def step(self) -> LessonStep:
        return self.lesson.steps[self.number]

    @property
    def record(self) -> Record:
        return self.store.progress.record_of(self.lesson)

    @property
    def result(self) -> Result | None:
        """What this step counts as, once it has been done."""
        return self.record.results.get(self.lesson.key_of(self.number))

    @property
    def is_asking(self) -> bool:
        return self.step.question is not None and self.chosen is None and not self.at_end

    @property
    def is_as_opened(self) -> bool:
        bench = self.bench
        return bench.revision is self._opened and bench.frame == bench.scene.view.frame

    def go(self, number: int) -> None:
        self.number, self.hints_seen = number, 0
        self.at_end = self.met = self.is_shown = self.is_edited = False
        self.chosen: int | None = None
        self.trial: Trial | None = None
        self.facts_when_answered: Facts = {}
        self.code_that_ran = ""
        self._open(without_outcome(self.step.scene) if self.is_asking else self.step.scene)

    def _open(self, scene: Scene, solver: FileSolver | None = None, is_split: bool = True) -> None:
        self.bench.open(Document(Source(self.lesson.name, scene), solver, is_exercise=True))
        self.bench.compare(self.bench.compared, is_split)
        self._opened, self._handles = self.bench.revision, navigation.HandleKeeper(self.bench)
        self._line: tuple[Walk, int] | None = None
        self._snapper = self._make_snapper()

    def _make_snapper(self) -> Snapper | None:
        snap = self.step.task and self.step.task.snap
        return Snapper(self.bench, self.step, snap) if snap else None

    def reload(self, lesson: Lesson) -> None:
        """Go on in a new edition of the lesson. If only words differ, the step stays as it is."""
        old, was_at_end = self.step, self.at_end
        titles, last = [step.title for step in lesson.steps], len(lesson.steps) - 1
        is_named = old.title and titles.count(old.title) == 1
        self.lesson = lesson
        self.number = titles.index(old.title) if is_named else min(self.number, last)
        if was_at_end:
            self.go(last)
            self.at_end = self._pages > len(lesson.steps)
        elif old.setting == self.step.setting:
            self.hints_seen = min(self.hints_seen, len(self.step.hints))
            self._snapper = self._make_snapper()
        else:
            self.go(self.number)

    def neighbour(self, by: int) -> str | None:
        """The built-in lesson before or after this one."""
        names, number = list(built_in_lessons()), number_in_course(self.lesson)
        return names[number + by - 1] if number and 1 <= number + by <= len(names) else None

    @property
    def _pages(self) -> int:
        """Its steps, and then its ending if there is anything to say."""
        lesson = self.lesson
        return len(lesson.steps) + bool(lesson.ending or any(s.has_work for s in lesson.steps))

    def can_turn(self, by: int) -> bool:
        return 0 <= self.number + self.at_end + by < self._pages or bool(self.neighbour(by))

    def turn(self, by: int) -> None:
        page = self.number + self.at_end + by
        if 0 <= page < self._pages:
            if page == len(self.lesson.steps):
                self.at_end = True
            else:
                self.go(page)
            self._note(None)
        elif name := self.neighbour(by):
            self.lesson = open_lesson(name)
            self.go(0 if by > 0 else len(self.lesson.steps) - 1)

    # What the learner does

    def reset(self) -> None:
        """The picture goes back. An answer and the hints that were seen stay."""
        if not self.is_asking:
            self.met, self.trial = self.met and bool(self.step.question), None
            self.is_shown &= self.step.task is None
            self.is_edited = False
            self._open(self.step.scene)

    def start_again(self) -> None:
        """Put the picture back, and an exercise's first code too."""
        self.reset()
        if (exercise := self.step.exercise) and not self.at_end:
            self.desk.restore(self.exercise_file, exercise, self.bench.messages.say)

    def give_hint(self) -> None:
        self.hints_seen = min(self.hints_seen + 1, len(self.step.hints))

    def show_answer(self) -> None:
        task = self.step.task
        if self.step.exercise or (task and task.answer):
            self.is_shown = True
            self._note("shown")
        if task and task.answer:
            self._open(task.answer)
            navigation.keep_handles_in_view(self.bench)

    def choose(self, choice: int) -> None:
        if self.step.question and self.is_asking:
            self.chosen, self.met = choice, True
            self._open(self.step.scene)
            self.settle()
            self.facts_when_answered = self.facts()
            self._note("solved" if choice == self.step.question.answer else "shown")

    @property
    def exercise_file(self) -> Path:
        assert self.step.exercise
        return self.desk.path(self.lesson.name, self.step.exercise)

    def code(self) -> str:
        assert self.step.exercise
        return self.desk.read(self.exercise_file, self.step.exercise)

    def run_code(self) -> None:
        """The only way in which a lesson runs code that is not Carom's own."""
        if exercise := self.step.exercise:
            self.reset()
            self.code_that_ran = self.code()
            solvers = self.desk.solvers(self.exercise_file, exercise, self.code_that_ran)
            self.trial = Trial(exercise, self.step.scene, *solvers)

    def note_edit(self) -> None:
        """Take back a pass, which was for other code. A failure stays, to be read while mending."""
        if self.trial:
            if not (self.trial.is_done and self.trial.failure):
                self.reset()
            self.is_edited = True

    def _note(self, result: Result | None) -> None:
        self.store.note(self.lesson, self.number, result)

    # Time

    def tick(self) -> bool:
        """Judge what has been done. True while there is more to come."""
        bench, task = self.bench, self.step.task
        if self.is_asking and not self.is_as_opened:
            self._open(self._opened.scene)
            bench.messages.say("Choose an answer first. Then you can drag and step.")
        self._handles.tick()
        facts = self.facts() if task or self.step.other_solvers else {}
        if task and not self.at_end:
            self._judge(task, facts)
        analyses = [*self._others(), *[bench.analysis] * bool(self._snapper)]
        is_judging = bench.gesture is None and not self._has_judged(analyses)
        return self._work_on_trial() or is_judging

    def _judge(self, task: Task, facts: Facts) -> None:
        if self._snapper and self._snapper.tick(facts, task.is_near(facts)):
            facts = self.facts()
        holds = task.is_near(facts) and (task.snap is None or is_zero(task.snap, facts))
        was_met, self.met = self.met, holds and (self.met or self._is_at_rest)
        if self.met and not was_met:
            self._note("solved")

    def settle(self) -> None:
        """Do all the work now, where there is no window to keep live."""
        while self.bench.tick(0) | self.tick():
            self.bench.moment()  # as a picture would: a worker's trace waits until it is taken

    @property
    def _is_at_rest(self) -> bool:
        bench = self.bench
        is_judged = self._has_judged([bench.analysis, *self._others()])
        return bench.gesture is None and not bench.playhead.playing and is_judged

    def _has_judged(self, analyses: list[Analysis]) -> bool:
        return all(one.has_judged(self.bench.length) for one in analyses)

    def _work_on_trial(self) -> bool:
        trial = self.trial
        if trial is None or trial.is_done:
            return False
        trial.work(2 * SLICE)
        if not trial.is_done:
            return True
        if trial.failure and not trial.failure.error:
            self._open(trial.failure.shot, trial.solver, is_split=False)
        elif not trial.failure:
            self.met = True
            self._open(self.step.scene, trial.solver)
            self._note("solved")
        return True

    # What is shown

    def _others(self) -> list[Analysis]:
        can_rerun = self.bench.run.can_rerun
        names = self.step.other_solvers if can_rerun and not self.is_asking else []
        return [self.bench.derived.other(name) for name in names]

    def facts(self) -> Facts:
        """Those of the frame on show. Looking at an earlier stage does not change the text."""
        bench, facts = self.bench, dict(self._facts_of(self.bench.analysis))
        if self.is_asking:
            return before_the_step(facts)
        for other in self._others():
            other.work(bench.frame, bench.frame if bench.gesture else bench.length, SLICE)
            for name, fact in self._facts_of(other).items():
                facts.setdefault(f"{other.run.solver}.{name}", fact)
        return facts

    def _facts_of(self, analysis: Analysis) -> Facts:
        moment, first = self.bench.moment(analysis), self.step.scene.view.stage
        stage = None if first is None or moment.stage is None else max(first, moment.stage)
        if stage != moment.stage or not moment.traced:
            traces = analysis.traces(moment.frame)
            moment = replace(moment, stage=stage, traced=True, known_traces=traces)
        edge = self.step.edge_in(moment.blocks)
        return facts_of(moment, analysis.findings, self.step.shadow, edge)

    def drawing(self, stretch: float | None) -> VectorDrawing | None:
        if (ball := self.bench.chosen_ball) is None:
            return None
        stretch = stretch or self.bench.stretch_of(self.bench.selection.ball, ball)
        is_unanswered = self.step.question is not None and self.chosen is None
        return vector_drawing(self.step, ball, self.bench.moment().blocks, stretch, is_unanswered)

    # The method's lines

    @property
    def walk(self) -> Walk | None:
        bench, method = self.bench, self.step.method
        if method is None or self.at_end:
            return None
        return walk_of(method, bench.run, bench.frame, bench.selection.ball)

    @property
    def line(self) -> int | None:
        """The place in `walk` that has been stepped to, in this frame of this run."""
        return self._line[1] if self._line and self._line[0] == self.walk else None

    @property
    def line_count(self) -> int:
        """How many places there are to step to."""
        return len(walk.ran) if (walk := self.walk) and walk.agrees else 0

    def listing(self) -> Listing | None:
        if (walk := self.walk) is None:
            return None
        if self.is_asking:
            return Listing(walk.lines)
        line, bench, step = self.line, self.bench, self.step
        line = walk.deciding(bench.playhead.stage, step.focus, step.line) if line is None else line
        return walk.listing(line, bench.look.decimals)

    def line_after(self, by: int) -> int | None:
        """Past either end is None, which is the step as its author shows it."""
        return navigation.place_after(self.line, by, self.line_count)

    def show_line(self, place: int | None) -> None:
        walk = self.walk
        if walk and place is not None and place < len(walk.ran):
            self._line, stage = (walk, place), walk.ran[place].stage
        else:
            self._line, stage = None, self.step.scene.view.stage
        navigation.show_stage(self.bench, stage)
