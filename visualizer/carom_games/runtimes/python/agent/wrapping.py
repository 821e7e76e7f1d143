"""Stand-ins for the functions that the agent replaces."""

from __future__ import annotations

import ctypes
import gc
import sys
from functools import update_wrapper
from typing import Any, Callable


class Builtin:
    """Like a built-in function, it does not become a method when a class holds it."""

    def __init__(self, call: Callable[..., Any], real: Callable[..., Any]) -> None:
        update_wrapper(self, real, updated=())
        self._call, self._real = call, real

    def __call__(self, *args: Any, **options: Any) -> Any:
        return self._call(*args, **options)

    def __repr__(self) -> str:
        return repr(self._real)


def as_method(call: Callable[..., Any]) -> Callable[..., Any]:
    """Make a bound method fit to be a method of another class. It gets that `self` first."""
    return lambda *args, **options: call(*args, **options)


def ignore(*args: Any, **options: Any) -> int:
    return 0


def replace_method(kind: type, name: str, method: Any) -> None:
    """Set an attribute of a class, even one that is written in C and refuses `setattr`."""
    if sys.implementation.name == "cpython":
        gc.get_referents(vars(kind))[0][name] = method
        ctypes.pythonapi.PyType_Modified(ctypes.py_object(kind))
