"""A game's statements, and changes to them, in no particular language.

A runtime outlines each file as `Node`s. A cure is a list of `Change`s to those. The runtime's
`Editor` spells them, in the file's own style.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Protocol

from carom.errors import CaromError

Kind = Literal["function", "test", "loop", "assign", "call", "return", "exit", "other"]


class Clause(NamedTuple):
    """An expression in the source, split at its "and" or "or"."""

    text: str
    reads: tuple[str, ...]
    """The variables in it, spelled as the runtime lists them."""
    calls: tuple[str, ...]
    """The plain names of the functions and methods that it calls."""
    joins: Literal["", "and", "or"] = ""
    parts: tuple["Clause", ...] = ()


@dataclass(eq=False)
class Node:
    """One statement. A file is a "function" with no parent."""

    file: str
    line: int
    kind: Kind
    text: str = ""
    """Empty if it holds other statements."""
    value: Clause | None = None
    """What it tests, loops over, assigns, calls or returns."""
    assigns: tuple[str, ...] = ()
    adds: bool = False
    """It adds to its variable, or subtracts, as with +=."""
    gives_up: bool = False
    """It does nothing, leaves a loop, or returns nothing or false."""
    only_computes: bool = False
    """It assigns, and calls nothing that could change the game."""
    copies_a_place: bool = False
    """It asks a library where something is. To change its variables would move nothing."""
    parent: "Node | None" = field(default=None, repr=False)
    body: list["Node"] = field(default_factory=list, repr=False)
    orelse: list["Node"] = field(default_factory=list, repr=False)

    @property
    def reads(self) -> tuple[str, ...]:
        return self.value.reads if self.value else ()

    @property
    def block(self) -> list["Node"]:
        """This statement, and those beside it."""
        if self.parent is None:
            return [self]
        return self.parent.body if self in self.parent.body else self.parent.orelse

    @property
    def function(self) -> "Node":
        return next((n for n in self.ancestors() if n.kind == "function"), self)

    def ancestors(self) -> Iterator["Node"]:
        """Yield the statements around it, the nearest first."""
        if self.parent:
            yield self.parent
            yield from self.parent.ancestors()

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in (*self.body, *self.orelse):
            yield from child.walk()


# Expressions


class Name(NamedTuple):
    """A number that the game can read, as the runtime lists it: `ball.rect.left`."""

    text: str


class Local(NamedTuple):
    """A new variable. It is named in the file's style, and apart from the file's own names."""

    words: str
    owner: str = ""
    """The object that it belongs to, if it must outlast the call."""


class Op(NamedTuple):
    """An operator or a function, with its arguments. Besides the usual ones:

    "if" has a test and two values. "overlaps" has two of the runtime's own boxes.
    """

    name: str
    args: tuple["Expr", ...]


Expr = Name | Local | Op | Clause | float


def op(name: str, *args: Expr) -> Expr:
    """Make an `Op`. An "and" or an "or" of one thing is that thing."""
    if name in ("and", "or"):
        inner = (a.args if isinstance(a, Op) and a.name == name else (a,) for a in args)
        args = tuple(part for parts in inner for part in parts)
        return args[0] if len(args) == 1 else Op(name, args)
    return Op(name, args)


# Statements


class Assign(NamedTuple):
    target: Name | Local
    value: Expr | bool
    how: Literal["=", "+=", "-="] = "="


class Negate(NamedTuple):
    target: Name


class If(NamedTuple):
    test: Expr
    body: Sequence["Code"]
    orelse: Sequence["Code"] = ()


class Repeat(NamedTuple):
    times: Expr
    body: Sequence["Code"]


class Break(NamedTuple):
    pass


class Comment(NamedTuple):
    text: str


class Keep(NamedTuple):
    """The statements from `first` to `last`, with their comments and any changes inside them."""

    first: Node
    last: Node


class Copy(NamedTuple):
    """A plain statement from elsewhere. With `swap`, one variable stands in for another."""

    node: Node
    swap: tuple[Name, Name] | None = None


Code = Assign | Negate | If | Repeat | Break | Comment | Keep | Copy


# Changes


class Replace(NamedTuple):
    first: Node
    last: Node
    code: Sequence[Code]


class Insert(NamedTuple):
    node: Node
    code: Sequence[Code]
    is_after: bool = False


class SetValue(NamedTuple):
    """Replace what a statement tests, assigns or returns."""

    node: Node
    value: Expr


class NearestFirst(NamedTuple):
    """Make a loop go through its items, or a statement pick one, by the least `distance`.

    That is written with the variables which the statement assigns.
    """

    node: Node
    distance: Expr


class DivideMove(NamedTuple):
    """Make a statement that moves the ball go only one of so many parts of the way."""

    node: Node
    parts: Expr


Change = Replace | Insert | SetValue | NearestFirst | DivideMove


class CannotSpell(CaromError):
    """The changes cannot be written there, or two of them clash."""


class Editor(Protocol):
    """Reads and changes a game's source, in memory."""

    def node_at(self, file: str, line: int) -> Node | None:
        """Find the first statement on a line."""

    def apply(self, changes: Sequence[Change]) -> dict[str, bytes]:
        """Give the new bytes of each file that is changed, by its real path."""

    def decode(self, source: bytes) -> str:
        """Give a file's text, with its line ends as they are."""

    def encode(self, text: str, like: bytes) -> bytes:
        """Give some text in the encoding of that file."""
