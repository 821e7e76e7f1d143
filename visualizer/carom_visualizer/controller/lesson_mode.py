"""Whether a lesson is under way, and the ways into and out of one."""

from functools import cache

from carom_visualizer.lessons.course import Course
from carom_visualizer.lessons.reading import Lesson, built_in_lessons, load_lesson
from carom_visualizer.workbench.bench import Workbench


@cache
def lesson_titles() -> dict[str, str]:
    return {name: load_lesson(path).title for name, path in built_in_lessons().items()}


class LessonMode:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._course: Course | None = None

    @property
    def course(self) -> Course | None:
        return self._course

    def begin(self, lesson: Lesson) -> None:
        self._course = Course(self._bench, lesson)

    def leave(self) -> None:
        """Its scene stays, and from now on a change to it is work to be saved."""
        if self._course:
            self._course = None
            self._bench.document.mark_saved()
