"""From a Tiled map or a grid to a scene."""

from pathlib import Path

from carom.errors import CaromError
from carom.files.kinds import Contents
from carom.files.levels.completing import scene_of
from carom.files.levels.grid_layout import grid_layout
from carom.files.levels.tiled_layout import tiled_layout
from carom.files.levels.tmx import read_xml
from carom.scene import Scene


def read_level(contents: Contents, path: Path | None) -> Scene:
    if contents.kind == "grid":
        rows, skipped = contents.data
        return scene_of(grid_layout(rows, skipped, path.suffix.lower() if path else ""))
    try:
        table = read_xml(contents.data) if isinstance(contents.data, str) else contents.data
        return scene_of(tiled_layout(table, path and path.parent))
    except RecursionError:
        raise CaromError("it is nested too deeply") from None
