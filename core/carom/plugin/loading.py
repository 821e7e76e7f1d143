"""Load a user's solver file afresh. This runs in the worker only."""

import dataclasses
import sys
import types
from functools import lru_cache
from pathlib import Path

from carom.errors import CaromError, unknown
from carom.files import disk
from carom.run.solver_call import NotLoaded, SolverError
from carom.solvers import Solver, find_solver

_MODULE = "carom_user_solver"
_checked = set(sys.modules)
_neighbours: set[str] = set()


def read_source(file: str) -> str:
    data = Path(file).read_bytes()
    try:
        return disk.decode(data)
    except CaromError:
        return disk.tidy(data.decode("latin-1"))


@lru_cache(maxsize=8)
def _compiled(source: str, file: str) -> types.CodeType:
    return compile(source, file, "exec", dont_inherit=True)


def load_solver(file: str, function: str) -> Solver:
    folder = Path(file).parent
    _forget_neighbours(folder)
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
    module = sys.modules[_MODULE] = types.ModuleType(_MODULE)
    module.__file__ = file
    try:
        exec(_compiled(read_source(file), file), vars(module))
    except (Exception, SystemExit) as failure:
        found = SolverError.of(failure, file)
        raise NotLoaded(found.cause, found.file, found.line) from None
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


def _forget_neighbours(folder: Path) -> None:
    """The user's own modules may have changed too, or may keep state."""
    for name in sys.modules.keys() - _checked:
        _checked.add(name)
        path = Path(getattr(sys.modules[name], "__file__", None) or "")
        if (
            path.is_relative_to(folder)
            and "site-packages" not in path.parts
            and name.partition(".")[0] != "carom"
        ):
            _neighbours.add(name)
    for name in _neighbours:
        sys.modules.pop(name, None)
