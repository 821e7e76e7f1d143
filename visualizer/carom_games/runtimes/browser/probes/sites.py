"""Describe to the agent each place that has a probe. `agent/sites.js` has the types."""

import itertools
from collections import Counter
from functools import lru_cache, partial
from pathlib import PurePath
from typing import Any

from carom_games.runtimes.browser.probes.scripts import Script, is_minified
from carom_games.runtimes.browser.syntax.references import spell
from carom_games.runtimes.browser.syntax.scopes import Binding, Scope, scopes_of
from carom_games.runtimes.browser.syntax.statements import Step, step_at
from carom_games.runtimes.browser.syntax.trees import (
    FUNCTIONS,
    LOOPS,
    PAGES,
    Source,
    Tree,
    ancestors,
    bare,
    children,
    field,
    function_name,
    text_of,
    walk,
)

_LONGEST_TEXT = 200
_BEGUN_BY_A_PART = {
    f"{kind}_expression"
    for kind in ("parenthesized", "binary", "sequence", "ternary", "unary", "call")
} | {"expression_statement"}
_numbers = itertools.count(1)
"""No two sites have one number, whichever scripts a page puts together."""


class Sites:
    def __init__(self, script: Script) -> None:
        self._script = script
        self.by_number: dict[int, dict[str, Any]] = {}
        self._names: dict[tuple[int, int, int], int] = {}
        self._scope_names: Counter[str] = Counter()

    def add(self, **facts: Any) -> int:
        self.by_number[number := next(_numbers)] = facts
        return number

    def step_of(self, tree: Tree) -> tuple[Source, Step] | None:
        """Find the author's statement that some code came from."""
        place = self._script.locate(_first_own_part(tree).start_byte)
        step = step_at(*place) if place else None
        return (place[0], step) if place and step else None

    def add_line(self, source: Source, step: Step, at: Scope) -> int:
        statement = step.statement
        if _is_minified(source):  # its lines and its names tell the author nothing
            return self.add(text=text_of(step.tree)[:_LONGEST_TEXT], file=source.file, line=0)
        rename = partial(self._rename, source, at)

        def pairs(trees: list[Tree]) -> list[tuple[str, str]]:
            both = ((spell(tree), spell(tree, rename)) for tree in trees)
            return list({text: code for text, code in both if text and code}.items())

        tests = (part for tree in step.header for part in _alternatives(tree))
        makes = (node for part in step.header for node in walk(part, into_functions=False))
        changes = not all(map(str.isidentifier, statement.assigns)) or any(
            node.type in ("call_expression", "unary_expression", "array") for node in makes
        )
        return self.add(
            file=source.file,
            line=statement.line,
            text=_lines_of(source)[statement.line - 1].strip()[:_LONGEST_TEXT],
            function=function_name(step.function) if step.function else "",
            kind=statement.kind,
            reads=pairs(step.reads),
            assigns=pairs(step.assigns),
            guards=statement.guards,
            tests={text_of(test): spell(test, rename) for test in tests},
            changesObjects=step.tree.type != "if_statement"
            and statement.kind != "loop"
            and changes,
            names=self._add_names(source, step.tree, at),
        )

    def _rename(self, source: Source, at: Scope, name: Tree) -> str | None:
        if name.type == "private_property_identifier":
            return self._script.private_name(source, name)
        return self._script.translate(source, name, at)

    def _add_names(self, source: Source, near: Tree, at: Scope) -> int:
        """Describe the variables that a line can see. Lines of one block share that."""
        scope = scopes_of(source).around(near)
        key = id(source), scope.tree.id, at.tree.id
        if key not in self._names:
            inner = itertools.takewhile(lambda s: s is not scope.function.parent, scope.outward())
            own = [name for s in inner if s.parent for name in s.bindings]
            self._names[key] = self.add(
                visible=self._script.visible_names(source, near, at), locals=own
            )
        return self._names[key]

    def add_scope(self, scope: Scope, bindings: list[Binding], suffix: str = "") -> int:
        """Its name is the first part of its tables' keys, so it holds no line number."""
        script, taken, variables = self._script, Counter[str](), []
        places = (script.locate(binding.declaration.start_byte) for binding in bindings)
        first = next(filter(None, places), None)
        step = first and step_at(*first)
        function = step.function if step else None
        name = f"{function_name(function)}()" if function else ""
        if first and (scope.parent or first[0].suffix not in PAGES):
            name = f"{PurePath(first[0].file).stem} {name}".strip()
        self._scope_names[name := name.replace(":", "") + suffix] += 1
        for binding in bindings:
            taken[own := script.name_of(binding)] += 1
            variables.append(
                {
                    "name": own + (f"${taken[own]}" if own and taken[own] > 1 else ""),
                    "code": binding.name,
                    "isFixed": binding.kind == "const",
                    "isLooped": is_looped(binding.declaration),
                }
            )
        count = self._scope_names[name]
        return self.add(scope=name + f" {count}" * (count > 1), variables=variables)


def _first_own_part(tree: Tree) -> Tree:
    """Pass over a bracket, which a map leaves out, and a function that a minifier has put in."""
    while tree.type in _BEGUN_BY_A_PART and (parts := children(tree)):
        is_inlined = tree.type == "call_expression" and bare(parts[0]).type in FUNCTIONS
        if is_inlined and not children(parts[-1]):
            return parts[-1]
        tree = children(parts[-1])[0] if is_inlined else parts[0]
        if tree.type in FUNCTIONS:
            return tree.parent or tree
    return tree


def is_looped(name: Tree) -> bool:
    """Tell whether a loop's own first line declares or sets it."""
    holder = next((a for a in ancestors(name) if a.type.endswith("_statement")), None)
    return holder is not None and holder.type in LOOPS and name.end_byte < _body_start(holder)


def _body_start(loop: Tree) -> int:
    return (field(loop, "body") or loop).start_byte


def _alternatives(test: Tree) -> list[Tree]:
    """Give `a` and `b` for `a || b`, in brackets and without."""
    inner = bare(test)
    if text_of(field(inner, "operator")) != "||":
        return []
    sides = [side for name in ("left", "right") if (side := field(inner, name))]
    return [part for side in sides for part in (side, bare(side), *_alternatives(side))]


@lru_cache(maxsize=64)
def _lines_of(source: Source) -> list[str]:
    return source.data.decode(errors="replace").split("\n")


@lru_cache(maxsize=64)
def _is_minified(source: Source) -> bool:
    """A bundle that is no file of the author's counts too."""
    return not source.file or (source.suffix not in PAGES and is_minified(source.data))
