"""How handles look: faint at rest, and bright under the pointer."""

from collections.abc import Sequence
from typing import NamedTuple

from carom import Block, Drawing, Rect, Vec
from carom_visualizer.figure.anchors import place_of, places_near
from carom_visualizer.figure.draw_drawings import belongs, draw_drawing
from carom_visualizer.figure.draw_shots import SHOT
from carom_visualizer.figure.draw_velocity import is_split
from carom_visualizer.figure.moment import CheckKey
from carom_visualizer.figure.pen import DOTTED
from carom_visualizer.figure.sketch import Sketch
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.handles import Handle, tip_of
from carom_visualizer.workbench.marking import drawing_named


class Highlights(NamedTuple):
    """What the pointer adds to the picture."""

    hover: Handle | None = None
    check: CheckKey | None = None
    stretch: float | None = None
    """The length of the arrow, in frames, if it is being held."""
    box: Rect | None = None
    draft: Drawing | None = None
    shows_places: bool = False
    """Those that a drawing can be tied to."""

    @property
    def shot(self) -> int | None:
        """The test shot under the pointer."""
        return self.hover.number if self.hover and self.hover.kind == SHOT else None


def draw_grips(
    sketch: Sketch, bench: Workbench, highlights: Highlights, named: Sequence[str], resizes: bool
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
        for corner in corners if resizes and max(rect.width, rect.height) > 22 else ():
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
            is_bare = sketch.tells_a_story or is_split(sketch, bench.moment())
            if is_bare or sketch.look.hides("v"):
                sketch.stroke([sketch.at(ball.position), tip], "ball", 1.2, 0.8, DOTTED, ink=0)
            _draw_tip(sketch, tip, hover.kind == "tip")
    _draw_drawing_grips(sketch, bench, highlights)
    if note is not None and (arrow := bench.scene.notes[note].arrow):
        sketch.dot(
            Vec(*sketch.at(arrow)), "ball", 7 if hover.kind == "note-tip" else 5, hollow=True
        )


def _draw_tip(sketch: Sketch, tip: Vec, is_lit: bool) -> None:
    ring = Rect(*tip, 0, 0).grown(11 if is_lit else 9)
    sketch.box(
        ring, ring.width / 2, "ball", 0.55 if is_lit else 0.3, "text", 2.2 if is_lit else 1.7
    )
    sketch.keep_clear(ring)


def _draw_drawing_grips(sketch: Sketch, bench: Workbench, highlights: Highlights) -> None:
    moment = bench.moment()
    for _, place in places_near(moment, sketch.camera.area) if highlights.shows_places else ():
        ring = Rect(*sketch.at(place), 0, 0).grown(4.5)
        sketch.box(ring, ring.width / 2, "background", 0.6, "dot1", 1.4)
    if highlights.draft:
        with sketch.mark("draft", "drawing"):
            draw_drawing(sketch, moment, highlights.draft)
    elif (chosen := drawing_named(bench, bench.selection.drawing)) and belongs(chosen, moment, 0):
        for end in filter(None, (place_of(moment, point) for point in chosen.points)):
            sketch.box(Rect(*sketch.at(end), 0, 0).grown(3.5), 0, "background", 1, "ball", 1.5)


def _outline(sketch: Sketch, block: Block, role: str, width: float) -> Rect:
    rect = sketch.camera.rect_to_screen(block.rect)
    sketch.box(rect, rect.width / 2 if block.shape == "round" else 0.0, edge=role, width=width)
    return rect
