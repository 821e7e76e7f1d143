"""A canvas's items in a game with no window: their numbers, and how to undo each change to them.

Tk never gives a number twice. So the game is given numbers of Carom's, which a rewind can give
again, and a deleted item can come back under its old one.
"""

from __future__ import annotations

import contextlib
from tkinter import TclError
from typing import Any

from .desktop import Desktop

_NO_ITEM = 0
_SEARCHES = {"above": 1, "below": 1, "withtag": 1, "closest": 4}
"""Where a search may name an item."""
_READS = ("gettags", "index", "itemcget", "type")
_MOVES = ("coords", "move", "moveto", "scale", "imove", "rotate")
_EDITS = ("dchars", "insert", "rchars", "icursor", "focus", "bind")
_VIEWS = ("canvasx", "canvasy", "postscript")


class CanvasItems:
    COMMANDS = frozenset(
        ("create", "delete", "find", "bbox", "itemconfigure", "addtag", "dtag", "raise", "lower")
    ).union(_READS, _MOVES, _EDITS, _VIEWS)

    def __init__(self, tcl: Any, path: str, desktop: Desktop) -> None:
        self._tcl, self._path, self._journal = tcl, path, desktop.journal
        self._current = desktop.current
        self._ids: dict[int, int] = {}
        """Tk's, by the game's number."""
        self._numbers: dict[int, int] = {}
        self._count = 0
        self._old_count = 0
        """The count at the last snapshot. A rewind just deletes a later item."""

    def call(self, verb: str, *words: Any) -> Any:
        call, path, journal = self._tcl.call, self._path, self._journal
        if verb in _VIEWS:
            return call(path, verb, *words)
        if verb == "find":
            return tuple(self._numbers.get(id, id) for id in self._find(*self._search(words)))
        if journal.is_new((path, "items")):
            self._old_count = self._count
            journal.add(self._drop_after, self._count)
        if verb == "create":
            self._count += 1  # as Tk does, even if it fails
            return self._create(self._count, words)
        if verb == "addtag":
            words = words[0], *self._search(words[1:])
        elif verb in ("delete", "bbox", "raise", "lower"):
            words = tuple(map(self._to_tk, words))
        elif words:
            words = self._to_tk(words[0]), *words[1:]
        if verb == "delete":
            self._forget(words)
        elif journal.is_on and words:
            self._note(verb, words)
        return call(path, verb, *words)

    def _to_tk(self, item: Any) -> Any:
        """Translate an item's number, in any form that Tcl would take for one. Leave a tag."""
        if isinstance(item, int):
            return self._ids.get(item, _NO_ITEM)
        if item == "current":
            return self._to_tk(self._current.get(self._path, _NO_ITEM))
        if isinstance(item, (tuple, list)) and len(item) == 1:
            return self._to_tk(item[0])
        return self._ids.get(int(str(item)), _NO_ITEM) if str(item).isdecimal() else item

    def _search(self, words: tuple[Any, ...]) -> list[Any]:
        at = _SEARCHES.get(words[0]) if words else None
        return [self._to_tk(word) if n == at else word for n, word in enumerate(words)]

    def _find(self, *search: Any) -> list[int]:
        return list(map(int, self._tcl.splitlist(self._tcl.call(self._path, "find", *search))))

    def _with_tag(self, tag: Any) -> list[int]:
        if isinstance(tag, int):
            return [tag] if tag else []
        return self._find("withtag", tag)

    def _is_old(self, id: int) -> bool:
        return self._numbers.get(id, self._count + 1) <= self._old_count

    def _create(self, number: int, words: tuple[Any, ...]) -> int:
        id = self._ids[number] = int(self._tcl.call(self._path, "create", *words))
        self._numbers[id] = number
        return number

    def _forget(self, tags: tuple[Any, ...]) -> None:
        """Note the items that are about to be deleted, from the top down."""
        for tag in tags:
            for id in reversed(self._with_tag(tag)):
                if self._journal.is_on and self._is_old(id):
                    number = self._numbers[id]
                    self._journal.add(self._bring_back, number, self._describe(id), self._below(id))
                self._ids.pop(self._numbers.pop(id, _NO_ITEM), None)

    def _describe(self, id: int) -> tuple[Any, ...]:
        """Give the words that create an item again."""
        call, split, path = self._tcl.call, self._tcl.splitlist, self._path
        words = [call(path, "type", id), call(path, "coords", id)]
        for option, *_, default, value in map(split, split(call(path, "itemconfigure", id))):
            if str(value) != str(default):
                words += option, value
        return tuple(words)

    def _below(self, id: int) -> int:
        """Find the number of the nearest old item under this one."""
        below = self._find("below", id)
        while below and not self._is_old(below[0]):
            below = self._find("below", below[0])
        return self._numbers[below[0]] if below else _NO_ITEM

    def _note(self, verb: str, words: tuple[Any, ...]) -> None:
        journal = self._journal
        if verb in _MOVES and len(words) > 1:
            for id in filter(self._is_old, self._with_tag(words[0])):
                if journal.is_new((self._path, self._numbers[id], "coords")):
                    corners = self._tcl.call(self._path, "coords", id)
                    journal.add(self._change, "coords", self._numbers[id], corners)
        elif verb == "itemconfigure":
            self._note_options(self._with_tag(words[0]), words[1:-1:2])
        elif verb in ("addtag", "dtag"):
            ids = self._find(*words[1:]) if verb == "addtag" else self._with_tag(words[0])
            self._note_options(ids, ("-tags",))
        elif verb in ("raise", "lower"):
            for id in filter(self._is_old, reversed(self._with_tag(words[0]))):
                journal.add(self._put_above, self._numbers[id], self._below(id))
        elif verb in _EDITS and len(words) > (2 if verb == "bind" else 0):
            journal.give_up(f"a canvas's `{verb}`")

    def _note_options(self, ids: list[int], options: tuple[Any, ...]) -> None:
        for id in filter(self._is_old, ids):
            for option in options:
                if self._journal.is_new((self._path, self._numbers[id], option)):
                    with contextlib.suppress(TclError):  # the real call will say what is wrong
                        value = self._tcl.call(self._path, "itemcget", id, option)
                        change = "itemconfigure", self._numbers[id], option, value
                        self._journal.add(self._change, *change)

    def _change(self, verb: str, number: int, *words: Any) -> None:
        self._tcl.call(self._path, verb, self._ids[number], *words)

    def _put_above(self, number: int, below: int) -> None:
        if below:
            self._change("raise", number, self._ids[below])
        else:
            self._change("lower", number)

    def _bring_back(self, number: int, words: tuple[Any, ...], below: int) -> None:
        self._create(number, words)
        self._put_above(number, below)

    def _drop_after(self, count: int) -> None:
        ids = [self._ids.pop(n) for n in range(count + 1, self._count + 1) if n in self._ids]
        for id in ids:
            del self._numbers[id]
        if ids:
            self._tcl.call(self._path, "delete", *ids)
        self._count = count
