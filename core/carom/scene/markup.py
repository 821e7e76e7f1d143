"""What an author has changed in a scene's figure, and drawn on it. No frame depends on it."""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass
from typing import Any

from carom.geometry import Vec

LABEL_MODES = ("auto", "symbols", "numbers", "both")
THEME_NAMES = ("dark", "light", "print")
POINT_COUNTS = {"point": 1, "line": 2, "arrow": 2, "dimension": 2, "angle": 3}
COLOR_NAMES = ("blue", "violet", "pink", "red", "orange", "yellow", "green", "grey", "black")
ANCHORS = (
    *("ball", "tested", "bounce", "leaves", "after", "contact"),
    *("in", "normal", "out", "out-normal"),
    *("v", "v-after", "q", "m", "e0", "e1"),
)
"""The places of a step that a drawing can be tied to."""
PARTS = (
    *("top-left", "top", "top-right", "left", "centre", "right"),
    *("bottom-left", "bottom", "bottom-right"),
)
"""Those of a ball or a block, as in "brick.top-left". They are in rows of three."""


@dataclass(frozen=True)
class MarkStyle:
    """Changes to the mark called `name`: in every pane, or only in `pane`, counted from 0.

    It may be `hidden`, or have another `color`. `text` replaces its label; "{}" in it is the live
    value, and "" hides the label. `pin` is the way from the mark to the middle of its label, in
    pixels of a picture 750 px wide.
    """

    name: str
    pane: int | None = None
    hidden: bool = False
    text: str | None = None
    color: str | None = None
    pin: Vec | None = None


@dataclass(frozen=True)
class Drawing:
    """An author's own mark called `name`, with the label `text`.

    Its `kind` is "point", "line", "arrow", "dimension" or "angle". Each of its `points` is a place
    in the scene, or the name of a live one, such as "contact". `offset` is how far a dimension
    stands off, or an angle's radius, in pixels of a picture 750 px wide. With a `frame`, a `stage`
    or a `pane`, it is drawn only there.
    """

    name: str
    kind: str
    points: tuple[Vec | str, ...]
    text: str = ""
    offset: float | None = None
    frame: int | None = None
    stage: int | None = None
    pane: int | None = None


@dataclass(frozen=True)
class Markup:
    """The `[figure]`, `[animation]`, `[[marks]]` and `[[drawings]]` of a scene file.

    Attributes:
        marks, drawings: Changes to Carom's marks, and the author's own.
        symbols: Pairs of a symbol and what it is called instead.
        labels: "auto", "symbols", "numbers" or "both".
        titles: One for each pane.
        columns: How many panes stand in a row.
        caption, table: The text under a picture, and whether it has the table of dot products.
        theme, legend, decimals: As the picture was exported. None is the viewer's own choice.
        speed: An animation's frames a second.
        pause: The seconds that it pauses for.
        pause_at: The frames where it pauses. None is each contact and fault.
        stages: Whether it goes through the solver's stages at each pause.
    """

    marks: tuple[MarkStyle, ...] = ()
    drawings: tuple[Drawing, ...] = ()
    symbols: tuple[tuple[str, str], ...] = ()
    labels: str = "auto"
    titles: tuple[str, ...] = ()
    columns: int | None = None
    speed: float | None = None
    pause: float | None = None
    pause_at: tuple[int, ...] | None = None
    stages: bool = False
    caption: str = ""
    table: bool = False
    theme: str | None = None
    legend: bool | None = None
    decimals: int | None = None


NO_MARKUP = Markup()


def restyled(markup: Markup, name: str, pane: int | None = None, **changes: Any) -> Markup:
    """With these changes to one mark. A style that changes nothing is not kept."""
    styles = {(style.name, style.pane): style for style in markup.marks}
    plain = MarkStyle(name, pane)
    styles[name, pane] = dataclasses.replace(styles.get((name, pane), plain), **changes)
    return dataclasses.replace(markup, marks=tuple(s for s in styles.values() if s != plain))


def renamed(markup: Markup, symbol: str, name: str) -> Markup:
    """An empty name gives the symbol its own back."""
    names = dict(markup.symbols) | {symbol: name or symbol}
    pairs = tuple((old, new) for old, new in names.items() if old != new)
    return dataclasses.replace(markup, symbols=pairs)
