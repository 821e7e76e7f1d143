"""Take away what a patch leaves unused, where the project's `tsconfig.json` forbids that."""

from collections import Counter
from collections.abc import Iterator

from carom_games.patches import CannotSpell
from carom_games.runtimes.browser.editing.checks import bindings_of
from carom_games.runtimes.browser.editing.clauses import WRITES, is_written, method_of
from carom_games.runtimes.browser.editing.declared_types import (
    has_word,
    members_of,
    name_of,
)
from carom_games.runtimes.browser.editing.layout import Layout
from carom_games.runtimes.browser.editing.project import Project
from carom_games.runtimes.browser.syntax.scopes import Binding
from carom_games.runtimes.browser.syntax.trees import (
    CLASSES,
    DECLARATIONS,
    Tree,
    ancestors,
    children,
    field,
    function_name,
    text_of,
    walk,
)
from carom_games.runtimes.splices import Splice

_LISTS = (*DECLARATIONS, "object_pattern", "named_imports")
_EFFECTS = (*WRITES, "new_expression", "await_expression", "yield_expression", "rest_pattern")


def without_unused(project: Project, old: Layout, new: Layout) -> Layout:
    """Raise if it is not simple to do, as for a function that is no longer called."""
    has_locals, has_parameters = map(project.has_option, ("noUnusedLocals", "noUnusedParameters"))
    if not (old.is_typed and (has_locals or has_parameters)):
        return new
    before = {_key(binding) for binding in _unread(old)}
    while fresh := [
        binding
        for binding in _unread(new)
        if _key(binding) not in before
        and (has_parameters if binding.kind == "parameter" else has_locals)
    ]:
        new = new.spliced([_mend(new, fresh[-1])])
    for name in _unread_members(new) - _unread_members(old) if has_locals else ():
        raise _left_unused(name)
    return new


def _left_unused(name: str) -> CannotSpell:
    return CannotSpell(f"{name} would be left unused, which tsconfig.json forbids")


def _key(binding: Binding) -> tuple[str, str]:
    return function_name(binding.scope.function.tree), binding.name


def _is_read(use: Tree) -> bool:
    """TypeScript counts neither `x = 1;` nor `x += 1;` as a use."""
    statement = use.parent.parent if use.parent and is_written(use) else None
    return statement is None or statement.type != "expression_statement"


def _unread(layout: Layout) -> Iterator[Binding]:
    types = {text_of(tree) for tree in layout.all_trees if tree.type == "type_identifier"}
    for binding in bindings_of(layout):
        name, around = binding.name, list(ancestors(binding.declaration))
        is_top = binding.scope.parent is None
        is_shared = any(a.type == "export_statement" for a in around[1:3]) and (
            binding.kind != "parameter"
        )
        is_shared |= (is_top and not layout.is_module) or name in types
        is_excused = binding.kind == "parameter" and name[0] == "_"
        uses = (use for use in binding.uses if use != binding.declaration)
        if not (is_shared or is_excused or any(map(_is_read, uses))):
            yield binding


def _unread_members(layout: Layout) -> Counter[str]:
    unread = Counter[str]()
    for owner in (tree for tree in layout.all_trees if tree.type in CLASSES):
        inside = list(walk(owner))
        paths = (t for t in inside if t.type == "member_expression" and _is_read(t))
        read = {text_of(field(path, "property")) for path in paths}
        read |= {name_of(p) for t in inside if t.type == "object_pattern" for p in children(t)}
        own = (m for m in members_of(owner) if has_word(m, "private") or name_of(m)[:1] == "#")
        unread.update(set(map(name_of, own)) - read)
    return unread


def _mend(layout: Layout, binding: Binding) -> Splice:
    tree = binding.declaration
    if len(binding.uses) > 1 or tree.parent is None:
        raise _left_unused(binding.name)
    if tree.parent.type == "required_parameter":
        return Splice(*layout.span(tree), f"_{binding.name}")
    if tree.parent.type in ("variable_declarator", "import_specifier", "pair_pattern"):
        tree = tree.parent
    while (holder := tree.parent) and holder.type in _LISTS and not _has_effects(tree):
        if len(beside := children(holder)) > 1:
            if any(part.type == "rest_pattern" for part in beside):
                break
            return _without_item(layout, beside, beside.index(tree))
        if holder.type in DECLARATIONS and layout.has_own_lines(holder):
            return _without_statement(layout, holder)
        if holder.type != "object_pattern" or holder.parent is None:
            break
        tree = holder.parent
    raise _left_unused(binding.name)


def _has_effects(tree: Tree) -> bool:
    calls = (t for t in walk(tree) if t.type == "call_expression")
    is_pure = all(text_of(o) == "Math" and name != "random" for o, name in map(method_of, calls))
    return not is_pure or any(t.type in (*_EFFECTS, "arrow_function") for t in walk(tree))


def _without_item(layout: Layout, items: list[Tree], place: int) -> Splice:
    start, end = layout.span(items[place])
    if place:
        return Splice(layout.span(items[place - 1])[1], end, "")
    return Splice(start, layout.span(items[1])[0], "")


def _without_statement(layout: Layout, statement: Tree) -> Splice:
    """A comment after it stays."""
    start, end = layout.statement_span(statement)
    lines = layout.line_span(statement, statement)
    if layout.comments_in(end, lines[1]):
        return Splice(start, layout.blanks_after(end), "")
    return Splice(*lines, "")
