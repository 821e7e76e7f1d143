"""The game's variables: its modules' globals, and the locals of the functions that are running."""

from __future__ import annotations

import builtins
import re
import sys
from types import FrameType
from typing import Any, Iterable

from ..own_code import is_own_module, own_frames, store_locals
from .tables import Table
from .walk import Walk

_WALK_EVERY = 60
_FIRST_FRAMES = (0, 1, 3, 10, 30)
_VISITS_IN_A_FRAME, _VISITS_WITH_NO_NEWS = 12, 3
"""By hand, a walk is spread over frames, so that none of them is late."""
_CONSTANTS_EVERY = 16
_CONSTANT = re.compile(r"[:.][A-Z_][A-Z_\d]+(\[.*\])?$")
HINT_FUNCTIONS = (
    *("abs", "float", "int", "len", "list", "max", "min", "round", "sum", "tuple"),
    *("enumerate", "range", "zip"),
)


class Variables:
    def __init__(self, game: str, hints: dict[str, str], is_hurried: bool) -> None:
        self.tables: dict[str, Table] = {}
        self.scopes: dict[str, Any] = {}
        self.roots: dict[str, Any] = {}
        """Objects that only a library holds, such as the owner of a callback."""
        self.modules: dict[str, dict[str, Any]] = {}
        self.files = {"__main__": game}
        """By module. `import pgzrun` replaces the main one's `__file__`."""
        self.hints = hints
        self.hint_errors: dict[str, str] = {}
        self._hints = {role: compile(text, "<hint>", "eval") for role, text in hints.items()}
        self._frames: dict[str, FrameType] = {}
        self._walk, self._is_hurried = Walk(self.tables), is_hurried
        self._known_scopes: set[str] = set()
        self._module_count, self._furthest = 0, -1
        self._frame = self._tables_at_last_walk = self._tables_at_this_walk = 0
        self._lively: list[Table] = []
        self._constants: list[Table] = []
        self.has_changed: set[str] = set()

    def look(self, frame: int) -> None:
        """Find the scopes as they are now, and from time to time what is new in them."""
        self._frame = frame
        if len(sys.modules) != self._module_count:
            self._module_count = len(sys.modules)
            own = {n: vars(m) for n, m in list(sys.modules.items()) if is_own_module(m)}
            self.modules = {"__main__": own.pop("__main__", {}), **own}
            self.files.update({name: module["__file__"] for name, module in own.items()})
        # Of two calls of one function, as when a game restarts itself, the inner one counts.
        self._frames = {
            f"{running.f_code.co_name}()": running
            for running in reversed(own_frames(sys._getframe(2)))
        }
        self._frames.pop("<module>()", None)
        self.refresh()
        if frame > self._furthest:  # after a rewind, these frames have been searched
            self._furthest = frame
            self._search(frame)

    def _search(self, frame: int) -> None:
        is_new = not self._known_scopes.issuperset(self.scopes)
        if is_new or (self._walk.is_done and (frame in _FIRST_FRAMES or not frame % _WALK_EVERY)):
            self._known_scopes.update(self.scopes)
            self._tables_at_last_walk = self._tables_at_this_walk
            self._tables_at_this_walk = len(self.tables)
            self._walk.begin(self.scopes, self.files)
        if not self._walk.is_done:
            is_spread = self._is_hurried and not is_new and frame not in _FIRST_FRAMES
            has_news = len(self.tables) > self._tables_at_last_walk
            visits = _VISITS_IN_A_FRAME if has_news else _VISITS_WITH_NO_NEWS
            self._walk.go_on(*[visits] * is_spread)

    def refresh(self) -> None:
        scopes = dict(self.modules)
        for name, running in self._frames.items():
            scopes[name] = running.f_locals
        scopes["callbacks"] = self.roots
        self.scopes = scopes
        if self._hints:
            scopes["hints"] = self._evaluate_hints()

    def _evaluate_hints(self) -> dict[str, Any]:
        names = {"self": next(iter(self.roots.values()))} if self.roots else {}
        for scope in ("callbacks", *reversed(list(self.modules)), *self._frames):
            names.update(self.scopes[scope])
        names.update({name: getattr(builtins, name) for name in HINT_FUNCTIONS})
        names["Rect"] = _rect
        values = {}
        for role, code in self._hints.items():
            try:
                values[role] = eval(code, names)
                self.hint_errors[role] = ""
            except Exception as error:
                self.hint_errors.setdefault(role, f"{type(error).__name__}: {error}")
        return values

    def due(self, wanted: list[str] | None) -> list[Table]:
        """List the tables to read in this frame: those that are wanted, or else all."""
        tables = self._due() if wanted is None else map(self.tables.get, wanted)
        return [table for table in tables if table and not table.is_dropped]

    def _due(self) -> Iterable[Table]:
        """By hand, what looks like a constant is read in few frames, until it first changes."""
        if not self._is_hurried:
            return self.tables.values()
        count = len(self._lively) + len(self._constants)
        if count == len(self.tables) and self._frame % _CONSTANTS_EVERY:
            return self._lively
        for table in list(self.tables.values())[count:]:
            (self._constants if _looks_constant(table) else self._lively).append(table)
        self._lively += [table for table in self._constants if table.key in self.has_changed]
        self._constants = [t for t in self._constants if t.key not in self.has_changed]
        return self.tables.values()

    def read(self, place: dict[str, Any]) -> float:
        """Give one number as it was last reported, or NaN."""
        try:
            own = self.tables[place["table"]]
            return float(own.rows[place["row"]][own.columns.index(place["column"])])
        except (LookupError, ValueError, TypeError):
            return float("nan")

    def write(self, table: str, row: int, column: str, value: float) -> None:
        """Set one number. One that the game lacks is left out; Carom sees that in the frames."""
        running = self._frames.get(table.partition(":")[0])
        if running:  # Python 3.11 stores the locals only once for each time that they are read
            self.scopes[table.partition(":")[0]] = running.f_locals
        try:
            own = self.tables[table]
            own.update(self.scopes)
            old = own.rows[row][own.columns.index(column)]
            if old == value:
                return
            keeps_type = type(old) in (int, bool) and value == type(old)(value)
            own.write(self.scopes, row, column, type(old)(value) if keeps_type else value)
        except Exception:
            return
        if running:
            store_locals(running)


def _looks_constant(table: Table) -> bool:
    """A picture, an enumeration, a sprite's list of its groups, or a tuple named in capitals."""
    if table.facts.get("holds") == "picture" and table.kind != "drawn":
        return not table.key.endswith(".image")
    is_enumeration = "._sort_order_" in table.columns or "._value_" in table.columns
    is_named_so = table.facts.get("class_name") == "tuple" and _CONSTANT.search(table.key)
    return bool(is_enumeration or is_named_so or "._Sprite__g[" in table.key)


def _rect(*numbers: Any) -> tuple[Any, ...]:
    """Rect(x, y, w, h) or Rect((x, y), (w, h)) in a hint, for any library."""
    return tuple(n for item in numbers for n in (item if hasattr(item, "__len__") else (item,)))
