"""Keep the game's snapshots, and what the adapters have said about their libraries' state."""

from __future__ import annotations

import builtins
import random
import sys
from functools import partial
from typing import Any, Callable

from ..own_code import is_own_module
from .savers import CannotRewind, Rules, Undo
from .snapshot import Snapshot
from .stack import Stack


class Rewinder:
    def __init__(self) -> None:
        self._rules = Rules()
        self._roots: list[Any] = [random._inst]
        self._parts: list[Callable[[], Undo]] = [_save_modules, _save_numpy_seed]
        self._builtins = set(vars(builtins))
        self._saved: dict[int, tuple[Stack, Snapshot, list[Undo]]] = {}

    def keep(self, *roots: Any) -> None:
        """Rewind these too, and all that they hold. For a module, give its `vars`."""
        self._roots += roots

    def add_parts(self, *savers: Callable[[], Undo]) -> None:
        """Call each at a snapshot, and what it returns at a rewind.

        Either may raise `CannotRewind`. The parts are put back before the game's objects are.
        """
        self._parts += savers

    def add_type(self, kind: type, save: Callable[[Any], Undo | None]) -> None:
        """Say how to save an object of a type that is written in C, or of a subclass of it."""
        self._rules.savers[kind] = save

    def skip(self, *kinds: type) -> None:
        """Leave the objects of these classes as they are, with all that only they hold."""
        self._rules.skipped += kinds

    def trust(self, *packages: str) -> None:
        """Say that play depends on no state in these packages' other C types, such as fonts."""
        self._rules.trusted.update(packages)

    def take_snapshot(self, number: int, is_loose: bool = False) -> None:
        self._saved.pop(number, None)
        stack = Stack(sys._getframe(2), is_loose)
        snapshot = Snapshot(self._rules, is_loose)
        own = [module for module in list(sys.modules.values()) if is_own_module(module)]
        added = {n: v for n, v in vars(builtins).items() if n not in self._builtins}
        snapshot.add([*own, *added.values(), *stack.values(of_game=True)], is_games=True)
        snapshot.add([*self._roots, *stack.values(of_game=False)], is_games=False)
        parts: list[Undo] = [partial(self._restore_builtins, added)]
        parts += [save() for save in self._parts]
        self._saved[number] = stack, snapshot, parts

    def rewind(self, number: int) -> None:
        """Go back. After `CannotRewind` the game may be half rewound, and is of no more use."""
        stack, snapshot, parts = self._saved[number]
        stack.restore(sys._getframe(2))
        try:
            for undo in parts:
                undo()
            snapshot.restore()
        except CannotRewind:
            raise
        except Exception as error:  # such as an array that was resized
            raise CannotRewind(f"an object cannot be put back: {error}") from None

    def _restore_builtins(self, added: dict[str, Any]) -> None:
        """Some games share a variable between their modules by putting it there."""
        names = vars(builtins)
        names.update(added)
        if len(names) > len(self._builtins) + len(added):
            for name in names.keys() - self._builtins - added.keys():
                del names[name]


def _save_modules() -> Undo:
    """A module of the game's that is imported later must run again after a rewind."""
    names = set(sys.modules)

    def undo() -> None:
        if len(sys.modules) != len(names):
            for name in sys.modules.keys() - names:
                if is_own_module(sys.modules[name]):
                    del sys.modules[name]
                else:
                    names.add(name)

    return undo


def _save_numpy_seed() -> Undo:
    numpy: Any = sys.modules.get("numpy.random")
    if numpy is None:
        return _refuse_if_imported
    state = numpy.get_state()
    return lambda: numpy.set_state(state)


def _refuse_if_imported() -> None:
    if "numpy.random" in sys.modules:
        raise CannotRewind("it has begun to use numpy's random numbers")
