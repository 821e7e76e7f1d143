"""Going into a lesson or a presentation, and out of Carom."""

from carom_visualizer.controller.files import Files
from carom_visualizer.controller.game_mode import GameMode
from carom_visualizer.controller.lesson_mode import LessonMode
from carom_visualizer.controller.prompts import FileRequest, Prompts
from carom_visualizer.controller.shell import Shell
from carom_visualizer.lessons.reading import Lesson, open_lesson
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
        self.presenting = self.quitting = False

    def ask_to_quit(self) -> None:
        self._files.unless_unsaved(self._quit)

    def _quit(self) -> None:
        self.quitting = True

    def toggle_presenting(self) -> None:
        self.presenting = not self.presenting
        self._shell.set_fullscreen(self.presenting)

    def learn(self, which: str) -> None:
        with self._messages.reporting():
            lesson = open_lesson(which)
            self._files.unless_unsaved(lambda: self._begin(lesson))

    def _begin(self, lesson: Lesson) -> None:
        self._play.leave()
        self._lessons.begin(lesson)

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
