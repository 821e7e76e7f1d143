"""Scene files, as TOML or JSON. A level from another game opens as a scene too."""

import contextlib
import json
import re
from pathlib import Path
from typing import NamedTuple

from carom import limits
from carom.errors import CaromError
from carom.files import disk
from carom.files.parsing import parse
from carom.scene import Scene
from carom.scene.checks import check_count

_BLOCK_KEY = re.compile(r"(?:rect|circle) *= *\[")
_TILED_KEY = re.compile(r'"tilewidth"\s*:|\stilewidth\s*=')


class Opened(NamedTuple):
    scene: Scene
    assumed: str = ""
    """For a level from another game, a line on what was assumed. Empty for a scene."""


def load(path: disk.PathLike) -> Scene:
    """Read a scene file, as in `carom.load("seam.toml")`. Opening one never runs code.

    Args:
        path: A TOML or JSON file, in UTF-8 or UTF-16. It may also be a Tiled map or a plain grid,
            and then the scene's `description` says what was assumed.

    Returns:
        The scene. Lengths are in pixels, and velocities in pixels a frame.

    Raises:
        CaromError: The file cannot be read or is bad. The message names the line or key.
    """
    return open_file(path).scene


def loads(text: str) -> Scene:
    """Read a scene from text.

    Args:
        text: JSON if it starts with a brace, and TOML otherwise. It may also be a Tiled map or a
            plain grid, and then the scene's `description` says what was assumed.

    Returns:
        The scene. Lengths are in pixels, and velocities in pixels a frame.

    Raises:
        CaromError: The text is bad. The message names the line or key.
    """
    return open_text(text).scene


def open_file(path: disk.PathLike) -> Opened:
    with disk.naming(path):
        if Path(path).suffix.lower() == ".jsonl":
            raise CaromError("this is a recording; open it with carom.load_recording")
        return open_text(_read(Path(path)), Path(path))


def open_text(text: str, path: Path | None = None) -> Opened:
    disk.check_size(len(text), limits.SCENE_BYTES, "scene")
    # Counted before parsing, since TOML that holds so many takes a long time to parse.
    if (count := len(_BLOCK_KEY.findall(text)) - 1) > limits.BLOCKS:
        check_count("blocks", count, limits.BLOCKS)
    text, data = disk.tidy(text), {}
    try:
        data = parse(text)
        return Opened(Scene.from_dict(data))
    except CaromError:
        if "balls" in data:
            raise
        from carom.files.levels.detection import read_level  # a scene never pays for this import

        if (level := read_level(text, path)) is None:
            raise
    return Opened(level, level.description)


def dumps(scene: Scene, keeping: str = "") -> str:
    """Write a scene as text.

    Args:
        scene: The scene to write.
        keeping: Earlier TOML text of the scene. Its comments are kept.

    Returns:
        TOML that `loads` reads back, with lengths in pixels and velocities in pixels a frame.
    """
    from carom.files.toml_writer import to_toml  # tomlkit is slow to import, and few games save

    return to_toml(scene.to_dict(), keeping)


def save(scene: Scene, path: disk.PathLike, *, comments_from: disk.PathLike | None = None) -> None:
    """Write a scene file, as in `carom.save(scene, "seam.toml")`. The save is atomic.

    Args:
        scene: The scene to write.
        path: The file. It is JSON if the name ends in .json, and TOML otherwise.
        comments_from: A TOML file whose comments are kept. Default: the file at `path`.

    Raises:
        CaromError: The scene is bad, or the file cannot be written or holds a level from another
            game. An existing file is unchanged.
    """
    with disk.naming(f"cannot write {path}"):
        Scene.from_dict(scene.to_dict())  # never write what would not open again
        if _holds_a_level(Path(path)):
            raise CaromError("it holds a level, which a scene would replace; choose another name")
        if Path(path).suffix.lower() == ".json":
            text = json.dumps(scene.to_dict(), indent=1, ensure_ascii=False) + "\n"
        else:
            old = ""
            with contextlib.suppress(OSError, CaromError):
                source = Path(comments_from or path)
                if source.is_file():
                    parse(text := _read(source))
                    old = text
            text = dumps(scene, old)
        disk.check_size(len(text.encode("utf-8", "replace")), limits.SCENE_BYTES, "scene")
    disk.write_text(path, text)


def _holds_a_level(path: Path) -> bool:
    """Also one that does not open, such as an isometric map, or one that is half edited."""
    ending = path.suffix.lower()
    with contextlib.suppress(OSError, CaromError):
        if ending == ".toml" or not path.is_file():
            return False
        text = _read(path)
        with contextlib.suppress(CaromError):
            return bool(open_text(text, path).assumed)
        return bool(_TILED_KEY.search(text)) or (ending == ".lvl" and bool(text.strip()))
    return False


def _read(path: Path) -> str:
    data = disk.read_bytes(path, limits.SCENE_BYTES, "scene")
    try:
        return disk.decode(data)
    except CaromError as error:
        from carom.files.levels.detection import refuse_undecodable

        raise refuse_undecodable(data, error) from None
