"""Questions that must be answered before anything else: one at a time."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

Action = Callable[[], object]


def nothing() -> None:
    pass


class Question(NamedTuple):
    """Enter gives the first answer, and Esc none."""

    title: str
    words: str
    answers: Mapping[str, Action]


class FileRequest(NamedTuple):
    title: str
    endings: Sequence[str]
    then: Callable[[Path], object]
    start: Path
    """When saving, the file to suggest; and else a folder."""
    saving: bool = False


class TextRequest(NamedTuple):
    title: str
    words: str
    text: str
    then: Callable[[str], object]


class KeyList(NamedTuple):
    title: str
    columns: list[dict[str, dict[str, str]]]
    """In each, by heading: keys, and what they do."""


Prompt = Question | FileRequest | TextRequest | KeyList


class Prompts:
    def __init__(self, on_ask: Action = nothing) -> None:
        self._current: Prompt | None = None
        self._on_ask = on_ask

    @property
    def current(self) -> Prompt | None:
        return self._current

    def ask(self, prompt: Prompt) -> None:
        self._current = prompt
        self._on_ask()

    def answer(self, label: str) -> None:
        question = self.dismiss()
        assert isinstance(question, Question)
        question.answers[label]()

    def choose(self, path: Path) -> None:
        request = self.dismiss()
        assert isinstance(request, FileRequest)
        request.then(path)

    def enter(self, text: str) -> None:
        request = self.dismiss()
        assert isinstance(request, TextRequest)
        request.then(text)

    def dismiss(self) -> Prompt | None:
        prompt, self._current = self._current, None
        return prompt
