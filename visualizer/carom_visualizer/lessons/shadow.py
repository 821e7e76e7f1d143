"""The dot product as a shadow: the one drawing that a lesson adds to a scene."""

from typing import NamedTuple

from carom import Ball, Vec
from carom_visualizer.figure.formulas import number, shown
from carom_visualizer.figure.sketch import DASHED, DOTTED, Sketch


class Shadow(NamedTuple):
    ball: Ball
    n: Vec
    stretch: float

    def draw(self, sketch: Sketch) -> None:
        ball, n, stretch = self
        length, decimals = ball.velocity.dot(n), sketch.look.decimals
        start, tip = sketch.at(ball.position), sketch.at(ball.position + ball.velocity * stretch)
        foot, way = sketch.at(ball.position + n * (length * stretch)), sketch.camera.turned(n)
        far = way * (sketch.view.width + sketch.view.height)
        away = way.perpendicular() * (1 if way.cross(tip - start) < 0 else -1)
        sketch.stroke([start - far, start + far], "normal", 1.0, 0.45, DASHED, ink=0.4)
        sketch.stroke([tip, foot], "muted", 1.3, 0.9, DOTTED)
        shift = away * (9 * sketch.scale)
        if foot != start:
            sketch.bar(start + shift, foot + shift, "dot2", 4.0)
        sketch.arrow(start, start + way * (44 * sketch.scale), "normal", 2.2)
        sketch.label(
            "n",
            f"n = {shown(n, decimals)}",
            start + way * (44 * sketch.scale),
            "normal",
            toward=-away,
            rank=2,
        )
        middle = sketch.visible_middle(start + shift, foot + shift, 0.65)
        sketch.label(
            "shadow", f"v·n = {number(length, decimals)}", middle, "dot2", toward=away * 3, rank=1
        )
