"""The scene's gravity, as an arrow in a corner of the pane."""

from carom.geometry import Vec
from carom_visualizer.figure.sketch import Sketch

_HALF_LENGTH = 15
_FROM_THE_CORNER = 30


def draw_gravity(sketch: Sketch, gravity: Vec) -> None:
    """Only its direction is drawn, since beside a velocity it would be too short to see."""
    scale, view = sketch.scale, sketch.view
    middle = Vec(view.left, view.bottom) + Vec(1, -1) * (_FROM_THE_CORNER * scale)
    half = sketch.camera.turned(gravity).unit() * (_HALF_LENGTH * scale)
    with sketch.mark("g", "gravity"):
        sketch.arrow(middle - half, middle + half, "muted", 2.0)
        sketch.term("g", gravity, middle, "muted", toward=Vec(3, 0), rank=6)
