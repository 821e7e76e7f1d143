"""Load a user's solver file afresh. This runs in the worker only."""

import dataclasses
import sys
import time
import types
from collections import defaultdict
from functools import lru_cache
from pathlib import Path

from carom.errors import CaromError, unknown
from carom.files import disk
from carom.plugin.deadline import timer
from carom.plugin.own_modules import Globals, OwnModules
from carom.run.solver_call import NotLoaded, to_solver_error
from carom.solvers import Solver, find_solver

_MODULE = "carom_user_solver"
_SLOW_LOAD, _SLOW_IN_ALL = 0.01, 0.5
"""Seconds. A file whose every load is slow is kept, once its loads have cost this much in all."""


class _Loader:
    def __init__(self) -> None:
        self.own = OwnModules()
        self._slow_loads: dict[str, list[float]] = defaultdict(list)
        self._kept: tuple[types.ModuleType, Globals] | None = None

    def load(self, file: str) -> types.ModuleType:
        if self._kept:
            module, as_loaded = self._kept
            if module.__file__ == file and as_loaded.are_current:
                as_loaded.restore()
                return module
        self._kept, began = None, time.perf_counter()
        module = self._run(file)
        taken, slow = time.perf_counter() - began, self._slow_loads[file]
        slow[:] = [*slow, taken] if taken > _SLOW_LOAD else []
        # The first does not count: it also imports the libraries, which stay loaded.
        if sum(slow[1:]) > _SLOW_IN_ALL:
            self._kept = module, Globals([module, *self.own.imported().values()])
        return module

    def _run(self, file: str) -> types.ModuleType:
        package = self.own.begin(Path(file))
        module = sys.modules[_MODULE] = types.ModuleType(_MODULE)
        module.__file__, module.__package__ = file, package
        try:
            with timer.loading():
                exec(_compiled(read_source(file), file), vars(module))
        except (Exception, SystemExit) as failure:
            found = to_solver_error(failure, file)
            raise NotLoaded(found.cause, found.file, found.line) from None
        return module


_loader = lru_cache(_Loader)


def list_own_files() -> list[str]:
    """List the user's own modules that have been imported since the last load."""
    files = (vars(module).get("__file__") for module in _loader().own.imported().values())
    return sorted(filter(None, files))


def read_source(file: str) -> str:
    return disk.decode(Path(file).read_bytes())


@lru_cache(maxsize=8)
def _compiled(source: str, file: str) -> types.CodeType:
    return compile(source, file, "exec", dont_inherit=True)


def load_solver(file: str, function: str) -> Solver:
    module = _loader().load(file)
    step = vars(module).get(function)
    if not callable(step):
        names = [
            n for n, value in vars(module).items() if getattr(value, "__module__", "") == _MODULE
        ]
        cause = (
            unknown("function", function, names) if names else f"it has no function {function!r}"
        )
        raise NotLoaded(cause, file)
    try:
        return dataclasses.replace(find_solver(step), file=file)
    except CaromError as error:
        line = getattr(getattr(step, "__code__", None), "co_firstlineno", None)
        raise NotLoaded(str(error).removeprefix("solver: "), file, line) from None
