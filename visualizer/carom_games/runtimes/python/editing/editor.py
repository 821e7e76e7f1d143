"""Write changes into Python files. Every byte that a change does not touch stays as it is."""

import ast
import io
import os
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from carom_games import patches
from carom_games.patches import (
    Assign,
    CannotSpell,
    Change,
    Code,
    Comment,
    Copy,
    Insert,
    Keep,
    Name,
    Negate,
    Node,
    Replace,
)
from carom_games.runtimes.python.editing import values
from carom_games.runtimes.python.editing.outline import FUNCTIONS, Outline, encoding_of
from carom_games.runtimes.python.editing.spelling import Speller
from carom_games.runtimes.splices import Splice, Splicer


class PythonEditor:
    """An `Editor` of these files, which are given by their real paths."""

    def __init__(self, sources: Mapping[str, bytes]) -> None:
        self._sources = sources
        self._outlines: dict[str, Outline | None] = {}

    def node_at(self, file: str, line: int) -> Node | None:
        file = os.path.realpath(file)
        if file not in self._outlines:
            try:
                self._outlines[file] = Outline(file, self._sources[file])
            except (KeyError, SyntaxError, ValueError, RecursionError):
                self._outlines[file] = None
        outline = self._outlines[file]
        return outline.by_line.get(line) if outline else None

    def apply(self, changes: Sequence[Change]) -> dict[str, bytes]:
        files = {}
        for file in sorted({change[0].file for change in changes}):
            outline = self._outlines[file]
            assert outline
            text = _Rewriter(outline).rewrite([c for c in changes if c[0].file == file])
            try:
                files[file] = text.encode(outline.encoding)
                with warnings.catch_warnings(action="ignore"):
                    compile(files[file], Path(file).name, "exec", dont_inherit=True)
            except (SyntaxError, ValueError) as error:
                raise CannotSpell(str(error)) from None
        return files

    def decode(self, source: bytes) -> str:
        return source.decode(encoding_of(source).removesuffix("-sig"))

    def encode(self, text: str, like: bytes) -> bytes:
        return text.encode(encoding_of(like).removesuffix("-sig"))


class _Rewriter:
    def __init__(self, outline: Outline) -> None:
        self._outline, self._speller = outline, Speller(outline)
        self._splicer = Splicer(outline.text)

    def rewrite(self, changes: Sequence[Change]) -> str:
        splices = self._splicer.splices
        shared_lines: dict[tuple[Node, ...], list[Replace | Insert]] = {}
        for change in changes:
            if not isinstance(change, Replace | Insert):
                splices += map(Splice._make, values.rewrite(self._outline, self._speller, change))
            elif crowd := self._crowd_of(change):
                shared_lines.setdefault(crowd, []).append(change)
            else:
                splices.append(self._splice_lines(change))
        splices += [self._spread_out(crowd, own) for crowd, own in shared_lines.items()]
        self._declare_globals(changes)
        text = self._splicer.whole()
        return self._with_math(text) if self._speller.needs_math else text

    def _crowd_of(self, change: Replace | Insert) -> tuple[Node, ...]:
        """List the statements on its line, if that is as `if hit: a; b`."""
        node, outline = change[0], self._outline
        is_remark = isinstance(change, Insert) and all(isinstance(c, Comment) for c in change.code)
        if is_remark:
            return ()
        if outline.is_elif(node):
            raise CannotSpell("nothing can stand before an elif")
        crowd = tuple(other for other in node.block if other.line == node.line)
        return crowd if len(crowd) > 1 or not outline.starts_its_line(node) else ()

    def _splice_lines(self, change: Replace | Insert) -> Splice:
        outline, first = self._outline, change[0]
        start, end = outline.line_span(first, change.last if isinstance(change, Replace) else first)
        if isinstance(change, Insert):
            start, end = (end, end) if change.is_after else (start, start)
        line_end = outline.line_end_of(first)

        def spell() -> str:
            indent = outline.indent_of(first)
            with self._speller.naming_corners(change.code) as lines:
                text = "".join(indent + line + line_end for line in lines)
                text += self._block(change.code, indent, first)
            if end == len(outline.text) and not outline.text.endswith(("\n", "\r")):
                return line_end * (start == end) + text.removesuffix(line_end)
            return text

        return Splice(start, end, spell)

    def _spread_out(self, crowd: tuple[Node, ...], changes: list[Replace | Insert]) -> Splice:
        """Give each statement of a shared line a line of its own."""
        outline, first = self._outline, crowd[0]
        slots: dict[Node, list[Code]] = {node: [Keep(node, node)] for node in crowd}
        for change in sorted(changes, key=lambda change: isinstance(change, Insert)):
            if isinstance(change, Insert):
                at = len(slots[change.node]) if change.is_after else 0
                slots[change.node][at:at] = change.code
            elif change.last in crowd:
                replaced = crowd[crowd.index(change.first) : crowd.index(change.last) + 1]
                slots |= {node: [] for node in replaced} | {change.first: list(change.code)}
            else:
                raise CannotSpell("a change begins in the middle of a line")
        start, end = (
            outline.span(outline.trees[first])[0],
            outline.span(outline.trees[crowd[-1]])[1],
        )
        is_after_colon, line_end = not outline.starts_its_line(first), outline.line_end_of(first)
        indent = outline.indent_of(first) + self._unit(first) * is_after_colon

        def spell() -> str:
            text = self._block([code for node in crowd for code in slots[node]], indent, first)
            return line_end * is_after_colon + text.removesuffix(line_end)

        return Splice(len(outline.text[:start].rstrip(" \t")), end, spell)

    def _unit(self, near: Node) -> str:
        """Find the indentation of one level."""
        outline = self._outline
        for node in (near, *near.ancestors(), *outline.root.walk()):
            if node.parent and node.parent.parent:
                inner, outer = outline.indent_of(node), outline.indent_of(node.parent)
                if inner != outer:
                    return inner.removeprefix(outer)
        return "    "

    def _block(self, block: Sequence[Code], indent: str, near: Node) -> str:
        return "".join(line for code in block for line in self._lines(code, indent, near))

    def _lines(self, code: Code, indent: str, near: Node) -> Iterator[str]:
        speller, end, unit = self._speller, self._outline.line_end_of(near), self._unit(near)
        match code:
            case patches.If(test, body, orelse):
                text = speller.wrapped(test, len(indent) + 4, end + indent + 2 * unit)
                yield f"{indent}if {text}:{end}{self._block(body, indent + unit, near)}"
                if orelse:
                    yield f"{indent}else:{end}{self._block(orelse, indent + unit, near)}"
            case patches.Repeat(times, body):
                yield f"{indent}for _ in range({speller.expression(times)}):{end}"
                yield self._block(body, indent + unit, near)
            case patches.Break():
                yield f"{indent}break{end}"
            case Comment(text):
                yield f"{indent}# {text}{end}"
            case Keep(first, last):
                yield from self._kept(first, last, indent)
            case Assign(name, patches.Op("if", (test, yes, no)), "=") if ")" not in name[0]:
                head = f"{indent}{speller.name(name)} = "
                parts = (speller.expression(part) for part in (yes, test, no))
                text, rest = f"{next(parts)} if {next(parts)}", f"else {next(parts)}"
                if len(head + text + rest) < speller.width:
                    yield f"{head}{text} {rest}{end}"
                else:
                    yield f"{head}({text}{end}{indent}{2 * unit}{rest}){end}"
            case _:
                yield f"{indent}{speller.statement(code)}{end}"

    def _kept(self, first: Node, last: Node, indent: str) -> Iterator[str]:
        outline, end = self._outline, self._outline.line_end_of(first)
        if self._crowd_of(Replace(first, last, ())):
            for node in first.block[first.block.index(first) : first.block.index(last) + 1]:
                yield indent + self._splicer.part(*outline.span(outline.trees[node])) + end
            return
        text, old = self._splicer.part(*outline.line_span(first, last)), outline.indent_of(first)
        if old != indent and re.search(r"\"\"\"|'''|\\[\r\n]", text):
            raise CannotSpell("a string of several lines cannot be indented")
        for line in io.StringIO(text, newline=""):
            moves = line.strip() and line.startswith(old)
            yield (indent + line[len(old) :] if moves else line) + end * (line[-1] not in "\r\n")

    def _declare_globals(self, changes: Sequence[Change]) -> None:
        """A function may assign a variable of its module only if it has declared that."""
        outline, needed = self._outline, dict[Node, list[str]]()
        for change in changes:
            function = change[0].function
            tree = outline.trees.get(function)
            if isinstance(change, Replace | Insert) and isinstance(tree, FUNCTIONS):
                new = (n for n in _assigned(change.code) if n.isidentifier())
                needed.setdefault(function, []).extend(n for n in new if n not in _bound_in(tree))
        for function, names in needed.items():
            if not (listed := ", ".join(dict.fromkeys(names))):
                continue
            outer = outline.trees.get(function.function)
            is_nonlocal = outer and names[0] in _bound_in(outer)
            kind = ast.Nonlocal if is_nonlocal else ast.Global
            trees = [outline.trees[node] for node in function.body]
            if old := next((tree for tree in trees if isinstance(tree, kind)), None):
                at, text = outline.span(old)[1], f", {listed}"
            else:
                first = function.body[ast.get_docstring(outline.trees[function]) is not None]  # type: ignore[arg-type]
                at, line = outline.line_span(first, first)[0], f"{kind.__name__.lower()} {listed}"
                text = outline.indent_of(first) + line + outline.line_end_of(first)
            self._splicer.splices.insert(0, Splice(at, at, text))

    def _with_math(self, text: str) -> str:
        """Import it before the file's first import, which no change comes before."""
        outline = self._outline
        for node in outline.root.body:
            tree = outline.trees[node]
            is_import = isinstance(tree, ast.Import | ast.ImportFrom)
            if is_import and getattr(tree, "module", "") != "__future__":
                at = outline.line_span(node, node)[0]
                return f"{text[:at]}import math{outline.line_end_of(node)}{text[at:]}"
        raise CannotSpell("there is no place to import math")


def _assigned(block: Sequence[Code]) -> Iterator[str]:
    for code in block:
        if isinstance(code, Assign | Negate) and isinstance(code.target, Name):
            yield code.target.text
        elif isinstance(code, Copy):
            yield from [code.swap[1].text] if code.swap else code.node.assigns
        elif isinstance(code, patches.If | patches.Repeat):
            yield from _assigned([*code.body, *getattr(code, "orelse", ())])


def _bound_in(function: ast.stmt) -> set[str]:
    names = set()
    for tree in ast.walk(function):
        if isinstance(tree, ast.Global | ast.Nonlocal):
            names.update(tree.names)
        elif isinstance(tree, ast.arg):
            names.add(tree.arg)
        elif isinstance(tree, ast.Name) and isinstance(tree.ctx, ast.Store):
            names.add(tree.id)
    return names
