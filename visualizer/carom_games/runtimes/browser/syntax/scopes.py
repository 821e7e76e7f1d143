"""Find the variable that each name in a script stands for."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from dataclasses import field as default
from functools import lru_cache

from carom_games.runtimes.browser.syntax.trees import (
    DECLARATIONS,
    FUNCTIONS,
    Source,
    Tree,
    ancestors,
    children,
    field,
    text_of,
    walk,
)

NAMES = ("identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern")
_BLOCKS = ("statement_block", "for_statement", "for_in_statement", "catch_clause", "switch_body")
_NAMED_BLOCKWIDE = """function_declaration generator_function_declaration class_declaration
abstract_class_declaration enum_declaration internal_module""".split()  # noqa: SIM905
_PART_THAT_BINDS = {
    "pair_pattern": "value",
    "assignment_pattern": "left",
    "object_assignment_pattern": "left",
    "required_parameter": "pattern",
    "optional_parameter": "pattern",
}


@dataclass(eq=False)
class Binding:
    name: str
    declaration: Tree
    """The name, where it is first declared."""
    scope: "Scope"
    kind: str
    """ "var", "let", "const", "parameter", "import" or "function". A class is the last."""
    uses: list[Tree] = default(default_factory=list)


@dataclass(eq=False)
class Scope:
    tree: Tree
    """The program, a function, a block, a `for` or a `catch`. A function's body is not its own."""
    parent: "Scope | None"
    bindings: dict[str, Binding] = default(default_factory=dict)

    def find(self, name: str) -> Binding | None:
        return next((s.bindings[name] for s in self.outward() if name in s.bindings), None)

    def outward(self) -> Iterator["Scope"]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent

    @property
    def function(self) -> "Scope":
        """That of the function which holds it, or of the program."""
        return next(s for s in self.outward() if s.tree.type in FUNCTIONS or s.parent is None)


def names_bound_by(pattern: Tree | None) -> Iterator[Tree]:
    """Yield `a` and `b` for `{a, x: [b = 1]}`, or for a function's parameters."""
    if pattern is None:
        return
    if pattern.type in NAMES:
        yield pattern
    elif pattern.type in _PART_THAT_BINDS:
        yield from names_bound_by(field(pattern, _PART_THAT_BINDS[pattern.type]))
    elif pattern.type.endswith(("_pattern", "_parameters")):
        for child in children(pattern):
            yield from names_bound_by(child)


def parameters_of(function: Tree) -> list[Tree]:
    return list(names_bound_by(field(function, "parameters") or field(function, "parameter")))


class Scopes:
    def __init__(self, root: Tree, is_wanted: Callable[[int, int], bool] | None = None) -> None:
        """A function whose span is not wanted, such as a library's, is known only by its name."""
        self.top = Scope(root, None)
        self.by_tree: dict[int, Scope] = {root.id: self.top}
        """By the id of its node."""
        self.free: list[Tree] = []
        """The names that the script does not declare."""
        self._bindings: dict[int, Binding] = {}
        names: list[tuple[Tree, Scope]] = []
        pending = [(child, root.type, self.top) for child in reversed(root.named_children)]
        while pending:
            tree, parent, scope = pending.pop()
            if (kind := tree.type) in NAMES:
                names.append((tree, scope))
                continue
            inner = scope
            is_body = kind == "statement_block" and parent in FUNCTIONS
            if kind in FUNCTIONS or (kind in _BLOCKS and not is_body):
                inner = self.by_tree[tree.id] = Scope(tree, scope)
            _declare_in(tree, scope, inner)
            if is_wanted and kind in FUNCTIONS and not is_wanted(tree.start_byte, tree.end_byte):
                continue
            own_name = field(tree, "name") if kind in _NAMED_BLOCKWIDE else None
            for child in reversed(tree.named_children):
                pending.append((child, kind, scope if child == own_name else inner))
        for tree, scope in names:
            if binding := scope.find(text_of(tree)):
                self._bindings[tree.id] = binding
                binding.uses.append(tree)
            else:
                self.free.append(tree)

    def binding_of(self, name: Tree) -> Binding | None:
        return self._bindings.get(name.id)

    def around(self, tree: Tree) -> Scope:
        """Give the innermost scope that holds a node."""
        return next((self.by_tree[a.id] for a in ancestors(tree) if a.id in self.by_tree), self.top)


@lru_cache(maxsize=256)
def scopes_of(source: Source) -> Scopes:
    return Scopes(source.root)


def _declare_in(tree: Tree, outer: Scope, inner: Scope) -> None:
    def declare(name: Tree | None, scope: Scope, kind: str) -> None:
        home = scope.function if kind == "var" else scope
        if name:
            home.bindings.setdefault(text_of(name), Binding(text_of(name), name, home, kind))

    if (kind := tree.type) in _NAMED_BLOCKWIDE:
        declare(field(tree, "name"), outer, "function")
    if kind in FUNCTIONS or kind == "catch_clause":
        for name in parameters_of(tree):
            declare(name, inner, "parameter")
        if kind in ("function_expression", "generator_function"):
            declare(field(tree, "name"), inner, "function")
    elif kind in DECLARATIONS:
        for declarator in children(tree):
            for name in names_bound_by(field(declarator, "name")):
                declare(name, outer, tree.children[0].type)
    elif kind == "for_in_statement" and (keyword := field(tree, "kind")):
        for name in names_bound_by(field(tree, "left")):
            declare(name, inner, keyword.type)
    elif kind == "import_clause":
        for name in (node for node in walk(tree) if node.type == "identifier"):
            if field(name.parent, "alias") in (None, name):
                declare(name, outer, "import")
