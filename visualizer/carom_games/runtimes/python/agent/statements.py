"""What each line of the game's source reads and assigns, and the tests that lead to it."""

from __future__ import annotations

import ast
import linecache
from functools import lru_cache
from typing import Iterator, Literal, NamedTuple, Sequence

_REFERENCES = (ast.Name, ast.Attribute, ast.Subscript)
_MAKES_OBJECTS = (ast.Call, ast.comprehension, ast.Slice)
_LOOPS = (ast.For, ast.While)
_EXITS = (ast.Return, ast.Continue, ast.Break)


class Statement(NamedTuple):
    """The protocol's `Statement`, with one more field."""

    line: int
    kind: Literal["test", "loop", "other"] = "other"
    reads: tuple[str, ...] = ()
    assigns: tuple[str, ...] = ()
    guards: tuple[int, ...] = ()
    needs_all: bool = False
    returns: tuple[str, ...] = ()
    needs_any: bool = False
    compares: bool = False
    calls: tuple[str, ...] = ()
    parameters: tuple[str, ...] = ()
    if_true: tuple[int, ...] = ()
    if_false: tuple[int, ...] = ()
    may_change_objects: bool = False


class _Context(NamedTuple):
    """Where a statement stands in its function."""

    parameters: tuple[str, ...] = ()
    guards: tuple[int, ...] = ()
    if_true: tuple[int, ...] = ()
    if_false: tuple[int, ...] = ()

    def inside(self, node: ast.stmt, branch: str) -> _Context:
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            names = (a.arg for a in ast.walk(node.args) if isinstance(a, ast.arg))
            return _Context(tuple(name for name in names if name not in ("self", "cls")))
        if not isinstance(node, (ast.If, *_LOOPS)):
            return self
        inner = self._replace(guards=(*self.guards, node.lineno))
        if branch == "body":
            return inner._replace(if_true=(*self.if_true, node.lineno))
        return inner._replace(if_false=(*self.if_false, node.lineno))


def _called_names(nodes: list[ast.AST]) -> tuple[str, ...]:
    called = (node.func for node in nodes if isinstance(node, ast.Call))
    return tuple(filter(None, (getattr(f, "attr", "") or getattr(f, "id", "") for f in called)))


def _returned_names(node: ast.stmt) -> tuple[str, ...]:
    value = node.value if isinstance(node, ast.Return) else None
    parts = value.elts if isinstance(value, ast.Tuple) else [value]
    names = tuple(part.id for part in parts if isinstance(part, ast.Name))
    return names if len(names) == len(parts) else ()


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

    def read(self, body: list[ast.stmt], context: _Context) -> None:
        for node in body:
            children = list(ast.iter_child_nodes(node))
            header = [c for c in children if isinstance(c, (ast.expr, ast.withitem))]
            self._note(node, header, context)
            for holder in (node, *(c for c in children if not isinstance(c, (ast.expr, ast.stmt)))):
                for name in ("body", "orelse", "finalbody"):
                    self.read(getattr(holder, name, []), context.inside(node, name))
            # `if no hit: return` decides as much for the lines after it.
            if isinstance(node, ast.If) and isinstance(node.body[-1], _EXITS):
                context = context._replace(guards=(*context.guards, node.lineno))

    def _note(self, node: ast.stmt, header: Sequence[ast.AST], context: _Context) -> None:
        reads, assigns = [], []
        for reference in (r for part in header for r in _references(part)):
            is_stored = not isinstance(getattr(reference, "ctx", None), ast.Load)
            if is_stored:
                assigns.append(self._text(reference))
            if not is_stored or isinstance(node, ast.AugAssign):
                reads.append(self._text(reference))
        inside = [inner for part in header for inner in ast.walk(part)]
        calls = any(isinstance(inner, _MAKES_OBJECTS) for inner in inside)
        statement = Statement(
            node.lineno,
            "test" if isinstance(node, ast.If) else "loop" if isinstance(node, _LOOPS) else "other",
            tuple(dict.fromkeys(filter(None, reads))),
            tuple(filter(None, assigns)),
            context.guards,
            needs_all=any(isinstance(inner, ast.And) for inner in inside),
            returns=_returned_names(node),
            needs_any=any(isinstance(inner, ast.Or) for inner in inside),
            compares=any(isinstance(inner, ast.Compare) for inner in inside),
            calls=_called_names(inside),
            parameters=context.parameters,
            if_true=context.if_true,
            if_false=context.if_false,
            may_change_objects=not isinstance(node, (ast.If, *_LOOPS))
            and (calls or not all(name.isidentifier() for name in assigns)),
        )
        last = max((getattr(part, "end_lineno", 0) for part in header), default=0)
        for line in range(node.lineno, max(node.lineno, last) + 1):
            first = self.found.setdefault(line, statement)
            if first is not statement:  # as in `if hit: dy = -dy`
                self.found[line] = first._replace(
                    reads=tuple(dict.fromkeys(first.reads + statement.reads)),
                    assigns=first.assigns + statement.assigns,
                    calls=first.calls + statement.calls,
                    may_change_objects=first.may_change_objects or statement.may_change_objects,
                )


def read_statements(source: list[str]) -> dict[int, Statement]:
    """By the number of each of their lines."""
    reader = _Reader(source)
    try:
        reader.read(ast.parse("".join(source)).body, _Context())
    except (SyntaxError, ValueError):
        return {}
    return reader.found


@lru_cache(maxsize=None)
def statements_of(file: str) -> dict[int, Statement]:
    return read_statements(linecache.getlines(file))
