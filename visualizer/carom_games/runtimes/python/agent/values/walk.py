"""Look through the game's variables for anything that holds numbers, and make a table of each."""

from __future__ import annotations

import ast
import linecache
import sys
from collections import deque
from functools import lru_cache
from typing import Any, NamedTuple

from .fields import (
    is_grid,
    is_group,
    is_number,
    is_object,
    is_record,
    is_rect,
    is_view,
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
_LISTS = (list, tuple, set, frozenset, deque)
_LIBRARY_CONSTANTS = ("pygame.locals", "tkinter.constants", "pyglet.gl", "arcade.key", "math")
_PLACES = (".x", ".cx", "['x']", "pos[0]", "position[0]", "center[0]")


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
    if is_group(value) or (isinstance(value, _LISTS) and not is_record(value)):
        return "", list(value)[:_MOST_MEMBERS]
    return (".ravel().tolist()", value.ravel().tolist()) if is_grid(value) else None


def _is_colour(found: _Found) -> bool:
    """A module may have hundreds, which would leave no room for the game's other tables."""
    owner = found.scope if isinstance(found.value, tuple) and not found.depth else ""
    return "colo" in (owner + found.name.rpartition(".")[2]).lower()


@lru_cache(maxsize=None)
def _loop_names(file: str) -> dict[str, set[str]]:
    """By function, the names that only a `for` binds. Those of the module are under ""."""
    try:
        scopes: list[tuple[str, ast.AST]] = [("", ast.parse("".join(linecache.getlines(file))))]
    except (SyntaxError, ValueError, RecursionError):
        return {}
    found: dict[str, set[str]] = {}
    for scope, root in scopes:
        nodes, looped, others = list(ast.iter_child_nodes(root)), set(), set()
        for node in nodes:
            children = list(ast.iter_child_nodes(node))
            if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
                scopes.append((f"{node.name}()", node))
                continue
            if isinstance(node, (ast.For, ast.comprehension)):
                children.remove(node.target)
                names = {n.id for n in ast.walk(node.target) if isinstance(n, ast.Name)}
                looped |= names if isinstance(node, ast.For) else set()
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                others.add(node.id)
            nodes += children
        found.setdefault(scope, set()).update(looped - others)
    return found


def _looped_in(scope: str, files: dict[str, str]) -> set[str]:
    if scope in files:
        return _loop_names(files[scope]).get("", set())
    return {name for file in files.values() for name in _loop_names(file).get(scope, ())}


class Walk:
    """Breadth first, so that an object is known by its shortest name."""

    def __init__(self, tables: dict[str, Table]) -> None:
        self._tables = tables
        self._queue: deque[_Found] = deque()
        self._looped: list[_Found] = []
        """A loop's variable is one thing now and another later, so any other name is better."""
        self._listed: set[int] = set()
        self._seen: set[int] = set()
        self._kept: list[Any] = []

    @property
    def is_done(self) -> bool:
        return not (self._queue or self._looped)

    def begin(self, scopes: dict[str, Any], files: dict[str, str]) -> None:
        self._seen.clear()
        self._listed.clear()
        self._kept.clear()  # an id is unique only while its object lives
        constants = [vars(sys.modules[m]) for m in _LIBRARY_CONSTANTS if m in sys.modules]
        for scope, variables in scopes.items():
            looped = _looped_in(scope, files)
            for name, value in list(variables.items()):
                if type(name) is not str or name.startswith("__"):
                    continue
                if not is_number(value):
                    if not callable(value) or is_object(value):
                        found = _Found(scope, name, f"S[{name!r}]", value, 0)
                        # A game restarts with a new view, which only the adapter's root follows.
                        is_passing = name in looped or (is_view(value) and scope != "callbacks")
                        (self._looped if is_passing else self._queue).append(found)
                elif name not in looped and not any(
                    name in library and library[name] == value for library in constants
                ):
                    table = self._tables.setdefault(f"{scope}:", Names(scope))
                    assert isinstance(table, Names)
                    table.add(name)

    def go_on(self, most: int = 100_000) -> None:
        for _ in range(most):
            if not self._queue:
                self._queue.extend(f for f in self._looped if id(f.value) not in self._listed)
                self._looped.clear()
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
        elif not _is_colour(found):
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
            self._listed.update(map(id, items))
            loops += (inner[0][0],)  # type: ignore[index]
            items = [item for row in filter(None, map(_items, items)) for item in row[1]]
        self._kept.append(items)
        samples = {type(item): item for item in reversed(items)}
        for kind, sample in samples.items():
            fields = member_fields(sample)
            self._add(found, loops, kind, fields)
            is_placed = any(column.endswith(_PLACES) for f in fields for column in f.columns)
            is_placed |= is_rect(sample) or shape_number(sample) is not None
            if is_placed:
                self._listed.update(id(item) for item in items if type(item) is kind)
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
