"""Whether a lesson is under way, and the ways into and out of one."""

from functools import cache
from pathlib import Path

from carom import CaromError
from carom.files import disk
from carom_visualizer.lessons.course import Course
from carom_visualizer.lessons.desk import Desk
from carom_visualizer.lessons.lesson import Lesson
from carom_visualizer.lessons.progress import ProgressStore
from carom_visualizer.lessons.reading import built_in_lessons, load_lesson, number_in_course
from carom_visualizer.workbench.bench import Workbench


@cache
def the_course() -> list[Lesson]:
    return [load_lesson(path, name) for name, path in built_in_lessons().items()]


class LessonMode:
    def __init__(self, bench: Workbench, store: ProgressStore, desk: Desk) -> None:
        self._bench, self.store, self._desk = bench, store, desk
        self._course: Course | None = None
        self._code_stamp: object = None

    @property
    def course(self) -> Course | None:
        return self._course

    def begin(self, lesson: Lesson, number: int = 0) -> None:
        self._course = Course(self._bench, lesson, self.store, self._desk, number)

    def files(self) -> tuple[Path, ...]:
        return self._course.lesson.files if self._course else ()

    def reload(self) -> bool:
        """Read the lesson's files again. Give False if that must wait for the end of a drag."""
        if (course := self._course) is None or not course.lesson.files:
            return True
        if self._bench.gesture:
            return False
        old, was_wrong = course.lesson, bool(course.mistake_in_file)
        try:
            lesson = load_lesson(old.files[0], old.name if number_in_course(old) else None)
        except CaromError as error:
            course.mistake_in_file = str(error)
            return True
        course.mistake_in_file = ""
        if lesson.data != old.data or was_wrong:
            course.reload(lesson)
            self._bench.messages.say(f"{old.files[0].name} was saved, and is now on show.")
        return True

    def leave(self) -> None:
        """Its scene stays, and from now on a change to it is work to be saved."""
        if self._course:
            self._course = None
            self._bench.document.mark_saved()

    def place_to_resume(self) -> tuple[Lesson, int]:
        """The course's first unfinished lesson, at the step after the last that was done."""
        for lesson in the_course():
            record = self.store.progress.record_of(lesson)
            if not record.is_finished:
                steps = range(len(lesson.steps))
                done = [n for n in steps if lesson.key_of(n) in record.results]
                left = [n for n in steps if lesson.steps[n].has_work and n not in done]
                return lesson, max((n + 1 for n in done if n < left[0]), default=0)
        return the_course()[0], 0

    def tick(self) -> bool:
        with self._bench.messages.reporting():
            return self._course is not None and self._course.tick()
        return False

    def poll(self) -> bool:
        """True if the learner has saved their file. It is then shown, but not run."""
        course, before = self._course, self._code_stamp
        self._code_stamp = course and course.step.exercise and disk.stamp_of(course.exercise_file)
        if self._code_stamp == before:
            return False
        with self._bench.messages.reporting():
            if course and course.trial and course.code() != course.code_that_ran:
                course.note_edit()
        return True
