"""Many blocks at once, as arrays of plain rectangles and polygons."""

import weakref
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from carom.geometry import Rect
from carom.scene import Block
from carom.scene.index import BlockIndex
from carom_visualizer.figure.camera import Camera
from carom_visualizer.figure.labels import SOLID
from carom_visualizer.figure.moment import Moment
from carom_visualizer.figure.patches import make_patches
from carom_visualizer.figure.primitives import Patches, Tiles
from carom_visualizer.figure.sketch import Sketch
from carom_visualizer.figure.theme import Theme

_MOST_DRAWN_SINGLY = 24
_MOST_ROUND, _MOST_POLYGONS = 600, 120
"""Up to so many are drawn singly, with smooth edges."""
_MOST_OUTLINED = 60
_SMALLEST_WITH_EDGE = 6
_SMALLEST_WITH_INNER_LINE = 12


class _Paints(NamedTuple):
    """For each block of an index."""

    fill: NDArray[np.uint8]
    edge: NDArray[np.uint8]
    tough: NDArray[np.bool_]
    round: NDArray[np.bool_]
    polygon: NDArray[np.bool_]


class _SortedOut(NamedTuple):
    tiles: list[Tiles | Patches]
    drawn_singly: list[str]
    outlines: list[tuple[float, float, float, float, float]]
    """For labels to keep off, if the tiles are few and large."""


_paints: WeakKeyDictionary[BlockIndex, dict[str, _Paints]] = WeakKeyDictionary()
_latest: WeakKeyDictionary[BlockIndex, tuple[object, _SortedOut | None]] = WeakKeyDictionary()


def colours_of(block: Block) -> tuple[str, str]:
    """The roles of its fill and its edge."""
    if block.color:
        return f"~{block.color}", block.color
    return "paddle" if block.paddle else "block", "block-edge"


def draw_tiles(sketch: Sketch, moment: Moment) -> list[Block] | None:
    """Gives the blocks that are left to draw singly. None if so few are in view that all are."""
    parts = moment.run.parts
    large = max(parts, key=lambda part: len(part.blocks), default=None)
    if large is None or len(large.blocks) <= _MOST_DRAWN_SINGLY:
        return None
    changes = moment.run.history.changes_up_to(moment.start_frame)
    changes = {**changes, **dict.fromkeys(block.id for block in moment.broken)}
    states = {name: (block.health or 0) if block else None for name, block in changes.items()}
    # While the ball is dragged, the same tiles come again and again.
    key = (
        [weakref.ref(part) for part in parts],
        states,
        sketch.camera,
        sketch.look.theme,
        sketch.scale,
    )
    if (latest := _latest.get(large)) is None or latest[0] != key:
        latest = _latest[large] = key, _sorted_out(parts, changes, *key[2:])
    if latest[1] is None:
        return None
    tiles, names, outlines = latest[1]
    sketch.obstacles.lines += outlines
    sketch.figure.items += tiles
    sketch.busy_ground = True
    return list(filter(None, map(moment.blocks.get, names)))


def _sorted_out(
    parts: Sequence[BlockIndex],
    changes: Mapping[str, Block | None],
    camera: Camera,
    theme: Theme,
    scale: float,
) -> _SortedOut | None:
    area, in_view, outlines = camera.area, {}, []
    tiles: list[Tiles | Patches] = []
    for part in parts:
        if len(part.blocks) > _MOST_DRAWN_SINGLY:
            x, y, width, height = part.rects.T
            across = (x <= area.right) & (x + width >= area.left)
            in_view[part] = across & (y <= area.bottom) & (y + height >= area.top)
    if sum(map(np.count_nonzero, in_view.values())) <= _MOST_DRAWN_SINGLY:
        return None
    names = [b.id for part in parts if part not in in_view for b in part.blocks]
    for part, seen in in_view.items():
        paints = _paints_of(part, theme)
        apart = set(part.movable)
        for kind, most in ((paints.round, _MOST_ROUND), (paints.polygon, _MOST_POLYGONS)):
            if np.count_nonzero(seen & kind) <= most:
                apart.update(np.flatnonzero(seen & kind).tolist())
        names += [part.blocks[number].id for number in sorted(apart)]
        seen[list(apart)] = False
        tough = paints.tough.copy()
        for name, block in changes.items():
            if (number := part.numbers.get(name)) is not None:
                seen[number] &= block is not None
                tough[number] = block is not None and (block.health or 0) > 1
        if (polygons := seen & paints.polygon).any():
            tiles += make_patches(part, polygons, tough, paints.fill, paints.edge, camera, scale)
            seen &= ~polygons
        chosen = _Paints(*(column[seen] for column in paints._replace(tough=tough)))
        tiles.append(_tiles(part.rects[seen], chosen, camera, scale))
        if np.count_nonzero(seen) <= _MOST_OUTLINED:
            rects = (camera.rect_to_screen(Rect(*row)) for row in part.rects[seen].tolist())
            outlines += [(*f.start, *f.end, SOLID) for rect in rects for f in rect.faces()]
    return _SortedOut(tiles, names, outlines)


def _tiles(rects: NDArray[np.float64], paints: _Paints, camera: Camera, scale: float) -> Tiles:
    """An edge is a larger rectangle that lies under a smaller one."""
    low, sizes = rects[:, :2] * camera.zoom, rects[:, 2:] * camera.zoom
    if camera.y_up:
        low[:, 1] = -low[:, 1] - sizes[:, 1]
    low += camera.to_screen((0, 0))
    least, line = sizes.min(axis=1), max(1, round(scale))
    edged = least >= _SMALLEST_WITH_EDGE * scale
    inner = paints.tough & (least >= _SMALLEST_WITH_INNER_LINE * scale)
    # On whole pixels, since these are drawn without smoothing.
    high = np.round(low + sizes) - np.where(least >= 3, line, 0)[:, None]
    low = np.round(low)
    high = np.maximum(high, low + 1)
    blend = ((paints.fill.astype(np.uint16) + paints.edge) // 2).astype(np.uint8)
    layers = (
        (~edged, 0, blend),
        (edged, 0, paints.edge),
        (edged, line, paints.fill),
        (inner, 3 * line, blend),
        (inner, 4 * line, paints.fill),
    )
    return Tiles(
        np.vstack(
            [np.hstack([low[rows] + by, (high - low)[rows] - 2 * by]) for rows, by, _ in layers]
        ),
        np.vstack([colours[rows] for rows, _, colours in layers]),
    )


def _paints_of(part: BlockIndex, theme: Theme) -> _Paints:
    known = _paints.setdefault(part, {})
    if theme.name not in known:
        roles = [colours_of(block) for block in part.blocks]
        palette = {pair: number for number, pair in enumerate(set(roles))}
        colours = np.array([(theme.rgb(fill), theme.rgb(edge)) for fill, edge in palette], np.uint8)
        colours = colours[[palette[pair] for pair in roles]]
        known[theme.name] = _Paints(
            colours[:, 0],
            colours[:, 1],
            np.array([(block.health or 0) > 1 for block in part.blocks]),
            np.array([block.shape == "round" for block in part.blocks]),
            np.array([block.shape == "polygon" for block in part.blocks]),
        )
    return known[theme.name]
