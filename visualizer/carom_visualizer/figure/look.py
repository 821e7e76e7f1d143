"""How a picture is drawn: its layers, its theme, its markup, and its legend, table and caption."""

from dataclasses import dataclass
from functools import cached_property

from carom.scene.arrangement import LabelBoxes
from carom.scene.markup import NO_MARKUP, Markup
from carom_visualizer.figure.glossary import ROLES, Entry
from carom_visualizer.figure.marks import styles_in
from carom_visualizer.figure.notation import Notation
from carom_visualizer.figure.theme import THEMES, Theme

LAYERS = {
    "story": Entry(
        "Only the fault",
        "fail",
        "dots",
        "A fault as what the ball did and should have done; a step as the test that decided it. "
        "Turn it off to see every test",
    ),
    "blocks": Entry("Blocks", "block-edge", "block", "Bricks, paddles and walls"),
    "ball": ROLES["ball"],
    "after": ROLES["after"],
    "velocity": Entry("Velocity", "ball", "arrow", "v, and v' after a bounce"),
    "sweep": ROLES["sweep"],
    "trail": ROLES["trail"],
    "ahead": ROLES["ahead"],
    "normals": ROLES["normal"]._replace(title="Normals"),
    "planes": Entry("Test planes", "pass", "dash", "Each face tested, with its numbers"),
    "dots": Entry(
        "dot1 and dot2", "dot1", "bars", "The way to the plane, and the step, along the normal"
    ),
    "gap": Entry("Gap", "clamp", "point", "The distance to a block, where that decides the step"),
    "contact": ROLES["contact"],
    "guides": Entry(
        "Other tests", "clamp", "line", "Boxes, overlaps, pushes, and your solver's own marks"
    ),
    "expected": ROLES["expected"],
    "cause": Entry(
        "Measured cause", "solid", "hatch", "The solid map of a block, if it explains the fault"
    ),
    "names": Entry("Block names", "muted", "none", "Each block's id, when few are in view"),
    "notes": Entry("Notes and drawings", "text", "none", "Your own words, arrows and angles"),
    "clamp": ROLES["clamp"],
    "lead": ROLES["lead"],
    "split": ROLES["split"]._replace(title="v split along n"),
    "grown": ROLES["grown"],
    "grid": ROLES["grid"],
    "solid": ROLES["solid"]._replace(title="Whole solid map"),
}
ON_DEMAND = frozenset({"clamp", "lead", "split", "grown", "grid", "solid"})
DEFAULT_LAYERS = frozenset(LAYERS) - ON_DEMAND


@dataclass(frozen=True)
class Look:
    theme: Theme = THEMES["dark"]
    layers: frozenset[str] = DEFAULT_LAYERS
    decimals: int = 2
    scale: float = 1.0
    """Of type and strokes, which keep their size under zoom."""
    legend: bool = True
    table: bool = False
    caption: str = ""
    markup: Markup = NO_MARKUP
    boxes: tuple[LabelBoxes, ...] = ()
    """For each pane, where its labels lay in the figure that this one is to look like."""
    path_ahead: int = 300
    trail: int = 60

    @cached_property
    def notation(self) -> Notation:
        return Notation(self.decimals, self.markup.symbols, self.markup.labels)

    def hides(self, mark: str) -> bool:
        """In every pane."""
        style = styles_in(self.markup, None).get(mark)
        return bool(style and style.hidden)
