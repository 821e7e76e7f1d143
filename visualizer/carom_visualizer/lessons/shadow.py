"""The dot product as a shadow: the one drawing that a lesson adds to a scene."""

from typing import NamedTuple

from carom import Ball, Vec
from carom_visualizer.figure.pen import DASHED, DOTTED
from carom_visualizer.figure.sketch import Sketch


class Shadow(NamedTuple):
    ball: Ball
    n: Vec
    stretch: float

    def draw(self, sketch: Sketch) -> None:
        ball, n, stretch = self
        length = ball.velocity.dot(n)
        start, tip = sketch.at(ball.position), sketch.at(ball.position + ball.velocity * stretch)
        foot, way = sketch.at(ball.position + n * (length * stretch)), sketch.camera.turned(n)
        far = way * (sketch.view.width + sketch.view.height)
        away = way.perpendicular() * (1 if way.cross(tip - start) < 0 else -1)
        with sketch.mark("n", "normal"):
            sketch.stroke([start - far, start + far], "normal", 1.0, 0.45, DASHED, ink=0.4)
            sketch.arrow(start, end := start + way * (44 * sketch.scale), "normal", 2.2)
            sketch.term("n", n, end, "normal", toward=-away, rank=2)
        with sketch.mark("vn", "dot"):
            sketch.stroke([tip, foot], "muted", 1.3, 0.9, DOTTED)
            shift = away * (9 * sketch.scale)
            if foot != start:
                sketch.bar(start + shift, foot + shift, "dot2", 4.0)
            middle = sketch.visible_middle(start + shift, foot + shift, 0.65)
            sketch.term("v·n", length, middle, "dot2", toward=away * 3, rank=1)
