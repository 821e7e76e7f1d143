"""What a lesson draws about the velocity: its two components, its shadow on n, and a surface."""

from typing import NamedTuple

from carom import Ball, Vec
from carom.scene import Blocks
from carom_visualizer.figure.pen import DASHED, DOTTED
from carom_visualizer.figure.sketch import Sketch
from carom_visualizer.figure.text import Span
from carom_visualizer.lessons.edge import Edge, draw_edge
from carom_visualizer.lessons.lesson import LessonStep

_WALL_GAP, _HATCH = 46, 14


class VectorDrawing(NamedTuple):
    ball: Ball
    stretch: float
    n: Vec | None
    shows_outcome: bool
    has_wall: bool
    has_components: bool
    edge: Edge | None

    def draw(self, sketch: Sketch) -> None:
        if self.edge:
            draw_edge(sketch, self.edge, with_w=self.shows_outcome)
        if self.has_components:
            self._draw_components(sketch)
        if self.n and self.has_wall:
            self._draw_wall(sketch, sketch.camera.turned(self.n))
        if self.n:
            self._draw_shadow(sketch, self.n)

    def _on_screen(self, sketch: Sketch, v: Vec) -> Vec:
        return sketch.at(self.ball.position + v * self.stretch)

    def _draw_components(self, sketch: Sketch) -> None:
        v = self.ball.velocity
        start, knee, tip = (self._on_screen(sketch, part) for part in (Vec(0, 0), Vec(v.x, 0), v))
        legs = ("vx", v.x, start, knee, knee - tip), ("vy", v.y, knee, tip, knee - start)
        for name, value, tail, head, outward in legs:
            with sketch.mark(name, "split"):
                if (head - tail).length > 8 * sketch.scale:
                    sketch.arrow(tail, head, "ball", 1.4, dash=(4.0, 3.0))
                middle = sketch.visible_middle(tail, head)
                sketch.term(name, value, middle, "ball", toward=outward.unit() * 6, rank=2)

    def _draw_wall(self, sketch: Sketch, way: Vec) -> None:
        """It keeps behind the ball, so that n always points from it to the ball."""
        scale, along, reach = sketch.scale, way.perpendicular(), sum(sketch.view[2:])
        foot = sketch.at(self.ball.position) - way * (sketch.rim(self.ball) + _WALL_GAP * scale)
        with sketch.mark("wall", "wall"):
            sketch.stroke([foot - along * reach, foot + along * reach], "block-edge", 2.5)
            steps = int(reach / (_HATCH * scale))
            for count in range(-steps, steps):
                if sketch.view.contains(at := foot + along * (count * _HATCH * scale)):
                    sketch.stroke(
                        [at, at + (along - way) * (8 * scale)], "block-edge", 1.2, ink=0.2
                    )
            sketch.tag([[Span("wall", "muted")]], foot + along * (-80 * scale), toward=-way * 6)

    def _draw_shadow(self, sketch: Sketch, n: Vec) -> None:
        v, way = self.ball.velocity, sketch.camera.turned(n)
        start, foot, tip = (self._on_screen(sketch, part) for part in (Vec(0, 0), n * v.dot(n), v))
        far = way * (sketch.view.width + sketch.view.height)
        away = way.perpendicular() * (1 if way.cross(tip - start) < 0 else -1)
        with sketch.mark("n", "normal"):
            sketch.stroke([start - far, start + far], "normal", 1.0, 0.45, DASHED, ink=0.4)
            sketch.arrow(start, end := start + way * (44 * sketch.scale), "normal", 2.2)
            sketch.term("n", n, end, "normal", toward=-away, rank=2)
        if not self.shows_outcome:
            return
        with sketch.mark("vn", "dot"):
            sketch.stroke([tip, foot], "muted", 1.3, 0.9, DOTTED)
            shift = away * (9 * sketch.scale)
            if foot != start:
                sketch.bar(start + shift, foot + shift, "dot2", 4.0)
            middle = sketch.visible_middle(start + shift, foot + shift, 0.65)
            sketch.term("v·n", v.dot(n), middle, "dot2", toward=away * 3, rank=1)


def vector_drawing(
    step: LessonStep, ball: Ball, blocks: Blocks, stretch: float, hides_outcome: bool = False
) -> VectorDrawing | None:
    if not (step.shadow or step.has_components or step.edge):
        return None
    return VectorDrawing(
        ball,
        stretch,
        step.shadow,
        not hides_outcome,
        step.has_wall,
        step.has_components,
        step.edge_in(blocks),
    )
