"""A user's own solver file. Nothing loads one but `solver_file` and `pick_solver`."""

from carom.plugin.file_solver import FILE_SPEC, FileSolver, RemoteRun, solver_file
from carom.solvers import Solver, find_solver

__all__ = ["FileSolver", "Picked", "RemoteRun", "pick_solver", "solver_file"]

Picked = Solver | FileSolver


def pick_solver(spec: str) -> Picked:
    """What `--solver` takes: a built-in name, FILE.py or FILE.py:NAME."""
    return solver_file(spec) if FILE_SPEC.fullmatch(spec) else find_solver(spec)
