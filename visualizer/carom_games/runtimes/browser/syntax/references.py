"""Find the variables that an expression reads and assigns, and write them out."""

from collections.abc import Callable, Iterable, Iterator

from carom_games.runtimes.browser.syntax.scopes import NAMES, names_bound_by
from carom_games.runtimes.browser.syntax.trees import (
    FUNCTIONS,
    PATHS,
    Tree,
    bare,
    children,
    field,
    is_inline,
    text_of,
    walk,
)

Rename = Callable[[Tree], str | None]
"""Gives the text for a variable, for `this` or for a private name; or None if there is none."""

_ACTS = ("call_expression", "new_expression", "await_expression", "yield_expression")
_ASSIGNS = ("assignment_expression", "augmented_assignment_expression", "update_expression")
_ONLY_TYPES = ("as_expression", "satisfies_expression", "non_null_expression")
_NO_VALUES = ("type_annotation", "type_arguments", "class", "class_body", *FUNCTIONS)


def is_reference(tree: Tree) -> bool:
    """Tell whether it is a variable or a way into one, which can be read again with no effect."""
    is_harmless = all(node.type not in (*_ACTS, *_ASSIGNS, *FUNCTIONS) for node in walk(tree))
    return tree.type in (*NAMES, "this", *PATHS) and is_harmless


def reads_in(tree: Tree) -> Iterator[Tree]:
    """Yield its references, whole. Of `ball.move(dt)`, those are `ball` and `dt`."""
    parts = children(tree)
    if tree.type in (*NAMES, "this", *PATHS) and is_reference(tree):
        if not text_of(tree).startswith("Math."):
            yield tree
        return
    if tree.type in ("call_expression", "new_expression"):
        owner = field(field(tree, "function"), "object")
        parts = [*([owner] if owner and text_of(owner) != "Math" else []), *parts[1:]]
    elif tree.type in ("assignment_expression", "variable_declarator"):
        parts = parts[1:]
    elif tree.type in _NO_VALUES:
        parts = []
    for part in parts:
        yield from reads_in(part)


def assigns_in(tree: Tree) -> Iterator[Tree]:
    for node in walk(tree, into_functions=False):
        if node.type in (*_ASSIGNS, "variable_declarator"):
            yield from targets_in(children(node)[0])


def targets_in(pattern: Tree) -> Iterator[Tree]:
    pattern = bare(pattern)
    if pattern.type == "array_pattern":
        yield from (target for part in children(pattern) for target in targets_in(part))
    elif is_reference(pattern):
        yield pattern
    else:
        yield from names_bound_by(pattern)


def spell(tree: Tree, rename: Rename = text_of) -> str | None:
    """Write an expression as JavaScript, on one line, and with no TypeScript in it."""
    if tree.type in (*NAMES, "this", "private_property_identifier"):
        return rename(tree)
    if tree.type in _ONLY_TYPES or (tree.type == "parenthesized_expression" and _is_plain(tree)):
        return spell(children(tree)[0], rename)
    if not tree.child_count or tree.type == "string":
        return text_of(tree)
    parts = [spell(part, rename) for part in tree.children if not part.is_extra]
    gap = " " if tree.type in ("binary_expression", "unary_expression") else ""
    return None if None in parts else gap.join(map(str, parts))


def spelled(references: Iterable[Tree]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(spell, references))))


def worked_out_in(tree: Tree) -> Iterator[Tree]:
    """Yield it and the nodes inside it, with those of an arrow such as that of `filter`."""
    for node in walk(tree, into_functions=False):
        yield node
        if node.type in FUNCTIONS and is_inline(node) and (body := field(node, "body")):
            yield from worked_out_in(body)


def _is_plain(brackets: Tree) -> bool:
    return bare(brackets).type in (*NAMES, "this", *PATHS)
