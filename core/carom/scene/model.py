"""A scene: everything that a frame depends on, but for the solver's code."""

from __future__ import annotations

import dataclasses
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from carom.errors import CaromError
from carom.geometry import Rect, Vec
from carom.names import SIDES
from carom.scene.blocks import Blocks
from carom.scene.bodies import Ball, Block
from carom.scene.grid import Grid
from carom.scene.index import BlockIndex
from carom.scene.markup import NO_MARKUP, Markup
from carom.scene.possible import require_arena, require_ball, require_block, require_grid
from carom.scene.tuning import DEFAULT_TUNING, Tuning

WALL_THICKNESS = 1000.0


@dataclass(frozen=True)
class Arena:
    """The field. Walls stand outside `rect`, on every side that is not in `open`.

    The sides are "left", "right", "top" (least y) and "bottom". `thickness` is that of each wall,
    in pixels.
    """

    rect: Rect
    open: tuple[str, ...] = ()
    thickness: float = WALL_THICKNESS

    @cached_property
    def index(self) -> BlockIndex:
        """Internal: the spatial index of its walls."""
        outer, thick = self.rect.grown(self.thickness), self.thickness
        places = {
            "left": (outer.x, outer.y, thick, outer.height),
            "right": (self.rect.right, outer.y, thick, outer.height),
            "top": (outer.x, outer.y, outer.width, thick),
            "bottom": (outer.x, self.rect.bottom, outer.width, thick),
        }
        closed = [side for side in SIDES if side not in self.open]
        return BlockIndex([Block(f"wall-{side}", *places[side], wall=side) for side in closed])


@dataclass(frozen=True)
class Rules:
    """What `judge` accepts.

    `speed` is "constant" or "free". `ignore` lists the kinds of finding to leave out.
    """

    speed: str = "constant"
    ignore: tuple[str, ...] = ()


@dataclass(frozen=True)
class View:
    """How the scene opens. What is None is left to the viewer. No frame depends on it.

    Attributes:
        frame: The frame on show.
        area: The part of the scene on show, in pixels.
        layers: The names of the layers that are drawn.
        compare: The names of other solvers, whose paths are drawn too.
        stage: The step of the solver's method to stop at.
        t: The time within the frame, from 0 to 1.
        made_by: "solver-file" or "recording", if the scene's solver is not what really ran.
    """

    frame: int | None = None
    area: Rect | None = None
    layers: tuple[str, ...] | None = None
    compare: tuple[str, ...] = ()
    stage: int | None = None
    t: float | None = None
    made_by: str | None = None


@dataclass(frozen=True)
class Note:
    """A `text` drawn `at` a place in the scene, with an arrow to the point `arrow` if it is set.

    With a `frame`, a `stage` or a `pane`, each counted from 0, it is drawn only there.
    """

    text: str
    at: Vec
    arrow: Vec | None = None
    frame: int | None = None
    stage: int | None = None
    pane: int | None = None


@dataclass(frozen=True)
class Scene:
    """Everything at frame 0. It is immutable. Build one with `from_dict` or `carom.load`.

    A body that cannot exist, such as one of negative size, raises `CaromError`.

    Attributes:
        balls, blocks, grid, arena: The bodies. Lengths are in pixels.
        solver: The name of the built-in solver that runs it by default.
        rounding: "none", "nearest", "truncate" or "truncate-step".
        tuning: The solver's constants.
        frames: How many frames to run by default.
        rules: What `judge` accepts.
        title, description, notes, view, y_axis: How it is shown. `y_axis` is "down" or "up".
        markup: What its author has changed in its figure, and drawn on it.
    """

    balls: tuple[Ball, ...]
    blocks: tuple[Block, ...] = ()
    grid: Grid | None = None
    arena: Arena | None = None
    title: str = ""
    description: str = ""
    solver: str = "exact"
    rounding: str = "none"
    y_axis: str = "down"
    frames: int = 60
    rules: Rules = field(default_factory=Rules)
    view: View = field(default_factory=View)
    notes: tuple[Note, ...] = ()
    tuning: Tuning = DEFAULT_TUNING
    markup: Markup = NO_MARKUP

    @staticmethod
    def from_dict(data: Mapping[str, Any]) -> Scene:
        """The scene for `data`, which has the keys of a scene file. Bad data raises `CaromError`.

        >>> Scene.from_dict({"balls": [{"position": [5, 6], "radius": 8}]}).balls[0].width
        16.0
        """
        from carom.scene.reading import read_scene  # it builds this class

        return read_scene(data)

    def to_dict(self) -> dict[str, Any]:
        """The structure of a scene file, with defaults left out."""
        from carom.scene.writing import write_scene

        return write_scene(self)

    def replace(self, **changes: Any) -> Scene:
        """A copy with the fields in `changes` set. An impossible body raises `CaromError`."""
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
        parts = [self._index, *(part.index for part in (self.grid, self.arena) if part)]
        return Blocks([part for part in parts if part.blocks])


_FIELDS = frozenset(part.name for part in dataclasses.fields(Scene))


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
