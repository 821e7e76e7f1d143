"""Look through the game's variables for anything that holds numbers, and make a table of each."""

from __future__ import annotations

import sys
from collections import deque
from typing import Any, NamedTuple

from .fields import (
    is_group,
    is_number,
    is_object,
    is_record,
    is_rect,
    member_fields,
    own_fields,
    parts,
    shape_number,
)
from .tables import Names, Objects, Table

_MOST_TABLES = 400
_MOST_DEPTH = 6
_MOST_MEMBERS = 5000
_FEW = 4
_LIBRARY_CONSTANTS = ("pygame.locals", "tkinter.constants", "pyglet.gl", "math")
_PLACES = (".x", ".cx", "['x']")


class _Found(NamedTuple):
    scope: str
    name: str
    """As the game would write it."""
    code: str
    value: Any
    depth: int

    def part(self, step: str, value: Any) -> _Found:
        return _Found(self.scope, self.name + step, self.code + step, value, self.depth + 1)


def _items(value: Any) -> tuple[str, list[Any]] | None:
    """If it is a container: what makes it loop over its items, and the items."""
    if isinstance(value, dict):
        return None if is_object(value) else (".values()", list(value.values())[:_MOST_MEMBERS])
    if is_group(value) or (isinstance(value, (list, tuple, set, deque)) and not is_record(value)):
        return "", list(value)[:_MOST_MEMBERS]
    return None


class Walk:
    """Breadth first, so that an object is known by its shortest name."""

    def __init__(self, tables: dict[str, Table]) -> None:
        self._tables = tables
        self._queue: deque[_Found] = deque()
        self._seen: set[int] = set()
        self._kept: list[Any] = []

    @property
    def is_done(self) -> bool:
        return not self._queue

    def begin(self, scopes: dict[str, Any]) -> None:
        self._seen.clear()
        self._kept.clear()  # an id is unique only while its object lives
        constants = [vars(sys.modules[m]) for m in _LIBRARY_CONSTANTS if m in sys.modules]
        for scope, variables in scopes.items():
            for name, value in list(variables.items()):
                if type(name) is not str or name.startswith("__"):
                    continue
                if not is_number(value):
                    if not callable(value) or is_object(value):
                        self._queue.append(_Found(scope, name, f"S[{name!r}]", value, 0))
                elif not any(name in library and library[name] == value for library in constants):
                    table = self._tables.setdefault(f"{scope}:", Names(scope))
                    assert isinstance(table, Names)
                    table.add(name)

    def go_on(self, most: int = 100_000) -> None:
        for _ in range(most):
            if not self._queue:
                return
            found = self._queue.popleft()
            try:
                self._visit(found)
            except Exception:  # an object that does not behave as its class suggests
                continue

    def _visit(self, found: _Found) -> None:
        value = found.value
        is_hint = found.scope == "hints" and found.depth < 2
        if (id(value) in self._seen and not is_hint) or found.depth > _MOST_DEPTH:
            return
        if not is_hint:
            self._seen.add(id(value))
            self._kept.append(value)
        items = _items(value)
        if items:
            self._visit_members(found, *items)
        elif "colo" not in found.name.rpartition(".")[2].lower():
            self._add(found, (), type(value), own_fields(value))
        for step, item in parts(value):
            if not (is_number(item) or item is None or isinstance(item, str)):
                self._queue.append(found.part(step, item))

    def _visit_members(self, found: _Found, loop: str, items: list[Any]) -> None:
        loops: tuple[str, ...] = (loop,)
        top = items
        while len(loops) < 3:
            inner = [_items(item) for item in items[:20]]
            if not inner or not all(inner):
                break
            loops += (inner[0][0],)  # type: ignore[index]
            items = [item for row in filter(None, map(_items, items)) for item in row[1]]
        samples = {type(item): item for item in reversed(items)}
        for kind, sample in samples.items():
            fields = member_fields(sample)
            self._add(found, loops, kind, fields)
            is_placed = any(column.endswith(_PLACES) for f in fields for column in f.columns)
            is_placed |= is_rect(sample) or shape_number(sample) is not None
            # A few objects with no place, such as scenes, may hold the ones that have.
            if len(top) <= _FEW and isinstance(found.value, list) and not is_placed:
                for n, item in enumerate(top):
                    if type(item) is kind and is_object(item):
                        self._queue.append(found.part(f"[{n}]", item))

    def _add(self, found: _Found, loops: tuple[str, ...], kind: type, fields: list[Any]) -> None:
        key = f"{found.scope}:{found.name}" + (f"[{kind.__name__}]" if loops else "")
        table = self._tables.get(key)
        if table is None and fields and len(self._tables) < _MOST_TABLES:
            table = self._tables[key] = Objects(
                key, found.name, found.scope, found.code, loops, kind
            )
        elif table is None or (len(table.rows) > _FEW and table.columns):
            return
        assert isinstance(table, Objects)
        table.add(fields)
