"""The modules of Carom that a page can come to import, without their docstrings."""

import ast
import importlib.util
from collections.abc import Iterator
from functools import cache
from pathlib import Path

_PACKAGES = ("carom", "carom_games", "carom_visualizer", "carom_presets")
_ENTRY = "carom_visualizer/page/host.py"
_LISTINGS = "carom_visualizer/lessons/methods/"
"""These are imported by name, and shown as they are."""
_FOR_FILES = (
    "carom/files/",
    "carom_visualizer/shots",
    "carom_visualizer/workbench/game_link",
    "carom_games/blame/",
    "carom_games/runtimes/browser/",
)
"""A page opens no user's file or game, so it needs these only where they load with a module."""


def files_of(package: str) -> dict[str, Path]:
    """By their paths from the folder that holds the package."""
    spec = importlib.util.find_spec(package)
    assert spec
    assert spec.origin
    folder = Path(spec.origin).parent
    return {path.relative_to(folder.parent).as_posix(): path for path in folder.rglob("*.py")}


@cache
def own_sources() -> dict[str, str]:
    files = {name: path for package in _PACKAGES for name, path in files_of(package).items()}
    waiting, sources = [_ENTRY, *(name for name in files if name.startswith(_LISTINGS))], {}
    while waiting:
        name = waiting.pop()
        if name in files and name not in sources:
            text = files[name].read_text("utf-8")
            statements = list(_statements(at_the_top := ast.parse(text).body))
            sources[name] = text if name.startswith(_LISTINGS) else _bare(text, statements)
            for statement in statements:
                needed = (file for module in _imported(statement, name) for file in _files(module))
                is_deferred = statement not in at_the_top
                waiting += (f for f in needed if not (is_deferred and f.startswith(_FOR_FILES)))
    return dict(sorted(sources.items()))


def _statements(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    for statement in body:
        yield statement
        for part in ("body", "orelse", "finalbody", "handlers", "cases"):
            yield from _statements(getattr(statement, part, []))


def _imported(statement: ast.stmt, file: str) -> Iterator[list[str]]:
    """Each as the parts of its dotted name. A name that is no module does no harm."""
    if isinstance(statement, ast.Import):
        yield from (alias.name.split(".") for alias in statement.names)
    elif isinstance(statement, ast.ImportFrom):
        base = file.split("/")[: -statement.level] if statement.level else []
        base += statement.module.split(".") if statement.module else []
        yield from ([*base, alias.name] for alias in statement.names)


def _files(module: list[str]) -> Iterator[str]:
    for count in range(1, len(module) + 1):
        yield from ("/".join(module[:count]) + ending for ending in (".py", "/__init__.py"))


def _bare(text: str, statements: list[ast.stmt]) -> str:
    """Each line keeps its number, so that an error in a page names the right one."""
    lines = text.split("\n")
    for statement in statements:
        if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant):
            first, last = statement.lineno - 1, statement.end_lineno or 0
            if isinstance(statement.value.value, str):
                lines[first:last] = [" " * statement.col_offset + '""', *[""] * (last - first - 1)]
    return "\n".join(lines)
