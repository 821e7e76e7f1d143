"""One Python file: its text, its statements, and where each of them stands in the text."""

import ast
import io
import tokenize
import warnings
from collections.abc import Iterator
from itertools import accumulate

from carom_games.patches import Clause, Kind, Node

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_REFERENCES = (ast.Name, ast.Attribute, ast.Subscript)
_PLACES = {"coords", "bbox", "xcor", "ycor", "pos", "position"}
_SUMS = {"abs", "min", "max", "int", "round", "hypot", "sqrt", "distance", "clip"}
_KINDS: dict[type, Kind] = {
    ast.If: "test",
    ast.For: "loop",
    ast.While: "loop",
    ast.Assign: "assign",
    ast.AugAssign: "assign",
    ast.AnnAssign: "assign",
    ast.Return: "return",
    ast.Break: "exit",
    ast.Continue: "exit",
    **dict.fromkeys(FUNCTIONS, "function"),
}


def encoding_of(source: bytes) -> str:
    return tokenize.detect_encoding(io.BytesIO(source).readline)[0]


def parse(text: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(text)


def value_of(statement: ast.AST) -> ast.expr | None:
    """Find what it tests, loops over, assigns, calls or returns."""
    parts = (getattr(statement, name, None) for name in ("test", "iter", "value"))
    return next(filter(None, parts), None)


def targets_of(statement: ast.AST) -> Iterator[ast.expr]:
    pending = [*getattr(statement, "targets", ()), getattr(statement, "target", None)]
    for target in pending:
        if isinstance(target, ast.Tuple | ast.List):
            pending += target.elts
        elif target:
            yield target


def _reads(tree: ast.AST) -> Iterator[str]:
    """`ball.xcor()` is listed as that, and as `ball`."""
    if isinstance(tree, ast.Call):
        yield ast.unparse(tree)
        owner = [tree.func.value] if isinstance(tree.func, ast.Attribute) else [tree.func]
        children = [*owner, *tree.args, *tree.keywords]
    elif isinstance(tree, _REFERENCES):
        yield ast.unparse(tree)
        children = [t for t in ast.walk(tree) if isinstance(t, ast.Call)]
        children += [tree.slice] if isinstance(tree, ast.Subscript) else []
    else:
        children = list(ast.iter_child_nodes(tree))
    for child in children:
        yield from _reads(child)


class Outline:
    """It raises `SyntaxError` or `ValueError` if this Python cannot read the file."""

    def __init__(self, file: str, source: bytes) -> None:
        self.encoding = encoding_of(source)
        self.text = source.decode(self.encoding)
        if self.text.encode(self.encoding) != source:
            raise ValueError("its encoding would change other bytes")
        self.lines = io.StringIO(self.text, newline="").readlines()
        self._starts = [0, *accumulate(map(len, self.lines))]
        self.module = parse(self.text)
        self.root = Node(file, 0, "function")
        self.trees: dict[Node, ast.stmt] = {}
        self.by_line: dict[int, Node] = {}
        self.root.body = self._read(self.module.body, self.root)

    def _read(self, statements: list[ast.stmt], parent: Node) -> list[Node]:
        nodes = []
        for tree in statements:
            value = value_of(tree)
            is_call = isinstance(tree, ast.Expr) and isinstance(value, ast.Call)
            kind = _KINDS.get(type(tree)) or ("call" if is_call else "other")
            node = Node(self.root.file, tree.lineno, kind, parent=parent)
            node.value = self.clause(value) if value else None
            node.assigns = tuple(map(ast.unparse, targets_of(tree)))
            node.adds = isinstance(getattr(tree, "op", None), ast.Add | ast.Sub)
            calls = set(node.value.calls if node.value else ())
            node.only_computes = kind == "assign" and calls <= _PLACES | _SUMS
            node.copies_a_place = kind == "assign" and bool(calls & _PLACES)
            is_empty = value is None or ast.unparse(value) in ("False", "None", "0")
            node.gives_up = is_empty and (kind in ("exit", "return") or isinstance(tree, ast.Pass))
            self.trees[node] = tree
            self.by_line.setdefault(node.line, node)
            parts = (*getattr(tree, "handlers", ()), *getattr(tree, "cases", ()))
            others = [s for part in parts for s in part.body] + getattr(tree, "finalbody", [])
            node.body = self._read(getattr(tree, "body", []), node)
            node.orelse = self._read(getattr(tree, "orelse", []) + others, node)
            if not (node.body or node.orelse):
                node.text = self.source_of(tree)
                # What `del bricks[k]` or `assert x` reads must not be taken for unused.
                node.value = node.value or Clause(node.text, tuple(_reads(tree)), ())
            nodes.append(node)
        return nodes

    def clause(self, tree: ast.expr) -> Clause:
        called = (call.func for call in ast.walk(tree) if isinstance(call, ast.Call))
        calls = tuple(getattr(f, "attr", "") or getattr(f, "id", "") for f in called)
        whole = Clause(self.source_of(tree), tuple(dict.fromkeys(_reads(tree))), calls)
        if not isinstance(tree, ast.BoolOp):
            return whole
        parts = tuple(map(self.clause, tree.values))
        return whole._replace(joins="or" if isinstance(tree.op, ast.Or) else "and", parts=parts)

    def span(self, tree: ast.stmt | ast.expr) -> tuple[int, int]:
        def offset(line: int, column: int) -> int:  # `ast` counts the bytes of UTF-8
            return self._starts[line - 1] + len(self.lines[line - 1].encode()[:column].decode())

        end = offset(tree.end_lineno or tree.lineno, tree.end_col_offset or 0)
        return offset(tree.lineno, tree.col_offset), end

    def source_of(self, tree: ast.stmt | ast.expr) -> str:
        return self.text[slice(*self.span(tree))]

    def line_span(self, first: Node, last: Node) -> tuple[int, int]:
        """Give the span of their whole lines."""
        return self._starts[first.line - 1], self._starts[self.trees[last].end_lineno or last.line]

    def indent_of(self, node: Node) -> str:
        line = self.lines[node.line - 1]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def line_end_of(self, node: Node) -> str:
        ends = (line[len(line.rstrip("\r\n")) :] for line in self.lines[node.line - 1 :: -1])
        return next(filter(None, ends), "\n")

    def starts_its_line(self, node: Node) -> bool:
        return not self.text[self._starts[node.line - 1] : self.span(self.trees[node])[0]].strip()

    def is_elif(self, node: Node) -> bool:
        return self.text.startswith("elif", self.span(self.trees[node])[0]) and node.kind == "test"
