"""Change a library as soon as the game has imported it."""

from __future__ import annotations

import contextlib
import os
import sys
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import ModuleType
from typing import Any, Callable, Iterator

from .overlay import read_source
from .own_code import is_own


class _AfterImport:
    def __init__(self, adapters: dict[str, Callable[[Any], object]]) -> None:
        self._adapters = adapters

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name not in self._adapters:
            return None
        later = sys.meta_path[sys.meta_path.index(self) + 1 :]  # one may be of this class too
        others = (f for f in later if hasattr(f, "find_spec"))
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)
        if spec is None or spec.loader is None or (spec.has_location and is_own(spec.origin or "")):
            return spec
        found, loader, adapt = spec, spec.loader, self._adapters.pop(name)

        class Loader:
            create_module = staticmethod(loader.create_module)

            @staticmethod
            def exec_module(module: ModuleType) -> None:
                found.loader = module.__loader__ = loader
                loader.exec_module(module)
                adapt(module)

        spec.loader = Loader()  # type: ignore[assignment]
        return spec


class Namesakes:
    """The game may have a module with the name of one that the agent uses, such as `numbers`."""

    def __init__(self, folder: str, at_start: set[str]) -> None:
        """Those that Python has `at_start` are hidden from an unwatched game's too."""
        entries = []
        with contextlib.suppress(OSError):
            entries = os.listdir(folder)
        self._names = {name[:-3] for name in entries if name.endswith(".py")}
        self._names |= {
            n for n in entries if os.path.isfile(os.path.join(folder, n, "__init__.py"))
        }
        self._names -= {*at_start, *sys.builtin_module_names}
        self._path = sys.path[:]
        self._agents: dict[str, ModuleType] = {}

    def make_way(self) -> None:
        self._agents = self._take_out()

    @contextlib.contextmanager
    def aside(self) -> Iterator[None]:
        """For the agent's own imports, once the game runs."""
        games, path, may_not_write = self._take_out(), sys.path, sys.dont_write_bytecode
        sys.modules.update(self._agents)
        sys.path, sys.dont_write_bytecode = self._path, bool(sys.flags.dont_write_bytecode)
        try:
            yield
        finally:
            self.make_way()
            sys.modules.update(games)
            sys.path, sys.dont_write_bytecode = path, may_not_write

    def _take_out(self) -> dict[str, ModuleType]:
        names = [name for name in list(sys.modules) if name.partition(".")[0] in self._names]
        return {name: sys.modules.pop(name) for name in names}


def after_import(adapters: dict[str, Callable[[Any], object]]) -> None:
    for name in [name for name in adapters if name in sys.modules]:
        adapters.pop(name)(sys.modules[name])
    sys.meta_path.insert(0, _AfterImport(adapters))


def compile_own_modules_afresh() -> None:
    """Python would take its cached code after an edit of the same size in the same second."""
    cached = SourceFileLoader.get_code

    def get_code(loader: SourceFileLoader, name: str) -> Any:
        path = loader.get_filename(name)
        if is_own(path):
            return loader.source_to_code(read_source(path), path)
        return cached(loader, name)

    SourceFileLoader.get_code = get_code  # type: ignore[method-assign,assignment]
