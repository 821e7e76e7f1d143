"""All that a painter has to know. Places are in the picture's pixels, and colours are roles."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from carom.geometry import Point, Rect, Vec
from carom.scene.arrangement import LabelBox
from carom_visualizer.figure.camera import Camera
from carom_visualizer.figure.glossary import Entry
from carom_visualizer.figure.theme import Theme


class Stroke(NamedTuple):
    points: Sequence[Point]
    role: str
    width: float
    alpha: float = 1.0
    dash: tuple[float, float] | None = None
    closed: bool = False


class Fill(NamedTuple):
    """A polygon. One that is not `convex` holds all that it winds round, and needs an edge."""

    points: Sequence[Point]
    role: str
    alpha: float = 1.0
    convex: bool = True


class Box(NamedTuple):
    """A rectangle with rounded corners; with a radius of half its width, a circle."""

    x: float
    y: float
    width: float
    height: float
    radius: float = 0.0
    fill: str | None = None
    fill_alpha: float = 1.0
    edge: str | None = None
    edge_width: float = 1.0
    edge_alpha: float = 1.0


class Dots(NamedTuple):
    points: Sequence[Point]
    role: str
    radius: float
    alpha: float = 1.0


class Text(NamedTuple):
    """One run of text, from the left end of its baseline. `size` is the em."""

    x: float
    y: float
    text: str
    role: str
    size: float
    bold: bool = False
    mono: bool = False


class Maths(NamedTuple):
    """TeX, from the left end of its baseline. `size` is the em of the text about it."""

    x: float
    y: float
    tex: str
    role: str
    size: float


class Tiles(NamedTuple):
    """Very many plain rectangles: rows of x, y, width and height, and of red, green and blue."""

    rects: NDArray[np.float64]
    colours: NDArray[np.uint8]


class Patches(NamedTuple):
    """Very many convex polygons, with as many corners each; and rows of red, green and blue."""

    corners: NDArray[np.float64]
    colours: NDArray[np.uint8]


class Raster(NamedTuple):
    """Rows of RGBA pixels, stretched over a rectangle with no smoothing."""

    rect: Rect
    pixels: NDArray[np.uint8]


class Clip(NamedTuple):
    """What follows is cut to this rectangle, until the next Clip."""

    rect: Rect


class Group(NamedTuple):
    """What follows is the mark `name`, or its label, until the next Group. No name ends a mark."""

    name: str = ""
    role: str = ""
    is_label: bool = False


Primitive = Stroke | Fill | Box | Dots | Text | Maths | Tiles | Patches | Raster | Clip | Group


class Spot(NamedTuple):
    """A part of the picture that stands for something: a test of the trace, or a note."""

    key: Hashable
    rect: Rect | None = None
    line: tuple[Point, Point] | None = None


class MarkLabel(NamedTuple):
    """A mark's label, as it came to lie."""

    mark: str
    pane: int
    rect: Rect
    anchor: Vec
    """The place on the mark that a pin is measured from."""
    lines: int
    template: str
    """Its text, with "{}" for its live value."""
    symbols: tuple[str, ...]


@dataclass
class Figure:
    width: float
    height: float
    theme: Theme
    title: str = ""
    items: list[Primitive] = field(default_factory=list)
    spots: list[Spot] = field(default_factory=list)
    labels: list[Rect] = field(default_factory=list)
    """Where each label and inset came to lie."""
    contacts: list[Point] = field(default_factory=list)
    marks: dict[str, str] = field(default_factory=dict)
    """The role of each mark, by name. Hidden ones are here too."""
    mark_labels: list[MarkLabel] = field(default_factory=list)
    boxes: dict[int, list[LabelBox]] = field(default_factory=dict)
    """By pane, where its labels lie, as an `Arrangement` has them."""
    moved: list[str] = field(default_factory=list)
    """The labels that could not keep their earlier boxes."""
    panes: list[Camera] = field(default_factory=list)
    pane_scale: float = 1.0
    """Of the type and the strokes in its panes."""
    key: list[Entry] = field(default_factory=list)
    """What a legend of it would list."""
    legend: list[tuple[Rect, str]] = field(default_factory=list)
    """Where each entry lies, and what it stands for."""
    unplaced: dict[str, str] = field(default_factory=dict)
    """Why a drawing is not in a pane. It counts as dropped only if it is in none."""
    dropped: list[str] = field(default_factory=list)
    """A sentence on each label, note or drawing that had to be left out."""
