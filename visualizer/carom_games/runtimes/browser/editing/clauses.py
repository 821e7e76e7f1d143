"""Find the expression that a statement tests, assigns or returns, and read it as a `Clause`."""

from collections.abc import Iterable
from typing import Literal

from carom_games.patches import Clause
from carom_games.runtimes.browser.syntax.references import reads_in, spelled, worked_out_in
from carom_games.runtimes.browser.syntax.trees import (
    DECLARATIONS,
    FUNCTIONS,
    Tree,
    bare,
    children,
    field,
    for_each_callback,
    is_inline,
    text_of,
)

ASSIGNMENTS = ("assignment_expression", "augmented_assignment_expression")
WRITES = (*ASSIGNMENTS, "update_expression")
_JOINS: dict[str, Literal["and", "or"]] = {"&&": "and", "||": "or"}
_PART_WITH_VALUE = {
    "if_statement": "condition",
    "while_statement": "condition",
    "do_statement": "condition",
    "for_statement": "condition",
    "for_in_statement": "right",
    "switch_statement": "value",
}


def operator_of(tree: Tree) -> str:
    return text_of(field(tree, "operator"))


def method_of(call: Tree) -> tuple[Tree | None, str]:
    """Give `bricks` and "find" for `bricks.find(...)`. A plain function has no owner."""
    callee = field(call, "function") if call.type == "call_expression" else None
    return field(callee, "object"), text_of(field(callee, "property") or callee)


def unbracketed(tree: Tree) -> Tree:
    while tree.type == "parenthesized_expression" and children(tree):
        tree = children(tree)[0]
    return tree


def acts_of(statement: Tree) -> list[Tree]:
    """List the declarators or the expressions of a plain statement, which commas part."""
    if statement.type in DECLARATIONS:
        return children(statement)
    if statement.type == "expression_statement":
        return acts_of(children(statement)[0])
    tree = unbracketed(statement)
    if tree.type == "sequence_expression":
        return [act for part in children(tree) for act in acts_of(part)]
    return [tree]


def value_of(statement: Tree) -> Tree | None:
    """Find what it tests, loops over, assigns, calls or returns, if that is one expression."""
    if statement.type in _PART_WITH_VALUE:
        value = field(statement, _PART_WITH_VALUE[statement.type])
    elif for_each_callback(statement):
        value = method_of(children(statement)[0])[0]
    elif statement.type == "return_statement":
        value = next(iter(children(statement)), None)
    elif len(acts := acts_of(statement)) > 1:
        value = None
    elif acts[0].type == "variable_declarator":
        value = field(acts[0], "value")
    else:
        value = acts[0]
        while value.type in ASSIGNMENTS:
            value = children(value)[-1]
    is_missing = value is None or value.type.endswith(("_statement", "update_expression"))
    return None if value is None or is_missing else unbracketed(value)


def summary_of(text: str, trees: Iterable[Tree]) -> Clause:
    """Make one clause of all that these read and call."""
    reads, calls = list[Tree](), []
    for tree in trees:
        reads += reads_in(tree)
        for node in worked_out_in(tree):
            if node.type == "call_expression":
                calls.append(method_of(node)[1])
            is_short = node.type in FUNCTIONS and is_inline(node)
            if inner := field(node, "body" if is_short else "index"):
                reads += reads_in(inner)
    return Clause(text, spelled(reads), tuple(calls))


def clause_of(tree: Tree) -> Clause:
    tree = unbracketed(tree)
    whole = summary_of(text_of(tree), [tree])
    operator, parts = operator_of(tree), list[Tree]()
    if operator not in _JOINS:
        return whole
    while operator_of(tree) == operator:
        tree, last = children(tree)
        parts.insert(0, last)
    return whole._replace(joins=_JOINS[operator], parts=tuple(map(clause_of, (tree, *parts))))


def is_written(reference: Tree) -> bool:
    """Tell whether it is the target of `=`, `+=`, `++` or the like."""
    write = reference.parent
    return write is not None and write.type in WRITES and bare(children(write)[0]) == reference
