"""Write one file's changes into its text."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from typing import TypeVar

from carom_games.patches import (
    Assign,
    Break,
    CannotSpell,
    Change,
    Code,
    Comment,
    Copy,
    DivideMove,
    If,
    Insert,
    Keep,
    Local,
    Name,
    NearestFirst,
    Negate,
    Node,
    Repeat,
    Replace,
    SetValue,
    op,
)
from carom_games.runtimes.browser.editing import checks
from carom_games.runtimes.browser.editing.access import Access
from carom_games.runtimes.browser.editing.clauses import clause_of, unbracketed, value_of
from carom_games.runtimes.browser.editing.layout import Layout, indented
from carom_games.runtimes.browser.editing.nearest import Sorter, has_index
from carom_games.runtimes.browser.editing.new_variables import NewVariables
from carom_games.runtimes.browser.editing.outline import whole_of
from carom_games.runtimes.browser.editing.project import Project
from carom_games.runtimes.browser.editing.spelling import Speller
from carom_games.runtimes.browser.editing.spreading import HOLDERS, Trees, spread_out
from carom_games.runtimes.browser.editing.steps import steps_in
from carom_games.runtimes.browser.editing.style import Style
from carom_games.runtimes.browser.syntax.trees import Tree, text_of, walk
from carom_games.runtimes.splices import Splice, Splicer

_Part = TypeVar("_Part")
_RUNS_ON = re.compile(r"(?:\s|//[^\r\n]*+)*+[(\[`+-]")
"""A line that begins so is a part of the one above, unless that ends in a semicolon."""


class Rewriter:
    """It first spreads out the statements that need it, so that a change is of whole lines."""

    def __init__(
        self, project: Project, old: Layout, trees: Trees, style: Style, changes: Sequence[Change]
    ) -> None:
        self._project, self._old, self._old_trees, self._style = project, old, trees, style
        self._changes = changes
        crowded = (node for change in changes for node in self._need_room(change))
        self._layout, self._trees = spread_out(old, trees, style, crowded)
        self._splicer = Splicer(self._layout.text)
        self._variables = NewVariables(style, old.is_typed, self._is_taken)

    def rewrite(self) -> Layout:
        # What follows one statement comes before what leads the next.
        for change in sorted(self._changes, key=lambda c: not getattr(c, "is_after", False)):
            self._splicer.splices += self._splices_of(change)
        return self._variables.declare(Layout(self._old.source.file, self._splicer.whole()))

    def _is_taken(self, name: str) -> bool:
        """Tell whether a change reads it, or it would be global beside another script's."""
        if any(re.match(rf"{name}\b", read.text) for read in _all_of(Name, self._changes)):
            return True
        is_global = not self._old.is_module and any(
            change[0].function.parent is None for change in self._changes
        )
        return is_global and bool(self._project.declared_elsewhere(name, self._old, False))

    def _need_room(self, change: Change) -> list[Node]:
        tree = self._old_trees[change[0]]
        match change:
            case Replace(first, last, code) if not _fits_in_place(change, tree):
                return [first, last, *(n for keep in _all_of(Keep, code) for n in keep)]
            case Insert(node, code, is_after):
                is_remark = not is_after and all(isinstance(part, Comment) for part in code)
                return [] if is_remark and self._old.has_room_above(tree) else [node]
            case NearestFirst(node):
                return [node, *node.body[: has_index(tree)]]
        return []

    def _speller(self, node: Node, parameters: Collection[str] | None = None) -> Speller:
        place = node.body[0] if parameters and node.kind == "loop" else node
        access = Access(self._project, self._old_trees[place], parameters)
        return Speller(self._old, self._style, access, self._variables.name_of)

    def _splices_of(self, change: Change) -> Iterator[Splice]:
        layout, node = self._layout, change[0]
        tree = self._trees[node]
        match change:
            case SetValue():
                yield from self._set_value(change)
            case NearestFirst(_, distance):
                spell = partial(self._speller(node, node.assigns).wrapped, distance)
                sorter = Sorter(layout, self._style, node, tree)
                yield from sorter.splices(spell, self._variables.name_of)
            case DivideMove(_, parts):
                if not (steps := steps_in(tree)):
                    raise CannotSpell(f"line {node.line} moves the ball in a way that is not known")
                for step in steps:
                    text = self._speller(node).expression(op("/", clause_of(step), parts))
                    yield Splice(*layout.span(step), text)
            case Replace() if _fits_in_place(change, self._old_trees[node]):
                start, end = layout.statement_span(tree)
                text = self._block(change.code, layout.indent_of(tree), node).strip()
                if text[0] == ";" and tree.parent and tree.parent.type not in HOLDERS:
                    text = text[1:]  # it would be all of the branch
                ending = ";" * layout.text.endswith(";", 0, end)
                yield Splice(start, end, text.removesuffix(";") + ending)
            case _:
                yield self._splice_lines(change)

    def _set_value(self, change: SetValue) -> Iterator[Splice]:
        layout, node, tree = self._layout, change.node, self._trees[change.node]
        is_short_arrow = node.kind == "return" and tree.type != "return_statement"
        value = unbracketed(tree) if is_short_arrow else value_of(tree)
        if value is None or node.kind in ("other", "function"):
            raise CannotSpell(f"line {node.line} has no single value")
        start, end = layout.span(value)
        indent = layout.indent_at(start) + self._style.unit * 2 * (not layout.starts_line(start))
        if later := re.search(r"[\r\n]([ \t]*)\S", layout.text[start:end]):
            indent = later[1]
        column, line_end = start - layout.line_start(start), layout.line_end(start)
        text = self._speller(node).wrapped(change.value, column, line_end + indent)
        yield Splice(start, end, text)
        lost = [c for c in layout.comments_in(start, end) if text_of(c).rstrip() not in text]
        if lost and layout.has_room_above(tree):
            at = layout.line_span(tree, tree)[0]
            yield Splice(at, at, self._comment_lines(lost, layout.indent_of(tree), line_end))

    def _comment_lines(self, comments: Sequence[Tree], indent: str, line_end: str) -> str:
        texts = (indented(text_of(c), self._layout.indent_of(c), indent) for c in comments)
        return "".join(indent + text.rstrip("\r") + line_end for text in texts)

    def _splice_lines(self, change: Replace | Insert) -> Splice:
        layout, node = self._layout, change[0]
        first, last = self._trees[node], self._trees[getattr(change, "last", node)]
        if whole_of(first).parent != whole_of(last).parent:
            raise CannotSpell(f"the statements from line {node.line} on are not in one block")
        start, end = layout.line_span(first, last)
        if isinstance(change, Insert):
            start, end = (end, end) if change.is_after else (start, start)
        indent, line_end = layout.indent_of(first), layout.line_end(layout.span(first)[0])
        kept = [self._lines_of(keep) for keep in _all_of(Keep, change.code)]
        held = [comment for span in kept for comment in layout.comments_in(*span)]
        lost = [comment for comment in layout.comments_in(start, end) if comment not in held]
        checks.check_jumps(change, self._trees)

        ends_plainly = any(isinstance(c, Assign | Negate | Copy) for c in change.code[-1:])

        def spell() -> str:
            text = self._comment_lines(lost, indent, line_end)
            text += self._block(change.code, indent, node)
            if ends_plainly and _RUNS_ON.match(layout.text, end):
                text = text.removesuffix(line_end).removesuffix(";") + ";" + line_end
            if end == len(layout.text) and not layout.text.endswith(("\n", "\r")):
                return line_end * (start == end) + text.removesuffix(line_end)
            return text

        return Splice(start, end, spell)

    def _lines_of(self, keep: Keep) -> tuple[int, int]:
        return self._layout.line_span(self._trees[keep.first], self._trees[keep.last])

    def _block(self, block: Sequence[Code], indent: str, near: Node) -> str:
        end = self._layout.line_end(self._layout.span(self._trees[near])[0])
        return "".join(self._lines(code, indent, near, end) + end for code in block)

    def _lines(self, code: Code, indent: str, near: Node, end: str) -> str:
        """Spell it with its indentation, and with no last line end."""
        speller, style = self._speller(near), self._style

        def braced(body: Sequence[Code]) -> str:
            inside = self._block(body, indent + style.unit, near)
            return f"{style.opening(end + indent)}{end}{inside}{indent}}}"

        match code:
            case If(test, body, orelse):
                head = f"{indent}if{style.after_keyword}("
                head += speller.wrapped(test, len(head), end + indent + 2 * style.unit)
                between = end + indent if style.has_lone_else else " "
                return f"{head}){braced(body)}" + (
                    f"{between}else{braced(orelse)}" if orelse else ""
                )
            case Repeat(times, body):
                n, most = self._variables.name_of(Local("step")), speller.expression(times)
                counts = f"{n} = 0; {n} < {most}; {n}++"
                if not isinstance(times, Local | float):  # the body may change its value
                    counts = f"{n} = {most}; {n} > 0; {n}--"
                head = f"for{style.after_keyword}({style.keyword(changes=True)} {counts})"
                return indent + head + braced(body)
            case Comment(text):
                return f"{indent}// {text}"
            case Keep():
                return self._kept(code, indent)
            case Break():
                text = "break"
            case Copy(node):
                text = speller.copy(code, self._old_trees[node])
            case _:
                text = speller.statement(code, len(indent), end + indent + style.unit)
        # With no semicolon before it, a bracket would call the line above.
        return indent + ";" * (text[0] in "([" and not style.semicolon) + text + style.semicolon

    def _kept(self, keep: Keep, indent: str) -> str:
        span, old = self._lines_of(keep), self._layout.indent_of(self._trees[keep.first])
        if old != indent:
            self._layout.check_can_indent(*span)
            checks.check_stays_in_sight(self._layout, keep, self._trees)
        text = indented("\n" + self._splicer.part(*span), old, indent)[1:]
        return text.removesuffix("\n").removesuffix("\r")


def _fits_in_place(change: Replace, tree: Tree) -> bool:
    """Tell whether one plain statement takes the place of another, which needs no braces."""
    first, last, code = change
    is_plain = first is last and tree.type == "expression_statement" and bool(first.text)
    has_comments = any(part.type == "comment" for part in walk(tree))
    new = code[0] if is_plain and len(code) == 1 and not has_comments else None
    return isinstance(new, Negate | Copy) or (isinstance(new, Assign) and type(new.target) is Name)


def _all_of(kind: type[_Part], code: object) -> Iterator[_Part]:
    if isinstance(code, kind):
        yield code
    elif isinstance(code, tuple | list):
        yield from (found for part in code for found in _all_of(kind, part))
