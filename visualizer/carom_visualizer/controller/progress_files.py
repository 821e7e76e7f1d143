"""Saving a learner's progress and code, loading them, and clearing them for the next learner."""

import re
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from carom.files import backups
from carom.files.home import home
from carom_visualizer.controller.files import Files
from carom_visualizer.controller.lesson_mode import LessonMode, the_course
from carom_visualizer.controller.prompts import FileRequest, Prompts, Question, TextRequest, nothing
from carom_visualizer.lessons.learner_code import LearnerCode
from carom_visualizer.lessons.lesson import Lesson
from carom_visualizer.lessons.progress import Progress, read_progress
from carom_visualizer.lessons.reading import number_in_course
from carom_visualizer.workbench.messages import Messages


class ProgressFiles:
    """Code that is loaded for a lesson file waits in the store until that lesson is opened."""

    def __init__(
        self, lessons: LessonMode, files: Files, prompts: Prompts, messages: Messages
    ) -> None:
        self._lessons, self._store, self._files = lessons, lessons.store, files
        self._prompts, self._messages = prompts, messages

    def prepare(self, lesson: Lesson) -> None:
        """Give a lesson file that has been opened the code that waits for it."""
        if number_in_course(lesson):
            return
        code, progress = LearnerCode(home() / "exercises", [lesson]), self._store.progress
        with self._messages.reporting():
            code.label()
            if (waiting := code.write(progress.code, self._messages.say)) != progress.code:
                self._store.put(replace(progress, code=waiting))

    def _code(self) -> LearnerCode:
        course = self._lessons.course
        return LearnerCode(home() / "exercises", the_course() + ([course.lesson] if course else []))

    def _work_here(self) -> Progress:
        progress = self._store.progress
        return replace(progress, code=self._code().read() | progress.code)

    def save(self) -> None:
        words, name = "Your name, as your teacher should see it:", self._store.progress.name
        self._prompts.ask(TextRequest("Save my progress", words, name, self._ask_where_to_save))

    def _ask_where_to_save(self, name: str) -> None:
        stem = "-".join([*re.findall(r"\w+", name[:40]), "progress"])
        start, then = self._files.folder / f"{stem}.json", partial(self._save, name.strip())
        self._prompts.ask(FileRequest("Save my progress", [".json"], then, start, saving=True))

    def _save(self, name: str, path: Path) -> None:
        with self._messages.reporting():
            work = replace(self._work_here(), name=name)
            said = [f"Saved {path}: {work.in_words}."]
            backups.write(path, work.to_json(), said.append)
            self._messages.say("\n".join(said))
            self._store.put(replace(self._store.progress, name=name))

    def load(self) -> None:
        self._prompts.ask(
            FileRequest("Load my progress", [".json"], self._load, self._files.folder)
        )

    def _load(self, path: Path) -> None:
        with self._messages.reporting():
            theirs, here = read_progress(path), self._work_here()
            take = partial(self._take, path, theirs)
            if theirs.holds_all(here):
                take(keeps_both=True)
                return
            words = (
                f"On this computer: {here.in_words}.\nIn the file: {theirs.in_words}.\n\n"
                "If you keep both, the work here stays where the two differ. If you use only the "
                "file, the progress here is deleted, and its exercise files are kept as backups."
            )
            answers = {
                "Keep both": lambda: take(keeps_both=True),
                "Use only the file": lambda: take(keeps_both=False),
                "Cancel": nothing,
            }
            self._prompts.ask(Question("There is other work here", words, answers))

    def _take(self, path: Path, theirs: Progress, keeps_both: bool) -> None:
        with self._messages.reporting():
            work = self._work_here().joined(theirs) if keeps_both else theirs
            said = [f"Loaded {path.name}: {theirs.in_words}."]
            if not work.holds_all(theirs):
                said.append("Where the two differed, the work that was here stayed.")
            code = self._code()
            written = code.read()
            same = {k for k in written if written[k].rstrip() == work.code.get(k, "").rstrip()}
            code.remove(written.keys() - same, said.append)
            new = {key: text for key, text in work.code.items() if key not in same}
            waiting = code.write(new, said.append)
            if course := self._lessons.course:
                course.go(course.number)
            self._messages.say("\n".join(said))
            self._store.put(replace(work, code=waiting))

    def clear(self) -> None:
        words = (
            "This deletes the name and the progress, for every lesson. Each exercise starts "
            "afresh, and the old files are moved to a backup folder."
        )
        answers = {"Save it first…": self.save, "Clear it all": self._clear, "Cancel": nothing}
        self._prompts.ask(Question("Clear for the next student?", words, answers))

    def _clear(self) -> None:
        with self._messages.reporting():
            backup = self._code().set_aside()
            if course := self._lessons.course:
                course.go(0)
            kept = f"\nThe old exercise files are in {backup}" * bool(backup)
            self._messages.say(f"Cleared. The next student can begin.{kept}")
            self._store.put(Progress())
            if course:
                self.prepare(course.lesson)
