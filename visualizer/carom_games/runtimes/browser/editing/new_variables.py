"""Name the variables that a patch adds, and declare each where all of its uses can see it."""

import re
from collections.abc import Callable, Iterator
from itertools import count

from carom_games.patches import CannotSpell, Local
from carom_games.runtimes.browser.editing.clauses import is_written, value_of
from carom_games.runtimes.browser.editing.layout import Layout
from carom_games.runtimes.browser.editing.spreading import HOLDERS
from carom_games.runtimes.browser.editing.style import Style
from carom_games.runtimes.browser.syntax.trees import (
    Tree,
    ancestors,
    function_around,
    text_of,
    walk,
)
from carom_games.runtimes.splices import Splice


class NewVariables:
    def __init__(self, style: Style, is_typed: bool, is_taken: Callable[[str], bool]) -> None:
        self._style, self._is_typed, self._is_taken = style, is_typed, is_taken
        self._names: set[str] = set()

    def name_of(self, local: Local) -> str:
        first, *rest = local.words.split()
        stem = first + "".join(w.title() if self._style.is_camel else f"_{w}" for w in rest)
        names = (f"{stem}{n}" if n > 1 else stem for n in count(1))
        name = next(n for n in names if n not in self._style.names and not self._is_taken(n))
        if local.owner and self._is_typed:
            raise CannotSpell(f"{name} is not declared in its owner's type")
        if local.owner:
            return f"{local.owner}.{name}"
        self._names.add(name)
        return name

    def declare(self, layout: Layout) -> Layout:
        """Add the declarations to a text that has only the uses."""
        splices = []
        for name in sorted(self._names):
            if uses := [tree for tree in layout.scopes.free if text_of(tree) == name]:
                splices += self._in_place(layout, uses) or [self._above(layout, uses)]
        return layout.spliced(splices) if splices else layout

    def _in_place(self, layout: Layout, uses: list[Tree]) -> list[Splice]:
        """Make declarations of first assignments. Give none if a use would be out of sight."""
        splices = []
        for first, block in sorted(_settings(uses), key=lambda pair: len([*ancestors(pair[1])])):
            if first in uses:
                own = [use for use in uses if block in ancestors(use)]
                earlier = own[: own.index(first)]
                if any(function_around(use) == function_around(first) for use in earlier):
                    return []
                at, changes = layout.span(first)[0], sum(map(is_written, own)) > 1
                splices.append(Splice(at, at, f"{self._style.keyword(changes)} "))
                uses = [use for use in uses if use not in own]
        return [] if uses else splices

    def _above(self, layout: Layout, uses: list[Tree]) -> Splice:
        """Declare it above the first use, in the innermost block that has them all."""
        name, settings = text_of(uses[0]), [first for first, _ in _settings(uses)]
        statement = next(
            tree
            for tree in ancestors(uses[0])
            if tree.parent and tree.parent.type in HOLDERS and tree.parent in ancestors(uses[-1])
        )
        if not settings or not layout.starts_line(layout.statement_span(statement)[0]):
            raise CannotSpell(f"there is no place to declare {name}")
        # TypeScript needs a first value, of the right type.
        value = value_of(settings[0].parent or statement)
        is_test = value and re.fullmatch(r"true|false|!.*|[^?]*(<|>|==)[^?]*", text_of(value), re.S)
        text = f"{self._style.keyword(changes=True)} {name} = {'false' if is_test else 0}"
        at = layout.line_span(statement, statement)[0]
        line = layout.indent_of(statement) + text + self._style.semicolon + layout.line_end(at)
        return Splice(at, at, line)


def _settings(uses: list[Tree]) -> Iterator[tuple[Tree, Tree]]:
    """Yield each use that is as `name = 1;`, with its block."""
    for use in filter(is_written, uses):
        write, statement, block, *_ = ancestors(use)
        is_plain = write.type == "assignment_expression" and block.type in HOLDERS
        if is_plain and sum(tree in uses for tree in walk(statement)) == 1:
            yield use, block
