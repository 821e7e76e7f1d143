"""All of a game's files: their text, what they declare for each other, and `tsconfig.json`."""

import codecs
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import PurePath

from carom_games.runtimes.browser.editing.layout import Layout
from carom_games.runtimes.browser.syntax.scopes import Binding, Scope
from carom_games.runtimes.browser.syntax.trees import PAGES, TYPESCRIPT, Tree, ancestors

MARK = "\ufeff"
_SCRIPTS = (".js", ".mjs", ".cjs", ".jsx", *TYPESCRIPT, *PAGES)
_LIBRARY_SIZE = 400_000
"""A larger file is slow to parse, and is taken for none of the author's."""
_WIDE = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


def encoding_of(source: bytes) -> str:
    """Name one that gives back the same bytes, with a byte order mark as a letter."""
    with suppress(UnicodeError):
        source.decode(encoding := _WIDE.get(source[:2], "utf-8"))
        return encoding
    return "latin-1"


def split_mark(source: bytes) -> tuple[str, str]:
    """Give its byte order mark, if it has one, and the rest of its text."""
    text = source.decode(encoding_of(source))
    marks = (MARK, codecs.BOM_UTF8.decode("latin-1"))
    mark = next(filter(text.startswith, marks), "")
    return mark, text.removeprefix(mark)


class Project:
    def __init__(self, sources: Mapping[str, bytes]) -> None:
        self._sources = sources
        self._scripts = [file for file in sources if PurePath(file).suffix.lower() in _SCRIPTS]
        self._layouts: dict[str, Layout] = {}

    def layout(self, file: str) -> Layout | None:
        if file not in self._layouts and file in self._scripts:
            self._layouts[file] = Layout(file, split_mark(self._sources[file])[1])
        return self._layouts.get(file)

    def having(self, pattern: str, near: Layout) -> Iterator[Layout]:
        """Yield the files in the language of `near` that match. It is the first to be tried."""
        for file in sorted(self._scripts, key=lambda file: file != near.source.file):
            is_alike = (PurePath(file).suffix.lower() in TYPESCRIPT) == near.is_typed
            source = self._sources[file]
            is_wanted = is_alike and len(source) < _LIBRARY_SIZE
            if is_wanted and re.search(pattern, split_mark(source)[1]):
                yield from filter(None, [self.layout(file)])

    def layout_of(self, tree: Tree) -> Layout:
        root = [tree, *ancestors(tree)][-1]
        return next(layout for layout in self._layouts.values() if layout.root == root)

    def binding(self, name: str, at: Tree) -> Binding | None:
        """Find the variable that a name stands for, in this file or among the global ones."""
        layout = self.layout_of(at)
        found = layout.scopes.around(at).find(name)
        return found or self.declared_elsewhere(name, layout, is_imported=False)

    def declared_elsewhere(self, name: str, near: Layout, is_imported: bool) -> Binding | None:
        for other in self.having(rf"\b(const|let|var|class)\s+{re.escape(name)}\b", near):
            if other is not near and other.is_module == is_imported:
                for scope in _outermost_scopes(other):
                    if name in scope.bindings:
                        return scope.bindings[name]
        return None

    def has_option(self, name: str) -> bool:
        """Tell whether any `tsconfig.json` turns it on."""
        files = (file for file in self._sources if fnmatch(PurePath(file).name, "tsconfig*.json"))
        texts = (split_mark(self._sources[file])[1] for file in files)
        plain = (re.sub(r'(?s)("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/', r"\1", t) for t in texts)
        return any(re.search(rf'"{name}"\s*:\s*true', text) for text in plain)


def _outermost_scopes(layout: Layout) -> Iterator[Scope]:
    """Yield the file's own, and those of its namespaces."""
    yield layout.scopes.top
    for scope in layout.scopes.by_tree.values():
        if scope.tree.parent and scope.tree.parent.type == "internal_module":
            yield scope
