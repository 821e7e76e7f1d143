"""Spell out the constants that a build may have inlined, from the author's files."""

import re

from carom_games.runtimes.browser.builds.program import Program, Variable
from carom_games.runtimes.browser.builds.shapes import (
    first_of_chain,
    is_written,
    member_after,
    unquoted,
)
from carom_games.runtimes.browser.syntax.trees import Source, Tree, bare, children, field, text_of

_LITERALS = ("number", "string", "true", "false", "null")
_WELL_KNOWN = {"Math.PI": "3.141592653589793", "Infinity": "(1 / 0)", "NaN": "(0 / 0)"}
_DEEPEST = 30


def constant_of(program: Program, variable: Variable, depth: int = 0) -> str | None:
    """Give an expression with no names in it, if the variable always has that value."""
    if depth > _DEEPEST or any(is_written(use.tree) for use in program.uses.get(variable, ())):
        return None
    owner, members = declared_part(program, variable)
    if owner not in program.declared:
        return None if variable.file else _WELL_KNOWN.get(variable.name)
    source, binding = program.declared[owner]
    holder = binding.declaration.parent or binding.declaration
    if holder.type == "enum_declaration" and len(members) == 1:
        return _enum_values(program, source, holder, depth).get(members[0])
    # What a file outside the build writes is not in `uses`.
    is_seen_whole = source in program.sources or binding.kind == "const"
    if holder.type != "variable_declarator" or not is_seen_whole:
        return None
    value = field(holder, "value")
    if value is None:
        return None if members else "(void 0)"
    for name in members:
        # An object that is handed on may be changed anywhere.
        if value is None or not all(member_after(u.tree) for u in program.uses.get(owner, ())):
            return None
        value, owner = _property(bare(value), name), program.member(owner, name)
    return _spell(program, source, value, {}, depth) if value else None


def declared_part(program: Program, variable: Variable) -> tuple[Variable, list[str]]:
    """Split `Squash.Court.Width` into the variable `Squash.Court` and its members."""
    members: list[str] = []
    while variable not in program.declared and "." in variable.name:
        name, _, last = variable.name.rpartition(".")
        variable, members = variable._replace(name=name), [last, *members]
    return variable, members


def _property(literal: Tree, name: str) -> Tree | None:
    parts = children(literal)
    if literal.type != "object" or any(part.type != "pair" for part in parts):
        return None
    return next((field(p, "value") for p in parts[::-1] if unquoted(field(p, "key")) == name), None)


def _enum_values(program: Program, source: Source, enum: Tree, depth: int) -> dict[str, str | None]:
    values: dict[str, str | None] = {}
    following: str | None = "0"
    for member in children(field(enum, "body")):
        given = field(member, "value")
        value = _spell(program, source, given, values, depth + 10) if given else following
        values[unquoted(field(member, "name") or member)] = value
        is_whole = value is not None and re.fullmatch(r"\d+", value)
        following = value and (str(int(value) + 1) if is_whole else f"({value} + 1)")
    return values


def _spell(
    program: Program, source: Source, tree: Tree, siblings: dict[str, str | None], depth: int
) -> str | None:
    tree = bare(tree)
    if tree.type in _LITERALS or (tree.type == "template_string" and "${" not in text_of(tree)):
        return text_of(tree)
    if tree.type in ("unary_expression", "binary_expression"):
        parts = [_spell(program, source, part, siblings, depth) for part in children(tree)]
        known = [part for part in parts if part is not None]
        operator = text_of(field(tree, "operator"))
        if len(known) < len(parts):
            return None
        if len(known) == 1:
            return f"({operator}{' ' * operator.isalpha()}{known[0]})"
        return f"({known[0]} {operator} {known[1]})"
    first = first_of_chain(tree)
    if first.type != "identifier":
        return None
    if first == tree and text_of(tree) in siblings:
        return siblings[text_of(tree)]
    variable = next((v for v, part in program.chain(source, first) if part == tree), None)
    return variable and constant_of(program, variable, depth + 1)
