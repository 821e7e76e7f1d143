"""Change a library as soon as the game has imported it."""

from __future__ import annotations

import sys
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import ModuleType
from typing import Any, Callable

from .own_code import is_own


class _AfterImport:
    def __init__(self, adapters: dict[str, Callable[[Any], object]]) -> None:
        self._adapters = adapters

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name not in self._adapters:
            return None
        others = (f for f in sys.meta_path if f is not self and hasattr(f, "find_spec"))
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
            return loader.source_to_code(loader.get_data(path), path)
        return cached(loader, name)

    SourceFileLoader.get_code = get_code  # type: ignore[method-assign,assignment]
