"""How a picture is drawn: its layers, its theme and its legend, table and caption."""

from dataclasses import dataclass
from typing import NamedTuple

from carom_visualizer.figure.theme import THEMES, Theme


class Layer(NamedTuple):
    title: str
    role: str
    swatch: str
    help: str
    default: bool = True


LAYERS = {
    "blocks": Layer(
        "Blocks", "block-edge", "block", "Bricks, paddles and walls, as the step begins"
    ),
    "ball": Layer("Ball before", "ball", "ball", "The ball as the step begins"),
    "after": Layer(
        "Ball after", "ball", "ring", "Where the step leaves it; dashed, where it was tested"
    ),
    "velocity": Layer("Velocity", "ball", "arrow", "v, and v' after a bounce"),
    "sweep": Layer("Swept path", "ball", "band", "All that the ball passes over in this step"),
    "trail": Layer("Trail", "muted", "dots", "Where it has been, a dot a frame"),
    "ahead": Layer("Path ahead", "ball", "dots", "Where it goes next, a dot a frame"),
    "clamp": Layer(
        "Clamped point", "clamp", "point", "The block's nearest point, and its distance"
    ),
    "normals": Layer("Normals", "normal", "arrow", "Unit vectors that point out of each face"),
    "planes": Layer("Test planes", "pass", "dash", "Each face tested, with its numbers"),
    "lead": Layer(
        "Leading point", "text", "diamond", "The point of the rim that meets the plane first"
    ),
    "dots": Layer(
        "dot1 and dot2", "dot1", "bars", "The way to the plane, and the step, along the normal"
    ),
    "contact": Layer("Contact", "text", "target", "Where the solver says the ball struck"),
    "split": Layer(
        "v split along n", "ball", "dash", "The parts of v along the normal and the face"
    ),
    "guides": Layer(
        "Other tests", "clamp", "line", "Boxes, overlaps, pushes, and your solver's own marks"
    ),
    "expected": Layer("Should have", "reference", "ghost", "At a fault, what the exact sweep does"),
    "names": Layer("Block names", "muted", "none", "Each block's id, when few are in view"),
    "notes": Layer("Notes", "text", "none", "Your own words and arrows"),
    "grown": Layer(
        "Grown outline", "series6", "dash", "Each block grown by the ball (Minkowski sum)", False
    ),
    "grid": Layer(
        "Pixel grid", "muted", "grid", "Whole pixels, or tens and hundreds of them", False
    ),
}
DEFAULT_LAYERS = frozenset(name for name, layer in LAYERS.items() if layer.default)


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
    path_ahead: int = 300
    trail: int = 60
