"""Put new text in place of parts of a file's text, in any language."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from carom_games.patches import CannotSpell


class Splice(NamedTuple):
    start: int
    end: int
    new: str | Callable[[], str]
    """A function is called late, since new text may keep old text that has splices of its own."""


class Splicer:
    def __init__(self, text: str, splices: Iterable[Splice] = ()) -> None:
        self._text, self.splices = text, list(splices)

    def whole(self) -> str:
        """Give all of the text, with every splice in it."""
        text = self.part(0, len(self._text), is_whole=True)
        if self.splices:
            raise CannotSpell("two changes clash")
        return text

    def part(self, start: int, end: int, is_whole: bool = False) -> str:
        """Give a part of the text with its splices, which are used up."""
        text, at = "", start

        def is_inside(splice: Splice) -> bool:
            is_at_an_edge = splice.start == splice.end and splice.start in (start, end)
            return at <= splice.start and splice.end <= end and (is_whole or not is_at_an_edge)

        while inside := list(filter(is_inside, self.splices)):
            first = min(inside, key=lambda s: (s.start, s.start < s.end, -s.end))
            self.splices.remove(first)
            text += self._text[at : first.start]
            text += first.new() if callable(first.new) else first.new
            at = first.end
        return text + self._text[at:end]
