"""Write changes into JavaScript, TypeScript, and the scripts in a page.

Every byte that a change does not touch stays as it is.
"""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress

from carom_games.patches import CannotSpell, Change, Node
from carom_games.runtimes.browser.editing.checks import check_result, check_syntax
from carom_games.runtimes.browser.editing.outline import Outline
from carom_games.runtimes.browser.editing.project import Project, encoding_of, split_mark
from carom_games.runtimes.browser.editing.rewriting import Rewriter
from carom_games.runtimes.browser.editing.style import Style
from carom_games.runtimes.browser.editing.unused import without_unused


class ScriptEditor:
    """An `Editor` of these files, which are given by their real paths."""

    def __init__(self, sources: Mapping[str, bytes]) -> None:
        """They include any `tsconfig*.json`."""
        self._sources, self._project = sources, Project(sources)
        self._outlines: dict[str, Outline | None] = {}
        self._styles: dict[str, Style] = {}

    def node_at(self, file: str, line: int) -> Node | None:
        if file not in self._outlines:
            file = os.path.realpath(file)
        if file not in self._outlines:
            self._outlines[file] = None
            with suppress(RecursionError):
                if layout := self._project.layout(file):
                    self._outlines[file] = Outline(layout.source)
        outline = self._outlines[file]
        return outline.by_line.get(line) if outline else None

    def apply(self, changes: Sequence[Change]) -> dict[str, bytes]:
        files = {}
        for file in sorted({change[0].file for change in changes}):
            source = self._sources[file]
            try:
                text = self._rewrite(file, [c for c in changes if c[0].file == file])
                files[file] = self.encode(split_mark(source)[0] + text, source)
            except (UnicodeError, RecursionError) as error:
                raise CannotSpell(str(error)) from None
        return files

    def _rewrite(self, file: str, changes: Sequence[Change]) -> str:
        old, outline = self._project.layout(file), self._outlines[file]
        assert old
        assert outline
        changed = [outline.trees[change[0]] for change in changes]
        if any(tree.has_error for tree in changed):
            raise CannotSpell("the statement has syntax that is not known")
        if file not in self._styles:
            self._styles[file] = Style(old)
        new = Rewriter(self._project, old, outline.trees, self._styles[file], changes).rewrite()
        check_syntax(old, new)
        new = without_unused(self._project, old, new)
        check_result(old, new, changed)
        return new.text

    def decode(self, source: bytes) -> str:
        return source.decode(encoding_of(source))

    def encode(self, text: str, like: bytes) -> bytes:
        return text.encode(encoding_of(like))
