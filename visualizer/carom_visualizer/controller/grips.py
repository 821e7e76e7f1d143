"""How handles look: faint at rest, and bright under the pointer."""

from collections.abc import Sequence
from typing import NamedTuple

from carom import Block, Drawing, Rect, Vec
from carom.geometry import rotate
from carom.scene.shaping import own_rect
from carom_visualizer.controller.next_bounce import draw_next_bounce
from carom_visualizer.figure.anchors import place_of, places_near
from carom_visualizer.figure.draw_drawings import belongs, draw_drawing
from carom_visualizer.figure.draw_shots import SHOT
from carom_visualizer.figure.draw_velocity import is_split, is_spread
from carom_visualizer.figure.moment import CheckKey, in_step
from carom_visualizer.figure.notation import number as spelt
from carom_visualizer.figure.pen import DOTTED
from carom_visualizer.figure.sketch import Sketch
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.handles import Handle, tip_of
from carom_visualizer.workbench.knobs import SMALLEST_SHAPED, knobs_of
from carom_visualizer.workbench.marking import drawing_named
from carom_visualizer.workbench.reshaping import angle_of, has_points, pivot_of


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
        sketch.block(variable, edge="normal", width=2.0)
    if block := blocks.get(hover.block):
        sketch.block(block, edge="text", width=3.0 if hover.kind == "edge" else 1.5)
        if hover.kind == "point" and block.id != bench.selection.block:
            for point in block.points:
                _draw_square(sketch, sketch.at(point))
    if block := bench.chosen_block:
        sketch.block(block, edge="ball", width=2.0)
        if resizes:
            _draw_sizers(sketch, block)
            _draw_knobs(sketch, block, hover if hover.block == block.id else Handle(""))
            draw_next_bounce(sketch, bench)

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
            ball = in_step(bench.run, ball)
            tip = tip_of(ball, sketch.camera, stretch or bench.stretch_of(number, ball))
            moment = bench.moment()
            is_bare = sketch.tells_a_story or is_split(sketch, moment) or is_spread(sketch, moment)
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
            _draw_square(sketch, sketch.at(end))


def _draw_square(sketch: Sketch, at: Vec, is_lit: bool = False) -> None:
    square = Rect(*at, 0, 0).grown(5 if is_lit else 3.5)
    sketch.box(square, 0, "ball" if is_lit else "background", 1, "text" if is_lit else "ball", 1.5)


def _draw_sizers(sketch: Sketch, block: Block) -> None:
    if has_points(block) or max(block.rect[2:]) * sketch.camera.zoom <= SMALLEST_SHAPED:
        return
    if rect := own_rect(block):
        places = [rotate(corner, block.angle, rect.centre) for corner in rect.corners()]
    else:
        places = [face.midpoint for face in block.rect.faces()]
    for place in places:
        _draw_square(sketch, sketch.at(place))


def _draw_knobs(sketch: Sketch, block: Block, hover: Handle) -> None:
    for kind, number, at, root in knobs_of(block, sketch.camera):
        is_lit = (hover.kind, hover.number) == (kind, number)
        if kind == "point":
            _draw_square(sketch, at, is_lit)
        elif root is None:
            sketch.dot(at, "ball", 5 if is_lit else 2.5, hollow=not is_lit, alpha=0.8)
        else:
            sketch.stroke([root, at], "ball", 1.2, ink=0.6)
            _draw_turner(sketch, at, is_lit)
            if is_lit:
                pivot = sketch.at(pivot_of(block))
                sketch.stroke([pivot, at], "ball", 1.0, 0.8, DOTTED, ink=0)
                sketch.dot(pivot, "ball", 2.5)
            if is_lit or block.outline:
                words = f"{spelt(angle_of(block), 1)}°"
                sketch.tag(
                    words, at, "text", key="angle", rank=1, clearance=10, toward=(at - root).unit()
                )


def _draw_turner(sketch: Sketch, at: Vec, is_lit: bool) -> None:
    """A disc with a bent arrow in it."""
    disc, role = Rect(*at, 0, 0).grown(10 if is_lit else 9), "text" if is_lit else "ball"
    sketch.box(disc, disc.width / 2, "background", 1, role, 1.5)
    sketch.stroke([at + Vec.polar(4.6, angle) for angle in range(30, 280, 30)], role, 1.4, ink=0)
    sketch.arrowhead(at + (5.2, -2.2), Vec.polar(1, 28), 6.5, role)
    sketch.keep_clear(disc)
