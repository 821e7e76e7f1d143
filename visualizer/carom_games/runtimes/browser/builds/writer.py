"""Write some of the author's patched code as JavaScript that fits a place in the build."""

import re
from itertools import count
from typing import NamedTuple

from carom_games.runtimes.browser.builds.program import Variable
from carom_games.runtimes.browser.builds.revision import Revision, refusal
from carom_games.runtimes.browser.builds.shapes import (
    call_of,
    first_of_chain,
    is_type,
    is_written,
    member_after,
    owner_of_this,
)
from carom_games.runtimes.browser.syntax.scopes import NAMES, Scope, scopes_of
from carom_games.runtimes.browser.syntax.trees import (
    CLASSES,
    FUNCTIONS,
    TYPESCRIPT,
    Source,
    Tree,
    ancestors,
    bare,
    field,
    function_around,
    text_of,
)

_NEEDS_A_COMPILER = {
    "decorator": "a decorator",
    "enum_declaration": "an enum",
    "export_statement": "an export",
    "import": "an import",
    "import_statement": "an import",
    "internal_module": "a namespace",
    "jsx_element": "JSX",
    "jsx_self_closing_element": "JSX",
    "meta_property": "import.meta or new.target",
}
_ENDS_IN_A_SEMICOLON = frozenset(
    """expression_statement lexical_declaration variable_declaration return_statement do_statement
    throw_statement break_statement continue_statement debugger_statement
    field_definition""".split()  # noqa: SIM905
)
_STANDARD = frozenset(
    """Array Boolean Date Error Infinity JSON Map Math NaN Number Object Set String Symbol console
    document globalThis isFinite isNaN parseFloat parseInt performance window""".split()  # noqa: SIM905
)
_WORD = re.compile(r"(?<![.\w$])[\w$]+")


class Piece(NamedTuple):
    text: str
    source: Source
    offset: int
    is_local: bool = False


class Stretch(NamedTuple):
    """The code being written. What it declares is its own."""

    source: Source
    start: int
    end: int

    def holds(self, tree: Tree) -> bool:
        return self.start <= tree.start_byte and tree.end_byte <= self.end


class Writer:
    """Strips types, and spells outer names as the build does. It raises `CannotSpell`."""

    def __init__(self, revision: Revision, near: Tree, at: Scope) -> None:
        """`near` is the node of the old source, and `at` the generated scope that gets the code."""
        self._revision, self._near, self._at = revision, near, at
        self._naming = revision.build.naming
        self._pieces: list[Piece] = []
        self._taken: set[str] = set()
        self._brought: list[Tree] = []
        self.has_own_this = False
        """The code goes into a generated function that is not an arrow, within `at`."""
        self.function: Tree | None = None
        """The author's function, if it is its parameters and body that are written."""
        self.keeps: set[Variable] = set()
        """The variables declared in the code that must keep their generated names."""

    def add(self, text: str, source: Source, tree: Tree, is_local: bool = False) -> None:
        self._pieces.append(Piece(text, source, tree.start_byte, is_local))

    def finish(self, taken: frozenset[str] = frozenset()) -> list[Piece]:
        """Give the pieces, with locals renamed that would hide a generated name or one `taken`."""
        own = {piece.text for piece in self._pieces if piece.is_local}
        avoided = self._taken | taken
        names = {name: fresh_name(name, avoided | own) for name in own & avoided}
        return [
            piece._replace(text=names.get(piece.text, piece.text)) if piece.is_local else piece
            for piece in self._pieces
        ]

    def write(self, stretch: Stretch, tree: Tree) -> None:
        source, kind = stretch.source, tree.type
        if tree.is_extra or is_type(tree):
            return
        if kind in _NEEDS_A_COMPILER:
            raise refusal(source, tree, f"it is beside {_NEEDS_A_COMPILER[kind]}")
        if kind in CLASSES and not _is_plain_class(source, tree):
            raise refusal(source, tree, "a class would have to be compiled")
        if kind in ("this", "super") or (kind == "identifier" and text_of(tree) == "arguments"):
            self.add(self._spell_this(stretch, tree), source, tree)
        elif kind == "private_property_identifier":
            self.add(self._spell_private(source, tree), source, tree)
        elif kind in NAMES:
            self._write_name(stretch, tree)
        elif kind in ("string", "regex") or not tree.child_count:
            self.add(text_of(tree), source, tree)
        elif kind != "member_expression" or not self._write_member(stretch, tree):
            end = tree.start_byte
            for child in tree.children:
                if child.start_byte > end:
                    self._pieces.append(Piece(" ", source, -1))
                self.write(stretch, child)
                end = child.end_byte
            # Line ends are not kept, and a name may become something in brackets.
            if kind in _ENDS_IN_A_SEMICOLON and self._last() != ";":
                self._pieces.append(Piece(";", source, -1))

    def _last(self) -> str:
        return next((piece.text for piece in reversed(self._pieces) if piece.text.strip()), "")

    def _is_local(self, stretch: Stretch, name: Tree) -> bool:
        binding = scopes_of(stretch.source).binding_of(name)
        if binding is None or not stretch.holds(binding.declaration):
            return False
        return self._revision.program.variable_of(stretch.source, name) not in self.keeps

    def _write_name(self, stretch: Stretch, name: Tree) -> None:
        source, text = stretch.source, text_of(name)
        if name.type != "identifier":
            self.add(f"{text}: ", source, name)
        if self._is_local(stretch, name):
            self.add(text, source, name, is_local=True)
        elif not self._write_outer(source, self._revision.program.variable_of(source, name), name):
            raise refusal(source, name, f"the build has no {text} that can be reached from there")

    def _write_member(self, stretch: Stretch, member: Tree) -> bool:
        """Write a `Side.Left` that the build has only as a whole."""
        first = first_of_chain(member)
        if first.type != "identifier" or self._is_local(stretch, first):
            return False
        for variable, part in self._revision.program.chain(stretch.source, first):
            if part == member:
                return self._write_outer(stretch.source, variable, member)
            if variable.name != "*" and self._spell(variable, part):
                break
        return False

    def _write_outer(self, source: Source, variable: Variable, tree: Tree) -> bool:
        spelled = self._spell(variable, tree)
        if spelled is None:
            return self._bring_along(source, variable, tree)
        self._taken.update(_WORD.findall(spelled))
        is_imported = "." in spelled and "." not in variable.name and tree.type == "identifier"
        if call_of(tree) and is_imported:
            spelled = f"(0, {spelled})"
        elif spelled[0] in ".0123456789" and member_after(tree):
            spelled = f"({spelled})"
        self.add(spelled, source, tree)
        return True

    def _spell(self, variable: Variable, tree: Tree) -> str | None:
        revision, naming = self._revision, self._naming
        if variable in revision.added:
            return revision.added[variable]
        old = revision.before(variable)
        # A bundler may have put a value in the place of any other global.
        is_global = not old.file and "." not in old.name
        if is_global and old.name not in _STANDARD and not naming.spellings.get(old):
            return None
        if (reached := naming.reach(old, self._at)) and not self._may_lag(old):
            return reached
        return None if is_written(tree) else naming.inlined(old, revision.program, variable)

    def _may_lag(self, variable: Variable) -> bool:
        """Tell whether a minifier dropped a write to it, seeing that no other function reads it."""
        build = self._revision.build
        if not build.places.is_minified or variable not in build.program.declared:
            return False
        home = function_around(build.program.declared[variable][1].declaration)
        uses = self._revision.old_uses.get(variable, [])
        is_private = all(function_around(use.tree) == home for use in uses)
        return is_private and any(is_written(u.tree) and not self._naming.is_kept(u) for u in uses)

    def _bring_along(self, source: Source, variable: Variable, use: Tree) -> bool:
        """Write out in full a function that the build inlined or left out."""
        program = self._revision.program
        if variable not in program.declared:
            return False
        home, binding = program.declared[variable]
        function = named_function(binding.declaration)
        uses = program.uses.get(variable, [])
        if function is None or function in self._brought or any(is_written(u.tree) for u in uses):
            return False
        # Each copy is a new object, which only a call cannot tell.
        outside = [u for u in uses if function not in ancestors(u.tree)]
        if not all(call_of(u.tree) for u in uses) and len(outside) > 1:
            return False
        if not call_of(use) and self._naming.spellings.get(self._revision.before(variable)):
            return False
        self._brought.append(function)
        self.add("(", source, use)
        self.write(Stretch(home, function.start_byte, function.end_byte), function)
        self._pieces.append(Piece(")", source, use.end_byte - 1))
        self._brought.pop()
        return True

    def _spell_this(self, stretch: Stretch, tree: Tree) -> str:
        word, owner = text_of(tree), owner_of_this(tree)
        if tree.parent and tree.parent.type == "required_parameter":
            raise refusal(stretch.source, tree, "its function gives a type to this")
        if owner and stretch.holds(owner):
            return word
        holder = owner_of_this(self._at.tree)
        is_in_class = self._at.tree.type in ("class_body", "object") or (
            holder is not None and holder.type in ("class_body", "method_definition")
        )
        if not self._brought and (word != "super" or is_in_class):
            if owner and owner == self.function:
                if self.has_own_this:
                    return word
            elif spelled := self._naming.this_at(self._near, self._at):
                if spelled == "this" and not self.has_own_this:
                    return word
                if spelled != "this" and word == "this":
                    self._taken.add(spelled)
                    return spelled
        raise refusal(stretch.source, tree, f"the build has another {word} there")

    def _spell_private(self, source: Source, name: Tree) -> str:
        names = self._revision.build.links.private_names
        for body in ancestors(self._near):
            if spelled := names.get((body.id, text_of(name))):
                return spelled
        raise refusal(source, name, f"the build has no {text_of(name)}")


def named_function(name: Tree) -> Tree | None:
    """Give the function that a name is declared as."""
    holder = name.parent
    value = field(holder, "value") if holder and holder.type == "variable_declarator" else holder
    return (
        bare(value)
        if value and bare(value).type in FUNCTIONS and field(holder, "name") == name
        else None
    )


def fresh_name(name: str, taken: set[str]) -> str:
    return next(new for number in count(2) if (new := f"{name}${number}") not in taken)


def _is_plain_class(source: Source, tree: Tree) -> bool:
    is_named_expression = tree.type == "class" and field(tree, "name")
    return source.suffix not in TYPESCRIPT and not is_named_expression and "#" not in text_of(tree)
