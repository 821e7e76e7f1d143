"""Work out the type of a variable or a member, as far as plain declarations tell it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from carom_games.runtimes.browser.editing.clauses import method_of
from carom_games.runtimes.browser.editing.project import Project
from carom_games.runtimes.browser.syntax.scopes import NAMES, parameters_of
from carom_games.runtimes.browser.syntax.trees import (
    CLASSES,
    FUNCTIONS,
    Tree,
    ancestors,
    array_method_of,
    children,
    field,
    text_of,
)

SHAPES = (*CLASSES, "interface_declaration", "object_type", "object")
"""These list their members."""
_NAMED = (*CLASSES, "interface_declaration", "type_alias_declaration", "enum_declaration")
_LISTS = ("Array", "ReadonlyArray", "Set")
_NOTHING = ("null", "undefined")
_DEEPEST = 24


class Type(NamedTuple):
    tree: Tree | None = None
    """A type, a class or a literal. None if it is not known."""
    is_frozen: bool = False
    may_be_missing: bool = False


def has_word(tree: Tree, word: str) -> bool:
    """Tell whether a member has a word such as `readonly`, `private` or `get` before its name."""
    words = (c for c in tree.children if not c.is_named or c.type == "accessibility_modifier")
    return word in map(text_of, words)


def name_of(member: Tree) -> str:
    named = (field(member, part) for part in ("name", "property", "key", "pattern"))
    return text_of(next(filter(None, named), member if member.type in NAMES else None)).strip("'\"")


def members_of(shape: Tree) -> Iterator[Tree]:
    """Yield its own, with the parameters of a constructor that are members too."""
    for member in children(field(shape, "body") or shape):
        yield member
        if name_of(member) == "constructor":
            for parameter in children(field(member, "parameters")):
                if any(
                    has_word(parameter, w) for w in ("public", "private", "protected", "readonly")
                ):
                    yield parameter


class Types:
    def __init__(self, project: Project) -> None:
        self._project, self._depth = project, 0

    def lineage(self, shape: Tree) -> list[Tree | None]:
        """List it and what it extends. None stands for one that is not known."""
        found: list[Tree | None] = [shape]
        for one in filter(None, found):
            for part in children(one):
                clauses = children(part) if part.type == "class_heritage" else [part]
                for clause in (c for c in clauses if c.type.startswith("extends_")):
                    bases = (b for b in children(clause) if b.type != "type_arguments")
                    found += [t for b in bases if (t := self._named(b).tree) not in found]
                if part.type == "class_heritage" and clauses[0].type == "identifier":
                    found += [t for t in [self._named(clauses[0]).tree] if t not in found]
        return found

    def members(self, owner: Type, name: str) -> list[Tree]:
        """List the declarations of one member. A getter and a setter are two."""
        is_shape = owner.tree is not None and owner.tree.type in SHAPES
        for shape in filter(None, self.lineage(owner.tree) if owner.tree and is_shape else ()):
            if found := [member for member in members_of(shape) if name_of(member) == name]:
                return found
        return []

    def alternatives(self, whole: Type) -> list[Type]:
        """List `Brick` and `Paddle` for `Brick | Paddle`."""
        if whole.tree is None or whole.tree.type != "union_type":
            return [whole]
        parts = (part for part in children(whole.tree) if text_of(part) not in _NOTHING)
        return [one for part in parts for one in self.alternatives(self._written(part))]

    def of(self, tree: Tree | None, at: Tree | None = None) -> Type:
        """Give the type of an expression. With `at`, its names are looked up from there."""
        if tree is None or self._depth > _DEEPEST:
            return Type()
        self._depth += 1
        try:
            return self._of_expression(tree, at or tree)
        finally:
            self._depth -= 1

    def _of_expression(self, tree: Tree, at: Tree) -> Type:
        parts = children(tree)
        match tree.type:
            case "this":
                return Type(_this_at(at))
            case "identifier" | "shorthand_property_identifier":
                return self._of_variable(text_of(tree), at)
            case "member_expression":
                return self.of_member(self.of(parts[0], at), text_of(field(tree, "property")))
            case "subscript_expression":
                is_unsure = self._project.has_option("noUncheckedIndexedAccess")
                item = self._item_of(self.of(parts[0], at))
                return item._replace(may_be_missing=item.may_be_missing or is_unsure)
            case "parenthesized_expression" | "satisfies_expression":
                return self.of(parts[0], at)
            case "non_null_expression":
                return self.of(parts[0], at)._replace(may_be_missing=False)
            case "as_expression" if len(parts) == 1:  # as const
                return self.of(parts[0], at)._replace(is_frozen=True)
            case "as_expression":
                return self._written(parts[1])
            case "new_expression":
                return self._named(parts[0])
            case "call_expression":
                return self._of_call(tree, at)
        return Type(tree)

    def _of_call(self, call: Tree, at: Tree) -> Type:
        owner, name = method_of(call)
        if (text_of(owner), name) == ("Object", "freeze"):
            inside = children(field(call, "arguments"))
            return self.of(next(iter(inside), None), at)._replace(is_frozen=True)
        if name in ("filter", "slice", "sort", "concat", "reverse"):
            return self.of(owner, at)
        if name in ("find", "findLast", "pop", "shift", "at"):
            return self._item_of(self.of(owner, at))._replace(may_be_missing=True)
        return self.of(field(call, "function"), at)

    def of_member(self, owner: Type, name: str) -> Type:
        for member in (m for one in self.alternatives(owner) for m in self.members(one, name)):
            found = self._declared(member)
            is_literal = member.type == "pair" and owner.is_frozen
            may_be_missing = found.may_be_missing or has_word(member, "?")
            return Type(found.tree, found.is_frozen or is_literal, may_be_missing)
        return Type()

    def _declared(self, tree: Tree) -> Type:
        """Give the type of a variable, a parameter or a member; or what a function returns."""
        if written := field(tree, "type") or field(tree, "return_type"):
            return self._written(written)
        return self.of(tree if tree.type in NAMES else field(tree, "value"))

    def _of_variable(self, name: str, at: Tree) -> Type:
        binding = self._project.binding(name, at)
        if binding and binding.kind == "import":
            near = self._project.layout_of(at)
            binding = self._project.declared_elsewhere(name, near, is_imported=True)
        holder = binding.declaration.parent if binding else None
        if binding is None or holder is None:
            return Type()
        if holder.type in CLASSES:
            return Type(holder)
        if holder.type == "for_in_statement":
            is_of = text_of(field(holder, "operator")) == "of"
            return self._item_of(self.of(field(holder, "right"))) if is_of else Type()
        if holder.type == "object_pattern" and holder.parent:
            return self.of_member(self._declared(holder.parent), name)
        function = binding.scope.tree
        if binding.kind == "parameter" and not field(holder, "type") and array_method_of(function):
            call = next(a for a in ancestors(function) if a.type == "call_expression")
            is_item = parameters_of(function)[0] == binding.declaration
            return self._item_of(self.of(method_of(call)[0])) if is_item else Type()
        found = Type() if holder.type == "pair_pattern" else self._declared(holder)
        is_optional = holder.type == "optional_parameter"
        return found._replace(may_be_missing=found.may_be_missing or is_optional)

    def _item_of(self, items: Type) -> Type:
        tree = items.tree
        if tree is None or not children(tree):
            return Type()
        if tree.type == "generic_type":
            return self._written(children(field(tree, "type_arguments"))[0])
        if tree.type == "array":
            return self.of(children(tree)[0])._replace(is_frozen=items.is_frozen)
        return self._written(children(tree)[0]) if tree.type == "array_type" else Type()

    def _written(self, tree: Tree) -> Type:
        parts = children(tree)
        if tree.type in ("type_annotation", "parenthesized_type"):
            return self._written(parts[0])
        if tree.type == "readonly_type":
            return self._written(parts[0])._replace(is_frozen=True)
        if tree.type == "union_type":
            there = [part for part in parts if text_of(part) not in _NOTHING]
            if len(there) == 1:
                return self._written(there[0])._replace(may_be_missing=True)
            return Type(
                tree, may_be_missing=bool(re.search(r"\b(null|undefined)\b", text_of(tree)))
            )
        if tree.type == "generic_type" and (name := text_of(parts[0])) in ("Readonly", *_LISTS):
            inner = self._written(children(parts[1])[0]) if name == "Readonly" else Type(tree)
            return inner._replace(is_frozen=name.startswith("Readonly"))
        is_named = tree.type in ("type_identifier", "nested_type_identifier", "generic_type")
        return self._named(tree) if is_named else Type(tree)

    def _named(self, tree: Tree) -> Type:
        name = text_of(tree).partition("<")[0].rpartition(".")[2]
        pattern = rf"\b(class|interface|type|enum)\s+{re.escape(name)}\b"
        for layout in self._project.having(pattern, self._project.layout_of(tree)):
            for found in (t for t in layout.all_trees if t.type in _NAMED and name_of(t) == name):
                alias = field(found, "value")
                return self._written(alias) if alias else Type(found)
        return Type()


def _this_at(at: Tree) -> Tree | None:
    for around in ancestors(at):
        holder = around.parent
        if around.type in CLASSES:
            return around
        if around.type in FUNCTIONS and around.type != "arrow_function" and holder:
            holder = holder.parent if holder.type in ("class_body", "pair") else holder
            return holder if holder and holder.type in SHAPES else None
    return None
