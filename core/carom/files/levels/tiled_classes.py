"""The default values of custom classes. Tiled keeps them in the project's file, not in a map."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from msgspec import Struct, field

from carom import limits
from carom.errors import CaromError
from carom.files import disk
from carom.files.levels.tiled_schema import Named, convert
from carom.files.parsing import parse

_FOLDERS_UP = 3
_DEEPEST = 3
_MOST_MEMBERS = 40
"""Classes may hold each other, so their depth and their members are both limited."""


class _Member(Struct):
    name: str
    value: Any = None
    class_: str = field(default="", name="propertyType")


class _Class(Struct):
    name: str
    members: list[_Member] = []


class _Project(Struct):
    classes: list[_Class] = field(default_factory=list, name="propertyTypes")


class Classes:
    """Those of the nearest project in or above the map's folder."""

    def __init__(self, folder: Path | None) -> None:
        self.project, self._members = _read_project(folder) if folder else ("", {})
        self.is_used = False
        self._defaults: dict[tuple[str, int], dict[str, Any]] = {}

    def defaults(self, name: str, depth: int = _DEEPEST) -> dict[str, Any]:
        if (name, depth) not in self._defaults:
            members = self._members.get(name, [])[:_MOST_MEMBERS] if depth else []
            self.is_used |= bool(members)
            self._defaults[name, depth] = {
                member.name: _over(member.value, self.defaults(member.class_, depth - 1))
                for member in members
            }
        return self._defaults[name, depth]

    def values_of(self, thing: Named) -> dict[str, Any]:
        """Give its own properties. One that is of a class gains the members that it leaves out."""
        if isinstance(thing.properties, dict):
            return thing.properties
        return {p.name: _over(p.value, self.defaults(p.propertytype)) for p in thing.properties}


def inherit(*tables: Mapping[str, Any]) -> dict[str, Any]:
    """Merge tables of properties. The first to have a name wins, and its names come first."""
    merged: dict[str, Any] = {}
    for table in tables:
        merged |= {name: value for name, value in table.items() if name not in merged}
    return merged


def _over(value: Any, default: Any) -> Any:
    if not (default and isinstance(default, Mapping) and isinstance(value or {}, Mapping)):
        return value
    return {**default, **{key: _over(v, default.get(key)) for key, v in (value or {}).items()}}


def _read_project(folder: Path) -> tuple[str, dict[str, list[_Member]]]:
    try:
        folder = folder.resolve()
        for place in [folder, *folder.parents][: _FOLDERS_UP + 1]:
            for path in sorted(filter(Path.is_file, place.glob("*.tiled-project"))):
                text = disk.decode(disk.read_bytes(path, limits.SCENE_BYTES, "project"))
                project = convert(parse(text), _Project, path.name)
                return path.name, {one.name: one.members for one in project.classes}
    except (CaromError, OSError, ValueError):
        pass  # the map opens without it, and says which bricks have no health
    return "", {}
