"""A cure, with what is said of it; and the draft in which one is put together."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from carom_games.patches import (
    Change,
    Clause,
    Comment,
    Expr,
    Insert,
    Name,
    Node,
    Op,
    Replace,
    SetValue,
)


class Reason(NamedTuple):
    title: str
    """What the cure does."""
    comment: str
    """For the game's source."""
    why: str
    """A sentence or two on what was wrong, and why this cures it."""
    lesson: int


class Cure(NamedTuple):
    changes: Sequence[Change]
    reasons: Sequence[Reason]
    """The main one comes first."""
    node: Node
    """Its comment stands above this."""
    rank: int = 0
    """Of two that do as well, the one with the lower rank is the plainer."""


@dataclass
class Draft:
    changes: list[Change] = field(default_factory=list)
    tests: dict[Node, Expr] = field(default_factory=dict)
    """New tests, which a later part of the cure may add to."""
    reasons: list[tuple[Reason, Node]] = field(default_factory=list)

    def finish(self) -> Cure:
        changes = [*self.changes, *(SetValue(node, test) for node, test in self.tests.items())]
        changes += [Replace(node, node, ()) for node in _left_unused(changes)]
        main, node = self.reasons[0]
        comment = Insert(node, [Comment(main.comment)])
        return Cure([comment, *changes], [reason for reason, _ in self.reasons], node)


def run_of(first: Node, last: Node) -> list[Node]:
    """List the statements from one to another beside it."""
    return first.block[first.block.index(first) : first.block.index(last) + 1]


def where_they_part(nodes: Iterable[Node]) -> set[Node]:
    """Find the outermost statements that hold some of these and not all. None if they are one."""
    ways = ([*reversed([*node.ancestors()]), node] for node in nodes)
    return next((set(level) for level in zip(*ways, strict=False) if len(set(level)) > 1), set())


def _names_in(value: object) -> Iterable[str]:
    """List what some new code reads, or keeps of the old."""
    if isinstance(value, Name):
        yield value.text
    elif isinstance(value, Clause):
        yield from value.reads
    elif isinstance(value, Node):
        yield from (text for node in value.walk() for text in node.reads)
    elif isinstance(value, Op | tuple | list):
        yield from (text for part in value for text in _names_in(part))


def _root(text: str) -> str:
    return text.replace("[", ".").partition(".")[0]


def _left_unused(changes: Sequence[Change]) -> list[Node]:
    """Find the statements that only work out values for code which the cure takes away."""
    replaced = (top for c in changes if isinstance(c, Replace) for top in run_of(c.first, c.last))
    gone = {node for top in replaced for node in top.walk()}
    gone |= {change.node for change in changes if isinstance(change, SetValue)}
    new = [[part for part in change if not isinstance(part, Node)] for change in changes]
    kept = set(map(_root, _names_in(new)))
    unused: list[Node] = []
    for change in (c for c in changes if isinstance(c, Replace | SetValue)):
        place, file = change[0], [*change[0].ancestors()][-1]
        for node in reversed(place.block[: place.block.index(place)]):
            own = [inner for inner in node.walk() if inner.kind != "test"]
            names = {name for inner in own for name in inner.assigns}
            others = set(file.walk()) - gone - set(node.walk())
            read = {_root(t) for n in others for t in (*n.reads, *n.assigns)} | kept
            was_read = names & {_root(text) for n in gone for text in n.reads}
            is_plain = all(n.only_computes and not n.adds for n in own)
            if is_plain and was_read and all(map(str.isidentifier, names)) and not names & read:
                unused.append(node)
                gone.update(node.walk())
    return unused
