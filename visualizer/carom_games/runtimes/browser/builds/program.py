"""Follow each name in the author's files to its variable, across imports and namespaces."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from carom_games.runtimes.browser.builds.shapes import is_type, member_after, unquoted
from carom_games.runtimes.browser.syntax.scopes import NAMES, Binding, Scope, scopes_of
from carom_games.runtimes.browser.syntax.trees import (
    Source,
    Tree,
    ancestors,
    children,
    field,
    text_of,
)

TOP = -1
_ENDINGS = (".ts", ".tsx", ".mts", ".js", ".jsx", ".mjs", "/index.ts", "/index.js")


class Variable(NamedTuple):
    """One variable, however each file names it. It may be a member of one: `LIMITS.speed`."""

    file: str
    """A real path, a library's name, or "" for a global."""
    scope: int
    """Where its scope starts, or `TOP`."""
    name: str
    """It is "*" for a whole module."""


class Use(NamedTuple):
    source: Source
    tree: Tree


class Program:
    """The author's files in one build."""

    def __init__(
        self,
        sources: list[Source],
        entries: Mapping[str, str],
        find_source: Callable[[str], Source | None],
    ) -> None:
        """`entries` has the name in the source map of each file, by its real path."""
        self.sources, self.entries, self.find_source = sources, dict(entries), find_source
        self.files = {source.file: source for source in sources}
        """With those that they import, once a name has led there."""
        self.declared: dict[Variable, tuple[Source, Binding]] = {}
        self._modules: dict[tuple[str, str], Source | None] = {}
        self._variables: dict[Binding, Variable] = {}

    def variable_of(self, source: Source, name: Tree) -> Variable:
        return self.find(source, text_of(name), name)

    def find(self, source: Source, name: str, near: Tree) -> Variable:
        """Give the variable that a name would stand for at a node."""
        scopes = scopes_of(source)
        around = scopes.around(near)
        if (holder := near.parent) and holder.type.endswith("function_declaration"):
            around = scopes.around(holder) if field(holder, "name") == near else around
        for scope in around.outward():
            if name in scope.bindings:
                return self._variable(source, scope.bindings[name])
            if (space := self._namespace(source, scope)) and name in self.spaces.get(space, ()):
                return self.member(space, name)
        shared = self._globals.get(name)
        return self._variable(*shared) if shared else Variable("", TOP, name)

    def names_at(self, source: Source, near: Tree) -> list[str]:
        """List the author's variables that are visible at a node, the innermost first."""
        names: list[str] = []
        for scope in scopes_of(source).around(near).outward():
            space = self._namespace(source, scope)
            names += [*scope.bindings, *(self.spaces.get(space, ()) if space else ())]
        return [name for name in dict.fromkeys([*names, *self._globals]) if "." not in name]

    def member(self, owner: Variable, name: str) -> Variable:
        if owner.name != "*":
            return owner._replace(name=f"{owner.name}.{name}")
        module = self.files.get(owner.file)
        return (module and self._export(module, name, set())) or owner._replace(name=name)

    def chain(self, source: Source, name: Tree) -> Iterator[tuple[Variable, Tree]]:
        """Yield `a`, `a.b` and `a.b.c`, each with its node, for the `a` of `a.b.c`."""
        variable, tree = self.variable_of(source, name), name
        yield variable, tree
        while member := member_after(tree):
            variable, tree = self.member(variable, text_of(field(member, "property"))), member
            yield variable, tree

    @cached_property
    def uses(self) -> dict[Variable, list[Use]]:
        """Where each is read or written. Types, imports and declarations do not count."""
        uses = defaultdict(list)
        for source in self.sources:
            pending = [source.root]
            while pending:
                tree = pending.pop()
                if tree.type in NAMES:
                    binding = scopes_of(source).binding_of(tree)
                    if not binding or binding.declaration != tree:
                        for variable, part in self.chain(source, tree):
                            uses[variable].append(Use(source, part))
                elif not is_type(tree) and tree.type not in ("import_statement", "export_clause"):
                    pending += tree.named_children
        return dict(uses)

    @cached_property
    def spaces(self) -> dict[Variable, list[str]]:
        """What each namespace exports, from all the files that add to it."""
        spaces: dict[Variable, list[str]] = defaultdict(list)
        for source in self.sources:
            for scope in scopes_of(source).by_tree.values():
                if space := self._namespace(source, scope):
                    exported = [b for b in scope.bindings.values() if is_exported(b)]
                    spaces[space] += [
                        self._variable(source, b).name.split(".")[-1] for b in exported
                    ]
        return dict(spaces)

    @cached_property
    def _globals(self) -> dict[str, tuple[Source, Binding]]:
        """What the files that are not modules share."""
        shared: dict[str, tuple[Source, Binding]] = {}
        for source in filter(_is_script, self.sources):
            for name, binding in scopes_of(source).top.bindings.items():
                shared.setdefault(name, (source, binding))
        return shared

    def _variable(self, source: Source, binding: Binding) -> Variable:
        if binding not in self._variables:
            start = binding.scope.tree.start_byte if binding.scope.parent else TOP
            # Set first, so that a circle of imports ends.
            variable = self._variables[binding] = Variable(source.file, start, binding.name)
            around = [tree.type for tree in ancestors(binding.declaration)]
            if binding.kind == "import":
                variable = self._imported(source, binding.declaration)
            elif "ambient_declaration" in around and "enum_declaration" not in around:
                variable = Variable("", TOP, binding.name)
            else:
                if is_exported(binding) and (space := self._namespace(source, binding.scope)):
                    variable = self.member(space, binding.name)
                elif around[0] == "internal_module" and start == TOP and _is_script(source):
                    variable = Variable("", TOP, binding.name)
                self.declared.setdefault(variable, (source, binding))
            self._variables[binding] = variable
        return self._variables[binding]

    def _namespace(self, source: Source, scope: Scope) -> Variable | None:
        """Give the namespace that a scope is the body of."""
        holder = scope.tree.parent if scope.tree.type == "statement_block" else None
        if holder is None or holder.type != "internal_module" or scope.parent is None:
            return None
        binding = scope.parent.find(text_of(field(holder, "name")))
        return self._variable(source, binding) if binding else None

    def _imported(self, source: Source, name: Tree) -> Variable:
        statement = next(tree for tree in ancestors(name) if tree.type == "import_statement")
        holder = name.parent or name
        kinds = {"import_clause": "default", "namespace_import": "*"}
        wanted = kinds.get(holder.type) or unquoted(field(holder, "name"))
        return self._take(source, statement, wanted, set())

    def _take(self, source: Source, statement: Tree, name: str, seen: set[Variable]) -> Variable:
        """Give what a statement with `from` gets by a name."""
        address = unquoted(field(statement, "source"))
        if module := self._module(source, address):
            return self._export(module, name, seen) or Variable(module.file, TOP, name)
        return Variable(f"{source.file}:{address}" if address[:1] == "." else address, TOP, name)

    def _export(self, module: Source, name: str, seen: set[Variable]) -> Variable | None:
        if name == "*" or (key := Variable(module.file, TOP, name)) in seen:
            return None
        seen.add(key)
        top = scopes_of(module).top.bindings
        if name in top and is_exported(top[name]):
            return self._variable(module, top[name])
        exports = [tree for tree in children(module.root) if tree.type == "export_statement"]
        for statement in exports:
            own = ""
            if name == "default" and any(part.type == name for part in statement.children):
                value = field(statement, "value")
                own = text_of(value or field(field(statement, "declaration"), "name"))
            for clause in (part for part in children(statement) if part.type == "export_clause"):
                for part in children(clause):
                    if unquoted(field(part, "alias") or field(part, "name")) == name:
                        own = unquoted(field(part, "name"))
            if own and field(statement, "source"):
                return self._take(module, statement, own, seen)
            if own in top:
                return self._variable(module, top[own])
        for statement in (s for s in exports if any(part.type == "*" for part in s.children)):
            inner = self._module(module, unquoted(field(statement, "source")))
            if inner and (found := self._export(inner, name, seen)):
                return found
        return None

    def _module(self, source: Source, address: str) -> Source | None:
        """Find an imported file. A map does not list one of which only constants were used."""
        if not address.startswith("."):
            return None
        if (key := (source.file, address)) not in self._modules:
            self._modules[key] = None
            path = posixpath.normpath(address)
            stem, ending = posixpath.splitext(path)
            is_code = ending in _ENDINGS
            folder, slash, _ = self.entries[source.file].replace("\\", "/").rpartition("/")
            listed = {posixpath.normpath(entry): entry for entry in self.entries.values()}
            for name in [folder + slash + (stem if is_code else path) + e for e in _ENDINGS]:
                entry = listed.get(posixpath.normpath(name), name)
                if found := self.find_source(entry):
                    self.entries.setdefault(found.file, entry)
                    self._modules[key] = self.files.setdefault(found.file, found)
                    break
        return self._modules[key]


def is_exported(binding: Binding) -> bool:
    for tree in ancestors(binding.declaration):
        if tree == binding.scope.tree:
            break
        if tree.type == "export_statement":
            return True
    return False


def _is_script(source: Source) -> bool:
    return all(
        t.type not in ("import_statement", "export_statement") for t in children(source.root)
    )
