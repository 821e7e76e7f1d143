"""The scenes that come with Carom."""

import tomllib
from functools import cache, cached_property
from pathlib import Path

import carom
import carom_presets
from carom.errors import choose
from carom.files import disk

FOLDER = Path(carom_presets.__file__).parent
OPENING = "corner"


class Preset:
    def __init__(self, path: str, group: str) -> None:
        self.path, self.group = FOLDER / f"{path}.toml", group
        self.name = self.path.stem

    @cached_property
    def scene(self) -> carom.Scene:
        return carom.load(self.path)

    def matches(self, search: str) -> bool:
        scene = self.scene
        words = f"{self.name} {self.group} {scene.title} {scene.description} {scene.solver}".lower()
        return all(word in words for word in search.lower().split())


@cache
def presets() -> dict[str, Preset]:
    """By name, in the gallery's order."""
    groups = tomllib.loads((FOLDER / "gallery.toml").read_text("utf-8"))
    listed = (Preset(path, group) for group, paths in groups.items() for path in paths)
    return {preset.name: preset for preset in listed}


def find_preset(name: str) -> Preset:
    return presets()[choose("preset", name, presets())]


def example_game(ending: str = ".py") -> bytes:
    """Give the source of a small Breakout with a bug in it: ".py" for pygame, or ".html"."""
    return disk.read_bytes(FOLDER / f"breakout{ending}.txt", 100_000, "example")
