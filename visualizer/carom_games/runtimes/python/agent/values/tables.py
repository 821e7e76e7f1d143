"""The game's values, read in each frame: a row for each object, a column for each number."""

from __future__ import annotations

import re
from functools import lru_cache
from types import CodeType
from typing import Any, Callable, Iterable, Tuple

from .fields import NUMBERS, SHAPE, SHAPES, Field, shape_number

Row = Tuple[Any, ...]
_LARGEST, _NOT_FINITE = 1e15, 1e300
_LAST_STEP = re.compile(r"(.*)(\.\w+|\[[^\[]*\])$")


def finite(value: Any) -> float | None:
    """Convert a number to one that JSON can hold. Anything else becomes None."""
    try:
        number = None if isinstance(value, (str, bytes)) else float(value)
    except OverflowError:
        return _NOT_FINITE
    except Exception:  # anything that is not a number now
        return None
    if number is None or -_LARGEST < number < _LARGEST:
        return number
    return -_NOT_FINITE if number < 0 else _NOT_FINITE


@lru_cache(maxsize=None)
def _compiled(code: str, mode: str) -> CodeType:
    return compile(code, "<write>", mode)


class Table:
    def __init__(self, key: str, name: str, kind: str, **facts: Any) -> None:
        """`facts` are further fields of the protocol's `TableInfo`."""
        self.key, self.name, self.kind, self.facts = key, name, kind, facts
        self.columns: list[str] = []
        self.rows: list[Row] = []
        self.is_dropped = False
        """It holds a swarm, and is read no more."""
        self._raw: list[Row] = []

    def fetch(self, scopes: dict[str, Any]) -> list[Row]:
        raise NotImplementedError

    def update(self, scopes: dict[str, Any]) -> None:
        """Read it. `rows` stays the same object unless it has changed."""
        raw = self.fetch(scopes)
        try:
            if raw == self._raw:
                return
        except Exception:  # an array, where a number was
            pass
        self._raw = raw
        self.rows = [
            tuple([v if type(v) in NUMBERS and -1e15 < v < 1e15 else finite(v) for v in row])
            for row in raw
        ]

    def write(self, scopes: dict[str, Any], row: int, column: str, value: float) -> None:
        raise LookupError(column)


class Given(Table):
    """An adapter supplies its rows."""

    def __init__(
        self,
        key: str,
        name: str,
        kind: str,
        columns: Iterable[str],
        rows: Callable[[], Any],
        **facts: Any,
    ) -> None:
        super().__init__(key, name, kind, **facts)
        self.columns, self._give = list(columns), rows

    def fetch(self, scopes: dict[str, Any]) -> list[Row]:
        return self._give()  # type: ignore[no-any-return]


class Names(Table):
    def __init__(self, scope: str) -> None:
        super().__init__(f"{scope}:", "", "names")
        self.scope = scope

    def add(self, name: str) -> None:
        if name not in self.columns:
            self.columns.append(name)

    def fetch(self, scopes: dict[str, Any]) -> list[Row]:
        scope = scopes.get(self.scope)
        return [] if scope is None else [tuple(map(scope.get, self.columns))]

    def write(self, scopes: dict[str, Any], row: int, column: str, value: float) -> None:
        scopes[self.scope][column] = value


class Objects(Table):
    """One object; or with `loops`, the objects of one class in a list or in a list of lists."""

    def __init__(
        self, key: str, name: str, scope: str, code: str, loops: tuple[str, ...], kind: type
    ) -> None:
        """`code` is an expression of the scope S. A loop is what follows it, as ".values()"."""
        super().__init__(key, name, "many" if loops else "one", class_name=kind.__name__)
        self.facts["holds"] = _holds(kind.__name__)
        self.scope, self._code, self.loops, self.member_class = scope, code, loops, kind
        self._fields: list[Field] = []
        self._names = {"SHAPES": SHAPES, "K": kind}
        self._loop = f"for o in ({code},)"
        if loops:
            self._loop = "for o in " + code + " for o in o".join(loops) + " if type(o) is K"
        self._members = self._compile(f"lambda S: [o {self._loop}]")
        self._each: list[Callable[[Any], Row]] = []

    def _compile(self, code: str) -> Any:
        return eval(compile(code, "<table>", "eval"), self._names)

    def find(self, scopes: dict[str, Any]) -> Any:
        """Give the object or the list itself. It raises an error if that is gone."""
        return eval(_compiled(self._code, "eval"), {"S": scopes[self.scope]})

    def add(self, fields: list[Field]) -> None:
        """Columns are only added, so that earlier rows keep their meaning."""
        new = [field for field in fields if set(field.columns).isdisjoint(self.columns)]
        if new:
            self._fields += new
            self.columns += [column for field in new for column in field.columns]
            codes = [field.code.replace("{}", "o") + "," for field in self._fields]
            self._all = self._compile(f"lambda S: [({' '.join(codes)}) {self._loop}]")
            self._each = []
            self.facts["headings"] = [name for name in self.columns if "._orient[" in name]

    def fetch(self, scopes: dict[str, Any]) -> list[Row]:
        scope = scopes.get(self.scope)
        if scope is None:
            return []
        try:
            rows: list[Row] = self._all(scope)
            if not rows or len(rows[0]) == len(self.columns):
                return rows
        except Exception:  # it is gone, or lacks a field
            pass
        try:
            return [self._row(o) for o in self._members(scope) if o is not None]
        except Exception:
            return []

    def _row(self, member: Any) -> Row:
        if not self._each:
            codes = (field.code.replace("{}", "o") for field in self._fields)
            self._each = [self._compile(f"lambda o: ({code},)") for code in codes]
        row: Row = ()
        for field, read in zip(self._fields, self._each):
            try:
                values = read(member)
            except Exception:
                values = ()
            row += values if len(values) == len(field.columns) else (None,) * len(field.columns)
        return row

    def write(self, scopes: dict[str, Any], row: int, column: str, value: float) -> None:
        if column not in self.columns:
            raise LookupError(column)
        scope = scopes[self.scope]
        names = {"S": scope, "o": self._members(scope)[row]}
        _assign(("o" if self.kind == "many" else self._code) + column, value, names)


def _holds(class_name: str) -> str:
    return "rect" if "Rect" in class_name else "picture" if class_name == "Surface" else ""


def _assign(target: str, value: Any, names: dict[str, Any]) -> None:
    match = _LAST_STEP.match(target)
    if match is None:
        raise LookupError(target)
    code, step = match.groups()
    owner = eval(_compiled(code, "eval"), names)
    shape = shape_number(owner)
    if shape is not None and step in SHAPE[:2]:
        axis = SHAPE.index(step)
        by = value - SHAPES[shape].read(owner)[axis]
        moved = SHAPES[shape].move(owner, *((0, by) if axis else (by, 0)))
        if isinstance(owner, tuple):
            _assign(code, moved, names)
    elif isinstance(owner, complex):
        parts = (value, owner.imag) if step == ".real" else (owner.real, value)
        _assign(code, complex(*parts), names)
    elif isinstance(owner, tuple):  # it cannot be changed, so it is replaced
        items = list(owner)
        fields = getattr(owner, "_fields", ())
        items[fields.index(step[1:]) if fields else int(step[1:-1])] = value
        _assign(code, tuple.__new__(type(owner), items), names)
    elif getattr(getattr(owner, "__dataclass_params__", None), "frozen", False):
        object.__setattr__(owner, step[1:], value)
    else:
        exec(_compiled(f"{target} = value", "exec"), names, {"value": value})
