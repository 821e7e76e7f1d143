"""Make a loop go through a sorted copy of its items, or a statement pick from one."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from carom_games.patches import CannotSpell, Local, Node
from carom_games.runtimes.browser.editing.clauses import (
    is_written,
    method_of,
    operator_of,
    value_of,
)
from carom_games.runtimes.browser.editing.layout import Layout
from carom_games.runtimes.browser.editing.style import Style
from carom_games.runtimes.browser.syntax.references import is_reference
from carom_games.runtimes.browser.syntax.scopes import parameters_of
from carom_games.runtimes.browser.syntax.trees import (
    FUNCTIONS,
    Tree,
    ancestors,
    bare,
    children,
    field,
    for_each_callback,
    text_of,
    walk,
)
from carom_games.runtimes.splices import Splice

_COUNTS_UP = re.compile(
    r"(?:let|var) ([\w$]+) ?= ?0; ?\1 ?< ?(.+)\.length; ?(?:\1\+\+|\+\+\1|\1 ?\+= ?1)"
)
_RESIZES = ("splice", "shift", "unshift", "pop", "push")


class _Pick(NamedTuple):
    item: str
    """The variable or the pattern that takes each item."""
    items: str
    span: tuple[int, int]
    """What the sorted items take the place of."""
    is_new: bool
    """The items are not in an array of the game's, so they may be sorted in place."""
    head: str = ""
    others: tuple[Splice, ...] = ()


class Sorter:
    def __init__(self, layout: Layout, style: Style, node: Node, tree: Tree) -> None:
        """The statement has lines of its own."""
        self._layout, self._style, self._node, self._tree = layout, style, node, tree
        self._indent, self._end = layout.indent_of(tree), layout.line_end(layout.span(tree)[0])

    def splices(
        self, distance: Callable[[int, str], str], name_of: Callable[[Local], str]
    ) -> Iterator[Splice]:
        """`distance` spells it from a column on, with a text that begins a new line."""
        pick, style, lines = self._find_pick(), self._style, []
        items, parameter, measure = pick.items, pick.item, name_of(Local("distance to"))
        if not pick.is_new:
            items = f"Array.from({items})" if style.is_old else f"[...{items}]"
        if self._layout.is_typed and pick.head:
            parameter += ": number"
        elif self._layout.is_typed:
            named = name_of(Local("candidates"))
            lines.append(f"{named} = {items}")
            items, parameter = named, f"{parameter}: (typeof {named})[number]"
        lines.append(self._define(measure, parameter, distance))
        order = self._function("a, b", f"{measure}(a) - {measure}(b)")
        items = f"{items}.sort({order})"
        if self._node.kind == "loop" and not self._layout.is_typed:
            lines.append(f"{(named := name_of(Local('nearest first')))} = {items}")
            items = named
        at = self._layout.line_span(self._tree, self._tree)[0]
        yield Splice(at, at, "".join(self._indent + s + style.semicolon + self._end for s in lines))
        yield Splice(*pick.span, pick.head + items)
        yield from pick.others

    def _function(self, parameters: str, value: str) -> str:
        if self._style.is_old:
            return f"function ({parameters}) {{ return {value}{self._style.semicolon} }}"
        return f"({parameters}) => {value}"

    def _define(self, name: str, parameter: str, distance: Callable[[int, str], str]) -> str:
        style, outer = self._style, self._end + self._indent
        inner = outer + style.unit
        value = distance(
            len(inner) + len("return ") * style.is_old, inner + style.unit * style.is_old
        )
        if style.is_old:
            body = f"{style.opening(outer)}{inner}return {value}{style.semicolon}{outer}}}"
            binds = ".bind(this)" * bool(re.search(r"\bthis\b", value))
            return f"{name} = function ({parameter}){body}{binds}"
        head = f"{name} = ({parameter}) =>"
        is_short = len(f"{self._indent}const {head} {value};") <= style.width
        return head + (" " if is_short else inner) + value

    def _find_pick(self) -> _Pick:
        tree, value = self._tree, value_of(self._tree)
        if tree.type == "for_statement":
            return self._by_index()
        if value and (callback := for_each_callback(tree)):
            return self._for_each(callback, value)
        if value and tree.type == "for_in_statement" and operator_of(tree) == "of":
            if method_of(value)[1] in ("entries", "keys"):
                self._check_keeps_size()
            return self._pick(text_of(field(tree, "left")), value)
        if value and self._node.kind == "assign" and len(self._node.assigns) == 1:
            value = bare(value)
            owner, method = method_of(value)
            tests = [t for t in children(field(value, "arguments")) if t.type in FUNCTIONS]
            if owner and method == "find" and all(len(_parameters(t)) < 2 for t in tests):
                return self._pick(self._node.assigns[0], owner)
            if value.type == "subscript_expression" and text_of(field(value, "index")) == "0":
                return self._pick(self._node.assigns[0], children(value)[0])
        raise self._unknown()

    def _unknown(self) -> CannotSpell:
        return CannotSpell(f"line {self._node.line} picks its brick in a way that is not known")

    def _pick(self, item: str, items: Tree) -> _Pick:
        parts = children(items)
        is_spread = items.type == "array" and any(p.type == "spread_element" for p in parts)
        is_new = is_spread or method_of(items)[1] in ("filter", "slice", "map", "flat", "concat")
        if not item or (item[0] not in "[{" and "." in item):
            raise self._unknown()
        return _Pick(item, text_of(items), self._layout.span(items), is_new)

    def _for_each(self, callback: Tree, items: Tree) -> _Pick:
        """An index must still be that in the game's own array, so it is looked up."""
        layout, parameters = self._layout, _parameters(callback)
        if not 0 < len(parameters) < 3:
            raise self._unknown()
        pick = self._pick(text_of(field(parameters[0], "pattern") or parameters[0]), items)
        binding = layout.scopes.binding_of(parameters_of(callback)[-1])
        if len(parameters) == 1 or not binding or len(binding.uses) == 1:
            return pick
        first = next(iter(children(field(callback, "body"))), None)
        if not (first and is_reference(items) and pick.item.isidentifier()):
            raise self._unknown()
        changes, at = any(map(is_written, binding.uses)), layout.line_span(first, first)[0]
        line = f"{self._style.keyword(changes)} {binding.name} = {pick.items}.indexOf({pick.item})"
        gone = Splice(layout.span(parameters[0])[1], layout.span(parameters[1])[1], "")
        line = layout.indent_of(first) + line + self._style.semicolon + self._end
        return pick._replace(others=(gone, Splice(at, at, line)))

    def _by_index(self) -> _Pick:
        """Sort the indexes of `for (let i = 0; i < bricks.length; i++)`."""
        layout, tree = self._layout, self._tree
        first, last, body = (field(tree, name) for name in ("initializer", "increment", "body"))
        span = (layout.span(first)[0], layout.span(last)[1]) if first and last else (0, 0)
        found = _COUNTS_UP.fullmatch(layout.text, *span)
        if not (found and body) or self._style.is_old:
            raise self._unknown()
        index, keyword = found[1], found[0][:3].replace("let", "const")
        if any(text_of(t) == index and is_written(t) for t in walk(body)):
            raise self._unknown()
        self._check_keeps_size()
        items = f"{found[2]}.map((_, {index}) => {index})"
        return _Pick(index, items, span, is_new=True, head=f"{keyword} {index} of ")

    def _check_keeps_size(self) -> None:
        """A sorted list of indexes is wrong once an item is taken out, unless the loop ends."""
        for call in (t for t in walk(self._tree) if method_of(t)[1] in _RESIZES):
            block = next((a for a in ancestors(call) if a.type == "statement_block"), call)
            if children(block)[-1].type not in ("break_statement", "return_statement"):
                raise CannotSpell(f"the loop at line {self._node.line} takes items out by index")


def has_index(loop: Tree) -> bool:
    """Tell a `forEach` whose function takes more than the item."""
    callback = for_each_callback(loop)
    return callback is not None and len(_parameters(callback)) > 1


def _parameters(function: Tree) -> list[Tree]:
    alone = field(function, "parameter")
    return [alone] if alone else children(field(function, "parameters"))
