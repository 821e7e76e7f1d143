"""Put stand-ins in the place of Python's own functions and classes."""

from __future__ import annotations

import contextlib
import os
import sys
from abc import ABCMeta
from types import BuiltinFunctionType, ModuleType
from typing import Any

from ..own_code import AGENT
from ..wrapping import Builtin

_FEATURES = (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks)


class StandIn(Builtin):
    """A function of the guard. A snapshot does not look inside it."""


class _StandInClass(ABCMeta):
    """Counts objects of the real class as its own, since C code goes on making those."""

    def __instancecheck__(cls, instance: Any) -> bool:
        return type.__instancecheck__(real_class(cls), instance)


def subclass(real: type, **methods: Any) -> Any:
    """Make a class that passes for `real`, with other methods."""
    names = {"__module__": real.__module__, "__doc__": real.__doc__, "_real_class": real}
    return _StandInClass(real.__name__, (real,), {**names, **methods})


def real_class(kind: type) -> Any:
    """Give the class that a `subclass` passes for, or else this one."""
    return vars(kind).get("_real_class", kind)


def replace(module: Any, stand_ins: dict[str, Any]) -> dict[Any, Any]:
    """Replace those of the names that the module has. Map each old value to its stand-in."""
    replaced = {}
    for name, new in stand_ins.items():
        real = getattr(module, name, None)
        if real is not None:
            replaced[real] = new if isinstance(new, type) else StandIn(new, real)
            setattr(module, name, replaced[real])
            for functions in _FEATURES:
                if real in functions:
                    functions.add(replaced[real])
    return replaced


def replace_references(replaced: dict[Any, Any]) -> None:
    """Replace what loaded modules and their classes hold already, such as `tarfile`'s `open`."""

    def visit(holder: Any) -> None:
        for name, value in list(vars(holder).items()):
            real = value.__func__ if type(value) is staticmethod else value
            if type(real) in (BuiltinFunctionType, type) and real in replaced:
                with contextlib.suppress(TypeError):  # a class that is written in C
                    setattr(holder, name, replaced[real])
            elif type(holder) is ModuleType and type(value) in (type, ABCMeta):
                visit(value)

    for module in list(sys.modules.values()):
        if type(module) is ModuleType and not str(vars(module).get("__file__")).startswith(AGENT):
            visit(module)
