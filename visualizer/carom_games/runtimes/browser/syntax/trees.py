"""Parse a file with tree-sitter, and ask plain questions of its nodes. Offsets are in bytes."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from pathlib import PurePath

import tree_sitter_javascript
import tree_sitter_typescript
from tree_sitter import Language, Parser
from tree_sitter import Node as Tree

from carom_games.runtimes.browser.syntax.html import only_scripts

__all__ = ["Tree"]

PAGES, TYPESCRIPT = (".html", ".htm"), (".ts", ".mts", ".tsx")
FUNCTIONS = frozenset(
    """function_declaration function_expression generator_function_declaration generator_function
    arrow_function method_definition""".split()  # noqa: SIM905
)
LOOPS = frozenset(("for_statement", "for_in_statement", "while_statement", "do_statement"))
DECLARATIONS = frozenset(("lexical_declaration", "variable_declaration"))
CLASSES = ("class", "class_declaration", "abstract_class_declaration")
EXITS = ("return_statement", "break_statement", "continue_statement", "throw_statement")
PATHS = ("member_expression", "subscript_expression")
_WRAPPERS = ("parenthesized_expression", "as_expression", "satisfies_expression")
_ARRAY_METHODS = frozenset(
    """forEach filter some every find findIndex findLast findLastIndex map flatMap reduce sort
    toSorted""".split()  # noqa: SIM905
)
_GRAMMARS = {
    ".ts": tree_sitter_typescript.language_typescript,
    ".mts": tree_sitter_typescript.language_typescript,
    ".tsx": tree_sitter_typescript.language_tsx,
}


def parse(code: bytes, suffix: str = ".js") -> Tree:
    """Give the root. It never raises: bad code has `has_error`."""
    grammar = _GRAMMARS.get(suffix, tree_sitter_javascript.language)
    return Parser(Language(grammar())).parse(code).root_node


class Source:
    """One of the author's files: a script, or a page with scripts in it."""

    def __init__(self, file: str, data: bytes) -> None:
        """`file` is its real path. `data` is in UTF-8, with no byte order mark."""
        self.file, self.data, self.suffix = file, data, PurePath(file).suffix.lower()

    @cached_property
    def root(self) -> Tree:
        return parse(only_scripts(self.data) if self.suffix in PAGES else self.data, self.suffix)


source_of = lru_cache(maxsize=256)(Source)
"""Gives the same object for the same text, which is then parsed once."""


def text_of(tree: Tree | None) -> str:
    return (tree.text or b"").decode(errors="replace") if tree else ""


def line_of(tree: Tree) -> int:
    return tree.start_point[0] + 1


def field(tree: Tree | None, name: str) -> Tree | None:
    return tree.child_by_field_name(name) if tree else None


def children(tree: Tree | None) -> list[Tree]:
    """List its named children, less comments."""
    return [child for child in tree.named_children if not child.is_extra] if tree else []


def ancestors(tree: Tree) -> Iterator[Tree]:
    """Yield the nodes around it, the nearest first."""
    parent = tree.parent
    while parent:
        yield parent
        parent = parent.parent


def function_around(tree: Tree) -> Tree | None:
    return next((outer for outer in ancestors(tree) if outer.type in FUNCTIONS), None)


def walk(tree: Tree, into_functions: bool = True) -> Iterator[Tree]:
    """Yield it and the named nodes inside it, in the order of the text."""
    pending = [tree]
    while pending:
        yield (node := pending.pop())
        if into_functions or node.type not in FUNCTIONS:
            pending += reversed(node.named_children)


def bare(tree: Tree) -> Tree:
    """Look through brackets, and through TypeScript's `!` and `as`."""
    while tree.type in (*_WRAPPERS, "non_null_expression") and (inner := children(tree)):
        tree = inner[0]
    return tree


def array_method_of(function: Tree) -> str:
    """Name the method that this is the callback of, if it is one such as "filter"."""
    call = function.parent and function.parent.type == "arguments" and function.parent.parent
    name = text_of(field(field(call or None, "function"), "property"))
    is_plain = all(child.type not in ("async", "*") for child in function.children)
    return name if function.type in FUNCTIONS and is_plain and name in _ARRAY_METHODS else ""


def for_each_callback(statement: Tree) -> Tree | None:
    """Give the function of `items.forEach(function)`. Carom takes such a statement for a loop."""
    call = children(statement)[0] if statement.type == "expression_statement" else None
    arguments = (
        children(field(call, "arguments")) if call and call.type == "call_expression" else []
    )
    is_loop = len(arguments) == 1 and array_method_of(arguments[0]) == "forEach"
    return arguments[0] if is_loop else None


def is_loop_body(function: Tree) -> bool:
    statement = function.parent and function.parent.parent and function.parent.parent.parent
    return bool(statement) and statement is not None and for_each_callback(statement) == function


def is_inline(function: Tree) -> bool:
    """Tell whether it counts as part of the function around it, and not as a call of its own.

    That is a loop's body, or an arrow such as that of `bricks.filter(b => b.alive)`.
    """
    body = field(function, "body")
    is_short = body is not None and body.type != "statement_block"
    return is_loop_body(function) or (is_short and bool(array_method_of(function)))


def function_name(function: Tree) -> str:
    """Give the name that it is called by, from its own or from what it is assigned to."""
    holder = function.parent
    named = field(function, "name")
    if function.type in ("function_expression", "arrow_function", "generator_function") and holder:
        given = (field(holder, name) for name in ("name", "key", "property", "left"))
        is_given = holder.type not in ("member_expression", "binary_expression")
        named = (next(filter(None, given), None) if is_given else None) or named
    return text_of(field(named, "property") or named).strip("'\"")
