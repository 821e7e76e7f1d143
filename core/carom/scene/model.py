"""A scene: everything that a frame depends on, but for the solver's code."""

from __future__ import annotations

import dataclasses
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from carom.errors import CaromError
from carom.geometry import Vec
from carom.scene.blocks import Blocks
from carom.scene.grid import Grid
from carom.scene.index import BlockIndex
from carom.scene.parts import Arena, SceneParts
from carom.scene.possible import (
    require_arena,
    require_ball,
    require_block,
    require_gravity,
    require_grid,
)
from carom.scene.reading import read_scene
from carom.scene.writing import write_scene


@dataclass(frozen=True)
class Scene(SceneParts):
    """Everything at frame 0. It is immutable. Build one with `from_dict` or `carom.load`.

    A body that cannot exist, such as one of negative size, raises `CaromError`.

    Attributes:
        balls, blocks, grid, arena: The bodies. Lengths are in pixels.
        gravity: What is added to each ball's velocity at the start of each frame.
        balls_collide: Balls bounce off each other, as equal masses.
        solver: The name of the built-in solver that runs it by default.
        rounding: "none", "nearest", "truncate" or "truncate-step".
        tuning: The solver's constants.
        frames: How many frames to run by default.
        rules: What `judge` accepts.
        title, description, notes, view, y_axis: How it is shown. `y_axis` is "down" or "up".
        markup: What its author has changed in its figure, and drawn on it.
        excerpt: If it was saved from a recording, the frames that the game made from here on,
            packed as text. Figures and the window show those, and `simulate` does not.
    """

    @staticmethod
    def from_dict(data: Mapping[str, Any]) -> Scene:
        """The scene for `data`, which has the keys of a scene file. Bad data raises `CaromError`.

        >>> Scene.from_dict({"balls": [{"position": [5, 6], "radius": 8}]}).balls[0].width
        16.0
        """
        return Scene(**vars(read_scene(data)))

    def to_dict(self) -> dict[str, Any]:
        """The structure of a scene file, with defaults left out."""
        return write_scene(self)

    def replace(self, **changes: Any) -> Scene:
        """A copy with the fields in `changes` set. An impossible body raises `CaromError`.

        With other bodies or another solver it is no longer what was recorded, so has no `excerpt`.
        """
        if self.excerpt and any(changes[n] != getattr(self, n) for n in _RECORDED & changes.keys()):
            changes.setdefault("excerpt", "")
        scene = replace_unchecked(self, **changes)
        scene._check([name for name, new in changes.items() if new is not getattr(self, name)])
        return scene

    def __post_init__(self) -> None:
        self._check(_FIELDS)

    def _check(self, fields: Container[str]) -> None:
        if "balls" in fields:
            for number, ball in enumerate(self._listed("balls")):
                require_ball(f"balls[{number}]", ball)
        if "blocks" in fields:
            for number, block in enumerate(self._listed("blocks")):
                require_block(f"blocks[{number}]", block)
        if "gravity" in fields:
            require_gravity(self.gravity)
            vars(self)["gravity"] = Vec(*self.gravity)
        if "grid" in fields and self.grid:
            if not isinstance(self.grid, Grid):
                raise CaromError(f"grid: must be a carom.Grid, not {self.grid!r:.60}")
            require_grid(self.grid)
        if "arena" in fields and self.arena:
            if not isinstance(self.arena, Arena):
                raise CaromError(f"arena: must be a carom.Arena, not {self.arena!r:.60}")
            require_arena(self.arena.rect, self.arena.open, self.arena.thickness)

    def _listed(self, name: str) -> Iterable[Any]:
        bodies: Iterable[Any] = getattr(self, name)
        if not isinstance(bodies, Iterable):
            raise CaromError(f"{name}: must be a tuple or a list, not {bodies!r:.60}")
        if isinstance(bodies, Iterator):  # checking it would use it up
            bodies = vars(self)[name] = tuple(bodies)
        return bodies

    @cached_property
    def _index(self) -> BlockIndex:
        return BlockIndex(self.blocks)

    @cached_property
    def all_blocks(self) -> Blocks:
        """In scene order: `blocks`, then the grid row by row, then the walls."""
        parts = [self._index, *(part._index for part in (self.grid, self.arena) if part)]
        return Blocks([part for part in parts if part.blocks])


_FIELDS = frozenset(part.name for part in dataclasses.fields(Scene))
_RECORDED = {"balls", "blocks", "grid", "arena", "solver", "rounding", "tuning"}
_RECORDED |= {"gravity", "balls_collide"}


def replace_unchecked(scene: Scene, **changes: Any) -> Scene:
    """`Scene.replace` for bodies that were checked before, or will be later."""
    names = _FIELDS if type(scene) is Scene else {part.name for part in dataclasses.fields(scene)}
    if unknown := changes.keys() - names:
        raise TypeError(f"a Scene has no field {min(unknown)!r}")
    copy = object.__new__(type(scene))
    vars(copy).update({name: getattr(scene, name) for name in names}, **changes)
    if copy.blocks is scene.blocks and "_index" in vars(scene):
        vars(copy)["_index"] = scene._index
    return copy
