"""Decide whether one statement may read or assign a variable, and how it must write it."""

import re
from collections.abc import Collection, Iterator
from itertools import takewhile

from carom_games.patches import CannotSpell
from carom_games.runtimes.browser.editing.clauses import is_written, operator_of, unbracketed
from carom_games.runtimes.browser.editing.declared_types import (
    SHAPES,
    Type,
    Types,
    has_word,
    members_of,
    name_of,
)
from carom_games.runtimes.browser.editing.project import Project
from carom_games.runtimes.browser.syntax.references import spell
from carom_games.runtimes.browser.syntax.trees import (
    CLASSES,
    EXITS,
    FUNCTIONS,
    PATHS,
    Tree,
    ancestors,
    bare,
    children,
    field,
    function_around,
    parse,
    text_of,
    walk,
)

_FIXED = {"const": "a constant", "import": "imported", "function": "a function"}


def parse_expression(text: str, suffix: str) -> Tree:
    root = parse(f"({text}\n)".encode(), suffix)
    if root.has_error:
        raise CannotSpell(f"{text} is not an expression")
    return unbracketed(children(children(root)[0])[0])


class Access:
    def __init__(
        self, project: Project, at: Tree, in_callback: Collection[str] | None = None
    ) -> None:
        """`at` is in the old text. `in_callback` has the parameters of a new function there."""
        self._project, self._types, self._at = project, Types(project), at
        self._layout, self._parameters = project.layout_of(at), in_callback

    def _parse(self, name: str) -> Tree:
        return parse_expression(name, self._layout.source.suffix)

    def kind_of(self, name: str) -> str:
        """Give "number", "boolean", or "choice" for one of a few values. Else it is empty."""
        tree = self._types.of(self._parse(name), self._at).tree
        if tree is None or not self._layout.is_typed:
            return ""
        if tree.type in ("union_type", "literal_type", "enum_declaration"):
            return "" if re.search(r"\bnumber\b", text_of(tree)) else "choice"
        if text_of(tree) in ("boolean", "true", "false"):
            return "boolean"
        return "number" if re.fullmatch(r"number|-?[\d.]+", text_of(tree)) else ""

    def spell(self, name: str, is_assigned: bool = False) -> str:
        """Write it with any `!` or `as` that TypeScript needs. Raise if it is out of reach."""
        if is_assigned or self._layout.is_typed:  # `a?.x` is no target, and no sure number
            name = name.replace("?.[", "[").replace("?.", ".")
        tree = self._parse(name)
        if is_assigned:
            self._check_can_assign(tree)
        text, found = self._reach(tree)
        return text if is_assigned else self._surely_there(tree, text, found)

    def _reach(self, tree: Tree) -> tuple[str, Type]:
        if tree.type not in PATHS:
            self._check_is_declared(tree)
            return text_of(tree), self._types.of(tree, self._at)
        owner = children(tree)[0]
        rest = text_of(tree).removeprefix(text_of(owner))
        if cast := self._cast_of(owner):
            text, found = text_of(cast), self._types.of(cast)
        else:
            text, found = self._reach(owner)
            text = self._surely_there(owner, text, found)
        if tree.type == "subscript_expression":
            return text + rest, self._types.of(tree, self._at)
        name = text_of(field(tree, "property"))
        if not self._is_used_so(tree):
            for one in self._types.alternatives(found):
                self._check_can_read(one, name)
        return text + rest, self._types.of_member(found, name)

    def _around(self) -> Tree:
        return function_around(self._at) or self._layout.root

    def _cast_of(self, owner: Tree) -> Tree | None:
        """Find `(ball as Ball)` or `ball!` before a dot, if the function writes it so."""
        if not self._layout.is_typed or text_of(owner) in (self._parameters or ()):
            return None
        owners = (children(t)[0] for t in walk(self._around()) if t.type in PATHS)
        return next((t for t in owners if bare(t) != t and spell(t) == text_of(owner)), None)

    def _is_used_so(self, tree: Tree, is_assigned: bool = False) -> bool:
        """Tell whether the function already has it, which shows that it is allowed."""
        own = (t for t in walk(self._around()) if t.type in PATHS and text_of(t) == text_of(tree))
        return any(is_written(t) or not is_assigned for t in own)

    def _surely_there(self, tree: Tree, text: str, found: Type) -> str:
        name = text_of(tree)
        if not (self._layout.is_typed and found.may_be_missing) or name in (self._parameters or ()):
            return text
        binding = self._project.binding(name, self._at) if tree.type == "identifier" else None
        is_const = binding is not None and binding.kind == "const"
        is_narrowed = self._parameters is None or is_const
        is_narrowed &= any(_shows(test, holds, name) for test, holds in self._tests(is_const))
        return text if is_narrowed else f"{text}!"

    def _tests(self, beyond_function: bool) -> Iterator[tuple[Tree, bool]]:
        """Yield the tests that lead here, each with its outcome."""
        ways = (self._at, *ancestors(self._at))
        for tree in takewhile(lambda t: beyond_function or t.type not in FUNCTIONS, ways):
            if tree == field(tree.parent, "consequence") and tree.parent:
                yield children(tree.parent)[0], True
            for earlier in takewhile(tree.__ne__, children(tree.parent)):
                branch = field(earlier, "consequence") if earlier.type == "if_statement" else None
                if branch and any(t.type in EXITS for t in (branch, *children(branch)[-1:])):
                    yield children(earlier)[0], False

    def _check_is_declared(self, tree: Tree) -> None:
        name, layout = text_of(tree), self._layout
        if tree.type == "identifier" and layout.is_typed and layout.is_module:
            is_known = self._project.binding(name, self._at) or name in (self._parameters or ())
            if not (is_known or name in map(text_of, layout.scopes.free)):
                raise CannotSpell(f"{name} is not declared there")

    def _declarations(self, owner: Type, name: str, pattern: str) -> list[list[Tree]]:
        """List those of the member. If its owner is not known, list those of every such member."""
        if owner.tree and owner.tree.type in SHAPES:
            return [self._types.members(owner, name)]
        if text_of(owner.tree) == "any":
            return []
        files = self._project.having(pattern + re.escape(name), self._layout)
        shapes = (tree for layout in files for tree in layout.all_trees if tree.type in SHAPES)
        found = ([m for m in members_of(shape) if name_of(m) == name] for shape in shapes)
        return list(filter(None, found))

    def _check_can_read(self, owner: Type, name: str) -> None:
        classes = [a for a in ancestors(self._at) if a.type in CLASSES]
        if name[0] == "#" and not any(name in map(name_of, members_of(c)) for c in classes):
            raise CannotSpell(f"{name} is private")
        if not self._layout.is_typed:
            return
        for members in self._declarations(owner, name, ""):
            if not members and owner.tree and self._is_closed(owner.tree):
                raise CannotSpell(f"{name} is not declared in its owner's type")
            for member in members[:1]:
                home = next((a for a in ancestors(member) if a.type in CLASSES), None)
                heirs = [base for one in classes for base in self._types.lineage(one)]
                for word, allowed in (("private", classes), ("protected", heirs)):
                    if has_word(member, word) and home not in allowed:
                        raise CannotSpell(f"{name} is {word}")

    def _is_closed(self, shape: Tree) -> bool:
        """Tell whether all of its members are known."""
        others = ("index_signature", "spread_element")
        return all(
            one and one.type in SHAPES and all(m.type not in others for m in members_of(one))
            for one in self._types.lineage(shape)
        )

    def _check_can_assign(self, tree: Tree) -> None:
        text = text_of(tree)
        if tree.type == "identifier":
            binding = self._project.binding(text, self._at)
            if binding and binding.kind in _FIXED:
                raise CannotSpell(f"{text} is {_FIXED[binding.kind]}, and cannot be assigned")
        elif tree.type not in PATHS:
            raise CannotSpell(f"{text} cannot be assigned")
        elif not self._is_used_so(tree, is_assigned=True) and self._is_read_only(tree):
            raise CannotSpell(f"{text} can only be read")

    def _is_read_only(self, tree: Tree) -> bool:
        first, name = children(tree)[0], text_of(field(tree, "property"))
        owner, is_typed = self._reach(first)[1], self._layout.is_typed
        binding = self._project.binding(text_of(first), self._at)
        holder = binding.declaration.parent if binding else None
        if owner.is_frozen or (holder and holder.type == "namespace_import"):
            return True
        found = self._declarations(owner, name, "" if is_typed else r"\bget\s+") if name else []
        if not any(map(_cannot_be_set, found)):
            return False
        # Where JavaScript gives no type, a getter may be that of another thing.
        others = self._project.having(rf"\.{re.escape(name)}\s*[-+*]?=(?!=)", self._layout)
        return is_typed or owner.tree is not None or not any(others)


def _cannot_be_set(members: list[Tree]) -> bool:
    has = {word for word in ("readonly", "get", "set") for m in members if has_word(m, word)}
    return bool(has) and "set" not in has


def _shows(test: Tree, holds: bool, name: str) -> bool:
    """Tell whether a test with this outcome shows that a variable is not null."""
    test = unbracketed(test)
    operator, parts = operator_of(test), children(test)
    if operator == "!":
        return _shows(parts[0], not holds, name)
    if operator == ("&&" if holds else "||"):
        return any(_shows(part, holds, name) for part in parts)
    if operator in (("!=", "!==") if holds else ("==", "===")):
        return text_of(parts[0]) == name and text_of(parts[1]) in ("null", "undefined")
    return holds and text_of(test) == name
