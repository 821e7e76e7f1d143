"""A game's test shots, each an arrow in the colour of its result."""

from typing import NamedTuple

from carom.geometry import Vec
from carom.scene import Arena, Ball, Block
from carom_visualizer.figure.draw_blocks import draw_arena
from carom_visualizer.figure.glossary import Entry
from carom_visualizer.figure.pen import DASHED
from carom_visualizer.figure.primitives import Spot
from carom_visualizer.figure.sketch import Sketch

SHOT = "shot"
"""With a shot's number, this is the key of its `Spot`."""
LEGEND = (
    Entry("A good bounce", "pass", "arrow", "The way of the ball's centre to what it is fired at"),
    Entry("A fault", "fail", "arrow", "The way of the ball's centre to what it is fired at"),
    Entry("Touching", "muted", "dash", "Where the ball's centre is when the ball touches"),
)


class ShotArrow(NamedTuple):
    number: int
    tail: Vec
    head: Vec
    fault: str


class ShotsDrawing(NamedTuple):
    arena: Arena | None
    ball: Ball
    targets: tuple[Block, ...]
    others: tuple[Block, ...]
    """The level's bricks. Those in a shot's way are broken before it is fired."""
    arrows: tuple[ShotArrow, ...]

    def draw(self, sketch: Sketch, lit: int | None = None) -> None:
        with sketch.mark("walls", "wall"):
            draw_arena(sketch, self.arena)
        with sketch.mark("blocks", "block"):
            for block in self.others:
                sketch.block(block, edge="block-edge", width=1.0, alpha=0.3)
            for block in self.targets:
                sketch.block(block, "block", 1.0, "block-edge", 1.6)
                ball = self.ball if block.outline else self.ball.replace(shape="box")
                sketch.block(block, edge="muted", width=1.0, alpha=0.6, dash=DASHED, grown_by=ball)
        with sketch.mark("shots", "game"):
            for arrow in sorted(self.arrows, key=lambda a: (a.number == lit, bool(a.fault))):
                self._draw_arrow(sketch, arrow, arrow.number == lit)

    @staticmethod
    def _draw_arrow(sketch: Sketch, arrow: ShotArrow, is_lit: bool) -> None:
        tail, head = sketch.at(arrow.tail), sketch.at(arrow.head)
        role = "fail" if arrow.fault else "pass"
        width = 3.2 if is_lit else 2.0 if arrow.fault else 1.2
        sketch.arrow(tail, head, "text" if is_lit else role, width, 1.0 if arrow.fault else 0.8)
        if arrow.fault:  # so that colour is not the only cue
            sketch.dot(tail, role, 3.5)
        sketch.figure.spots.append(Spot((SHOT, arrow.number), line=(tail, head)))
