"""A script that the browser is to run, and how it is tied to the author's files."""

from typing import Protocol

from carom_games.runtimes.browser.syntax.scopes import Binding, Scope, Scopes, scopes_of
from carom_games.runtimes.browser.syntax.trees import Source, Tree, parse, text_of

_LONGEST_USUAL_LINE = 300


class Script(Protocol):
    """A `Build` is one. See there."""

    @property
    def code(self) -> bytes: ...

    @property
    def root(self) -> Tree: ...

    @property
    def scopes(self) -> Scopes: ...

    def locate(self, offset: int) -> tuple[Source, int] | None: ...

    def has_authors_code(self, start: int, end: int) -> bool: ...

    def name_of(self, binding: Binding) -> str: ...

    def translate(self, source: Source, name: Tree, at: Scope) -> str | None: ...

    def visible_names(self, source: Source, near: Tree, at: Scope) -> dict[str, str]: ...

    def private_name(self, source: Source, name: Tree) -> str: ...

    def private_name_of(self, generated: Tree) -> str: ...


class PlainScript:
    """One that runs as it was written: a whole file, or a part of a page."""

    def __init__(self, source: Source, start: int = 0, end: int | None = None) -> None:
        self._source, self._start, self.code = source, start, source.data[start:end]
        self.root = parse(self.code)
        self.scopes = Scopes(self.root)

    def locate(self, offset: int) -> tuple[Source, int] | None:
        return self._source, self._start + offset

    def has_authors_code(self, start: int, end: int) -> bool:
        return True

    def name_of(self, binding: Binding) -> str:
        return binding.name

    def translate(self, source: Source, name: Tree, at: Scope) -> str | None:
        return text_of(name)

    def visible_names(self, source: Source, near: Tree, at: Scope) -> dict[str, str]:
        around = scopes_of(source).around(near).outward()
        return {name: name for scope in around for name in scope.bindings}

    def private_name(self, source: Source, name: Tree) -> str:
        return text_of(name)

    def private_name_of(self, generated: Tree) -> str:
        return text_of(generated)


def is_minified(code: bytes) -> bool:
    return len(code) > _LONGEST_USUAL_LINE * (code.count(b"\n") + 1)
