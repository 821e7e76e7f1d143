"""The user's own modules: where a solver's file imports them from, and how they start afresh."""

import contextlib
import os
import random
import sys
import sysconfig
import types
from pathlib import Path
from typing import Any

from carom.files import disk
from carom.run.solver_call import OWN_CODE

_ANY_FOLDER = "carom_user_package"
_LIBRARIES = (OWN_CODE, sysconfig.get_path("stdlib"))


def package_root(file: Path) -> Path:
    """The folder of the outermost package that holds this file; or else the file's own folder."""
    root = file.parent
    while root.parent != root and os.path.isfile(root.parent / "__init__.py"):
        root = root.parent
    return root


class OwnModules:
    """One for each worker, which may load the files of several projects in turn."""

    def __init__(self) -> None:
        self._base_path = list(sys.path)
        self._started_in: list[str] = []
        with contextlib.suppress(OSError):
            self._started_in = [os.getcwd()]
        self._looked_at = set(sys.modules)
        self._folders: list[str] = []
        self._names: set[str] = set()

    def begin(self, file: Path) -> str:
        """Forget those of the last load, and set the path. Gives the file's `__package__`."""
        for name in self.imported():
            sys.modules.pop(name, None)
        sys.modules.pop(_ANY_FOLDER, None)
        root = package_root(file)
        is_package = os.path.isfile(root / "__init__.py")
        first = [str(root.parent)] * is_package + [str(file.parent)]
        last = [str(root.parent), *self._started_in]
        sys.path[:] = dict.fromkeys([*first, *self._base_path, *last])
        self._folders, self._names = last, set()
        parts = file.parent.relative_to(root.parent).parts
        if is_package and root.name not in sys.modules and all(map(str.isidentifier, parts)):
            return ".".join(parts)
        # The folder's name cannot be imported, so relative imports go through another.
        stand_in = sys.modules[_ANY_FOLDER] = types.ModuleType(_ANY_FOLDER)
        stand_in.__path__ = [str(root)]
        return ".".join((_ANY_FOLDER, *parts[1:]))

    def imported(self) -> dict[str, types.ModuleType]:
        """Those that were imported since `begin`."""
        for name in sys.modules.keys() - self._looked_at:
            if self._is_own(sys.modules[name]):
                self._names.add(name)
            else:
                self._looked_at.add(name)
        return {name: sys.modules[name] for name in self._names if name in sys.modules}

    def _is_own(self, module: types.ModuleType) -> bool:
        known = getattr(module, "__dict__", {})
        path = Path(known.get("__file__") or next(iter(known.get("__path__") or ()), ""))
        return (
            path.suffix not in (".so", ".pyd")  # these cannot be loaded twice
            and any(map(path.is_relative_to, self._folders))
            and not any(map(path.is_relative_to, _LIBRARIES))
            and not {"site-packages", "dist-packages"} & set(path.parts)
        )


class Globals:
    """Modules' globals as they stand, to be put back where loading again would be slow."""

    def __init__(self, modules: list[types.ModuleType]) -> None:
        self._tables = [vars(module) for module in modules]
        files = filter(None, (table.get("__file__") for table in self._tables))
        self._stamps = {Path(file): disk.stamp_of(Path(file)) for file in files}
        values = [
            value
            for table in self._tables
            for name, value in table.items()
            if not name.startswith("__")
        ]
        self._contents: list[tuple[Any, Any]] = [
            (value, value.copy())
            for value in (*self._tables, *values)
            if type(value) in (list, dict, set)
        ]
        self._generators = [(v, v.getstate()) for v in values if type(v) is random.Random]

    @property
    def are_current(self) -> bool:
        """Is every file as it was?"""
        return all(disk.stamp_of(file) == stamp for file, stamp in self._stamps.items())

    def restore(self) -> None:
        for value, contents in self._contents:
            value.clear()
            (value.extend if type(value) is list else value.update)(contents)
        for generator, state in self._generators:
            generator.setstate(state)
