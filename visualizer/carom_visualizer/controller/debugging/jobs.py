"""Long work on a game, one piece at a time. It shows its progress, and can be stopped."""

import queue
import threading
import time
from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeVar

from carom_games.game import Game
from carom_visualizer.controller.prompts import Action
from carom_visualizer.workbench.latest import Latest
from carom_visualizer.workbench.messages import Messages, as_sentence

_T = TypeVar("_T")
_SECONDS_TO_END = 3.0


class Bar(NamedTuple):
    """A strip under the picture: what is going on, and the ways out of it."""

    words: str
    buttons: Mapping[str, Action]
    progress: float | None = None
    """From 0 to 1; below 0 if that is not known. None shows no progress."""


class Job:
    """The work's own thread sets its words and its progress."""

    def __init__(self, game: Game, words: str) -> None:
        self.game, self.words = game.afresh(), words
        self.progress: float | None = -1.0
        self.said: list[str] = []
        self.finish: threading.Event | None = None
        """While there is one, Stop sets it, and the work ends with what it has."""
        self.news: queue.SimpleQueue[Action] = queue.SimpleQueue()
        """To be done on the window's thread."""

    def show(self, progress: float, words: str = "") -> None:
        self.progress, self.words = progress, words or self.words

    def stop(self) -> None:
        finish = self.finish
        (finish if finish and not finish.is_set() else self.game.cancel).set()


class Jobs:
    def __init__(self, messages: Messages) -> None:
        self._messages = messages
        self._thread = Latest(lambda error: messages.say(as_sentence(error), is_error=True))
        self.current: Job | None = None

    def start(
        self, game: Game, words: str, work: Callable[[Job], _T], then: Callable[[_T], None]
    ) -> None:
        if self.current:
            self._messages.say("Carom is still at work. Wait for it, or click Stop.")
            return
        self.current = job = Job(game, words)
        self._messages.clear()

        def take(result: _T) -> None:
            self.current = None
            if not job.game.cancel.is_set():
                with self._messages.reporting():
                    then(result)

        self._thread.ask("job", lambda: work(job), take)

    @property
    def bar(self) -> Bar | None:
        if (job := self.current) is None:
            return None
        words = "Stopping…" if job.game.cancel.is_set() else job.words
        return Bar(words, {"Stop": job.stop}, job.progress)

    def poll(self) -> bool:
        """True if the job has ended, or has had news."""
        job = self.current
        has_news = bool(job and not job.news.empty())
        while job and not job.news.empty():
            with self._messages.reporting():
                job.news.get()()
        self._thread.deliver()
        if not self._thread.is_busy:
            self.current = None
        return has_news or self.current is not job

    def close(self) -> None:
        """Wait a little, so that its game and its files are cleared away."""
        if self.current:
            self.current.game.cancel.set()
        deadline = time.monotonic() + _SECONDS_TO_END
        while self._thread.is_working and time.monotonic() < deadline:
            time.sleep(0.01)
