"""From a Tiled map or a grid to a scene."""

from pathlib import Path
from typing import Any

from carom.errors import CaromError
from carom.files.levels.completing import scene_of
from carom.files.levels.grid_layout import grid_layout
from carom.files.levels.tiled_layout import tiled_layout
from carom.files.levels.tmx import read_xml
from carom.scene import Scene


def read_level(kind: str, data: Any, path: Path | None) -> Scene:
    """`kind` and `data` are those of the file's `Contents`."""
    if kind == "grid":
        rows, skipped = data
        return scene_of(grid_layout(rows, skipped, path.suffix.lower() if path else ""))
    try:
        table = read_xml(data) if isinstance(data, str) else data
        return scene_of(tiled_layout(table, path and path.parent))
    except RecursionError:
        raise CaromError("it is nested too deeply") from None
