"""What each line of the game's source reads and assigns, and the tests that lead to it."""

from __future__ import annotations

import ast
import linecache
from functools import lru_cache
from typing import Iterator, NamedTuple, Sequence

_REFERENCES = (ast.Name, ast.Attribute, ast.Subscript)
_MAKES_OBJECTS = (ast.Call, ast.comprehension, ast.Slice)
_EXITS = (ast.Return, ast.Continue, ast.Break)


class Statement(NamedTuple):
    line: int
    """Its first."""
    reads: tuple[str, ...]
    assigns: tuple[str, ...]
    is_test: bool
    may_change_objects: bool
    guards: tuple[int, ...]
    """The lines of its function that decide whether it runs, the outermost first."""


def _is_reference(node: ast.AST) -> bool:
    """It can be evaluated again, since it calls nothing."""
    return isinstance(node, _REFERENCES) and not any(
        isinstance(inner, (ast.Call, ast.NamedExpr, ast.Await)) for inner in ast.walk(node)
    )


def _references(node: ast.AST) -> Iterator[ast.AST]:
    if _is_reference(node):
        yield node
    elif not isinstance(node, ast.Lambda):
        for child in ast.iter_child_nodes(node):
            is_called = isinstance(node, ast.Call) and child is node.func
            if not is_called:
                yield from _references(child)
            elif isinstance(child, ast.Attribute):
                yield from _references(child.value)


class _Reader:
    def __init__(self, source: list[str]) -> None:
        self._source = [line.encode("utf-8", "replace") for line in source]
        self.found: dict[int, Statement] = {}

    def _text(self, node: ast.AST) -> str:
        assert isinstance(node, ast.expr)
        if node.lineno != node.end_lineno:
            return ""
        return self._source[node.lineno - 1][node.col_offset : node.end_col_offset].decode()

    def read(self, body: list[ast.stmt], guards: tuple[int, ...]) -> None:
        for node in body:
            children = list(ast.iter_child_nodes(node))
            header = [c for c in children if isinstance(c, (ast.expr, ast.withitem))]
            self._note(node, header, guards)
            decides = isinstance(node, (ast.If, ast.For, ast.While))
            is_function = isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef))
            inner = () if is_function else (*guards, *[node.lineno] * decides)
            for holder in (node, *(c for c in children if not isinstance(c, (ast.expr, ast.stmt)))):
                for name in ("body", "orelse", "finalbody"):
                    self.read(getattr(holder, name, []), inner)
            # `if no hit: return` decides as much for the lines after it.
            if isinstance(node, ast.If) and isinstance(node.body[-1], _EXITS):
                guards += (node.lineno,)

    def _note(self, node: ast.stmt, header: Sequence[ast.AST], guards: tuple[int, ...]) -> None:
        reads, assigns = [], []
        for reference in (r for part in header for r in _references(part)):
            is_stored = not isinstance(getattr(reference, "ctx", None), ast.Load)
            assigns += [self._text(reference)] * is_stored
            reads += [self._text(reference)] * (not is_stored or isinstance(node, ast.AugAssign))
        is_test = isinstance(node, ast.If)
        calls = any(isinstance(n, _MAKES_OBJECTS) for part in header for n in ast.walk(part))
        statement = Statement(
            node.lineno,
            tuple(dict.fromkeys(filter(None, reads))),
            tuple(filter(None, assigns)),
            is_test,
            not (is_test or isinstance(node, (ast.For, ast.While)))
            and (calls or not all(name.isidentifier() for name in assigns)),
            guards,
        )
        last = max((getattr(part, "end_lineno", 0) for part in header), default=0)
        for line in range(node.lineno, max(node.lineno, last) + 1):
            first = self.found.setdefault(line, statement)
            if first is not statement:  # as in `if hit: dy = -dy`
                self.found[line] = first._replace(
                    reads=tuple(dict.fromkeys(first.reads + statement.reads)),
                    assigns=first.assigns + statement.assigns,
                    may_change_objects=first.may_change_objects or statement.may_change_objects,
                )


def read_statements(source: list[str]) -> dict[int, Statement]:
    """By the number of each of their lines."""
    reader = _Reader(source)
    try:
        reader.read(ast.parse("".join(source)).body, ())
    except (SyntaxError, ValueError):
        return {}
    return reader.found


@lru_cache(maxsize=None)
def statements_of(file: str) -> dict[int, Statement]:
    return read_statements(linecache.getlines(file))
