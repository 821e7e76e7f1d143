"""Refuse a change that would break the script, or change what its other lines mean."""

from collections import Counter
from collections.abc import Iterator, Sequence

from carom_games.patches import Break, CannotSpell, Code, If, Insert, Keep, Repeat, Replace
from carom_games.runtimes.browser.editing.layout import Layout
from carom_games.runtimes.browser.editing.outline import left_by, whole_of
from carom_games.runtimes.browser.editing.spreading import Trees
from carom_games.runtimes.browser.syntax.scopes import Binding
from carom_games.runtimes.browser.syntax.trees import LOOPS, Tree, ancestors, field, text_of, walk

_JUMPS = ("break_statement", "continue_statement")


def check_jumps(change: Replace | Insert, trees: Trees) -> None:
    """A `break` must leave the loop that it is meant to, whether it is new or kept."""
    for code, is_repeated in _flattened(change.code, is_repeated=False):
        if isinstance(code, Break) and not is_repeated:
            left = left_by(trees[change[0]])
            if left is None or left.type not in LOOPS:
                raise CannotSpell(f"a break at line {change[0].line} could not leave its loop")
        elif isinstance(code, Keep) and is_repeated:
            kept = _kept_trees(code, trees)
            jumps = (t for top in kept for t in walk(top) if t.type in _JUMPS)
            around = list(ancestors(kept[0]))
            if any(not field(t, "label") and left_by(t) in around for t in jumps):
                raise CannotSpell("a new loop would capture a break or a continue")


def _flattened(block: Sequence[Code], is_repeated: bool) -> Iterator[tuple[Code, bool]]:
    for code in block:
        yield code, is_repeated
        if isinstance(code, If):
            yield from _flattened([*code.body, *code.orelse], is_repeated)
        elif isinstance(code, Repeat):
            yield from _flattened(code.body, is_repeated=True)


def _kept_trees(keep: Keep, trees: Trees) -> list[Tree]:
    block = keep.first.block
    return [whole_of(trees[n]) for n in block[block.index(keep.first) : block.index(keep.last) + 1]]


def check_stays_in_sight(layout: Layout, keep: Keep, trees: Trees) -> None:
    """What goes into a new block must declare nothing that is used outside of that."""
    kept = _kept_trees(keep, trees)
    if any(tree.type in ("import_statement", "export_statement") for tree in kept):
        raise CannotSpell("an import or an export cannot stand in a block")

    def is_kept(tree: Tree) -> bool:
        return kept[0].start_byte <= tree.start_byte < kept[-1].end_byte

    for binding in layout.scopes.around(kept[0]).bindings.values():
        is_hidden = binding.kind != "var" and is_kept(binding.declaration)
        if is_hidden and not all(map(is_kept, binding.uses)):
            raise CannotSpell(f"{binding.name} would be declared in a block, and used outside it")


def check_syntax(old: Layout, new: Layout) -> None:
    """The parser may not know all that the old text has, so only new errors count."""

    def errors(layout: Layout) -> int:
        faulty = (t for t in layout.all_trees if t.has_error) if layout.root.has_error else ()
        return sum(part.is_error or part.is_missing for t in faulty for part in (t, *t.children))

    if errors(new) > errors(old):
        raise CannotSpell("the patched file would have a syntax error")


def check_result(old: Layout, new: Layout, changed: Sequence[Tree]) -> None:
    """`changed` are the statements of the old text at which changes were made."""
    check_syntax(old, new)
    if _comments(old) - _comments(new):
        raise CannotSpell("a comment would be lost")
    homes = {old.scopes.around(tree).function for tree in changed}
    own = {binding.name for binding in bindings_of(old) if binding.scope.function in homes}
    before, after = (Counter(map(text_of, layout.scopes.free)) for layout in (old, new))
    for name in sorted(own.intersection(after - before)):
        raise CannotSpell(f"{name} would be used where it is not declared")
    for name in _used_early(new) - _used_early(old):
        raise CannotSpell(f"{name} would be used before it is declared")


def bindings_of(layout: Layout) -> Iterator[Binding]:
    return (b for scope in layout.scopes.by_tree.values() for b in scope.bindings.values())


def _comments(layout: Layout) -> Counter[str]:
    return Counter(" ".join(text_of(comment).split()) for comment in layout.comments)


def _used_early(layout: Layout) -> Counter[str]:
    return Counter(
        binding.name
        for binding in bindings_of(layout)
        for use in binding.uses
        if binding.kind in ("let", "const")
        and use.start_byte < binding.declaration.start_byte
        and layout.scopes.around(use).function is binding.scope.function
    )
