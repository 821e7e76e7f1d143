"""Pack a solver's file with the modules that it imports, so that it can run somewhere else."""

import builtins
import contextlib
import os
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct

from carom.errors import CaromError
from carom.plugin.file_solver import FileSolver, make_job
from carom.plugin.loading import list_own_files, load_solver, read_source
from carom.plugin.own_modules import package_root
from carom.plugin.tasks import replay
from carom.run import SolverError, World
from carom.scene import Scene


class PackedSolver(Struct, frozen=True):
    """A solver as text. Its paths are relative, so they tell nothing of the author's machine."""

    files: dict[str, str]
    entry: str
    function: str = "step"

    def unpack(self, folder: Path, kind: type[FileSolver] = FileSolver) -> FileSolver:
        """Write the files into an empty folder, and give the solver that is there."""
        for name, text in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, "utf-8")
        return kind(str((folder / self.entry).resolve()), self.function)


class Packing(NamedTuple):
    solver: PackedSolver
    libraries: list[str]
    """The modules that it imports and that are not packed, by their full names."""


def pack_solver(solver: FileSolver, scene: Scene, frames: int) -> Packing:
    """Run the solver to see what it imports, and then check that the packed files are enough.

    Raises:
        CaromError: They are not. Its text ends a sentence that begins "…, since".
    """
    packed, libraries, error = _finish(solver, _pack, scene, frames)
    with tempfile.TemporaryDirectory() as folder:
        copy = packed.unpack(Path(folder, "solver"))
        copys_error = _finish(copy, _try_alone, scene, frames)
    if copys_error and copys_error != error:
        raise CaromError(f"it needs more than its Python files ({copys_error})")
    return Packing(packed, libraries)


def _finish(solver: FileSolver, task: Any, *arguments: Any) -> Any:
    job, items = make_job(solver, task, *arguments), list[Any]()
    while not job.done:
        items += filter(None, job.take())
    if job.error:
        raise CaromError(f"it did not finish ({job.error})")
    return items[-1] if items else ""


# These run in the worker.


def _play(file: str, function: str, scene: Scene, frames: int, errors: list[str]) -> Iterator[None]:
    try:
        yield from replay(World(scene, load_solver(file, function)), frames)
    except SolverError as error:  # an author may want to show just that
        errors.append(str(error))


def _pack(file: str, function: str, scene: Scene, frames: int) -> Iterator[Any]:
    errors: list[str] = []
    with _noting_imports() as imports:
        yield from _play(file, function, scene, frames, errors)
    paths = [Path(file), *map(Path, list_own_files())]
    texts = {path: read_source(str(path)) for path in paths}
    folder = package_root(paths[0])
    is_package = (folder / "__init__.py").is_file()
    for inner in (parent for parent in paths[0].parents if parent.is_relative_to(folder)):
        texts = {inner / "__init__.py": ""} | texts if is_package else texts
    folders = [folder.parent] * is_package + [path.parent for path in texts]
    base = Path(os.path.commonpath(folders))
    files = {path.relative_to(base).as_posix(): text for path, text in texts.items()}
    packed = PackedSolver(files, paths[0].relative_to(base).as_posix(), function)
    libraries = {name for by, name in imports if Path(by) in texts and not _is_among(name, texts)}
    yield packed, sorted(libraries), "".join(errors)


def _is_among(module: str, paths: Iterable[Path]) -> bool:
    file = getattr(sys.modules.get(module), "__file__", None)
    folders = () if file else getattr(sys.modules.get(module), "__path__", ())
    return any(str(path) == file or str(path.parent) in folders for path in paths)


def _try_alone(file: str, function: str, scene: Scene, frames: int) -> Iterator[str | None]:
    errors: list[str] = []
    with contextlib.chdir(Path(file).parent):  # so that a data file is missed, as it would be
        yield from _play(file, function, scene, frames, errors)
    yield from errors


@contextlib.contextmanager
def _noting_imports() -> Iterator[set[tuple[str, str]]]:
    """Give each absolute import that succeeds, after the file that made it."""
    imports, plain = set[tuple[str, str]](), builtins.__import__

    def noting(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        module = plain(name, globals, locals, fromlist, level)
        if not level and (file := (globals or {}).get("__file__")):
            inner = (f"{name}.{part}" for part in fromlist or ())
            imports.update((file, one) for one in (name, *inner) if one in sys.modules)
        return module

    builtins.__import__ = noting
    try:
        yield imports
    finally:
        builtins.__import__ = plain
