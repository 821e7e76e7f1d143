"""One file's text, and where its trees stand in it. Offsets here count letters, not bytes."""

import re
from collections.abc import Iterable
from functools import cached_property

from carom_games.patches import CannotSpell
from carom_games.runtimes.browser.editing.outline import whole_of
from carom_games.runtimes.browser.syntax.scopes import Scopes
from carom_games.runtimes.browser.syntax.trees import TYPESCRIPT, Source, Tree, walk
from carom_games.runtimes.splices import Splice, Splicer

_LINE_END = re.compile(r"\r\n?|\n")
_TAIL = re.compile(r"[ \t;]*(?:/\*(?:(?!\*/)[^\r\n])*\*/[ \t]*)*(?://[^\r\n]*)?(?=[\r\n]|\Z)")
_DIRECTIVE = re.compile(r"[ \t]*//\s*(@ts-(ignore|expect-error)|eslint-disable-next-line).*\s*")
_BLANKS = re.compile(r"[ \t]*")


class Layout:
    def __init__(self, file: str, text: str) -> None:
        self.text, self.source = text, Source(file, text.encode())
        self.root, self.is_typed = self.source.root, self.source.suffix in TYPESCRIPT

    @cached_property
    def scopes(self) -> Scopes:
        return Scopes(self.root)

    @cached_property
    def all_trees(self) -> list[Tree]:
        return list(walk(self.root))

    @cached_property
    def comments(self) -> list[Tree]:
        return [tree for tree in self.all_trees if tree.type == "comment"]

    @cached_property
    def is_module(self) -> bool:
        return any(t.type in ("import_statement", "export_statement") for t in self.root.children)

    def spliced(self, splices: Iterable[Splice]) -> "Layout":
        return Layout(self.source.file, Splicer(self.text, splices).whole())

    def _letters(self, offset: int) -> int:
        if len(self.text) == len(self.source.data):
            return offset
        return len(self.source.data[:offset].decode())

    def span(self, tree: Tree) -> tuple[int, int]:
        """Leave out a comment at its end, and a semicolon that only guards the next line."""
        last = tree
        while parts := [part for part in last.children if not part.is_extra]:
            last = parts[-1]
            if last.type == ";" and parts[1:] and parts[-2].end_point[0] < last.start_point[0]:
                last = parts[-2]
        return self._letters(tree.start_byte), self._letters(last.end_byte)

    def statement_span(self, tree: Tree) -> tuple[int, int]:
        """Take in its label or its `export`, and the first semicolon of `;[a, b] = [b, a]`."""
        start, end = self.span(whole_of(tree))
        return start - (self.text[self.line_start(start) : start].lstrip() == ";"), end

    def line_span(self, first: Tree, last: Tree) -> tuple[int, int]:
        """Give the span of their whole lines, with a line such as `// @ts-ignore` above them."""
        start, end = self.line_start(self.statement_span(first)[0]), self.statement_span(last)[1]
        if start:
            above = self.line_start(start - 1 - self.text.endswith("\r\n", 0, start))
            start = above if _DIRECTIVE.fullmatch(self.text, above, start) else start
        found = _LINE_END.search(self.text, end)
        return start, found.end() if found else len(self.text)

    def line_start(self, at: int) -> int:
        feed = self.text.rfind("\n", 0, at) + 1
        return max(feed, self.text.rfind("\r", feed, at) + 1)

    def line_end(self, at: int) -> str:
        """Give the letters that end that line."""
        found = _LINE_END.search(self.text, at) or _LINE_END.search(self.text)
        return found[0] if found else "\n"

    def indent_at(self, at: int) -> str:
        start = self.line_start(at)
        return self.text[start : self.blanks_after(start)]

    def indent_of(self, tree: Tree) -> str:
        return self.indent_at(self.statement_span(tree)[0])

    def blanks_after(self, at: int) -> int:
        found = _BLANKS.match(self.text, at)
        return found.end() if found else at

    def blanks_before(self, at: int) -> int:
        start = self.line_start(at)
        return start + len(self.text[start:at].rstrip(" \t"))

    def starts_line(self, at: int) -> bool:
        return self.blanks_before(at) == self.line_start(at)

    def tail_end(self, at: int) -> int | None:
        """Find the end of the line, if only comments are left on it."""
        found = _TAIL.match(self.text, at)
        return found.end() if found else None

    def has_own_lines(self, tree: Tree) -> bool:
        start, end = self.statement_span(tree)
        return self.starts_line(start) and self.tail_end(end) is not None

    def has_room_above(self, tree: Tree) -> bool:
        """Tell whether its line begins in code, and not in a comment, a string or the page."""
        first = self.blanks_after(self.line_start(self.span(tree)[0]))
        offset = len(self.text[:first].encode())
        token = self.root.descendant_for_byte_range(offset, offset + 1)
        if token is None or token.child_count or token.start_byte != offset:
            return False
        return token.parent is not None and not token.parent.type.endswith("string")

    def comments_in(self, start: int, end: int) -> list[Tree]:
        return [comment for comment in self.comments if start <= self.span(comment)[0] < end]

    def check_can_indent(self, start: int, end: int) -> None:
        for tree in self.all_trees:
            is_long = tree.type.endswith("string") and tree.start_point[0] < tree.end_point[0]
            if is_long and start <= self.span(tree)[0] < end:
                raise CannotSpell("a string of several lines cannot be indented")


def indented(text: str, old: str, new: str) -> str:
    """Change the indentation of each line after the first, unless it is blank."""
    return re.sub(rf"(?<=[\r\n]){old}(?=[ \t]*\S)", new, text)
