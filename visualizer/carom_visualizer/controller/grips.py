"""How handles look: faint at rest, and bright under the pointer."""

from collections.abc import Sequence
from typing import NamedTuple

from carom import Block, Rect, Vec
from carom_visualizer.figure.moment import CheckKey
from carom_visualizer.figure.sketch import Sketch
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.handles import Handle, tip_of


class Highlights(NamedTuple):
    """What the pointer adds to the picture."""

    hover: Handle | None = None
    check: CheckKey | None = None
    stretch: float | None = None
    """The length of the arrow, in frames, if it is being held."""
    box: Rect | None = None


def draw_grips(
    sketch: Sketch, bench: Workbench, highlights: Highlights, named: Sequence[str]
) -> None:
    """`named` are the blocks that the line of code on show is dealing with."""
    if highlights.box:
        box = sketch.camera.rect_to_screen(highlights.box)
        sketch.box(box, 0, "ball", 0.08, "text", 1.2, dash=(6, 4))
    if bench.playhead.playing:
        return
    hover, stretch, note = highlights.hover or Handle(""), highlights.stretch, bench.selection.note
    blocks = bench.run.blocks_at(bench.start_frame)
    for variable in filter(None, map(blocks.get, named)):
        _outline(sketch, variable, "normal", 2.0)
    if block := blocks.get(hover.block):
        _outline(sketch, block, "text", 3.0 if hover.kind == "edge" else 1.5)
    if block := bench.chosen_block:
        rect = _outline(sketch, block, "ball", 2.0)
        corners = (
            rect.corners() if block.shape == "box" else [face.midpoint for face in rect.faces()]
        )
        for corner in corners if max(rect.width, rect.height) > 22 else ():
            sketch.box(Rect(*corner, 0, 0).grown(3.5), 0, "background", 1, "ball", 1.5)

    on_ball = hover.kind in ("ball", "rim", "tip")
    number = hover.number if on_ball else bench.selection.ball
    if number < bench.run.states.shape[1] and (
        ball := bench.run.ball_at(bench.start_frame, number)
    ):
        if hover.kind == "ball":
            sketch.ball(ball, fill="ball", fill_alpha=0.25, edge="text", width=1.5)
        elif hover.kind == "rim":
            sketch.ball(ball, edge="text", width=3.5)
        if sketch.shows("velocity"):
            tip = tip_of(ball, sketch.camera, stretch or bench.stretch_of(number, ball))
            lit = hover.kind == "tip"
            ring = Rect(*tip, 0, 0).grown(10 if lit else 8)
            sketch.box(
                ring,
                ring.width / 2,
                "ball",
                0.4 if lit else 0.14,
                "text" if lit else "ball",
                1.5 if lit else 1.0,
                1.0 if lit else 0.6,
            )
    if note is not None and (arrow := bench.scene.notes[note].arrow):
        sketch.dot(
            Vec(*sketch.at(arrow)), "ball", 7 if hover.kind == "note-tip" else 5, hollow=True
        )


def _outline(sketch: Sketch, block: Block, role: str, width: float) -> Rect:
    rect = sketch.camera.rect_to_screen(block.rect)
    sketch.box(rect, rect.width / 2 if block.shape == "round" else 0.0, edge=role, width=width)
    return rect
