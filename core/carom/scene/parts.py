"""The plain records of a scene, which its reader makes and its writer takes."""

from dataclasses import dataclass, field
from functools import cached_property

from carom.geometry import Rect, Vec
from carom.names import SIDES
from carom.scene.arrangement import Arrangement
from carom.scene.balls import NO_GRAVITY, Ball
from carom.scene.bodies import Block
from carom.scene.grid import Grid
from carom.scene.index import BlockIndex
from carom.scene.markup import NO_MARKUP, Markup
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
    def _index(self) -> BlockIndex:
        outer, thick = self.rect.grown(self.thickness), self.thickness
        places = {
            "left": (outer.x, outer.y, thick, outer.height),
            "right": (self.rect.right, outer.y, thick, outer.height),
            "top": (outer.x, outer.y, outer.width, thick),
            "bottom": (outer.x, self.rect.bottom, outer.width, thick),
        }
        closed = [side for side in SIDES if side not in self.open]
        return BlockIndex([Block(f"wall-{side}", *places[side], wall=side) for side in closed])


def index_walls(arena: Arena) -> BlockIndex:
    """Return the spatial index of its walls, which is made only once."""
    return arena._index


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
        arrangement: Where the labels lay, in the picture that stored this view.
    """

    frame: int | None = None
    area: Rect | None = None
    layers: tuple[str, ...] | None = None
    compare: tuple[str, ...] = ()
    stage: int | None = None
    t: float | None = None
    made_by: str | None = None
    arrangement: Arrangement | None = None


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
class SceneParts:
    """The fields of a `Scene`, which describes them and checks them."""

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
    excerpt: str = ""
    gravity: Vec = NO_GRAVITY
    balls_collide: bool = False
