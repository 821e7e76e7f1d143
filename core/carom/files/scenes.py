"""Scene files, as TOML or JSON. A level from another game opens as a scene too."""

import contextlib
import json
from pathlib import Path
from typing import NamedTuple

from carom import limits
from carom.errors import CaromError
from carom.files import backups, disk
from carom.files.kinds import Contents, identify, read_contents
from carom.files.parsing import unfenced
from carom.files.toml_writer import to_toml
from carom.scene import Scene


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
    with disk.naming(path):
        return open_contents(read_contents(Path(path)), Path(path)).scene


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


def open_text(text: str) -> Opened:
    return open_contents(identify(disk.tidy(text)))


def open_contents(contents: Contents, path: Path | None = None) -> Opened:
    kind, data, problem = contents
    if problem:
        raise CaromError(problem)
    if kind == "scene":
        return Opened(Scene.from_dict(data))
    if kind == "picture":
        raise CaromError("this is a picture; open its file with the carom command")
    if kind in ("recording", "log"):
        raise CaromError("this is a recording; open its file with carom or carom.load_recording")
    from carom.files.levels.reading import read_level  # a scene never pays for this import

    level = read_level(kind, data, path)
    return Opened(level, level.description)


def dumps(scene: Scene, keeping: str = "") -> str:
    """Write a scene as text.

    Args:
        scene: The scene to write.
        keeping: Earlier TOML text of the scene. Its comments are kept.

    Returns:
        TOML that `loads` reads back, with lengths in pixels and velocities in pixels a frame.
    """
    return to_toml(scene.to_dict(), unfenced(disk.tidy(keeping)))


def save(scene: Scene, path: disk.PathLike, *, comments_from: disk.PathLike | None = None) -> None:
    """Write a scene file, as in `carom.save(scene, "seam.toml")`. The save is atomic.

    A file that you wrote or edited is first copied, as to "seam_backup.toml", with a warning.

    Args:
        scene: The scene to write.
        path: The file. It is JSON if the name ends in .json, and TOML otherwise.
        comments_from: A TOML file whose comments are kept. Default: the file at `path`.

    Raises:
        CaromError: The scene is bad, or the file cannot be written or holds a level from another
            game. An existing file is unchanged.
    """
    backups.write(path, text_to_save(scene, path, comments_from), backups.warn_caller)


def text_to_save(scene: Scene, path: disk.PathLike, comments_from: disk.PathLike | None) -> str:
    """Check that `save` can write this scene to this file, and give the text."""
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
                    old = disk.decode(disk.read_bytes(source, limits.SCENE_BYTES, "scene"))
            text = dumps(scene, old)
        disk.check_size(len(text.encode("utf-8", "replace")), limits.SCENE_BYTES, "scene")
    return text


def _holds_a_level(path: Path) -> bool:
    """Also one that does not open, such as an isometric map, or one that is half edited."""
    with contextlib.suppress(OSError, CaromError):
        if path.suffix.lower() != ".toml" and path.is_file():
            return read_contents(path).kind in ("map", "grid")
    return False
