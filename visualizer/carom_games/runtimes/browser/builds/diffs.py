"""Compare two versions of a file by their trees. Comments, spaces and types are no change."""

from bisect import bisect_right
from collections.abc import Callable, Hashable
from difflib import SequenceMatcher
from typing import NamedTuple

from carom_games.runtimes.browser.builds.shapes import is_type, tokens_of
from carom_games.runtimes.browser.syntax.trees import Source, Tree, ancestors, field


class Change(NamedTuple):
    """Some children of a node, and those that took their place."""

    holder: Tree
    """In the old file, as are `removed`."""
    removed: list[Tree]
    added: list[Tree]
    offset: int
    """Where it is in the old file."""


class _Same(NamedTuple):
    start: int
    other_start: int
    length: int


class Diff:
    def __init__(self, old: Source, new: Source) -> None:
        self.old, self.new = old, new
        self.changes: list[Change] = []
        self._pairs: dict[int, Tree] = {}
        self._forward: list[_Same] = []
        self._compare(old.root, new.root)
        self._backward = [_Same(s.other_start, s.start, s.length) for s in self._forward]

    def forward(self, offset: int) -> int:
        """Move an offset from the old file to the new."""
        return _move(self._forward, offset)

    def backward(self, offset: int) -> int:
        return _move(self._backward, offset)

    def counterpart(self, tree: Tree) -> Tree | None:
        """Give what an old node has become, unless it was replaced as a whole."""
        if tree.id in self._pairs:
            return self._pairs[tree.id]
        if not any(s.start <= tree.start_byte < s.start + s.length for s in self._forward):
            return None
        start = self.forward(tree.start_byte)
        token = self.new.root.descendant_for_byte_range(start, start + 1) or self.new.root
        alike = (t for t in (token, *ancestors(token)) if t.type == tree.type)
        return next((t for t in alike if t.text == tree.text), None)

    def _compare(self, old: Tree, new: Tree) -> None:
        if old.text == new.text:
            self._forward.append(_Same(old.start_byte, new.start_byte, len(old.text or b"")))
            return
        self._pairs[old.id] = new
        olds, news = ([part for part in t.children if not part.is_extra] for t in (old, new))
        self._align(old, olds, news, old.start_byte, [_tokens, _title])

    def _align(
        self,
        holder: Tree,
        olds: list[Tree],
        news: list[Tree],
        offset: int,
        keys: list[Callable[[Tree], Hashable]],
    ) -> None:
        """Pair children by each key in turn, and note the rest as changed."""
        if not keys or not olds or not news:
            removed, added = ([part for part in run if not is_type(part)] for run in (olds, news))
            is_empty = holder.type == "class_body" and all(p.type == ";" for p in removed + added)
            if (removed or added) and not is_empty:
                self.changes.append(Change(holder, removed, added, offset))
            return
        key = keys[0]
        matcher = SequenceMatcher(None, [*map(key, olds)], [*map(key, news)], autojunk=False)
        for kind, start, end, new_start, new_end in matcher.get_opcodes():
            ours, theirs = olds[start:end], news[new_start:new_end]
            if kind != "equal":
                after = olds[start - 1].end_byte if start else offset
                self._align(holder, ours, theirs, after, keys[1:])
                continue
            for old, new in zip(ours, theirs, strict=True):
                if old.text == new.text or not is_type(old):
                    self._compare(old, new)


def _tokens(tree: Tree) -> Hashable:
    return tree.type, tuple(token.text for token in tokens_of(tree))


def _title(tree: Tree) -> Hashable:
    """Give what a node keeps when only its inside changes."""
    if not tree.child_count:
        return tree.type, tree.text
    inner = field(tree, "declaration") or tree
    name = field(inner, "name") or field(next(iter(inner.named_children), None), "name")
    return tree.type, inner.type, name.text if name else None


def _move(stretches: list[_Same], offset: int) -> int:
    index = bisect_right(stretches, offset, key=lambda same: same.start)
    if index:
        start, other_start, length = stretches[index - 1]
        if offset <= start + length or index == len(stretches):
            return other_start + min(offset - start, length)
    return stretches[index].other_start if stretches else 0
