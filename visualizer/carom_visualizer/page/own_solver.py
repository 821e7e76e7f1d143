"""Decide whether a page can run the author's solver file, and pack it if so."""

import sys

from carom import CaromError, FileSolver, Scene
from carom.plugin.packing import PackedSolver, pack_solver
from carom.wording import listed
from carom_visualizer.page.own_sources import own_sources

_IN_THE_RUNTIME = ("numpy", "msgspec")
_NOT_IN_A_BROWSER = ("curses", "tkinter", "turtle", "winreg", "winsound")
"""Pyodide leaves these out of the standard library."""


def pack_for_a_page(solver: FileSolver, scene: Scene, frames: int) -> PackedSolver:
    """Raise `CaromError`, with the end of a sentence "…, since", if a page cannot run it."""
    packed, libraries = pack_solver(solver, scene, frames)
    if missing := [name for name in libraries if not _is_in_a_page(name)]:
        outermost = [name for name in missing if name.rpartition(".")[0] not in missing]
        raise CaromError(f"it imports {listed(outermost)}, which a page does not have")
    return packed


def _is_in_a_page(module: str) -> bool:
    package, path = module.partition(".")[0], module.replace(".", "/")
    if package in sys.stdlib_module_names:
        return package not in _NOT_IN_A_BROWSER
    files = f"{path}.py", f"{path}/__init__.py"
    return package in _IN_THE_RUNTIME or any(file in own_sources() for file in files)
