"""The pixel grid, the walls and the blocks."""

import math
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from carom.geometry import Rect, Vec, rect_hits_rect, rect_overlap
from carom.scene import Arena, Block
from carom.scene.parts import WALL_THICKNESS, index_walls
from carom.solvers.contacts import inward
from carom_visualizer.figure.camera import Camera
from carom_visualizer.figure.clipping import clip_polygon
from carom_visualizer.figure.draw_tiles import colours_of, draw_tiles
from carom_visualizer.figure.insides import place_for_name, shrunk
from carom_visualizer.figure.look import Look
from carom_visualizer.figure.marks import slug
from carom_visualizer.figure.moment import Moment
from carom_visualizer.figure.notation import number
from carom_visualizer.figure.pen import DASHED, DOTTED
from carom_visualizer.figure.primitives import Figure
from carom_visualizer.figure.sketch import Sketch
from carom_visualizer.figure.text import one_line, text_width

_MOST_GROWN = 400
_MOST_NAMED = 9
_WALL_BAND = 16
_LONGEST_COURSE = 44
_BROKEN = (4.0, 3.5)
"""The dashes of a broken block's outline."""
_MADE_UP_ID = re.compile(r"r\d+c\d+|[-\d.]+(,[-\d.]+)+")
"""A place in a grid, or the numbers of a rect: the picture already says as much."""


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
                text, key = number(count * spacing), (axis, count)
                sketch.tag(text, anchor, "muted", True, key=key, rank=9, optional=True)


class Remark(NamedTuple):
    """What a fault has to say about a block. With no words, the block is only named."""

    words: str = ""
    role: str = "muted"


def draw_blocks(
    sketch: Sketch, moment: Moment, remarks: Mapping[str, Remark], names_others: bool
) -> None:
    with sketch.mark("walls", "wall"):
        draw_arena(sketch, moment.run.scene.arena)
    with sketch.mark("blocks", "block"):
        singly = None if sketch.shows_through else draw_tiles(sketch, moment)
    near = moment.blocks.near(sketch.camera.area) if singly is None else singly
    struck = {*(moment.run.hits.get(moment.frame, ()) if moment.traced else ()), *remarks}
    if singly is not None:
        near += filter(None, map(moment.blocks.get, struck - {block.id for block in near}))
    gone = {b.id: b for b in moment.broken if rect_hits_rect(b.rect, sketch.camera.area)}
    blocks = [block for block in near if not block.wall and block.id not in gone]
    few = singly is None and len(blocks) + len(gone) <= _MOST_NAMED
    ball = moment.before(moment.ball)
    # In flight a name stays where it is.
    away_from = sketch.at(ball.position) if ball and moment.traced else Vec(*sketch.view[:2])
    for block in gone.values():
        with sketch.mark(f"block-{slug(block.id)}", "block"):
            sketch.block(block, edge="block-edge", width=1.4, dash=_BROKEN, ink=0.4 * few)
            if few and names_others:
                name = ", ".join(filter(None, (_name_of(block, moment.names), "broken")))
                _name_block(sketch, block.replace(health=None), name, Remark(), away_from)
    for block in sorted(blocks, key=lambda b: (b.id in struck, b.id in struck and b.id)):
        remark, placed = remarks.get(block.id), block.after(moment.t or 0)
        with sketch.mark(f"block-{slug(block.id)}", "block"):
            _draw_block(sketch, placed, few, block.id in struck, remark)
            if remark or (few and names_others):
                name = _name_of(block, moment.names)
                _name_block(sketch, placed, name, remark or Remark(), away_from)


def draw_courses(sketch: Sketch, moment: Moment, frames: Sequence[int]) -> None:
    """Where each moving block is, in the first of these frames in which it is elsewhere."""
    names = [part.blocks[number].id for part in moment.run.parts for number in part.movable]
    seen = sketch.camera.area
    near = [b for b in filter(None, map(moment.blocks.get, names)) if rect_hits_rect(b.rect, seen)]
    others = [moment.run.blocks_at(frame) for frame in frames]
    for block in near if len(near) <= _MOST_NAMED else [b for b in near if b.paddle]:
        places = [blocks.get(block.id) for blocks in others] or [block.after(1)]
        if moved := next((one for one in places if one and one.rect != block.rect), None):
            start, end = (sketch.camera.rect_to_screen(one.rect) for one in (block, moved))
            way = end.centre - start.centre
            way = way.unit() * min(way.length, _LONGEST_COURSE * sketch.scale)
            with sketch.mark(f"course-{slug(block.id)}", "course"):
                sketch.block(moved, edge=colours_of(block)[1], width=1.2, dash=DASHED, ink=0.6)
                if moved is places[0]:
                    sketch.arrow(start.centre, start.centre + way, "muted", 1.5)


def draw_grown(sketch: Sketch, moment: Moment) -> None:
    if (ball := moment.before(moment.ball)) is None:
        return
    near = moment.blocks.near(sketch.camera.area, ball.width + ball.height)[:_MOST_GROWN]
    few = sum(not block.wall for block in near) <= _MOST_NAMED
    for block in near:
        sketch.block(
            block.after(moment.t or 0),
            grown_by=ball,
            edge="series6",
            width=1.3,
            alpha=0.9 if few else 0.4,
            dash=DASHED if few else None,
            ink=0.4 * few,
        )


def _draw_block(
    sketch: Sketch, block: Block, few: bool, struck: bool, remark: Remark | None
) -> None:
    if block.outline:
        _draw_polygon(sketch, block, few, struck, remark)
        return
    rect, scale = sketch.camera.rect_to_screen(block.rect), sketch.scale
    radius = rect.width / 2 if block.shape == "round" else 0.0
    fill, edge = colours_of(block)
    inset = min(scale, rect.width / 8, rect.height / 8)  # so that neighbours keep their own edges
    inner, inner_radius = rect.grown(-inset), max(0.0, radius - inset)
    if sketch.shows_through:
        sketch.box(
            rect, radius, edge="text", width=2.0 if struck else 1.0, alpha=0.9, ink=0.7 * few
        )
    elif few or struck or rect.width + rect.height > 3000:
        sketch.box(rect, radius, fill, 1.0, edge, 2.0 if struck else 1.4, ink=0.7)
    else:
        sketch.box(inner, inner_radius, fill, 1.0, edge, 1.0, ink=0.7)
    if remark and remark.words:
        sketch.box(inner, inner_radius, remark.role, 0.1, remark.role, 2.0)
    # Tough bricks have an inner line, so that colour is not the only cue.
    if (block.health or 0) > 1 and min(rect.width, rect.height) > 12 * scale:
        sketch.box(
            rect.grown(-3.5 * scale), max(0.0, radius - 3.5 * scale), edge=edge, width=1, alpha=0.6
        )


def _draw_polygon(
    sketch: Sketch, block: Block, few: bool, struck: bool, remark: Remark | None
) -> None:
    fill, edge = colours_of(block)
    width = 2.0 if struck else 1.4 if few and not sketch.shows_through else 1.0
    if sketch.shows_through:
        sketch.block(block, edge="text", width=width, alpha=0.9, ink=0.7 * few)
    else:
        # In a crowd a label gets a plate, and need not be tested against every edge.
        sketch.block(block, fill, 1.0, edge, width, ink=0.5 if sketch.busy_ground else 0.7)
    if remark and remark.words:
        sketch.block(block, remark.role, 0.1, remark.role, 2.0)
    pixel = sketch.scale / sketch.camera.zoom
    if (block.health or 0) > 1 and (inner := shrunk(block, 3.5 * pixel, 2.5 * pixel)):
        sketch.block(inner, edge=edge, width=1, alpha=0.6)


def _name_of(block: Block, names: Mapping[str, str] | None) -> str:
    if names is not None and not block.paddle:
        return one_line(names.get(block.id, "")[:24])
    return "" if _MADE_UP_ID.fullmatch(block.id) else one_line(block.id[:24])


def _name_block(sketch: Sketch, block: Block, name: str, remark: Remark, away_from: Vec) -> None:
    """Toward the end that is far from the ball, which leaves the middle free to be dragged."""
    rect, scale = sketch.camera.rect_to_screen(block.rect), sketch.scale
    if block.outline:
        rect = rect.grown(scale)  # a level segment's has no height
    if min(rect_overlap(rect, sketch.view)) <= 0:
        return
    seen = Rect.around(*clip_polygon(rect.corners(), sketch.view))
    name = name if sketch.shows("names") else ""
    if (block.health or 0) > 1 and sketch.shows("names") and not remark.words:
        name += f"{', ' * bool(name)}health {block.health}"
    text = f"{name} {remark.words}".strip()
    size = Vec(text_width(text, sketch.size) + 14 * scale, sketch.size + 10 * scale)
    spare = Vec(max(0.0, seen.width - size.x), max(0.0, seen.height - size.y)) / 2
    if block.shape == "round":
        spare = Vec(0, spare.y / 2)
    far = seen.centre - away_from
    anchor = seen.centre + Vec(math.copysign(spare.x, far.x), math.copysign(spare.y, far.y)) * 0.85
    if block.outline and text:
        if (place := place_for_name(block, sketch.camera, size, away_from)) is None:
            return
        anchor, seen = place, sketch.view  # a slant has room beside it, if none on it
        rect = seen
    if remark.words:
        sketch.tag(text, anchor, remark.role, rank=2, may_cover_anchor=True)
    elif text and seen.width > min(rect.width - 1, size.x):  # a sliver has no room for its name
        sketch.tag(text, anchor, "muted", True, rank=8, optional=True, may_cover_anchor=True)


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
    for wall in index_walls(arena).blocks:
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
