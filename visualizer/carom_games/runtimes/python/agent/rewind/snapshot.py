"""Copy every object that can be reached from some roots, and write the copies back."""

from __future__ import annotations

import builtins
import contextlib
import gc
import sys
from collections import deque
from functools import partial
from itertools import repeat
from types import (
    CodeType,
    FrameType,
    FunctionType,
    GeneratorType,
    MemberDescriptorType,
    ModuleType,
)
from typing import Any, Callable, Iterable

from ..own_code import is_own_class, is_own_module, store_locals
from .iterators import PlainIterator
from .savers import CannotRewind, Rules, Undo, save_numpy, watch_iterator

SKIPPED_PACKAGES = frozenset(("asyncio", "_asyncio", "concurrent", "logging", "threading"))
_FLAGS = ("Event", "Queue", "Semaphore")
"""Of those packages' objects, a game may keep its own state in these."""
_HOLDERS = ("builtins", "collections", "functools", "types")
"""What the game puts in these packages' objects is still the game's."""
_ATOMS = frozenset((int, float, bool, str, bytes, complex, type(None), range, CodeType))
_ABSENT = object()
_HEAP_TYPE = 1 << 9
_exhaust: Callable[[Iterable[Any]], None] = deque(maxlen=0).extend
_POINTER = tuple.__itemsize__


class Snapshot:
    def __init__(self, rules: Rules, is_loose: bool) -> None:
        self._is_loose = is_loose
        self._rules, self._skipped = rules, tuple(rules.skipped)
        self._seen: dict[int, Any] = {id(one): one for one in (sys.modules, vars(builtins))}
        # Dicts and lists are most of a game, so they have loops of their own.
        self._dicts: list[Any] = []
        self._dict_copies: list[dict[Any, Any]] = []
        self._dict_keys: list[list[Any]] = []
        self._empty_dicts: list[dict[Any, Any]] = []
        self._lists: list[Any] = []
        self._list_copies: list[Any] = []
        self._others: list[Undo] = []
        self._layouts: dict[type, tuple[type, list[Any]]] = {}

    def add(self, roots: Iterable[Any], is_games: bool) -> None:
        """Save the roots and all that they hold.

        An object with state that cannot be saved is refused if the game holds it. One inside a
        library's object is left to Carom's check of the rewind.
        """
        waiting = deque((root, is_games) for root in roots)
        while waiting:
            value, is_games = waiting.popleft()
            kind = type(value)
            if kind in _ATOMS or id(value) in self._seen:
                continue
            self._seen[id(value)] = value
            is_flag = is_games and kind.__name__.endswith(_FLAGS)
            if issubclass(kind, self._skipped) or (
                _package(kind) in SKIPPED_PACKAGES and not is_flag
            ):
                continue
            is_holder = _package(kind) in _HOLDERS or issubclass(kind, PlainIterator)
            is_inside_games = is_own_class(kind) or (is_games and is_holder)
            is_strict = is_games and not self._is_loose
            inner = [(part, is_inside_games) for part in self._save(value, kind, is_strict)]
            # What the game holds comes first, since a library's object may hold it too.
            (waiting.extendleft if is_inside_games else waiting.extend)(inner)

    def restore(self) -> None:
        for undo in self._others:
            undo()
        for unfilled in filter(None, self._empty_dicts):
            unfilled.clear()
        # `map` keeps these loops in C.
        _exhaust(map(dict.update, self._dicts, self._dict_copies))
        keys = list(map(list, map(dict.keys, self._dicts)))
        if keys != self._dict_keys:  # their order counts too, as in a group of sprites
            for target, saved, now in zip(self._dicts, self._dict_copies, keys):
                if now != list(saved):
                    dict.clear(target)
                    dict.update(target, saved)
        _exhaust(map(list.__setitem__, self._lists, repeat(slice(None)), self._list_copies))

    def _save(self, value: Any, kind: type, is_games: bool) -> list[Any]:
        """Save one object, and list those that it holds."""
        if kind is ModuleType:
            return [vars(value)] if is_own_module(value) else []
        if issubclass(kind, type):
            return self._save_class(value) if is_own_class(value) else _shared_by(value)
        if kind is FunctionType:
            closure = value.__closure__ or ()
            return [*closure, value.__defaults__, value.__kwdefaults__, value.__dict__]
        if kind is GeneratorType:
            return self._save_generator(value)
        base, slots = self._layouts.get(kind) or self._layouts.setdefault(kind, _layout(kind))
        inner = self._save_base(value, base, is_games)
        for slot in slots:
            inner.append(saved := _read_slot(slot, value))
            self._others.append(partial(_write_slot, slot, value, saved))
        inner.append(kind)
        if kind.__dictoffset__:
            with contextlib.suppress(AttributeError):
                inner.append(object.__getattribute__(value, "__dict__"))
        return inner

    def _save_base(self, value: Any, base: type, is_games: bool) -> list[Any]:
        """Save the part of an object that is written in C."""
        if base is object:
            return []
        save = next(filter(None, map(self._rules.savers.get, base.__mro__)), None)
        undo = None
        if save:
            undo = save(value)
        elif type(value) is dict and not value:
            self._empty_dicts.append(value)
        elif issubclass(base, dict):
            self._dicts.append(value)
            self._dict_copies.append(saved := dict(dict.items(value)))
            self._dict_keys.append(list(saved))
            return [*saved, *(v for k, v in saved.items() if not _is_pythons_own(k))]
        elif base is list:
            self._lists.append(value)
            self._list_copies.append(list.copy(value))
        elif _package(base) == "numpy":
            undo = save_numpy(value)
            if getattr(value, "dtype", None) == "O" and hasattr(value, "flat"):
                self._others += filter(None, [undo])
                return list(value.flat)
        elif hasattr(base, "__next__") and not hasattr(base, "name"):  # and so is no file
            undo = watch_iterator(value, is_games)
        elif is_games and _package(base) not in self._rules.trusted:
            raise CannotRewind(f"it holds a {base.__name__}, whose state cannot be saved")
        self._others += filter(None, [undo])
        return gc.get_referents(value)

    def _save_class(self, kind: type) -> list[Any]:
        saved = {name: value for name, value in vars(kind).items() if not _is_pythons_own(name)}
        self._others.append(partial(_restore_class, kind, saved, set(vars(kind))))
        methods = (value for value in vars(kind).values() if type(value) is FunctionType)
        return [*saved.values(), *methods, *kind.__bases__]

    def _save_generator(self, generator: Any) -> list[Any]:
        frame = generator.gi_frame
        if frame is None or generator.gi_running:  # it has ended, or is on the stack
            return []
        place, variables = frame.f_lasti, dict(frame.f_locals)

        def undo() -> None:
            if generator.gi_frame is None or frame.f_lasti != place:
                if not self._is_loose:
                    raise CannotRewind(f"the generator {generator.__name__} has gone on")
            else:
                restore_locals(frame, variables)

        self._others.append(undo)
        of_loops = (one for one in gc.get_referents(generator, frame) if hasattr(one, "__next__"))
        return [*variables.values(), *of_loops]


def restore_locals(frame: FrameType, saved: dict[str, Any]) -> None:
    variables = frame.f_locals
    if type(variables) is dict:  # from Python 3.13 on, a local cannot be unbound
        variables.clear()
    variables.update(saved)
    store_locals(frame, deletes=True)


def _shared_by(kind: type) -> list[Any]:
    """List the containers of a library's class. Pygame Zero keeps the keys that are down in one."""
    named = (item for base in kind.__mro__ for item in vars(base).items())
    return [one for name, one in named if type(one) in (list, set) and not _is_pythons_own(name)]


def _is_pythons_own(name: object) -> bool:
    return type(name) is str and name.startswith("__") and name.endswith("__")


def _package(kind: type) -> str:
    return str(kind.__module__).partition(".")[0]


def _layout(kind: type) -> tuple[type, list[Any]]:
    """Find the nearest base class that has state of its own in C, and the slots added to that."""
    slots: list[Any] = []
    while kind.__base__ and kind.__flags__ & _HEAP_TYPE:
        own = vars(kind)
        members = [one for one in own.values() if type(one) is MemberDescriptorType]
        members = members if "__slots__" in own else []
        room = len(members) + ("__dict__" in own) + ("__weakref__" in own)
        if kind.__basicsize__ - kind.__base__.__basicsize__ > room * _POINTER:
            break
        slots += members
        kind = kind.__base__
    return kind, slots


def _read_slot(slot: Any, owner: Any) -> Any:
    try:
        return slot.__get__(owner)
    except AttributeError:
        return _ABSENT


def _write_slot(slot: Any, owner: Any, value: Any) -> None:
    if value is not _ABSENT:
        slot.__set__(owner, value)
    elif _read_slot(slot, owner) is not _ABSENT:
        slot.__delete__(owner)


def _restore_class(kind: type, saved: dict[str, Any], names: set[str]) -> None:
    own = vars(kind)
    for name in own.keys() - names:
        type.__delattr__(kind, name)
    for name, value in saved.items():
        if own.get(name, _ABSENT) is not value:
            type.__setattr__(kind, name, value)
