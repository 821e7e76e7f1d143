"""The pixel grid, the walls and the blocks."""

import math
from functools import lru_cache

from carom.geometry import Rect, Vec, rect_overlap
from carom.scene import Arena, Block
from carom.scene.model import WALL_THICKNESS
from carom.solvers.contacts import inward
from carom_visualizer.figure.camera import Camera
from carom_visualizer.figure.clipping import clip_polygon
from carom_visualizer.figure.draw_tiles import colours_of, draw_tiles
from carom_visualizer.figure.formulas import number
from carom_visualizer.figure.look import Look
from carom_visualizer.figure.moment import Moment
from carom_visualizer.figure.primitives import Box, Figure
from carom_visualizer.figure.sketch import DASHED, DOTTED, Sketch
from carom_visualizer.figure.text import one_line, text_width

_MOST_GROWN = 400
_MOST_NAMED = 9
_WALL_BAND = 16


def draw_grid(sketch: Sketch) -> None:
    area, view, zoom = sketch.camera.area, sketch.view, sketch.camera.zoom
    spacing = 10.0 ** max(0, math.ceil(math.log10(5 * sketch.scale / zoom)))
    for axis in (0, 1):
        first, last = area[axis] / spacing, (area[axis] + area[axis + 2]) / spacing
        for count in range(math.ceil(first), math.floor(last) + 1):
            place = sketch.at((count * spacing, count * spacing))[axis]
            ends = (
                [(place, view.top), (place, view.bottom)],
                [(view.left, place), (view.right, place)],
            )
            major = count % 10 == 0
            sketch.stroke(ends[axis], "muted", 1.0, 0.3 if major else 0.11, ink=0)
            if major:
                anchor = Vec(*ends[axis][0]) + Vec(axis, 1 - axis) * (10 * sketch.scale)
                sketch.label(
                    ("grid", axis, count),
                    number(count * spacing),
                    anchor,
                    "muted",
                    True,
                    rank=9,
                    optional=True,
                )


def draw_blocks(sketch: Sketch, moment: Moment) -> None:
    draw_arena(sketch, moment.run.scene.arena)
    area = sketch.camera.area
    singly = None if sketch.shows_through else draw_tiles(sketch, moment)
    blocks = [b for b in (moment.blocks.near(area) if singly is None else singly) if not b.wall]
    struck = moment.run.hits.get(moment.frame, ()) if moment.traced else ()
    if singly is not None:
        blocks += filter(None, map(moment.blocks.get, set(struck) - {block.id for block in blocks}))
    few = singly is None and len(blocks) <= _MOST_NAMED
    for block in sorted(
        (b for b in blocks if not b.wall), key=lambda b: (b.id in struck, b.id in struck and b.id)
    ):
        _draw_block(sketch, block.after(moment.t or 0), few, block.id in struck)
        if block.moves and moment.has_step and moment.t is None and (few or block.paddle):
            _draw_course(sketch, block)
    if sketch.shows("grown") and (ball := moment.before(moment.ball)):
        for block in moment.blocks.near(area, ball.width + ball.height)[:_MOST_GROWN]:
            grown = block.after(moment.t or 0).grown_by(ball)
            rect = sketch.camera.rect_to_screen(grown.bounds)
            dash = DASHED if few else None
            sketch.box(
                rect,
                grown.radius * sketch.camera.zoom,
                edge="series6",
                width=1.3,
                alpha=0.9 if few else 0.4,
                dash=dash,
                ink=0.4 * few,
            )


def short_name(block: Block) -> str:
    return one_line(block.id[:24])


def _draw_course(sketch: Sketch, block: Block) -> None:
    start, end = (sketch.camera.rect_to_screen(rect) for rect in (block.rect, block.end_rect))
    radius = end.width / 2 if block.shape == "round" else 0.0
    sketch.box(end, radius, edge=colours_of(block)[1], width=1.2, dash=DASHED, ink=0.4)
    sketch.arrow(start.centre, end.centre, "muted", 1.5)


def _draw_block(sketch: Sketch, block: Block, few: bool = False, struck: bool = False) -> None:
    camera, scale = sketch.camera, sketch.scale
    rect = camera.rect_to_screen(block.rect)
    radius = rect.width / 2 if block.shape == "round" else 0.0
    fill, edge = colours_of(block)
    sketch.busy_ground |= block.color is not None
    if sketch.shows_through:
        sketch.box(
            rect, radius, edge="text", width=2.0 if struck else 1.0, alpha=0.9, ink=0.7 * few
        )
    elif few or struck or rect.width + rect.height > 3000:
        sketch.box(rect, radius, fill, 1.0, edge, 2.0 if struck else 1.4, ink=0.7)
    else:
        inset = min(
            scale, rect.width / 8, rect.height / 8
        )  # so that neighbours keep their own edges
        sketch.add(Box(*rect.grown(-inset), max(0.0, radius - inset), fill, 1.0, edge, scale))
    # Tough bricks have an inner line, so that colour is not the only cue.
    if (block.health or 0) > 1 and min(rect.width, rect.height) > 12 * scale:
        sketch.box(
            rect.grown(-3.5 * scale), max(0.0, radius - 3.5 * scale), edge=edge, width=1, alpha=0.6
        )
    if few and sketch.shows("names") and min(rect_overlap(rect, sketch.view)) > 22 * scale:
        seen = Rect.around(*clip_polygon(rect.corners(), sketch.view))
        text = short_name(block) + (f", health {block.health}" if (block.health or 0) > 1 else "")
        # A sliver at the picture's edge has no room for its name.
        if seen.width > min(rect.width - 1, text_width(text, sketch.size)):
            key = "block", block.id
            sketch.label(key, text, seen.centre, "muted", True, rank=8, optional=True)


def draw_arena(sketch: Sketch, arena: Arena | None) -> None:
    if arena:
        key = arena.rect, tuple(arena.open), arena.thickness
        sketch.copy(_arena(*key, sketch.camera, sketch.look))


@lru_cache(maxsize=16)
def _arena(
    court: Rect, open_sides: tuple[str, ...], thickness: float, camera: Camera, look: Look
) -> Sketch:
    arena = Arena(court, open_sides)
    sketch = Sketch(Figure(0, 0, look.theme), camera, look)
    sketch.figure.items.clear()  # it is drawn within the other sketch's clip
    inner = sketch.camera.rect_to_screen(arena.rect)
    # A thick wall is drawn as a band along its face, and a thin one as it is.
    band = _WALL_BAND * sketch.scale if thickness >= WALL_THICKNESS else thickness * camera.zoom
    for wall in arena.index.blocks:
        n = sketch.camera.turned(inward(wall))
        if n.x:
            rect = Rect(
                inner.left - band if n.x > 0 else inner.right,
                inner.y - band,
                band,
                inner.height + 2 * band,
            )
        else:
            rect = Rect(
                inner.x - band,
                inner.top - band if n.y > 0 else inner.bottom,
                inner.width + 2 * band,
                band,
            )
        sketch.fill(rect.corners(), "wall")
    for face in arena.rect.faces():
        ends = [sketch.at(face.start), sketch.at(face.end)]
        if face.name in arena.open:
            sketch.stroke(ends, "muted", 1.0, 0.5, DOTTED, ink=0)
        else:
            sketch.stroke(ends, "block-edge", 1.4, ink=0.7)
    return sketch
