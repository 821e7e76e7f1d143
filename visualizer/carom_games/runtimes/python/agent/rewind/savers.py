"""Save and restore single objects whose state is kept in C."""

from __future__ import annotations

from array import array
from collections import OrderedDict, deque
from functools import partial
from io import BytesIO, StringIO
from operator import length_hint
from random import Random
from types import CellType, FrameType, TracebackType
from typing import Any, Callable

Undo = Callable[[], object]
_TRUSTED = """builtins _abc _contextvars _io _socket _sre _struct _thread collections datetime
decimal _collections functools numpy operator os posix re sqlite3 time types typing
weakref _weakref"""


class CannotRewind(Exception):
    """The message completes "The game cannot be rewound, because …"."""


class LeftLoop(CannotRewind):
    pass


class Rules:
    """What is known of types that are written in C. `Rewinder` explains the fields."""

    def __init__(self) -> None:
        self.savers: dict[type, Callable[[Any], Undo | None]] = {
            OrderedDict: partial(_save_items, OrderedDict, OrderedDict.items, OrderedDict.update),
            deque: partial(_save_items, deque, deque.__iter__, deque.extend),
            set: _save_set,
            bytearray: _save_slice,
            array: _save_slice,
            BytesIO: _save_text,
            StringIO: _save_text,
            CellType: _save_cell,
            Random.__mro__[1]: _save_random,
        }
        self.skipped: list[type] = [FrameType, TracebackType]
        self.trusted = set(_TRUSTED.split())


def _save_items(kind: Any, read: Any, fill: Any, value: Any) -> Undo:
    items = list(read(value))
    return lambda: (kind.clear(value), fill(value, items))


def _save_set(value: set[Any]) -> Undo:
    """An unchanged set is left alone, since filling it again may change its order."""
    saved = set.copy(value)
    return lambda: set.__eq__(value, saved) or (set.clear(value), set.update(value, saved))


def _save_slice(value: Any) -> Undo:
    return partial(value.__setitem__, slice(None), value[:])


def _save_text(file: Any) -> Undo | None:
    if file.closed:
        return None
    text, place = file.getvalue(), file.tell()

    def undo() -> None:
        if file.getvalue() != text:
            file.seek(0), file.truncate(), file.write(text)
        file.seek(place)

    return undo


def _save_cell(cell: CellType) -> Undo | None:
    try:
        return partial(setattr, cell, "cell_contents", cell.cell_contents)
    except ValueError:  # it is empty, and so is assigned before it is read
        return None


def _save_random(value: Random) -> Undo:
    base: Any = Random.__mro__[1]
    return partial(base.setstate, value, base.getstate(value))


def save_numpy(value: Any) -> Undo | None:
    """Save an array or a source of random numbers. numpy's other objects do not change."""
    if hasattr(value, "set_state"):
        return partial(value.set_state, value.get_state(legacy=False))
    if hasattr(value, "random_raw"):
        return partial(setattr, value, "state", value.state)
    if hasattr(value, "bit_generator"):
        return save_numpy(value.bit_generator)
    if hasattr(type(value), "__array_finalize__") and value.flags.writeable:
        return partial(value.__setitem__, ..., value.copy())
    return None


def refuse_change(read: Callable[[], object], reason: str) -> Undo:
    """Watch state that cannot be put back. A rewind holds only while it is unchanged."""
    saved = read()

    def undo() -> None:
        if read() != saved:
            raise CannotRewind(reason)

    return undo


def watch_iterator(iterator: Any, is_games: bool) -> Undo | None:
    count_left = partial(length_hint, iterator, -1)
    refusal = f"it uses a {type(iterator).__name__} object"
    if count_left() >= 0:
        return refuse_change(count_left, refusal)
    if is_games:
        raise CannotRewind(refusal)
    return None
