"""The pixel grid, the walls and the blocks."""

import math
from bisect import bisect_right
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from carom.geometry import Rect, Vec, rect_overlap
from carom.scene import Arena, Block
from carom.scene.index import BlockIndex
from carom.solvers.contacts import inward
from carom_visualizer.figure.clipping import clip_polygon
from carom_visualizer.figure.formulas import number
from carom_visualizer.figure.moment import Moment
from carom_visualizer.figure.primitives import Box, Tiles
from carom_visualizer.figure.sketch import DASHED, DOTTED, Sketch
from carom_visualizer.figure.text import printable
from carom_visualizer.figure.theme import Theme, mix

_MOST_DRAWN_SINGLY = 400
_MOST_NAMED = 9
_WALL_BAND = 16

_tile_colours: WeakKeyDictionary[BlockIndex, dict[str, NDArray[np.uint8]]] = WeakKeyDictionary()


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
    many = [part for part in moment.run.parts if len(part.blocks) > _MOST_DRAWN_SINGLY]
    in_view = {part: _in_view(part, area) for part in many}
    if sum(map(np.count_nonzero, in_view.values())) > _MOST_DRAWN_SINGLY:
        blocks = _draw_tiles(sketch, moment, in_view)
    else:
        blocks = moment.blocks.near(area)
    blocks = [block for block in blocks if not block.wall]
    struck = set(moment.run.hits.get(moment.frame, ())) if moment.traced else set()
    few = len(blocks) <= _MOST_NAMED
    for block in blocks:
        draw_block(sketch, block.after(moment.t or 0), few, block.id in struck)
        if block.moves and moment.frame and moment.t is None and (few or block.paddle):
            _draw_course(sketch, block)
    if sketch.shows("grown") and (ball := moment.before(moment.ball)):
        for block in moment.blocks.near(area, ball.width + ball.height)[:_MOST_DRAWN_SINGLY]:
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


def _colours(block: Block) -> tuple[str, str]:
    if block.color:
        return f"~{block.color}", block.color
    return "paddle" if block.paddle else "block", "block-edge"


def _draw_course(sketch: Sketch, block: Block) -> None:
    start, end = (sketch.camera.rect_to_screen(rect) for rect in (block.rect, block.end_rect))
    radius = end.width / 2 if block.shape == "round" else 0.0
    sketch.box(end, radius, edge=_colours(block)[1], width=1.2, dash=DASHED, ink=0.4)
    sketch.arrow(start.centre, end.centre, "muted", 1.5)


def draw_block(sketch: Sketch, block: Block, few: bool = False, struck: bool = False) -> None:
    camera, scale = sketch.camera, sketch.scale
    rect = camera.rect_to_screen(block.rect)
    radius = rect.width / 2 if block.shape == "round" else 0.0
    fill, edge = _colours(block)
    if few or struck or rect.width + rect.height > 3000:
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
        text = printable(block.id[:24]).replace("\n", " ")
        text += f" ×{block.health}" if (block.health or 0) > 1 else ""
        sketch.label(("block", block.id), text, seen.centre, "muted", True, rank=8, optional=True)


def draw_arena(sketch: Sketch, arena: Arena | None) -> None:
    if arena is None:
        return
    inner = sketch.camera.rect_to_screen(arena.rect)
    band = _WALL_BAND * sketch.scale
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


def _in_view(part: BlockIndex, area: Rect) -> NDArray[np.bool_]:
    x, y, width, height = part.rects.T
    seen: NDArray[np.bool_] = (x <= area.right) & (x + width >= area.left)
    seen &= (y <= area.bottom) & (y + height >= area.top)
    return seen


def _draw_tiles(
    sketch: Sketch, moment: Moment, in_view: dict[BlockIndex, NDArray[np.bool_]]
) -> list[Block]:
    """Draw the large parts in bulk. Gives the blocks that are left to draw singly."""
    camera, singly = sketch.camera, []
    for part in moment.run.parts:
        numbers = part.roaming if part in in_view else range(len(part.blocks))
        singly += [block for n in numbers if (block := moment.blocks.get(part.blocks[n].id))]
    for part, seen in in_view.items():
        seen[part.roaming] = False
        for name, (frames, states) in moment.run.history.tracks.items():
            changes = bisect_right(frames, moment.start_frame)
            if changes and states[changes - 1] is None and name in part.numbers:
                seen[part.numbers[name]] = False
        rects = part.rects[seen] * camera.zoom
        if camera.y_up:
            rects[:, 1] = -rects[:, 1] - rects[:, 3]
        rects[:, :2] += camera.to_screen((0, 0))
        rects[:, 2:] = np.maximum(rects[:, 2:] - np.minimum(1.0, rects[:, 2:] / 4), 0.5)
        sketch.add(Tiles(rects, _colours_of(part, sketch.look.theme)[seen]))
    return singly


def _colours_of(part: BlockIndex, theme: Theme) -> NDArray[np.uint8]:
    known = _tile_colours.setdefault(part, {})
    if theme.name not in known:
        roles = [_colours(block) for block in part.blocks]
        mixed = {pair: mix(theme.rgb(pair[0]), theme.rgb(pair[1]), 0.45) for pair in set(roles)}
        known[theme.name] = np.array([mixed[pair] for pair in roles], dtype=np.uint8)
    return known[theme.name]
