"""Say what each statement reads and assigns, and which tests lead to it."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from msgspec.structs import replace

from carom_games.protocol import Statement
from carom_games.runtimes.browser.syntax.references import (
    assigns_in,
    reads_in,
    spelled,
    targets_in,
    worked_out_in,
)
from carom_games.runtimes.browser.syntax.scopes import parameters_of
from carom_games.runtimes.browser.syntax.trees import (
    DECLARATIONS,
    EXITS,
    FUNCTIONS,
    LOOPS,
    Source,
    Tree,
    ancestors,
    bare,
    children,
    field,
    for_each_callback,
    is_inline,
    is_loop_body,
    line_of,
    text_of,
    walk,
)

_TESTS = ("if_statement", "switch_statement")
_STEPS = frozenset(("expression_statement", *EXITS, *_TESTS, *LOOPS, *DECLARATIONS))
_HEADER = ("initializer", "condition", "increment", "right", "value")
_COMPARISONS = {"<", ">", "<=", ">=", "==", "===", "!=", "!=="}


class Step(NamedTuple):
    """A statement that runs, or the expression that is an arrow function's body."""

    tree: Tree
    statement: Statement
    header: list[Tree]
    """The expressions that it works out itself."""
    reads: list[Tree]
    assigns: list[Tree]
    function: Tree | None


def is_step(tree: Tree) -> bool:
    parent = tree.parent
    if parent is None or tree.type == "statement_block":
        return False
    if parent.type == "arrow_function":
        return tree == field(parent, "body") and (is_loop_body(parent) or not is_inline(parent))
    return tree.type in _STEPS and (parent.type != "for_statement" or tree == field(parent, "body"))


@lru_cache(maxsize=256)
def steps_of(source: Source) -> dict[int, Step]:
    """By the id of their nodes, in the order of the text."""
    return {tree.id: _read(tree) for tree in walk(source.root) if is_step(tree)}


def step_at(source: Source, offset: int) -> Step | None:
    """Find the innermost one that holds a byte. A function's own name and braces are in none."""
    tree, steps = source.root.descendant_for_byte_range(offset, offset + 1), steps_of(source)
    for around in (tree, *ancestors(tree)) if tree else ():
        if around.id in steps:
            return steps[around.id]
        if around.type in FUNCTIONS and not is_inline(around) and around.start_byte < offset:
            break
    return None


def statements_by_line(source: Source) -> dict[int, Statement]:
    """Those that begin on one line count as one, as `if (hit) dy = -dy` does."""
    found: dict[int, Statement] = {}
    owners: dict[int, Step] = {}
    for step in steps_of(source).values():
        new = step.statement
        owner = owners.get(new.line)
        if owner and owner.function == step.function:
            old = found[new.line]
            reads, assigns = tuple(dict.fromkeys(old.reads + new.reads)), old.assigns + new.assigns
            new = replace(old, reads=reads, assigns=assigns, calls=old.calls + new.calls)
        else:
            owners[new.line] = step
        found |= dict.fromkeys(range(new.line, _last_line(step) + 1), new)
    return found


def _last_line(step: Step) -> int:
    inner = (node for part in step.header for node in walk(part))
    if body := next((node for node in inner if node.type == "statement_block"), None):
        return line_of(body)
    return max((part.end_point[0] + 1 for part in step.header), default=step.statement.line)


def _read(tree: Tree) -> Step:
    kind: Literal["test", "loop", "other"] = "other"
    header = children(tree) if tree.type in _STEPS else [tree]
    assigns: list[Tree] = []
    if callback := for_each_callback(tree):
        items = field(field(header[0], "function"), "object")
        kind, header, assigns = "loop", [items] if items else [], parameters_of(callback)
    elif tree.type in (*_TESTS, *LOOPS):
        kind = "test" if tree.type in _TESTS else "loop"
        header = [part for name in _HEADER if (part := field(tree, name))]
        assigns = list(targets_in(left)) if (left := field(tree, "left")) else []
    elif tree.type == "expression_statement" and _decides(bare(header[0])):
        kind = "test"
    assigns += (target for part in header for target in assigns_in(part))
    reads = [reference for part in header for reference in reads_in(part)]
    function = next((a for a in ancestors(tree) if a.type in FUNCTIONS and not is_inline(a)), None)
    inside = [node for part in header for node in worked_out_in(part)]
    operators = {text_of(field(node, "operator")) for node in inside}
    called = (field(node, "function") for node in inside if node.type == "call_expression")
    branches = list(_branches_to(tree))[::-1]
    statement = Statement(
        line_of(tree),
        kind,
        spelled(reads),
        spelled(assigns),
        guards=tuple(line for line, _ in branches),
        needs_all="&&" in operators,
        returns=_returned_names(tree),
        needs_any="||" in operators,
        compares=not _COMPARISONS.isdisjoint(operators),
        calls=tuple(text_of(field(callee, "property") or callee)[:40] for callee in called),
        parameters=spelled(parameters_of(function)) if function else (),
        if_true=tuple(line for line, is_true in branches if is_true),
        if_false=tuple(line for line, is_true in branches if is_true is False),
    )
    return Step(tree, statement, header, reads, assigns, function)


def _decides(tree: Tree) -> bool:
    """Tell whether it stands for an `if`, as `hit && bounce()` and `hit ? bounce() : 0` do."""
    return tree.type == "ternary_expression" or text_of(field(tree, "operator")) in ("&&", "||")


def _returned_names(tree: Tree) -> tuple[str, ...]:
    values = [bare(value) for value in children(tree) if tree.type == "return_statement"]
    parts = children(values[0]) if values and values[0].type == "array" else values
    return tuple(map(text_of, parts)) if all(p.type == "identifier" for p in parts) else ()


def _branches_to(tree: Tree) -> Iterator[tuple[int, bool | None]]:
    """Yield the lines that decide whether it runs, the nearest first, each with its branch.

    An earlier `if (missed) return` decides too, and has None.
    """
    for parent in ancestors(tree):
        if parent.type in FUNCTIONS and not is_inline(parent):
            return
        if parent.type in (*_TESTS, *LOOPS) or for_each_callback(parent):
            if tree.type == "else_clause" or tree not in map(parent.child_by_field_name, _HEADER):
                yield line_of(parent), tree.type != "else_clause"
        elif parent.type in ("statement_block", "switch_case"):
            earlier = tree.prev_named_sibling
            while earlier:
                if earlier.type == "if_statement" and _exits(field(earlier, "consequence")):
                    yield line_of(earlier), None
                earlier = earlier.prev_named_sibling
        tree = parent


def _exits(branch: Tree | None) -> bool:
    last = children(branch)[-1:] if branch and branch.type == "statement_block" else [branch]
    return any(tree and tree.type in EXITS for tree in last)
