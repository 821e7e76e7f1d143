"""The edge that a lesson's step takes a normal from, and its drawing."""

from typing import NamedTuple

from carom import Block, Vec
from carom_visualizer.figure.sketch import Sketch
from carom_visualizer.figure.text import Span

_NORMAL_LENGTH, _SQUARE = 44, 12


class Edge(NamedTuple):
    a: Vec
    b: Vec

    @property
    def e(self) -> Vec:
        return self.b - self.a

    @property
    def w(self) -> Vec:
        """Give e after a quarter turn."""
        return Vec(self.e.y, -self.e.x)


def first_edge(block: Block | None) -> Edge | None:
    """Take the block's first two points. A circle has no edge."""
    return Edge(*block.points[:2]) if block and len(block.points) > 1 else None


def draw_edge(sketch: Sketch, edge: Edge, with_w: bool) -> None:
    """Draw e from a to b. `with_w` adds its quarter turn, and n too if normals are shown."""
    a, b, tip = (sketch.at(point) for point in (*edge, edge.a + edge.w))
    along, out = (b - a).unit(), (tip - a).unit()
    with sketch.mark("e", "guide"):
        sketch.arrow(a, b, "dot2", 2.4)
        sketch.term("e", edge.e, sketch.visible_middle(a, b), "dot2", toward=-out * 6, rank=1)
        for name, end, away in ("a", a, -along), ("b", b, along):
            sketch.dot(end, "text", 3.2)
            sketch.tag([[Span(name, "text")]], end, toward=away * 6, rank=1)
    if not with_w:
        return
    with sketch.mark("w", "guide"):
        side = _SQUARE * sketch.scale
        sketch.stroke([a + along * side, a + (along + out) * side, a + out * side], "muted", 1.2)
        sketch.arrow(a, tip, "dot1", 2.4)
        sketch.term("w", edge.w, sketch.visible_middle(a, tip), "dot1", toward=-along * 6, rank=1)
    if sketch.shows("normals"):
        with sketch.mark("n", "normal"):
            foot = (a + b) / 2
            sketch.arrow(foot, end := foot + out * (_NORMAL_LENGTH * sketch.scale), "normal", 2.2)
            sketch.term("n", edge.w.unit(), end, "normal", toward=out * 6, rank=1)
