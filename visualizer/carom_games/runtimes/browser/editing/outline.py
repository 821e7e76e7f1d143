"""The statements of one script, or of all the scripts in a page."""

from collections.abc import Iterable, Iterator

from carom_games.patches import Kind, Node
from carom_games.runtimes.browser.editing.clauses import (
    WRITES,
    acts_of,
    clause_of,
    method_of,
    operator_of,
    summary_of,
    value_of,
)
from carom_games.runtimes.browser.syntax.references import (
    assigns_in,
    spelled,
    targets_in,
    worked_out_in,
)
from carom_games.runtimes.browser.syntax.scopes import parameters_of
from carom_games.runtimes.browser.syntax.trees import (
    DECLARATIONS,
    FUNCTIONS,
    LOOPS,
    Source,
    Tree,
    ancestors,
    bare,
    children,
    field,
    for_each_callback,
    function_around,
    is_inline,
    is_loop_body,
    line_of,
    text_of,
    walk,
)

_PLACES = {"getBoundingClientRect", "getBBox", "getBounds", "getComputedStyle"}
_SUMS = {"abs", "min", "max", "floor", "ceil", "round", "trunc", "sign", "hypot", "sqrt", "pow"}
_SUMS |= {"sin", "cos", "atan2", "dist", "constrain", "clamp", "parseInt", "parseFloat", "Number"}
_EFFECTS = (*WRITES, "new_expression", "await_expression", "yield_expression", *FUNCTIONS)
_NOTHING = ("", "false", "null", "undefined", "0")
_BLOCKS = ("statement_block", "try_statement", "switch_statement", "internal_module", "module")
_HEADER = ("initializer", "condition", "increment", "right")


class Outline:
    """A function is in the body of the statement that makes it.

    A test's or a loop's body is taken, so a function in its header is in the `orelse` of the
    function around it.
    """

    def __init__(self, source: Source) -> None:
        self.root = Node(source.file, 0, "function")
        self.trees: dict[Node, Tree] = {self.root: source.root}
        self.root.body = self._block(children(source.root), self.root)
        self.by_line: dict[int, Node] = {}
        for node in sorted(self.trees, key=self._only_defines):
            self.by_line.setdefault(node.line, node)

    def _only_defines(self, node: Node) -> bool:
        """Tell whether a statement inside it, on the same line, is what a trace means."""
        tree = self.trees[node]
        if node.kind == "assign" and node.body and (value := value_of(tree)):
            return bare(value).type in (*FUNCTIONS, "object", "class")
        holds = node.kind == "other" and bool(node.body) and tree.type != "switch_statement"
        return node.kind == "function" or holds

    def _add(self, tree: Tree, kind: Kind, parent: Node) -> Node:
        node = Node(parent.file, line_of(tree), kind, parent=parent)
        self.trees[node] = tree
        return node

    def _block(self, trees: Iterable[Tree], parent: Node) -> list[Node]:
        own = (tree for tree in trees if tree.type not in ("empty_statement", "hash_bang_line"))
        return [self._statement(_unwrapped(tree), parent) for tree in own]

    def _branch(self, tree: Tree | None, parent: Node) -> list[Node]:
        if tree is None:
            return []
        return self._block(children(tree) if tree.type == "statement_block" else [tree], parent)

    def _statement(self, tree: Tree, parent: Node) -> Node:
        if tree.type in FUNCTIONS:
            return self._function(tree, parent)
        if tree.type in ("if_statement", *LOOPS) or for_each_callback(tree):
            return self._test_or_loop(tree, parent)
        if tree.type not in _BLOCKS:
            return self._plain(tree, _kind_of(tree), parent)
        node = self._add(tree, "other", parent)
        if tree.type == "switch_statement" and (value := value_of(tree)):
            node.value = clause_of(value)
        node.body = self._block(_statements_in(tree), node)
        return node

    def _function(self, tree: Tree, parent: Node) -> Node:
        node, body = self._add(tree, "function", parent), field(tree, "body")
        if body and body.type != "statement_block":
            node.body = [self._plain(body, "return", node)]
        else:
            node.body = self._branch(body, node)
        return node

    def _functions_in(self, trees: Iterable[Tree], parent: Node) -> list[Node]:
        inside = (node for tree in trees for node in worked_out_in(tree))
        return [
            self._function(t, parent) for t in inside if t.type in FUNCTIONS and not is_inline(t)
        ]

    def _test_or_loop(self, tree: Tree, parent: Node) -> Node:
        node = self._add(tree, "test" if tree.type == "if_statement" else "loop", parent)
        value, callback = value_of(tree), for_each_callback(tree)
        header = [value] if callback and value else [p for n in _HEADER if (p := field(tree, n))]
        if tree.type == "for_statement":
            node.value = summary_of(text_of(value), header)
            node.assigns = spelled(target for part in header for target in assigns_in(part))
        elif value:
            node.value = clause_of(value)
        if left := field(tree, "left"):
            node.assigns = spelled(targets_in(left))
        elif callback:
            node.assigns = spelled(parameters_of(callback))
        node.function.orelse += self._functions_in(header, node.function)
        body = field(tree, "consequence") or field(callback or tree, "body")
        node.body = self._branch(body, node)
        if body and not node.body:  # as with `pass`, no branch is empty
            node.body = [nothing := self._add(body, "other", node)]
            nothing.text, nothing.gives_up = text_of(body), True
        node.orelse = self._branch(next(iter(children(field(tree, "alternative"))), None), node)
        return node

    def _plain(self, tree: Tree, kind: Kind, parent: Node) -> Node:
        node, value, acts = self._add(tree, kind, parent), value_of(tree), acts_of(tree)
        node.body = self._functions_in([tree], node)
        node.text = "" if node.body else text_of(tree)
        if value and kind != "other":
            node.value = clause_of(value)
        elif kind not in ("exit", "return"):
            node.value = summary_of(node.text, [tree])
        if kind != "other" or tree.type not in DECLARATIONS:
            node.assigns = spelled(assigns_in(tree))
        node.gives_up = kind in ("exit", "return") and text_of(value) in _NOTHING
        if kind == "assign" and node.value:
            node.adds = all(operator_of(act) in ("+=", "-=", "++", "--") for act in acts)
            inside = (n for act in acts for part in children(act) for n in walk(part))
            is_kept = any(n.type in _EFFECTS for n in inside) or whole_of(tree) != tree
            node.only_computes = not is_kept and set(node.value.calls) <= _PLACES | _SUMS
            unpacks = any(children(act)[0].type == "object_pattern" for act in acts)
            node.copies_a_place = unpacks or not _PLACES.isdisjoint(node.value.calls)
        return node


def whole_of(statement: Tree) -> Tree:
    """Give it with its label, or with its `export`."""
    parent = statement.parent
    return whole_of(parent) if parent and _inside(parent) == statement else statement


def left_by(jump: Tree) -> Tree | None:
    """Find the loop or the `switch` that a `break` or a `continue` with no label belongs to."""
    ends = LOOPS if jump.type == "continue_statement" else (*LOOPS, "switch_statement")
    return next((a for a in ancestors(jump) if a.type in ends or a.type in FUNCTIONS), None)


def _inside(tree: Tree) -> Tree | None:
    if tree.type == "labeled_statement":
        return field(tree, "body")
    if tree.type == "expression_statement" and children(tree)[0].type == "internal_module":
        return children(tree)[0]
    return field(tree, "declaration") if tree.type == "export_statement" else None


def _unwrapped(tree: Tree) -> Tree:
    return _unwrapped(inner) if (inner := _inside(tree)) else tree


def _statements_in(tree: Tree) -> Iterator[Tree]:
    """Yield those of a block, or of all the blocks of a `try`, a `switch` or a namespace."""
    if tree.type == "statement_block":
        yield from children(tree)
    elif tree.type in ("switch_case", "switch_default"):
        yield from (part for part in children(tree) if part != field(tree, "value"))
    else:
        for part in children(tree):
            if part.type.startswith(("statement_block", "switch_")) or part.type.endswith(
                "_clause"
            ):
                yield from _statements_in(part)


def _kind_of(tree: Tree) -> Kind:
    if tree.type == "return_statement":
        function = function_around(tree)
        return "exit" if function and is_loop_body(function) else "return"
    if tree.type in ("break_statement", "continue_statement"):
        left = None if field(tree, "label") else left_by(tree)
        return "other" if left and left.type == "switch_statement" else "exit"
    acts = acts_of(tree)
    if tree.type in DECLARATIONS:
        return "assign" if any(field(act, "value") for act in acts) else "other"
    if all(act.type in WRITES for act in acts):
        return "assign"
    return "call" if len(acts) == 1 and method_of(acts[0])[1] else "other"
