"""Ask what part a node plays, in the author's code or in generated code."""

from collections.abc import Iterator

from carom_games.runtimes.browser.syntax.trees import (
    FUNCTIONS,
    Tree,
    ancestors,
    bare,
    children,
    field,
    text_of,
)

FIELDS = ("field_definition", "public_field_definition")
_TYPES = frozenset(
    """type_annotation type_arguments type_parameters type_alias_declaration interface_declaration
    type_predicate_annotation asserts_annotation ambient_declaration function_signature
    method_signature abstract_method_signature index_signature implements_clause
    accessibility_modifier override_modifier""".split()  # noqa: SIM905
)
_CASTS = ("as_expression", "satisfies_expression", "non_null_expression")
_PATTERNS = ("array_pattern", "object_pattern", "rest_pattern")
_TARGETS = {
    "assignment_expression": "left",
    "augmented_assignment_expression": "left",
    "for_in_statement": "left",
    "assignment_pattern": "left",
    "object_assignment_pattern": "left",
    "update_expression": "argument",
    "pair_pattern": "value",
    "variable_declarator": "name",
}


def is_type(tree: Tree) -> bool:
    """Tell whether TypeScript leaves a node or a token out of what it emits."""
    if tree.type in _TYPES:
        return True
    if tree.type == "export_statement":
        return (declaration := field(tree, "declaration")) is not None and is_type(declaration)
    if (holder := tree.parent) is None:
        return False
    if holder.type in _CASTS:
        return tree != children(holder)[0]
    if tree.type in ("?", "!", "readonly") and not tree.is_named:
        return holder.type not in ("ternary_expression", "unary_expression")
    return False


def unquoted(tree: Tree | None) -> str:
    return text_of(tree).strip("'\"`")


def has_token(tree: Tree, *tokens: str) -> bool:
    return any(child.type in tokens for child in tree.children)


def holds(outer: Tree, inner: Tree) -> bool:
    """Tell whether one node lies in another of the same file."""
    return outer.start_byte <= inner.start_byte and inner.end_byte <= outer.end_byte


def token_at(root: Tree, offset: int) -> Tree | None:
    """Give the token that starts at an offset."""
    token = root.descendant_for_byte_range(offset, offset + 1)
    return token if token and token.start_byte == offset else None


def tokens_of(tree: Tree) -> Iterator[Tree]:
    """Yield its tokens in order, less comments."""
    pending = [tree]
    while pending:
        if (node := pending.pop()).child_count:
            pending += reversed(node.children)
        elif not node.is_extra:
            yield node


def wrapped(tree: Tree) -> Tree:
    """Give it with the brackets and casts around it, and with the `(0, f)` of a plain call."""
    while holder := tree.parent:
        is_detached = holder.type == "sequence_expression" and text_of(children(holder)[0]) == "0"
        if not is_detached and bare(holder) == holder:
            break
        tree = holder
    return tree


def member_after(tree: Tree) -> Tree | None:
    """Give `a.b` for its `a`, unless `b` is private."""
    holder = wrapped(tree).parent
    name = field(holder, "property") if holder and holder.type == "member_expression" else None
    return holder if name and name != tree and name.type == "property_identifier" else None


def first_of_chain(tree: Tree) -> Tree:
    """Give the `a` of `a.b.c`."""
    while tree.type == "member_expression" and (inner := field(tree, "object")):
        tree = bare(inner)
    return tree


def call_of(tree: Tree) -> Tree | None:
    """Give `f(x)` for its `f`."""
    outer = wrapped(tree)
    return outer.parent if field(outer.parent, "function") == outer else None


def steps_after(tree: Tree) -> list[str]:
    """List `.b`, `(,)` and `.c` for the `a` of `a.b(x)["c"]`. Each argument is a comma."""
    steps = []
    while (holder := (tree := wrapped(tree)).parent) is not None:
        index = field(holder, "index")
        if member_after(tree):
            steps.append("." + text_of(field(holder, "property")))
        elif index and index != tree and index.type == "string" and unquoted(index).isidentifier():
            steps.append("." + unquoted(index))
        elif call_of(tree):
            steps.append(f"({',' * len(children(field(holder, 'arguments')))})")
        else:
            break
        tree = holder
    return steps


def is_written(tree: Tree) -> bool:
    """Tell whether it is what an assignment, a pattern or `delete` changes."""
    holder = (tree := wrapped(tree)).parent or tree
    if holder.type in _TARGETS:
        return field(holder, _TARGETS[holder.type]) == tree
    return holder.type in _PATTERNS or has_token(holder, "delete")


def owner_of_this(tree: Tree) -> Tree | None:
    """Give what sets `this` in a node. A class's body stands for its constructor and fields."""
    for outer in (tree, *ancestors(tree)):
        if outer.type in FIELDS:
            return outer if has_token(outer, "static") else outer.parent
        if is_constructor(outer):
            return outer.parent
        if outer.type in (*FUNCTIONS, "class_static_block") and outer.type != "arrow_function":
            return outer
    return None


def is_constructor(tree: Tree) -> bool:
    return tree.type == "method_definition" and text_of(field(tree, "name")) == "constructor"
