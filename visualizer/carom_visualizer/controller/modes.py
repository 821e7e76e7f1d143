"""Going into a lesson or a presentation, and out of Carom."""

import threading

from carom_visualizer.controller.files import Files
from carom_visualizer.controller.game_mode import GameMode
from carom_visualizer.controller.lesson_mode import LessonMode
from carom_visualizer.controller.progress_files import ProgressFiles
from carom_visualizer.controller.prompts import FileRequest, Prompts
from carom_visualizer.controller.shell import Shell
from carom_visualizer.editors import open_in_editor
from carom_visualizer.lessons import card
from carom_visualizer.lessons.course import Course
from carom_visualizer.lessons.lesson import Lesson
from carom_visualizer.lessons.progress import Record
from carom_visualizer.lessons.reading import open_lesson
from carom_visualizer.play.setup import levels
from carom_visualizer.presets import presets
from carom_visualizer.workbench.messages import Messages


class Modes:
    def __init__(
        self,
        files: Files,
        lessons: LessonMode,
        play: GameMode,
        prompts: Prompts,
        messages: Messages,
        shell: Shell,
    ) -> None:
        self._files, self._lessons, self._play = files, lessons, play
        self._prompts, self._messages, self._shell = prompts, messages, shell
        self.progress = ProgressFiles(lessons, files, prompts, messages)
        self.presenting = self.quitting = False

    def ask_to_quit(self) -> None:
        self._files.unless_unsaved(self._quit)

    def _quit(self) -> None:
        self.quitting = True

    def toggle_presenting(self) -> None:
        self.presenting = not self.presenting
        self._shell.set_fullscreen(self.presenting)

    def open_manual(self) -> None:
        from carom_visualizer.manual import open_manual

        def work() -> None:
            with self._messages.reporting():
                open_manual()

        self._messages.say("The manual is opening in your browser.")
        threading.Thread(target=work, daemon=True).start()  # some browsers are waited for

    def learn(self, which: str | None = None) -> None:
        """With no lesson named, the course goes on where the learner stopped."""
        with self._messages.reporting():
            place = self._lessons.place_to_resume() if which is None else (open_lesson(which), 0)
            self._files.leave_for(lambda: self._begin(*place))

    def _begin(self, lesson: Lesson, number: int) -> None:
        self._play.leave()
        self._lessons.begin(lesson, number)
        self.progress.prepare(lesson)

    def record_of(self, lesson: Lesson) -> Record:
        return self._lessons.store.progress.record_of(lesson)

    def press(self, action: str) -> None:
        """A button of the lesson's step."""
        if (course := self._lessons.course) is None:
            return
        with self._messages.reporting():
            if action == "play":
                self._play.try_exercise(levels())
            elif action == "save":
                self.progress.save()
            elif action in ("edit", "copy path"):
                self._hand_over_file(course, opens=action == "edit")
            else:
                card.press(course, action)

    def _hand_over_file(self, course: Course, opens: bool) -> None:
        path = course.exercise_file.absolute()
        if not path.exists():
            course.desk.write(path, course.code())
        open_in_editor(path) if opens else self._shell.set_clipboard(str(path))
        self._messages.say(f"Change {path} in your editor. Save it, and press Run.")

    def pick_lesson(self) -> None:
        endings, folder = (".toml", ".json"), self._files.folder
        self._prompts.ask(
            FileRequest("Open a lesson", endings, lambda p: self.learn(str(p)), folder)
        )

    def turn_page(self, by: int) -> None:
        """A clicker turns a lesson's steps, or else the gallery's presets."""
        names, source = list(presets()), self._files.source
        if self._lessons.course:
            self._lessons.course.turn(by)
        elif source.name in names and source.path is None:
            self._files.open(names[(names.index(source.name) + by) % len(names)])
